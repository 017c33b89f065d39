"""Decides a report's gates. A gate is green only on evidence, so missing data never helps it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from judgefarm.model.errors import InputError
from judgefarm.model.report import Estimate, Gate, GateOutcome, GateReason, GateResult
from judgefarm.model.run import Run
from judgefarm.reports.measures import PASS_RATE
from judgefarm.reports.statistics import TAIL, difference_interval, sign_test
from judgefarm.reports.totals import Pairs, Totals

# The share of the pairs in which both runs passed that may lack a gate's metric.
MOST_UNMEASURED = 0.1
# 110 / 100 - 1 is a little more than 0.1.
ROUNDING = 1e-9

Passes = tuple[str, bool, bool]
"""A pair's task, and whether its baseline and its treatment passed."""


def decide_gates(table: Pairs, runs: Sequence[Run]) -> tuple[GateResult, ...]:
    """`runs` are all those of the two arms, with a partner or not."""
    settings = table.settings
    known, at_worst = _passes(runs, settings.baseline, settings.treatment)
    return tuple(
        _on_pass_rate(gate, known, at_worst)
        if gate.metric == PASS_RATE
        else _on_measure(gate, table, known, at_worst)
        for gate in settings.gates
    )


def pass_difference(pairs: Sequence[Passes]) -> Estimate:
    by_task = defaultdict(list)
    for task, baseline, treatment in sorted(pairs):
        by_task[task].append(treatment - baseline)
    gains, sizes = (np.array(list(map(each, by_task.values())), float) for each in (sum, len))
    tasks = len(by_task)
    low, high = difference_interval(gains, sizes) if tasks > 1 else (None, None)
    return Estimate(
        change=float(gains.sum() / len(pairs)) if tasks else None,
        low=low,
        high=high,
        no_interval=None if tasks > 1 else "one task" if tasks else "no pair",
        pairs=len(pairs),
        tasks=tasks,
    )


def against_limit(gate: Gate, estimate: Estimate) -> GateOutcome:
    """What the interval alone says."""
    if estimate.low is None or estimate.high is None:
        return "undecided"
    best, worst = sorted(_excess(gate, end) for end in (estimate.low, estimate.high))
    return "worse" if best > ROUNDING else "not worse" if worst <= ROUNDING else "undecided"


def _passes(runs: Sequence[Run], *arms: str) -> tuple[list[Passes], list[Passes]]:
    """The pairs without an error, and all pairs with each unknown result against the treatment."""
    statuses = {run.place: run.status for run in runs}
    known, at_worst = [], []
    for task, rep in {(run.task, run.rep) for run in runs}:
        baseline, treatment = (statuses.get((task, rep, arm), "error") for arm in arms)
        at_worst.append((task, baseline in ("pass", "error"), treatment == "pass"))
        if "error" not in (baseline, treatment):
            known.append(at_worst[-1])
    return known, at_worst


def _on_pass_rate(gate: Gate, known: Sequence[Passes], at_worst: Sequence[Passes]) -> GateResult:
    result = _on_estimate(gate, pass_difference(known))
    worst = _on_estimate(gate, pass_difference(at_worst))
    if result.exit_status:
        return result
    if worst.exit_status:
        return _result(gate, "no evidence", "errors could hide a drop")
    # It is as sure as the less sure of the two.
    return worst if worst.result == "undecided" else result


def _on_measure(
    gate: Gate, table: Pairs, known: Sequence[Passes], at_worst: Sequence[Passes]
) -> GateResult:
    if gate.metric not in table.metrics:
        raise InputError(f"The report has no metric {gate.metric!r} for a gate.")
    if _is_clearly_lower(known):
        return _result(gate, "worse", "the pass rate is lower")
    both_passed = np.asarray(table.passed.all(axis=1))
    estimate = Totals(table, both_passed).changes()[gate.metric]
    if (result := _on_estimate(gate, estimate)).exit_status:
        return result
    # The slowest runs are those that a limit stopped, and the main estimate leaves them out.
    with_stopped = Totals(table, (table.passed | table.stopped).all(axis=1)).changes()[gate.metric]
    if (stopped := _on_estimate(gate, with_stopped)).exit_status:
        return _result(gate, stopped.result, "runs stopped at a limit exceed it")
    if estimate.pairs < (1 - MOST_UNMEASURED) * both_passed.sum():
        return _result(gate, "no evidence", "too many runs lack the metric")
    if _is_clearly_lower(at_worst):
        return _result(gate, "no evidence", "errors could hide a drop")
    return result


def _on_estimate(gate: Gate, estimate: Estimate) -> GateResult:
    if estimate.change is None:
        return _result(gate, "no evidence", "nothing to compare")
    outcome = against_limit(gate, estimate)
    if outcome != "worse" and _excess(gate, estimate.change) > ROUNDING:
        return _result(gate, "undecided", "the estimate is past the limit")
    return _result(gate, outcome)


def _is_clearly_lower(pairs: Sequence[Passes]) -> bool:
    """The sign test sees a drop on a few tasks with many repeats, which the interval cannot."""
    lost = sum(baseline > treatment for _, baseline, treatment in pairs)
    won = sum(baseline < treatment for _, baseline, treatment in pairs)
    return sign_test(lost, won) <= TAIL or (pass_difference(pairs).high or 0) < 0


def _excess(gate: Gate, change: float) -> float:
    """By how much a change is worse than the limit. For the pass rate, less is worse."""
    return gate.limit - change if gate.metric == PASS_RATE else change - gate.limit


def _result(gate: Gate, outcome: GateOutcome, reason: GateReason | None = None) -> GateResult:
    status = 3 if outcome == "no evidence" else 1 if outcome == "worse" or reason else 0
    return GateResult(**dict(gate), result=outcome, reason=reason, exit_status=status)
