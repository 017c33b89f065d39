import json
import signal
import socket
import stat
import time
from contextlib import closing
from ipaddress import ip_network
from uuid import uuid4

import pytest
from redis import AuthenticationError, Redis

from judgefarm.model.tree import Tree
from judgefarm.sandbox.docker import DockerEngine
from judgefarm.sandbox.images import Recipe
from support import TASK, finish, free_port, outcomes, prediction, solution, wait_until

RECOVERY_S = 120


def test_the_workers_reach_the_embedded_verdicts(stack, cli):
    tasks = ("double-submit", "attachment-upload")
    embedded, farmed = (cli.json("selftest", *tasks, *option) for option in (["--local"], []))
    assert outcomes(farmed) == outcomes(embedded)
    (image,) = {case["verdict"]["environment"]["image"] for case in farmed["cases"]}
    assert cli.run("image", "team-tasks").stdout.strip() == image
    workers = stack.containers("worker")
    assert [any(stack.judged_by(each, task) for task in tasks) for each in workers] == [True, True]
    assert cli.json("doctor")["checks"][-1]["detail"] == f"{stack.url}, 2 slots"


def test_workers_are_confined_and_only_the_server_is_published(stack):
    worker = stack.containers("worker")[0]

    def run(script):
        return worker.exec_run(["sh", "-c", script]).output.decode()

    assert run("id -u") == "10001\n"
    assert "Read-only file system" in run("touch /var/lib/judgefarm/file")
    assert run("grep -E '^Cap(Eff|Bnd)' /proc/self/status | cut -f2").split() == ["0" * 16] * 2
    settings = worker.attrs["HostConfig"]
    assert (settings["Memory"], settings["PidsLimit"], worker.attrs["Mounts"]) == (
        4 * 2**30,
        2048,
        [],
    )
    # The host, at its addresses on both networks, is the nearest thing outside.
    (server,) = stack.containers("server")
    networks = [
        stack.engine.networks.get(name) for name in server.attrs["NetworkSettings"]["Networks"]
    ]
    hosts = [ip_network(each.attrs["IPAM"]["Config"][0]["Subnet"])[1] for each in networks]
    with socket.create_server(("", 0)) as listener:

        def reaches_the_host(container):
            tries = (f"exec 3<>/dev/tcp/{host}/{listener.getsockname()[1]}" for host in hosts)
            return any(
                container.exec_run(["timeout", "2", "bash", "-c", each]).exit_code == 0
                for each in tries
            )

        assert (reaches_the_host(server), reaches_the_host(worker)) == (True, False)

    published = [
        each
        for container in stack.containers()
        for ports in container.ports.values()
        for each in ports or ()
    ]
    assert published == [{"HostIp": "127.0.0.1", "HostPort": str(stack.port)}]
    assert "NOAUTH" in run("redis-cli -h redis ping")
    assert stack.local.state().token not in run("cat /proc/*/environ")
    assert stat.S_IMODE(stack.local.token_file.stat().st_mode) == 0o600


def test_a_batch_starts_workers_for_its_app_where_greedy_pages_fail(stack, cli):
    scripts = ["for (;;);", "for (const all = []; ; ) all.push(new Uint8Array(3e7).fill(1));", "1"]
    arguments = cli.predictions(prediction(solution(script)) for script in scripts)
    batch, output = finish(cli.start(*arguments, "--json"), status=1)
    assert "Starting workers for sketch" in output
    assert outcomes(batch) == [("fail", "page_loads"), ("fail", "page_loads"), ("pass", None)]
    loop, memory, _ = (case["verdict"]["reason"] for case in batch["cases"])
    assert ("CPU time" in loop, "MB of memory" in memory) == (True, True)
    assert len(stack.containers("worker-sketch")) == 2


def wait_for_a_loss(stack):
    def losses():
        return stack.containers("server")[0].logs().count(b"was lost")

    before = losses()
    wait_until(lambda: losses() > before)


def kill_a_worker(stack, worker):
    worker.kill()


def pause_a_worker(stack, worker):
    worker.pause()
    try:
        wait_for_a_loss(stack)
    finally:
        worker.unpause()


def lose_redis(stack, _):
    (redis,) = stack.containers("redis")
    redis.kill()
    wait_until(lambda: "Redis" in (stack.status()["problem"] or ""))
    redis.start()


def kill_the_server(stack, _):
    (server,) = stack.containers("server")
    server.kill()
    # Long enough for the workers to have verdicts that they cannot deliver.
    time.sleep(6)
    server.start()


def cut_a_workers_network(stack, worker):
    network = stack.engine.networks.get(f"{stack.local.project}_inside")
    network.disconnect(worker)
    wait_for_a_loss(stack)
    network.connect(worker)


def judge_through(fault, stack, cli, again=False):
    cli.slow_down(float(stack.env["JUDGEFARM_LEASE"]) / 4 + 1)
    arguments, expected = cli.mixed(6)
    command = cli.start(*arguments, "--json")
    fault(stack, command if again else stack.busy_worker())
    ended = time.monotonic()
    batch, _ = finish(cli.start(*arguments, "--json") if again else command, status=1)
    print(f"every verdict stood {time.monotonic() - ended:.0f} s after the fault's end")
    assert time.monotonic() - ended < RECOVERY_S
    assert outcomes(batch) == expected
    standing = [each["key"] for each in cli.attempts() if each["status"] != "error"]
    assert sorted(standing) == sorted(case["verdict"]["key"] for case in batch["cases"])
    wait_until(lambda: not stack.holders())
    return [each["reason"] for each in cli.attempts() if each["status"] == "error"]


@pytest.mark.parametrize(
    "fault", [lose_redis, pytest.param(kill_the_server, marks=pytest.mark.thorough)]
)
def test_a_fault_of_the_centre_costs_no_case_a_try(stack, cli, fault):
    assert judge_through(fault, stack, cli) == []


@pytest.mark.thorough
def test_after_a_killed_client_the_same_command_gets_every_verdict(stack, cli):
    def kill_the_client(stack, command):
        wait_until(lambda: stack.holders() and cli.attempts())
        command.send_signal(signal.SIGKILL)
        command.communicate()

    def judged():
        return sum(stack.judged_by(each, TASK) for each in stack.containers("worker"))

    before = judged()
    assert judge_through(kill_the_client, stack, cli, again=True) == []
    assert judged() - before == 6


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(pause_a_worker, marks=pytest.mark.thorough),
        pytest.param(cut_a_workers_network, marks=pytest.mark.thorough),
        kill_a_worker,
    ],
)
def test_a_lost_workers_case_goes_to_another(stack, cli, fault):
    reasons = judge_through(fault, stack, cli)
    assert reasons
    assert all("was lost" in reason for reason in reasons)
    if fault is not kill_a_worker:
        wait_until(lambda: [each["problem"] for each in stack.status()["workers"]] == [None] * 4)


@pytest.mark.thorough
def test_a_case_that_loses_its_worker_three_times_is_an_error(stack, cli):
    # The judge ends its own container, but only for a page with this title.
    cli.edit(
        f"tasks/{TASK}/judge.py",
        '    user.see(user.element("canvas"))',
        """    if user.element("canvas").read("() => document.title") == "fatal":
        import psutil
        psutil.Process().parent().kill()""",
    )
    scripts = ["document.title = 'fatal';", "1", "2"]
    batch = cli.json(*cli.predictions(prediction(solution(each)) for each in scripts), status=3)
    assert [status for status, _ in outcomes(batch)] == ["error", "pass", "pass"]
    assert batch["cases"][0]["attempts"] == 3
    assert "was lost in try 3" in batch["cases"][0]["verdict"]["reason"]


@pytest.mark.thorough
def test_a_missing_image_is_built_again_or_named(stack, cli):
    workers = stack.containers("worker-sketch", all=True)
    image = workers[0].attrs["Config"]["Image"]
    assert image not in cli.run("gc", "--older-than", 0, "--dry-run").stdout
    for worker in workers:
        worker.stop()
        worker.remove()
    stack.engine.images.remove(image, noprune=True)
    wait_until(lambda: len(stack.status()["workers"]) == 2)
    assert f"Building {image}" in cli.run("selftest", TASK).stderr

    absent = f"127.0.0.1:{free_port()}/absent:1"
    output = cli.run("up", "--base-image", absent, status=3).stderr
    assert f"the image {absent} is missing" in output
    assert cli.json("selftest", TASK)["ok"]


@pytest.mark.thorough
def test_listen_lets_a_worker_outside_join_and_the_store_outlasts_down(stack, cli):
    earlier = stack.status()["batches"]
    assert "The farm is down" in cli.run("down").stdout
    assert stack.containers(all=True) == []
    assert cli.json("status")["farm"] is None

    redis = f"redis://127.0.0.2:{stack.port + 1}"
    assert f"--redis {redis}" in stack.up("--listen", "127.0.0.2").stderr
    stack.url = f"http://127.0.0.2:{stack.port}"
    assert stack.status()["batches"] == earlier
    with pytest.raises(AuthenticationError):
        Redis.from_url(redis).ping()

    # As on another machine, which knows only the addresses and the token.
    cli.env |= {
        "JUDGEFARM_STATE": str(cli.folder / "state"),
        "JUDGEFARM_FARM": stack.url,
        "JUDGEFARM_TOKEN": stack.local.token_file.read_text(),
    }
    assert (
        f"judgefarm worker --farm {stack.url} --redis {redis}"
        in cli.run("selftest", TASK, status=3).stdout
    )
    worker = cli.start("worker", "--redis", redis, "-j", 1)
    try:
        wait_until(lambda: len(stack.status()["workers"]) == 3)
        cases = cli.json("selftest", TASK)["cases"]
        assert [case["verdict"]["environment"]["image"] for case in cases] == [None, None]
    finally:
        worker.terminate()
    finish(worker)


def test_a_build_asks_no_credential_helper(stack, tmp_path, monkeypatch):
    helpers = {"credsStore": "desktop", "credHelpers": {"registry.example": "gcloud"}}
    (tmp_path / "config.json").write_text(json.dumps(helpers))
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    with closing(DockerEngine()) as engine:
        context = Tree({"Dockerfile": f"ARG BASE\nFROM $BASE\nLABEL test={uuid4()}\n".encode()})
        recipe = Recipe(
            "judgefarm-test", context, stack.local.state().server_image, engine.architecture
        )
        assert engine.ensure(recipe)
    stack.engine.images.remove(recipe.tag)
