"""The memory of the slots that a benchmark's commands start."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from statistics import median
from threading import Event

import psutil

from judgefarm.sandbox.processes import descendants
from judgefarm.store.store import Store

SAMPLE_S = 2
STRETCHES = 5


def slots() -> Iterator[list[psutil.Process]]:
    """The processes of each."""
    for process in descendants(os.getpid()):
        with suppress(psutil.Error):
            if "judgefarm.judging" in process.cmdline():
                yield [process, *process.children(recursive=True)]


def megabytes(processes: Iterable[psutil.Process]) -> float:
    """Shared pages count once."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 2**20


@contextmanager
def sampling(sample: Callable[[], None], every_s: float = SAMPLE_S) -> Iterator[None]:
    def repeat() -> None:
        while not ended.wait(every_s):
            sample()

    ended = Event()
    with ThreadPoolExecutor() as pool:
        sampler = pool.submit(repeat)
        try:
            yield
        finally:
            ended.set()
    sampler.result()


@contextmanager
def memory_table(folder: str) -> Iterator[None]:
    """Prints a slot's memory for each fifth of the attempts that the block adds to the store."""
    samples: list[tuple[int, float]] = []

    def sample() -> None:
        made = store.count_attempts() - earlier
        samples.extend((made, megabytes(slot)) for slot in slots())

    with closing(Store(Path(folder))) as store:
        earlier = store.count_attempts()
        with sampling(sample):
            yield
        attempts = store.count_attempts() - earlier
    print("| Attempts | Memory of a slot, median | Most |\n|---|---|---|")
    for stretch in range(STRETCHES):
        first, last = (attempts * edge // STRETCHES for edge in (stretch, stretch + 1))
        if sizes := [size for made, size in samples if first < made <= last]:
            print(f"| {first + 1:,} to {last:,} | {median(sizes):.0f} MB | {max(sizes):.0f} MB |")
