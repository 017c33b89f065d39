"""Says in a few lines what the report on two arms found, and what to look at first."""

from collections.abc import Iterator, Sequence

from judgefarm.model.reports.pairs import Estimate, PairReport
from judgefarm.model.words import count
from judgefarm.reports.measures import COST, MAIN, TITLES
from judgefarm.reports.rendering.calls import describe_largest
from judgefarm.reports.rendering.document import Summary, Table
from judgefarm.reports.rendering.numbers import amount, ends, percent, signed

# So that failures leave room in a short report for the calls.
MOST_FAILURES = 2
# A smaller difference is not worth explaining, unless a gate is red for it. Time is the noisier.
NOTABLE_CHANGE = {"input_tokens": 0.01, "duration_s": 0.05}


def pair_summary(report: PairReport, gates: Sequence[str]) -> Summary:
    result = " ".join(_result(report))
    return Summary(result, _figures(report), gates, list(_first(report)))


def _result(report: PairReport) -> Iterator[str]:
    if gates := report.gates:
        if red := sum(bool(gate.exit_status) for gate in gates):
            yield f"Not green: {red} of {count(len(gates), 'gate')}."
        elif undecided := sum(gate.result == "undecided" for gate in gates):
            yield f"No gate is red; undecided: {undecided} of {len(gates)}."
        else:
            yield "Every gate is green."
    arms = reversed(report.settings.arms)
    passed = (f"{report.passed[arm]:,} of {report.pairs:,} for {arm}" for arm in arms)
    yield f"Passed: {', '.join(passed)}."
    changes = [
        f"{TITLES[name].lower()} {signed(change.change)} ({_certainty(change)})"
        for name in ("duration_s", COST if COST in report.metrics else "input_tokens")
        if (change := report.metrics[name]).change is not None
    ]
    if changes:
        yield f"Where both passed: {', '.join(changes)}."


def _certainty(estimate: Estimate) -> str:
    if estimate.low is None or estimate.high is None:
        return "no interval"
    if estimate.low <= 0 <= estimate.high:
        return "no clear difference"
    return "clearly more" if estimate.low > 0 else "clearly less"


def _figures(report: PairReport) -> Table:
    rate = report.pass_difference
    rates = map(percent, report.pass_rate.values())
    rows = [("Pass rate", signed(rate.change, 1, " points"), ends(rate), *rates)]
    for name, each in report.metrics.items():
        if each.pairs and (name in MAIN or name == COST):
            title = f"{TITLES[name]} (s)" if name.endswith("_s") else TITLES[name]
            totals = map(amount, (each.baseline_total, each.treatment_total))
            rows.append((title, signed(each.change), ends(each), *totals))
    return Table(("Metric", "Change", "95% interval", *report.settings.arms), rows)


def _first(report: PairReport) -> Iterator[str]:
    baseline, treatment = report.settings.arms
    lost = [each for each in report.failures if each.runs[treatment] > each.runs[baseline]]
    lost.sort(key=lambda each: each.runs[baseline] - each.runs[treatment])
    failures = [
        f"{each.task}: {treatment} failed {count(each.runs[treatment], 'run')}, and {baseline} "
        f"{each.runs[baseline]}, at: {each.at}"
        for each in (*lost, *(each for each in report.failures if each not in lost))
    ]
    urgent = min(len(lost), MOST_FAILURES)
    yield from failures[:urgent]
    for what, by_arm in (("Errors", report.errors), ("Stopped at a limit", report.limits)):
        if runs := [f"{count(number, 'run')} of {arm}" for arm, number in by_arm.items() if number]:
            yield f"{what}: {' and '.join(runs)}."
    yield from _calls(report)
    times = {task: each.metrics["duration_s"] for task, each in report.by["task"].items()}
    gaps = {
        task: abs(c.treatment_total - c.baseline_total) for task, c in times.items() if c.change
    }
    if len(times) > 1 and gaps:
        task = max(gaps, key=gaps.__getitem__)
        yield f"{task}: the task with the largest difference in time, {signed(times[task].change)}."
    yield from failures[urgent:]


def _calls(report: PairReport) -> Iterator[str]:
    red = {gate.metric for gate in report.gates if gate.exit_status}
    for metric in sorted(report.call_differences, key=lambda name: name not in red):
        split = report.call_differences[metric]
        gap = abs(split.treatment_total - split.baseline_total)
        is_notable = metric in red or gap >= NOTABLE_CHANGE[metric] * split.baseline_total
        if is_notable and (sentence := describe_largest(metric, split)):
            some = f" Calls were recorded in only {split.pairs:,} of {report.both_passed:,} pairs."
            yield sentence + (some if split.pairs < report.both_passed else "")
