"""The server and its queue without any judging: their pace, and what a large batch costs them.

Arguments are the sizes of the large batches.
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from statistics import median
from uuid import uuid4

import docker
from docker.models.containers import Container
from farms import temporary_farm

from judgefarm.catalog.cases import selftest_cases
from judgefarm.catalog.catalog import Catalog
from judgefarm.dispatch.batch import BatchObserver
from judgefarm.dispatch.pool import usable_cores
from judgefarm.farm.client import FarmRunner
from judgefarm.farm.compose import LocalFarm
from judgefarm.farm.connection import FarmConnection
from judgefarm.farm.discovery import find_farm
from judgefarm.model.case import Policy, Submission
from judgefarm.model.tree import Tree
from judgefarm.store.store import Store

PACE_CASES = 3000
LARGE_BATCHES = (5_000, 50_000)
STATUS_CALLS = 51


def candidates(number: int) -> list[Submission]:
    """Each has a file of its own, which is uploaded, and fetched by a worker."""
    seed = next(selftest_cases(Catalog().task("double-submit")))
    submissions = []
    for _ in range(number):
        changes = Tree({"src/note.ts": f"// {uuid4()}\n".encode() * 50})
        candidate = seed.case.candidate.model_copy(update={"changes": changes.digest})
        case = seed.case.model_copy(update={"candidate": candidate, "expected": None})
        submissions.append(replace(seed, case=case, trees=(*seed.trees, changes)))
    return submissions


@contextmanager
def idle_workers(farm: LocalFarm, connection: FarmConnection) -> Iterator[Container]:
    """In place of the real one. Gives the server's container."""
    with closing(docker.from_env()) as engine, ExitStack() as cleanup:
        worker = engine.containers.get(f"{farm.project}-worker-1")
        worker.stop()
        for _ in range(usable_cores()):
            idle = engine.containers.run(
                worker.attrs["Image"],
                ["python", "-c", Path(__file__).with_name("idle_worker.py").read_text()],
                environment=worker.attrs["Config"]["Env"],
                network=f"{farm.project}_inside",
                tmpfs={"/tmp": ""},
                detach=True,
            )
            cleanup.callback(idle.remove, force=True)
        while len(connection.status().workers) < usable_cores():
            time.sleep(0.5)
        yield engine.containers.get(f"{farm.project}-server-1")


def pace(runner: FarmRunner) -> float:
    submissions = candidates(PACE_CASES)
    began = time.monotonic()
    batch = runner.run("bench", submissions, Policy(), BatchObserver())
    assert all(case.attempts == 1 and case.verdict.status == "pass" for case in batch.cases)
    return PACE_CASES / (time.monotonic() - began)


def large_batch(
    runner: FarmRunner, connection: FarmConnection, server: Container, size: int
) -> str:
    """Measured when the whole batch has been accepted, while the workers work on it."""
    submissions = candidates(size)
    figures: list[str] = []

    def measure(_: int) -> None:
        accepted_s = time.monotonic() - began
        assert connection.status().batches[-1].total == size
        status_s = median(timed_status(connection) for _ in range(STATUS_CALLS))
        figures.extend([f"{accepted_s:.0f} s", f"{peak_mb(server)} MB", f"{status_s * 1e3:.1f} ms"])
        raise CancelledError

    began = time.monotonic()
    with suppress(CancelledError):
        runner.run("bench", submissions, Policy(), BatchObserver(on_attempt=measure))
    return f"| {size:,} | {' | '.join(figures)} |"


def timed_status(connection: FarmConnection) -> float:
    began = time.monotonic()
    connection.status()
    return time.monotonic() - began


def peak_mb(server: Container) -> int:
    peaks = server.exec_run(["sh", "-c", "grep -h VmHWM /proc/[0-9]*/status"]).output
    assert isinstance(peaks, bytes)
    return max(int(word) for word in peaks.split() if word.isdigit()) // 1024


def main() -> None:
    with temporary_farm(1) as farm, tempfile.TemporaryDirectory() as folder:
        connection = find_farm(None)
        assert connection
        with idle_workers(farm, connection) as server, closing(Store(Path(folder))) as store:
            runner = FarmRunner(store, connection, None)
            print(f"With no judging, {PACE_CASES} cases pass at {pace(runner):.0f} a second.\n")
            print("| Cases | Accepted in | Server's peak memory | `status`, median |")
            print("|---|---|---|---|")
            for size in map(int, sys.argv[1:] or LARGE_BATCHES):
                print(large_batch(runner, connection, server, size), flush=True)


if __name__ == "__main__":
    main()
