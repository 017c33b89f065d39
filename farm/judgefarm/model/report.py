"""A report as its JSON has it: settings, summaries, and the rows that they were computed from.

It holds no sentences, so that rewording one never makes `verify` refuse a published report.
"""

from typing import Annotated, Literal

from judgefarm.model.batch import BadRow
from judgefarm.model.record import Record
from judgefarm.model.run import IF_ANY, Price, Run, ToolUse

Interval = Literal["jackknife", "bootstrap"]
NoInterval = Literal["no pair", "one task", "a total of zero"]
CaseOutcome = Literal["pass", "fail", "error", "unstable", "unjudged"]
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


class Estimate(Record):
    """A change of -31% is -0.31. `low` and `high` are the ends of its 95% interval."""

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
    """Some pairs. The changes are over those in which both runs passed."""

    tasks: int
    pairs: int
    both_passed: int
    passed: dict[str, int]
    metrics: dict[str, Change]


class AllPairs(Record):
    """Whether they passed or not, but without those that hold an error."""

    pairs: int
    metrics: dict[str, Change]


class Sooner(Record):
    arms: dict[str, int]
    neither: int


class Failure(Record):
    task: str
    at: str
    """The first failed checkpoint, or else the reason that the run gives."""
    runs: dict[str, int]


class Flip(Record):
    task: str
    rep: int
    arm: str
    passed: bool
    """Now."""


class Rejudging(Record):
    passed_before: dict[str, int]
    changed: tuple[Flip, ...]


class GateResult(Gate):
    result: GateOutcome
    reason: GateReason | None
    """Why the gate is not green, where its interval does not show that."""
    exit_status: int


class _Report(Record):
    format: Literal[1] = 1
    rules: Literal[2] = 2
    """The version of the rules by which its figures follow from its rows."""
    source: str
    digest: str
    """Of the rows."""


class PairReport(Comparison, _Report):
    kind: Literal["pairs"] = "pairs"
    settings: PairSettings
    synthetic: bool
    baseline: str
    treatment: str
    unpaired: int
    """Runs of these two arms whose partner is of a third one."""
    errors: dict[str, int]
    limits: dict[str, int]
    pass_rate: dict[str, float | None]
    pass_rate_with_missing: dict[str, float]
    """With each error counted as failed."""
    pass_difference: Estimate
    sooner: Sooner
    all_pairs: AllPairs
    same_model: Comparison
    """Without the pairs whose model or effort differs."""
    by: dict[str, dict[str, Comparison]]
    failures: tuple[Failure, ...]
    rejudging: Rejudging
    gates: tuple[GateResult, ...]
    setups: Annotated[dict[str, dict[str, tuple[str | None, ...]]], IF_ANY] = {}
    """By part of the setup and by arm, the values that its runs give."""
    by_tool: Annotated[dict[str, tuple[ToolUse, ...]], IF_ANY] = {}
    """By arm, over all of its runs."""
    incidents: Annotated[dict[str, dict[str, int]], IF_ANY] = {}
    """By kind and by arm: `relaunches`, `tool_died`, `crashed`, `off_model`."""
    rows: tuple[Run, ...]


class Earlier(Record):
    status: CaseOutcome
    first_failed: str | None


class Graded(Record):
    """A case of a batch, with the verdict that stands for it."""

    task: str
    candidate: str
    """Its hash."""
    status: CaseOutcome
    first_failed: str | None
    key: str
    judge: str
    browser: str


class GradedPrediction(Graded):
    model: str
    sample: int | None
    before: Earlier | None = None
    """If a rejudge changed it."""


class GradedVariant(Graded):
    name: str
    expected: Literal["pass", "fail"]
    expected_at: str | None


class Rate(Record):
    """A mean over tasks, with its 95% interval if there are two or more."""

    rate: float | None
    low: float | None = None
    high: float | None = None
    tasks: int


class TaskResult(Record):
    passed: int
    failed: dict[str, int]
    """By first failed checkpoint."""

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
    """With each missing task, bad row and prediction without a verdict counted as failed."""
    pass_at_k: dict[str, Rate]
    missing_tasks: tuple[str, ...]
    by_task: dict[str, TaskResult]


class PredictionSettings(Record):
    suite: str | None = None
    tasks: tuple[str, ...] = ()
    """Those of the suite."""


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
    rows: tuple[GradedPrediction, ...]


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
    rows: tuple[GradedVariant, ...]


class TrialRow(Record):
    """One attempt."""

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
    """A checkpoint that attempts failed at first, with what the first of them found."""

    checkpoint: str
    attempts: int
    expected: str | None
    observed: str | None


class TrialTally(Record):
    """A driver's attempts on one site under one condition. Errors are outside its rate."""

    passed: int
    failed: int
    errors: int
    unjudged: int
    rate: float | None
    low: float | None
    high: float | None
    mishaps: int
    """Of the failed ones, those that hung or crashed."""
    unmet: tuple[TrialFailure, ...]
    """The commonest comes first."""
    met: dict[str, int]
    """By checkpoint, the attempts that met it and all before it."""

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
    """By driver."""
    cells: tuple[TrialCell, ...]
    rows: tuple[TrialRow, ...]


class SidedRow(TrialRow):
    side: Literal["baseline", "candidate"]


class Side(Record):
    driver: str
    synthetic: bool
    passed: int
    failed: int
    """These two are over the cells that could be compared."""


class ComparedCell(Record):
    site: str
    condition: str
    baseline: TrialTally
    candidate: TrialTally
    result: Literal["regression", "lower", "same", "higher", "not compared"]
    p: float | None
    diverges_at: str | None
    """The first checkpoint that the two sides do not meet equally often."""


class Difference(Record):
    part: str
    """`site`, `condition`, `browser`, or a part of the driver's setup."""
    of: str | None
    """The site or condition, unless it differs alike on all."""
    baseline: str | None
    candidate: str | None


class ComparisonSettings(Record):
    strict: bool = False


class TrialComparison(_Report):
    kind: Literal["trial-comparison"] = "trial-comparison"
    settings: ComparisonSettings
    baseline: Side
    candidate: Side
    regressed: bool
    p: float | None
    """Of all cells together."""
    cells: tuple[ComparedCell, ...]
    differences: tuple[Difference, ...]
    rows: tuple[SidedRow, ...]

    @property
    def exit_status(self) -> int:
        """An attempt without a verdict may be one that would have failed."""
        lacks = any(row.status in ("error", "unjudged") for row in self.rows)
        left_out = any(cell.baseline.judged and not cell.candidate.judged for cell in self.cells)
        return 3 if lacks or left_out or self.p is None else int(self.regressed)


AnyReport = PairReport | PredictionReport | AuditReport | TrialReport | TrialComparison
