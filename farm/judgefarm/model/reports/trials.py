"""The report on a trial, and the comparison of two drivers."""

from typing import Annotated, Literal

from judgefarm.model.errors import ExitStatus
from judgefarm.model.record import IF_ANY, Record
from judgefarm.model.reports.base import BaseReport
from judgefarm.model.reports.pairs import Change, Gate, GateResult

CellOutcome = Literal["regression", "lower", "same", "higher", "not compared"]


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
    call_seconds: Annotated[dict[str, float], IF_ANY] = {}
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


class TrialReport(BaseReport):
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
    gates: Annotated[tuple[Gate, ...], IF_ANY] = ()


class TrialComparison(BaseReport):
    kind: Literal["trial-comparison"] = "trial-comparison"
    settings: ComparisonSettings
    baseline: SideSummary
    candidate: SideSummary
    regressed: bool
    p: float | None
    """The p-value of all cells together."""
    cells: tuple[ComparedCell, ...]
    differences: tuple[SetupDifference, ...]
    times: Annotated[dict[str, Change], IF_ANY] = {}
    """The change in each metric of time, if there is a gate or the drivers time their calls."""
    calls: Annotated[dict[str, Change], IF_ANY] = {}
    """The same for the calls of each name, the largest rise first."""
    gates: Annotated[tuple[GateResult, ...], IF_ANY] = ()
    rows: tuple[ComparisonRow, ...]

    @property
    def exit_status(self) -> ExitStatus:
        return max([self.rate_status, *(gate.exit_status for gate in self.gates)])

    @property
    def rate_status(self) -> ExitStatus:
        """The exit status by the pass rates alone."""
        # An attempt without a verdict may be one that would have failed.
        incomplete = any(row.status in ("error", "unjudged") for row in self.rows)
        left_out = any(cell.baseline.judged and not cell.candidate.judged for cell in self.cells)
        if incomplete or left_out or self.p is None:
            return ExitStatus.ERROR
        return ExitStatus.FAILED if self.regressed else ExitStatus.OK
