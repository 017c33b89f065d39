"""Compares how long two drivers and their tools' calls took, and decides the gates on that."""

from collections.abc import Callable, Sequence

import numpy as np

from judgefarm.model.reports.pairs import Change, Gate, GateResult
from judgefarm.model.reports.trials import ComparisonRow, TrialRow
from judgefarm.reports.gates import MOST_UNMEASURED, decide_on, gate_result
from judgefarm.reports.statistics import jackknife

Metric = Callable[[TrialRow], float | None]
METRICS: dict[str, Metric] = {
    "browser_tool_wall_s": lambda row: sum(row.call_seconds.values()) or None,
    "duration_s": lambda row: row.duration_s,
}
FEWEST_PAIRS = 3


class AttemptPairs:
    """The two sides' attempts with the same site, condition and repeat."""

    def __init__(self, rows: Sequence[ComparisonRow]) -> None:
        before = {_place(row): row for row in rows if row.side == "baseline"}
        after = (row for row in rows if row.side == "candidate")
        self._all = [(before[_place(row)], row) for row in after if _place(row) in before]
        self._passed = [pair for pair in self._all if all(row.status == "pass" for row in pair)]

    @property
    def has_calls(self) -> bool:
        return any(before.call_seconds and after.call_seconds for before, after in self._passed)

    def times(self) -> dict[str, Change]:
        return {name: self._change(metric) for name, metric in METRICS.items()}

    def calls(self) -> dict[str, Change]:
        def change_in(name: str) -> Change:
            return self._change(lambda r: r.call_seconds.get(name, 0) if r.call_seconds else None)

        names = sorted({name for pair in self._passed for row in pair for name in row.call_seconds})
        changes = [(name, change_in(name)) for name in names]
        return dict(sorted(changes, key=lambda c: c[1].baseline_total - c[1].treatment_total))

    def decide(self, gate: Gate) -> GateResult:
        """Decides a gate. It is green only on evidence, so a lost attempt never helps it."""
        change = self._change(METRICS[gate.metric])
        if any(old.setup.get("script") != new.setup.get("script") for old, new in self._all):
            return gate_result(gate, "no evidence", "the two sides made different calls")
        if sum((old.status == "fail") - (new.status == "fail") for old, new in self._all) < 0:
            return gate_result(gate, "worse", "the pass rate is lower")
        if change.pairs < (1 - MOST_UNMEASURED) * len(self._passed):
            return gate_result(gate, "no evidence", "too many runs lack the metric")
        if change.pairs < FEWEST_PAIRS:
            return gate_result(gate, "no evidence", "fewer than three pairs passed")
        return decide_on(gate, change)

    def _change(self, metric: Metric) -> Change:
        """Returns the change in the total. The cells are fixed, so each pair is one draw."""
        measured = [pair for pair in self._passed if None not in map(metric, pair)]
        before, after = (np.array([metric(pair[n]) for pair in measured], float) for n in (0, 1))
        ends = jackknife(before, after) if len(measured) > 1 else None
        low, high = ends or (None, None)
        return Change(
            change=float(after.sum() / before.sum() - 1) if before.sum() else None,
            low=low,
            high=high,
            pairs=len(measured),
            tasks=len({row.site for row, _ in measured}),
            baseline_total=float(before.sum()),
            treatment_total=float(after.sum()),
        )


def _place(row: TrialRow) -> tuple[str, str, int]:
    return row.site, row.condition, row.rep
