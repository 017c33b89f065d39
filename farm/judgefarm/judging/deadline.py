"""An inspection's deadline, as it is kept outside the slot: a judge can hang for ever."""

import time

from judgefarm.judging.job import Job
from judgefarm.model.verdict import Verdict

# Whoever waits asks ten times a second. After a gap of this length, the machine stood still.
SLEEP_S = 2


class Deadline:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._seconds = job.case.settings.limits.deadline_seconds
        self._end = time.monotonic() + self._seconds
        self._last_asked = time.time()
        self._has_slept = False

    def error_if_passed(self) -> Verdict | None:
        last, self._last_asked = self._last_asked, time.time()
        self._has_slept |= self._last_asked - last > SLEEP_S
        if time.monotonic() <= self._end:
            return None
        if self._has_slept:
            return self._job.error("killed", "the deadline passed while the machine slept")
        return self._job.error("deadline", f"no verdict within the deadline of {self._seconds:g} s")
