"""The report on paired runs."""

from typing import Annotated, Literal

from judgefarm.model.errors import ExitStatus
from judgefarm.model.record import IF_ANY, Record
from judgefarm.model.reports.base import BaseReport
from judgefarm.model.run import Price, Run, ToolUse

Interval = Literal["jackknife", "bootstrap"]
CallMetric = Literal["input_tokens", "duration_s"]
NoInterval = Literal["no pair", "one task", "a total of zero"]
GateOutcome = Literal["worse", "not worse", "undecided", "no evidence"]
GateReason = Literal[
    "the estimate is past the limit",
    "the pass rate is lower",
    "runs stopped at a limit exceed it",
    "nothing to compare",
    "errors could hide a drop",
    "too many runs lack the metric",
    "pairs of a shard are missing",
    "the two sides made different calls",
    "fewer than three pairs passed",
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
    sharded: Annotated[int | None, IF_ANY] = None
    """The number of pairs in all shards, if the experiment is made in shards."""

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


class PartTotal(Record):
    tools: tuple[str, ...]
    """The tools' names, the largest total first."""
    count: int
    total: float


class Contribution(Record):
    """What one part of the runs adds to a difference: the treatment's total less the baseline's."""

    difference: float
    estimated: bool
    baseline: PartTotal
    treatment: PartTotal


class CallDifference(Record):
    """One metric's difference, split among the parts of the runs."""

    pairs: int
    baseline_total: float
    treatment_total: float
    calls: tuple[Contribution, ...]
    """The calls that do the same job in both arms, the largest difference first."""
    model: Contribution
    prompts: Contribution


class GateResult(Gate):
    result: GateOutcome
    reason: GateReason | None
    """Why the gate is not green, if its interval alone does not explain it."""
    exit_status: ExitStatus


class PairReport(Comparison, BaseReport):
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
    """Each arm's counts of `relaunches`, `tool_died`, `crashed`, `off_model` and `busy`."""
    call_differences: Annotated[dict[CallMetric, CallDifference], IF_ANY] = {}
    """By metric, over the pairs in which both runs passed and have a `call_breakdown`."""
    rows: tuple[Run, ...]
