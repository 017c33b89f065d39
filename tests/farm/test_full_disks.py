from pathlib import Path

import pytest

from support import REFERENCE, TASK, finish, in_namespaces, outcomes, wait_until


def on_small_disk(program, folder, megabytes):
    folder.mkdir()
    return in_namespaces(program, f"mount -t tmpfs -o size={megabytes}m none {folder}", "--mount")


def fill(process, folder):
    ballast = Path(f"/proc/{process.pid}/root{folder}/ballast")
    with pytest.raises(OSError, match="No space"), ballast.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(2**20))
    return ballast


@pytest.mark.thorough
def test_a_full_server_refuses_new_batches_and_loses_no_verdict(unstarted, cli):
    farm = unstarted.start_server(on_small_disk(cli.program, unstarted.store, 16))
    farm.start_worker()
    cli.slow_down(2)
    arguments, expected = cli.mixed(3)
    command = cli.start(*arguments, "--json")
    wait_until(farm.busy)
    ballast = fill(farm.server, farm.store)
    wait_until(lambda: farm.status()["problem"])
    assert "No space left on device" in cli.run("status", status=3).stdout
    assert "No space left on device" in cli.run("judge", TASK, REFERENCE, status=3).stderr

    ballast.unlink()
    batch, output = finish(command, status=1)
    assert f"The batch waits. The store {farm.store} cannot be used" in output
    assert (outcomes(batch), [case["attempts"] for case in batch["cases"]]) == (expected, [1] * 3)
    assert farm.status()["problem"] is None


@pytest.mark.thorough
def test_a_full_worker_ends_and_leaves_its_case_to_another(farm, cli):
    usual, small = cli.program, cli.folder / "small"
    cli.program = [*on_small_disk(["env", f"TMPDIR={small}"], small, 128), *usual]
    worker = farm.start_worker()
    cli.program = usual
    fill(worker, small)
    command = cli.start("judge", TASK, REFERENCE, "--json")
    assert worker.wait() == 3
    assert f"The disk that holds {small} is full" in farm.log("worker")
    farm.start_worker()
    assert finish(command)[0]["status"] == "pass"


def test_a_full_local_store_is_explained(cli):
    cli.program = on_small_disk(cli.program, cli.folder / "small", 1)
    (cli.task / "fixtures").mkdir()
    (cli.task / "fixtures/large.bin").write_bytes(bytes(2**21))
    output = cli.run("selftest", TASK, "--store", "small", status=3).stderr
    assert "small cannot be used: No space left on device" in output
