"""The results of a batch, and the exit status that they amount to."""

from datetime import datetime
from typing import Literal

from judgefarm.model.record import Record
from judgefarm.model.verdict import Verdict

MUTATE = "mutate"


class CaseResult(Record):
    task: str
    candidate: str
    labels: dict[str, str] = {}
    expected: Literal["pass", "fail"] | None
    expected_at: str | None
    as_expected: bool | None
    attempts: int
    """How many this batch made: 0 if it reused a verdict."""
    unstable: bool
    verdict: Verdict

    @property
    def exit_status(self) -> int:
        if self.unstable or self.verdict.status == "error":
            return 3
        good = self.verdict.status == "pass" if self.as_expected is None else self.as_expected
        return 0 if good else 1

    @property
    def summary(self) -> str:
        """The outcome in a few words, with what was expected if that differs."""
        words = outcome_words(self.verdict.status, self.verdict.first_failed)
        if self.expected and not self.as_expected:
            words += f", expected {outcome_words(self.expected, self.expected_at)}"
        return f"{words}, unstable" if self.unstable else words


def outcome_words(status: str, at: str | None) -> str:
    return f"{status} at {at}" if at else status


class BatchResult(Record):
    batch: str
    ok: bool
    cases: tuple[CaseResult, ...]

    @property
    def exit_status(self) -> int:
        return max((case.exit_status for case in self.cases), default=0)


class StoredBatch(Record):
    batch: str
    command: str
    created_at: datetime
    cases: int
    finished: bool


class BadRow(Record):
    """A row of a user's file that could not be made a case."""

    line: int
    problem: str
    task: str | None
    """None if it names no known task."""
    models: tuple[str, ...]
    """Those that it counts against: its own, or all of its file's if it names none."""
    digest: str
    """Of its content, by which it counts once, however often its file is judged."""
