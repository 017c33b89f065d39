"""Decides a report's gates. A gate is green only on evidence, so missing data never helps it."""

from collections.abc import Sequence

from judgefarm.model.errors import ExitStatus, InputError
from judgefarm.model.reports.pairs import Estimate, Gate, GateOutcome, GateReason, GateResult
from judgefarm.model.run import Run
from judgefarm.reports.measures import PASS_RATE
from judgefarm.reports.totals import Pairs, PassRates, Totals

# The share of the pairs in which both runs passed that may lack a gate's metric.
MOST_UNMEASURED = 0.1
# 110 / 100 - 1 is a little more than 0.1.
ROUNDING = 1e-9


def decide_gates(table: Pairs, runs: Sequence[Run]) -> tuple[GateResult, ...]:
    """Decides each gate of the table's settings. `runs` includes the two arms' unpaired runs."""
    if not (gates := table.settings.gates):
        return ()
    worst_case = _worst_case(runs, table.settings.arms)
    results = tuple(
        (_on_pass_rate if gate.metric == PASS_RATE else _on_metric)(gate, table, worst_case)
        for gate in gates
    )
    if table.overall.pairs >= (table.settings.sharded or 0):
        return results
    return tuple(
        result
        if result.exit_status
        else gate_result(gate, "no evidence", "pairs of a shard are missing")
        for gate, result in zip(gates, results, strict=True)
    )


def against_limit(gate: Gate, estimate: Estimate) -> GateOutcome:
    """Returns the gate's outcome by the interval alone."""
    if estimate.low is None or estimate.high is None:
        return "undecided"
    best, worst = sorted(_excess(gate, end) for end in (estimate.low, estimate.high))
    return "worse" if best > ROUNDING else "not worse" if worst <= ROUNDING else "undecided"


def _worst_case(runs: Sequence[Run], arms: Sequence[str]) -> PassRates:
    """Compares the pass rates with every error and missing run counted against the treatment."""
    statuses = {run.place: run.status for run in runs}
    pairs = []
    for task, rep in {(run.task, run.rep) for run in runs}:
        baseline, treatment = (statuses.get((task, rep, arm), "error") for arm in arms)
        pairs.append((task, baseline in ("pass", "error"), treatment == "pass"))
    return PassRates(pairs)


def _on_pass_rate(gate: Gate, table: Pairs, worst_case: PassRates) -> GateResult:
    if (result := decide_on(gate, table.pass_rates.difference)).exit_status:
        return result
    if (worst := decide_on(gate, worst_case.difference)).exit_status:
        return gate_result(gate, "no evidence", "errors could hide a drop")
    # The gate is only as certain as the less certain of the two.
    return worst if worst.result == "undecided" else result


def _on_metric(gate: Gate, table: Pairs, worst_case: PassRates) -> GateResult:
    if not (estimate := table.overall.metrics.get(gate.metric)):
        raise InputError(f"The report has no metric {gate.metric!r} for a gate.")
    if table.pass_rates.clearly_lower:
        return gate_result(gate, "worse", "the pass rate is lower")
    if (result := decide_on(gate, estimate)).exit_status:
        return result
    # The slowest runs are those that a limit stopped, and the main estimate leaves them out.
    with_stopped = Totals(table, table.passed_or_stopped).change(gate.metric)
    if (stopped := decide_on(gate, with_stopped)).exit_status:
        return gate_result(gate, stopped.result, "runs stopped at a limit exceed it")
    if estimate.pairs < (1 - MOST_UNMEASURED) * table.overall.both_passed:
        return gate_result(gate, "no evidence", "too many runs lack the metric")
    if worst_case.clearly_lower:
        return gate_result(gate, "no evidence", "errors could hide a drop")
    return result


def decide_on(gate: Gate, estimate: Estimate) -> GateResult:
    """Decides a gate by one estimate and its interval."""
    if estimate.change is None:
        return gate_result(gate, "no evidence", "nothing to compare")
    outcome = against_limit(gate, estimate)
    if outcome != "worse" and _excess(gate, estimate.change) > ROUNDING:
        return gate_result(gate, "undecided", "the estimate is past the limit")
    return gate_result(gate, outcome)


def _excess(gate: Gate, change: float) -> float:
    """Returns how much worse than the limit a change is. For the pass rate, less is worse."""
    return gate.limit - change if gate.metric == PASS_RATE else change - gate.limit


def gate_result(gate: Gate, outcome: GateOutcome, reason: GateReason | None = None) -> GateResult:
    failed = ExitStatus.FAILED if outcome == "worse" or reason else ExitStatus.OK
    status = ExitStatus.ERROR if outcome == "no evidence" else failed
    return GateResult(**dict(gate), result=outcome, reason=reason, exit_status=status)
