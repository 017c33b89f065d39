"""Sets two drivers' checkpoints in one cell side by side, for the pages and the files alike."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from judgefarm.model.reports.trials import ComparedCell, TrialComparison, TrialRow, TrialTally
from judgefarm.model.trial import ENDS
from judgefarm.reports.rendering.attempts import left_out_words, mishaps_in
from judgefarm.reports.rows import group_by

WORST_FIRST = ("regression", "lower", "not compared", "higher", "same")


class CheckpointCount(NamedTuple):
    """How one side's attempts did at one checkpoint."""

    status: Literal["pass", "fail"] | None
    text: str
    details: tuple[str, ...] = ()


class CheckpointPair(NamedTuple):
    name: str
    baseline: CheckpointCount
    candidate: CheckpointCount
    divergence: Literal["worse", "better"] | None
    """How the candidate does, if this is the first checkpoint at which the sides differ."""


class SideBySide(NamedTuple):
    cell: ComparedCell
    checkpoints: tuple[CheckpointPair, ...]

    @property
    def diverges(self) -> bool:
        return any(pair.divergence for pair in self.checkpoints)


def side_by_side(report: TrialComparison) -> list[SideBySide]:
    """Returns each cell with its checkpoints, the worst result first."""
    rows = group_by(report.rows, lambda row: (row.site, row.condition, row.side))
    found = (
        _cell_side_by_side(
            cell,
            rows.get((cell.site, cell.condition, "baseline"), []),
            rows.get((cell.site, cell.condition, "candidate"), []),
        )
        for cell in report.cells
    )
    return sorted(found, key=lambda each: (WORST_FIRST.index(each.cell.result), not each.diverges))


def mishaps_rose(cell: ComparedCell) -> bool:
    """Returns whether the candidate crashed or hung in a larger share of a cell's attempts."""
    before, after = cell.baseline, cell.candidate
    return after.mishaps * before.judged > before.mishaps * after.judged


def _cell_side_by_side(
    cell: ComparedCell, old: Sequence[TrialRow], new: Sequence[TrialRow]
) -> SideBySide:
    """Returns one cell with its checkpoints, given the baseline's and the candidate's attempts."""
    before, after, divergence = cell.baseline, cell.candidate, _divergence(cell)
    pairs = (
        CheckpointPair(
            name, _count(name, before, old), _count(name, after, new), divergence.get(name)
        )
        for name in sorted(before.met | after.met, key=lambda name: name == ENDS)
    )
    return SideBySide(cell, tuple(pairs))


def _divergence(cell: ComparedCell) -> dict[str, Literal["worse", "better"]]:
    if cell.result == "not compared":
        return {}
    sides, name = (cell.baseline, cell.candidate), cell.diverges_at or ENDS
    # Two sides that fail alike can still differ in how they end.
    old, new = (
        Fraction(side.met[name] if cell.diverges_at else side.judged - side.mishaps, side.judged)
        for side in sides
    )
    return {} if old == new else {name: "worse" if new < old else "better"}


def _count(name: str, tally: TrialTally, rows: Sequence[TrialRow]) -> CheckpointCount:
    if name not in tally.met:
        return CheckpointCount(None, "not run")
    if not tally.judged:
        return CheckpointCount(None, left_out_words(tally))
    if name == ENDS:
        return _count_of_ends(tally, rows)
    unmet = next((each for each in tally.unmet if each.checkpoint == name), None)
    reached = tally.met[name] + (unmet.attempts if unmet else 0)
    if not reached:
        return CheckpointCount(None, "not reached")
    earlier = (f"{tally.judged - reached} failed earlier",) if reached < tally.judged else ()
    if not unmet:
        return CheckpointCount("pass", f"{reached} of {reached} pass", earlier)
    details = (f"Expected: {unmet.expected}", f"Observed: {unmet.observed}", *earlier)
    return CheckpointCount("fail", f"{unmet.attempts} of {reached} fail", details)


def _count_of_ends(tally: TrialTally, rows: Sequence[TrialRow]) -> CheckpointCount:
    """Counts every judged attempt, since `ends` is checked even after another checkpoint failed."""
    if not tally.mishaps:
        return CheckpointCount("pass", f"{tally.judged} of {tally.judged} pass")
    details = tuple(f"{each.how_often}: {each.reason}" for each in mishaps_in(rows))
    return CheckpointCount("fail", f"{tally.mishaps} of {tally.judged} fail", details)
