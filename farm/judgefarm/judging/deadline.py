"""An inspection's deadline. The slot keeps it, and is killed from outside if it fails to."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from judgefarm.judging.job import Job
from judgefarm.model.verdict import Verdict

POLL_S = 0.1
# A gap of this length between two polls means that the machine stood still.
SLEEP_S = 2


# How long after its deadline a slot may take to start up, and to save its evidence.
GRACE_S = 10


class DeadlinePassed(BaseException):
    """The time is up. It is no `Exception`, so that no judge swallows it."""


@contextmanager
def interrupted_after(job: Job) -> Iterator[None]:
    """Raises `DeadlinePassed` wherever the main thread is at the job's deadline."""

    def interrupt(*_: object) -> None:
        raise DeadlinePassed(_overdue(job))

    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, job.deadline_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _overdue(job: Job) -> str:
    return f"no verdict within the deadline of {job.deadline_seconds:g} s"


class Deadline:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._end = time.monotonic() + job.deadline_seconds + GRACE_S
        self._last_poll = time.time()
        self._has_slept = False

    def wait(self, poll: Callable[[float], object], cancelled: threading.Event) -> Verdict | None:
        """Waits until `poll(seconds)` is true. Returns an error if cancelled or out of time."""
        while not poll(POLL_S):
            if cancelled.is_set():
                return self._job.error("killed", "the case was cancelled")
            if error := self._error_if_passed():
                return error
        return None

    def _error_if_passed(self) -> Verdict | None:
        last, self._last_poll = self._last_poll, time.time()
        self._has_slept |= self._last_poll - last > SLEEP_S
        if time.monotonic() <= self._end:
            return None
        if self._has_slept:
            return self._job.error("killed", "the deadline passed while the machine slept")
        return self._job.error("deadline", _overdue(self._job))
