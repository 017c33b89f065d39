"""The embedded pool: a queue in front of the slots of this machine."""

import os
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from math import ceil
from pathlib import Path

from judgefarm.judging.job import Job, SlotHandle
from judgefarm.model.verdict import Verdict

Work = tuple[Job, threading.Event, Future[Verdict]]


def usable_cores() -> int:
    """Returns how many cores this process may use, given its affinity and container quota."""
    cores = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cores = min(cores, ceil(int(quota) / int(period)))
    return cores


def default_slots() -> int:
    """Returns 1.25 slots a core, since a slot waits for Chrome's next frame a fifth of its time."""
    return ceil(usable_cores() * 1.25)


class Pool:
    def __init__(self, new_slot: Callable[[], SlotHandle], size: int) -> None:
        self._queue: queue.SimpleQueue[Work | None] = queue.SimpleQueue()
        self._slots = [new_slot() for _ in range(size)]
        # The slot that was used last is taken first, so that a light load keeps few of them warm.
        self._idle: queue.LifoQueue[SlotHandle] = queue.LifoQueue()
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in self._slots]
        for slot, thread in zip(self._slots, self._threads, strict=True):
            self._idle.put(slot)
            thread.start()

    def submit(self, job: Job, cancelled: threading.Event) -> Future[Verdict]:
        """Queues a job. Setting `cancelled` ends it, whether it is waiting or running."""
        future: Future[Verdict] = Future()
        self._queue.put((job, cancelled, future))
        return future

    def close(self) -> None:
        """Ends every slot, once the jobs are done or cancelled."""
        for _ in self._threads:
            self._queue.put(None)
        for thread in self._threads:
            thread.join()
        for slot in self._slots:
            slot.close()

    def _work(self) -> None:
        while work := self._queue.get():
            job, cancelled, future = work
            if cancelled.is_set():
                future.cancel()
                continue
            slot = self._idle.get()
            try:
                verdict = slot.judge(job, cancelled)
            except Exception as error:
                slot.close()
                verdict = job.error("setup", f"A slot could not be run: {error}")
            self._idle.put(slot)
            if cancelled.is_set() and verdict.status == "error":
                future.cancel()
            else:
                future.set_result(verdict)
