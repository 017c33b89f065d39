"""What a farm in containers says when it cannot go on, and that it loses nothing."""

from contextlib import closing

import httpx
import pytest

from judgefarm.farm.protocol import RELEASE_HEADER, UPLOAD_LIMIT, release
from support import REFERENCE, TASK, finish, outcomes, wait_until

pytestmark = pytest.mark.thorough

BALLAST = "/var/lib/judgefarm/ballast"
ANOTHER_RELEASE = (
    "cp -r /opt/judgefarm/harness /tmp/other && echo >>/tmp/other/judgefarm_kit/user.py "
    "&& PYTHONPATH=/tmp/other judgefarm worker"
)


@pytest.fixture(scope="module")
def stack(stack_that_is_down):
    """Its store lies on a disk of 32 MB."""
    stack = stack_that_is_down
    labels = {
        "com.docker.compose.project": stack.local.project,
        "com.docker.compose.volume": "store",
    }
    disk = {"type": "tmpfs", "device": "tmpfs", "o": "size=32m,uid=10001"}
    stack.engine.volumes.create(f"{stack.local.project}_store", driver_opts=disk, labels=labels)
    stack.up()
    return stack


def test_a_full_server_refuses_new_batches_and_loses_no_verdict(stack, cli):
    (server,) = stack.containers("server")
    cli.slow_down(3)
    arguments, expected = cli.mixed(4)
    command = cli.start(*arguments, "--json")
    stack.busy_worker()
    assert b"No space left" in server.exec_run(["cp", "/dev/zero", BALLAST]).output
    wait_until(lambda: stack.status()["problem"])
    assert "No space left on device" in cli.run("status", status=3).stdout
    assert "No space left on device" in cli.run("judge", TASK, REFERENCE, status=3).stderr

    server.exec_run(["rm", BALLAST])
    batch, output = finish(command, status=1)
    assert "The batch waits. The store /var/lib/judgefarm cannot be used" in output
    assert (outcomes(batch), [case["attempts"] for case in batch["cases"]]) == (expected, [1] * 4)


def test_a_full_worker_says_so_and_its_case_is_judged(stack, cli):
    arguments, expected = cli.mixed(2)
    assert outcomes(cli.json(*arguments, status=1)) == expected
    workers = stack.containers("worker-sketch")
    assert b"No space left" in workers[0].exec_run(["cp", "/dev/zero", "/tmp/ballast"]).output
    arguments, expected = cli.mixed(4)
    assert outcomes(cli.json(*arguments, status=1)) == expected
    assert b"The disk that holds /tmp is full" in workers[0].logs()


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("JUDGEFARM_TOKEN=wrong judgefarm worker", "The token is wrong"),
        (ANOTHER_RELEASE, f"runs judgefarm {release()}, and "),
    ],
    ids=["wrong token", "another release"],
)
def test_a_worker_that_does_not_belong_is_turned_away(stack, script, message):
    member = next(
        each for each in stack.containers("worker") if "team-tasks" in each.attrs["Config"]["Image"]
    )
    stranger = stack.engine.containers.run(
        member.attrs["Image"],
        ["sh", "-c", script],
        environment=member.attrs["Config"]["Env"],
        network=f"{stack.local.project}_inside",
        detach=True,
    )
    try:
        assert stranger.wait()["StatusCode"] == 3
        assert message in stranger.logs().decode()
    finally:
        stranger.remove(force=True)
    assert not [
        each for each in stack.status()["workers"] if each["name"].startswith(stranger.short_id)
    ]


def test_a_wrong_token_and_an_oversized_upload_start_no_batch(stack, cli):
    batches = stack.status()["batches"]
    wrong = {"JUDGEFARM_FARM": stack.url, "JUDGEFARM_TOKEN": "wrong"}
    assert "The token is wrong" in cli.run("selftest", TASK, env=wrong, status=3).stderr

    headers = {"authorization": f"Bearer {stack.local.state().token}", RELEASE_HEADER: release()}
    with closing(httpx.Client(headers=headers, trust_env=False)) as http:
        answer = http.post(f"{stack.url}/private/content", content=bytes(UPLOAD_LIMIT + 1))
    assert (answer.status_code, f"may have {UPLOAD_LIMIT} bytes" in answer.text) == (413, True)
    (cli.task / "fixtures").mkdir()
    (cli.task / "fixtures/film.bin").write_bytes(bytes(70 * 2**20))
    assert "fixtures/film.bin is 70 MB" in cli.run("selftest", TASK, status=2).stderr
    assert stack.status()["batches"] == batches
