"""The results of a batch, and the exit status that they amount to."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal

from pydantic import Field

from judgefarm.model.errors import ExitStatus
from judgefarm.model.record import Record
from judgefarm.model.verdict import Verdict

# Commands by which stored batches are told apart.
JUDGE, MUTATE, PAIR, REJUDGE, TRIAL = "judge", "mutate", "pair", "rejudge", "trial"
GENERATE = "generate"
TESTS_OF_JUDGES = ("selftest", "audit")

Part = Literal["predictions", "variants", "runs"]
"""Where a candidate came from: `judge`, a selftest or an audit, or `pair`. A rejudge mixes them."""


class CaseResult(Record):
    task: str
    candidate: str
    labels: dict[str, str] = {}
    expected: Literal["pass", "fail"] | None
    expected_at: str | None
    as_expected: bool | None
    attempts: int
    """How many attempts this batch made: 0 if it reused a verdict."""
    unstable: bool
    verdict: Verdict

    @property
    def exit_status(self) -> ExitStatus:
        if self.unstable or self.verdict.status == "error":
            return ExitStatus.ERROR
        good = self.verdict.status == "pass" if self.as_expected is None else self.as_expected
        return ExitStatus.OK if good else ExitStatus.FAILED

    @property
    def summary(self) -> str:
        """The outcome in a few words, with what was expected if that differs."""
        text = outcome_words(self.verdict.status, self.verdict.first_failed)
        if self.expected and not self.as_expected:
            text += f", expected {outcome_words(self.expected, self.expected_at)}"
        return f"{text}, unstable" if self.unstable else text


def outcome_words(status: str, at: str | None) -> str:
    return f"{status} at {at}" if at else status


class BatchResult(Record):
    batch: str
    ok: bool
    cases: tuple[CaseResult, ...]

    @property
    def exit_status(self) -> ExitStatus:
        return max((case.exit_status for case in self.cases), default=ExitStatus.OK)

    @property
    def errors(self) -> list[CaseResult]:
        """The cases that ended in an error, or whose verdict is unstable."""
        return [case for case in self.cases if case.exit_status == ExitStatus.ERROR]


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
    """The row's task, or None if it names no known task."""
    models: tuple[str, ...]
    """The models that it counts against: its own, or all of its file's if it names none."""
    digest: str
    """The hash of its content, by which it counts once, however often its file is judged."""

    def counts_in(self, tasks: Collection[str]) -> bool:
        """Whether it counts in a suite of these tasks. One that names no known task always does."""
        return self.task is None or self.task in tasks


class RoundResult(Record):
    """How one round of one case ended."""

    position: int = Field(description="The case's place in its batch, from 0.")
    verdict: Verdict
    attempts: int = Field(description="How many it took: 0 if a verdict was reused.")
