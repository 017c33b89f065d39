"""An inspection's deadline. It is kept outside the slot, since a judge can hang for ever."""

import threading
import time
from collections.abc import Callable

from judgefarm.judging.job import Job
from judgefarm.model.verdict import Verdict

POLL_S = 0.1
# A gap of this length between two polls means that the machine stood still.
SLEEP_S = 2


class Deadline:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._seconds = job.case.settings.limits.deadline_seconds
        self._end = time.monotonic() + self._seconds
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
        return self._job.error("deadline", f"no verdict within the deadline of {self._seconds:g} s")
