import asyncio
import signal
from pathlib import Path

import pytest

from judgefarm import Client
from support import (
    JUDGE,
    REFERENCE,
    TASK,
    another_release,
    finish,
    outcomes,
    prediction,
    solution,
    wait_until,
)


@pytest.mark.thorough
def test_verdicts_are_shared_and_copied_with_their_evidence(farm, cli):
    farm.start_worker(slots=2)
    cli.edit(JUDGE, '"the status"', '"the\\u2028status"')
    wrong = solution("document.querySelector('p').hidden = true;")
    arguments = cli.predictions(map(prediction, [solution(), wrong, "no patch", solution()]))
    batch, output = finish(cli.start(*arguments, "--json"), status=1)
    assert f"goes to the farm at {farm.url} (2 slots)" in output
    assert outcomes(batch) == [
        ("pass", None),
        ("fail", "local_time"),
        ("fail", "applies"),
        ("pass", None),
    ]
    assert len(cli.attempts("shared")) == 3
    assert sorted(cli.attempts(), key=str) == sorted(cli.attempts("shared"), key=str)

    elsewhere = cli.json(*arguments, "--store", "other", status=1)
    assert [case["verdict"]["cached"] for case in elsewhere["cases"]] == [True] * 4
    screenshot = Path(elsewhere["cases"][1]["verdict"]["evidence"]["screenshot"])
    assert screenshot.is_relative_to(cli.folder / "other")
    assert screenshot.read_bytes().startswith(b"\x89PNG")
    # This worker has this machine's environment, so the copies serve without the farm.
    assert all(
        case["verdict"]["cached"] for case in cli.json(*arguments, "--local", status=1)["cases"]
    )

    assert "trace" in cli.json("judge", TASK, REFERENCE, "--trace")["evidence"]
    cli.run("retract", batch["cases"][2]["verdict"]["attempt"], "--why", "A test.")
    third = cli.json(*arguments, "--store", "third", status=1)
    assert [case["verdict"]["cached"] for case in third["cases"]] == [True, True, False, True]
    assert (
        "2 attempts"
        in cli.run("gc", "--older-than", 0, "--dry-run", env={"DOCKER_HOST": "unix:///none"}).stdout
    )
    assert len(list(farm.store.glob("evidence/*"))) == 2
    cli.run("gc", env={"DOCKER_HOST": "unix:///none"})
    assert len(list(farm.store.glob("evidence/*"))) == 2
    cli.run("gc", "--older-than", 0, env={"DOCKER_HOST": "unix:///none"})
    assert [*farm.store.glob("evidence/*"), *cli.folder.glob(".judgefarm/evidence/*")] == []
    assert cli.json("judge", TASK, REFERENCE)["cached"]
    assert "batches" in cli.run("gc", "--max-size", "1KB", "--farm", farm.url, status=3).stdout
    assert (farm.status()["batches"], bool(cli.attempts())) == ([], True)
    assert not cli.json("judge", TASK, REFERENCE, "--store", "fourth")["cached"]


@pytest.mark.thorough
def test_a_disagreement_reaches_every_client(farm, cli):
    farm.start_worker()
    flag = cli.folder / "flag"
    cli.edit(
        JUDGE, "to_equal(255)", f"to_equal(255 * (not __import__('os').path.exists({str(flag)!r})))"
    )
    assert cli.json("selftest", TASK, "--repeat", 2)["cases"][1]["attempts"] == 2
    flag.touch()
    assert cli.json("judge", TASK, REFERENCE, "--fresh", "--store", "other", status=3)["unstable"]
    flag.unlink()
    verdict = cli.json("judge", TASK, REFERENCE, status=3)
    assert (verdict["status"], verdict["unstable"], verdict["cached"]) == ("pass", True, False)


@pytest.mark.thorough
def test_a_small_batch_overtakes_a_large_one_which_can_be_cancelled(farm, cli):
    farm.start_worker()
    cli.slow_down(0.5)
    large = cli.start(*cli.mixed(60)[0], "--json")
    wait_until(farm.busy)
    assert cli.json("judge", TASK, REFERENCE)["status"] == "pass"
    (running,) = (batch for batch in farm.status()["batches"] if batch["state"] == "running")
    assert 0 < running["passed"] + running["failed"] < 30
    assert running["batch"] in cli.run("status").stdout

    assert "no batch 'typo'" in cli.run("cancel", "typo", status=2).stderr
    assert ": cancelled, " in cli.run("cancel", running["batch"]).stdout
    assert "was cancelled" in finish(large, status=3)[1]
    wait_until(lambda: not farm.busy())
    assert sorted(cli.attempts(), key=str) == sorted(cli.attempts("shared"), key=str)
    assert "error" not in {each["status"] for each in cli.attempts()}


@pytest.mark.thorough
def test_ctrl_c_cancels_the_batch_and_frees_its_slot(farm, cli):
    farm.start_worker()
    cli.slow_down(200)
    command = cli.start("selftest", TASK)
    wait_until(farm.busy)
    command.send_signal(signal.SIGINT)
    finish(command, status=130)
    wait_until(lambda: not farm.busy(), 30)
    assert [batch["state"] for batch in farm.status()["batches"]] == ["cancelled"]
    assert cli.attempts("shared") == []


@pytest.mark.thorough
def test_without_a_worker_cases_are_errors_that_give_the_command(farm, cli):
    done = cli.run("selftest", TASK, status=3)
    assert done.stdout.count(f"judgefarm worker --farm {farm.url} --redis {farm.redis_url}\n") == 1
    assert "2 with an error" in done.stdout
    farm.start_worker()
    cli.run("selftest", TASK)


@pytest.mark.thorough
def test_a_worker_that_is_told_to_stop_finishes_its_case_and_the_batch_waits(farm, cli):
    worker = farm.start_worker()
    cli.slow_down(2)
    arguments, expected = cli.mixed(3)
    command = cli.start(*arguments, "--json")
    wait_until(farm.busy)
    worker.terminate()
    assert worker.wait() == 0
    assert farm.status()["workers"] == []
    assert "waits for a worker" in cli.run("status").stdout
    farm.start_worker()
    batch, output = finish(command, status=1)
    assert "The batch waits. No worker of the farm serves the app sketch" in output
    assert (outcomes(batch), [case["attempts"] for case in batch["cases"]]) == (expected, [1] * 3)


@pytest.mark.thorough
def test_a_server_of_a_new_release_cancels_what_the_old_one_left(farm, cli):
    farm.start_worker()
    cli.slow_down(200)
    command = cli.start(*cli.mixed(4)[0])
    wait_until(farm.busy)
    farm.server.kill()
    cli.env |= another_release(cli.folder)
    farm.start_server()
    farm.start_worker()
    assert "was cancelled" in finish(command, status=3)[1]
    assert "Workers and clients need the server's release" in farm.log("worker")
    assert {each["status"] for each in cli.attempts("shared")} <= {"error"}


def test_from_python(farm, cli):
    farm.start_worker()
    token = cli.env["JUDGEFARM_TOKEN"]
    with Client(store=None, catalogs=[cli.catalog], farm=farm.url, token=token) as client:
        verdicts = client.judge_many([(TASK, REFERENCE), (TASK, "")])
        assert [(each.status, each.score) for each in verdicts] == [("pass", 1), ("fail", 0)]
        assert client.judge_many([]) == []

        async def cancel_while_judging():
            call = asyncio.ensure_future(client.judge_async(TASK, solution("for (;;);")))
            await asyncio.to_thread(wait_until, lambda: len(farm.status()["batches"]) == 2)
            call.cancel()
            await call

        with pytest.raises(asyncio.CancelledError):
            asyncio.run(cancel_while_judging())
        wait_until(lambda: farm.status()["batches"][-1]["state"] == "cancelled")
