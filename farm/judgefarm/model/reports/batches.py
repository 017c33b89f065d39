"""The reports on predictions, and on a selftest or an audit."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from judgefarm.model.batch import BadRow
from judgefarm.model.record import IF_ANY, Record
from judgefarm.model.reports.base import BaseReport

CaseOutcome = Literal["pass", "fail", "error", "unstable", "unjudged"]


class EarlierVerdict(Record):
    status: CaseOutcome
    first_failed: str | None


class StoredAt(NamedTuple):
    """Where a store has the verdict that a row counts."""

    batch: str
    position: int
    name: str
    attempt: str | None
    """The attempt, unless the case ended with an equal one."""
    reused_from: str | None
    """The batch that made the verdict, if the report's own batches only reused it."""


class CaseRow(Record):
    """A case of a batch, with its current verdict."""

    task: str
    candidate: str
    """The candidate's hash."""
    status: CaseOutcome
    first_failed: str | None
    key: str
    judge: str
    browser: str
    from_batch: Annotated[str | None, IF_ANY] = None
    """The batch whose verdict stands in, since the case's own batch has given it none."""
    stored_at: SkipJsonSchema[StoredAt | None] = Field(default=None, exclude=True)


class PredictionRow(CaseRow):
    model: str
    sample: int | None
    before: EarlierVerdict | None = None
    """The previous verdict, if rejudging changed it."""


class VariantRow(CaseRow):
    name: str
    expected: Literal["pass", "fail"]
    expected_at: str | None
    before: Annotated[EarlierVerdict | None, IF_ANY] = None
    """The previous verdict, if rejudging changed it."""


class Rate(Record):
    """A mean over tasks, with its 95% interval if there are at least two tasks."""

    rate: float | None
    low: float | None = None
    high: float | None = None
    tasks: int


class TaskResult(Record):
    passed: int
    failed: dict[str, int]
    """The number of failures, by first failed checkpoint."""

    @property
    def judged(self) -> int:
        return self.passed + sum(self.failed.values())


class ModelResult(Record):
    passed: int
    failed: int
    errors: int
    unstable: int
    unjudged: int
    bad_rows: int
    pass_rate: Rate
    pass_rate_with_missing: float
    """The pass rate when missing tasks, bad rows and predictions without a verdict all fail."""
    pass_at_k: dict[str, Rate]
    missing_tasks: tuple[str, ...]
    by_task: dict[str, TaskResult]


class PredictionSettings(Record):
    suite: str | None = None
    tasks: tuple[str, ...] = ()
    """The ids of the suite's tasks."""
    experiments: Annotated[tuple[str, ...], IF_ANY] = ()
    """The experiments whose runs made the candidates. A row's `model` is then its arm."""


class PredictionReport(BaseReport):
    kind: Literal["predictions"] = "predictions"
    settings: PredictionSettings
    tasks: int
    browsers: tuple[str, ...]
    mixed_judges: tuple[str, ...]
    """The tasks whose predictions were not all judged by one version of the judge."""
    resubmitted: int
    """How many of a model's numbered samples of a task came with more than one patch."""
    models: dict[str, ModelResult]
    changed: int
    before: dict[str, ModelResult] | None
    bad_rows: tuple[BadRow, ...]
    rows: tuple[PredictionRow, ...]


class AuditResult(Record):
    cases: int
    as_expected: int
    wrongly_passed: int
    wrongly_failed: int
    failed_elsewhere: int
    no_verdict: int


class AuditReport(BaseReport):
    kind: Literal["audit"] = "audit"
    browsers: tuple[str, ...]
    total: AuditResult
    by_task: dict[str, AuditResult]
    rows: tuple[VariantRow, ...]
