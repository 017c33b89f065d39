"""The JSON form of a report: settings, summaries, and the rows that they were computed from.

It holds no prose, so that rewording a sentence never makes `verify` refuse a published report.
"""

from typing import Annotated, Literal

from judgefarm.model.batch import BadRow
from judgefarm.model.errors import ExitStatus
from judgefarm.model.record import Record
from judgefarm.model.run import IF_ANY, Price, Run, ToolUse

Interval = Literal["jackknife", "bootstrap"]
NoInterval = Literal["no pair", "one task", "a total of zero"]
CaseOutcome = Literal["pass", "fail", "error", "unstable", "unjudged"]
CellOutcome = Literal["regression", "lower", "same", "higher", "not compared"]
GateOutcome = Literal["worse", "not worse", "undecided", "no evidence"]
GateReason = Literal[
    "the estimate is past the limit",
    "the pass rate is lower",
    "runs stopped at a limit exceed it",
    "nothing to compare",
    "errors could hide a drop",
    "too many runs lack the metric",
]


class Gate(Record):
    metric: str
    limit: float


class PairSettings(Record):
    baseline: str
    treatment: str
    interval: Interval = "jackknife"
    prices: tuple[Price, ...] = ()
    gates: tuple[Gate, ...] = ()

    @property
    def arms(self) -> tuple[str, str]:
        return self.baseline, self.treatment


class Estimate(Record):
    """A change as a fraction (-31% is -0.31), with its 95% interval from `low` to `high`."""

    change: float | None
    low: float | None = None
    high: float | None = None
    no_interval: NoInterval | None = None
    pairs: int
    tasks: int


class Change(Estimate):
    """The treatment's total over the baseline's, minus 1."""

    baseline_total: float
    treatment_total: float


class Comparison(Record):
    """A summary of a set of pairs. `metrics` covers only those in which both runs passed."""

    tasks: int
    pairs: int
    both_passed: int
    passed: dict[str, int]
    metrics: dict[str, Change]


class AllPairs(Record):
    """The changes over all pairs without an error, whether they passed or not."""

    pairs: int
    metrics: dict[str, Change]


class FinishedFirst(Record):
    arms: dict[str, int]
    neither: int


class FailureCount(Record):
    task: str
    at: str
    """The first failed checkpoint, or else the reason that the run gives."""
    runs: dict[str, int]


class RejudgedRun(Record):
    task: str
    rep: int
    arm: str
    passed: bool
    """Whether the run passed after rejudging."""


class RejudgeSummary(Record):
    passed_before: dict[str, int]
    changed: tuple[RejudgedRun, ...]


class GateResult(Gate):
    result: GateOutcome
    reason: GateReason | None
    """Why the gate is not green, if its interval alone does not explain it."""
    exit_status: ExitStatus


class _Report(Record):
    format: Literal[1] = 1
    rules: Literal[2] = 2
    """The version of the rules by which its figures follow from its rows."""
    source: str
    digest: str
    """The hash of the rows."""


class PairReport(Comparison, _Report):
    kind: Literal["pairs"] = "pairs"
    settings: PairSettings
    synthetic: bool
    baseline: str
    treatment: str
    unpaired: int
    """How many runs of these two arms are paired only with a third arm."""
    errors: dict[str, int]
    limits: dict[str, int]
    pass_rate: dict[str, float | None]
    pass_rate_with_missing: dict[str, float]
    """The pass rates when each error counts as a failure."""
    pass_difference: Estimate
    sooner: FinishedFirst
    all_pairs: AllPairs
    same_model: Comparison
    """The comparison without the pairs whose runs differ in model or effort."""
    by: dict[str, dict[str, Comparison]]
    failures: tuple[FailureCount, ...]
    rejudging: RejudgeSummary
    gates: tuple[GateResult, ...]
    setups: Annotated[dict[str, dict[str, tuple[str | None, ...]]], IF_ANY] = {}
    """The values that the runs recorded, by part of the setup and then by arm."""
    by_tool: Annotated[dict[str, tuple[ToolUse, ...]], IF_ANY] = {}
    """Each arm's tool calls, summed over all of its runs."""
    incidents: Annotated[dict[str, dict[str, int]], IF_ANY] = {}
    """Each arm's counts of `relaunches`, `tool_died`, `crashed` and `off_model`."""
    rows: tuple[Run, ...]


class EarlierVerdict(Record):
    status: CaseOutcome
    first_failed: str | None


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


class PredictionRow(CaseRow):
    model: str
    sample: int | None
    before: EarlierVerdict | None = None
    """The previous verdict, if rejudging changed it."""


class VariantRow(CaseRow):
    name: str
    expected: Literal["pass", "fail"]
    expected_at: str | None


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


class PredictionReport(_Report):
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


class AuditReport(_Report):
    kind: Literal["audit"] = "audit"
    browsers: tuple[str, ...]
    total: AuditResult
    by_task: dict[str, AuditResult]
    rows: tuple[VariantRow, ...]


class TrialRow(Record):
    """One attempt of a driver on a site."""

    site: str
    condition: str
    driver: str
    rep: int
    status: Literal["pass", "fail", "error", "unjudged"]
    checkpoints: tuple[str, ...]
    first_failed: str | None
    expected: str | None
    observed: str | None
    mishap: str | None
    """How the driver hung or crashed, or the cause of an error."""
    score: float | None
    duration_s: float | None
    synthetic: bool
    site_version: str
    condition_version: str
    setup: dict[str, str]
    browser: str


class TrialFailure(Record):
    """A checkpoint that was the first to fail in some attempts, with the details from one."""

    checkpoint: str
    attempts: int
    expected: str | None
    observed: str | None


class TrialTally(Record):
    """A driver's attempts on one site under one condition. `rate` leaves errors out."""

    passed: int
    failed: int
    errors: int
    unjudged: int
    rate: float | None
    low: float | None
    high: float | None
    mishaps: int
    """How many of the failed attempts hung or crashed."""
    unmet: tuple[TrialFailure, ...]
    """The first failed checkpoints, most common first."""
    met: dict[str, int]
    """For each checkpoint, how many attempts met it and all earlier ones."""

    @property
    def judged(self) -> int:
        return self.passed + self.failed


class TrialCell(TrialTally):
    site: str
    condition: str
    driver: str


class TrialReport(_Report):
    kind: Literal["trials"] = "trials"
    synthetic: dict[str, bool]
    """Whether each driver is synthetic."""
    cells: tuple[TrialCell, ...]
    rows: tuple[TrialRow, ...]


class ComparisonRow(TrialRow):
    side: Literal["baseline", "candidate"]


class SideSummary(Record):
    """One side of a comparison. Its counts cover only the cells that could be compared."""

    driver: str
    synthetic: bool
    passed: int
    failed: int


class ComparedCell(Record):
    site: str
    condition: str
    baseline: TrialTally
    candidate: TrialTally
    result: CellOutcome
    p: float | None
    diverges_at: str | None
    """The first checkpoint that the two sides do not meet equally often."""


class SetupDifference(Record):
    part: str
    """`site`, `condition`, `browser`, or a part of the driver's setup."""
    of: str | None
    """The site or condition concerned, or null if the difference is the same on all sites."""
    baseline: str | None
    candidate: str | None


class ComparisonSettings(Record):
    strict: bool = False


class TrialComparison(_Report):
    kind: Literal["trial-comparison"] = "trial-comparison"
    settings: ComparisonSettings
    baseline: SideSummary
    candidate: SideSummary
    regressed: bool
    p: float | None
    """The p-value of all cells together."""
    cells: tuple[ComparedCell, ...]
    differences: tuple[SetupDifference, ...]
    rows: tuple[ComparisonRow, ...]

    @property
    def exit_status(self) -> ExitStatus:
        # An attempt without a verdict may be one that would have failed.
        incomplete = any(row.status in ("error", "unjudged") for row in self.rows)
        left_out = any(cell.baseline.judged and not cell.candidate.judged for cell in self.cells)
        if incomplete or left_out or self.p is None:
            return ExitStatus.ERROR
        return ExitStatus.FAILED if self.regressed else ExitStatus.OK


AnyReport = PairReport | PredictionReport | AuditReport | TrialReport | TrialComparison
