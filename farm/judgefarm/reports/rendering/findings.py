"""Says what a comparison of two drivers found, and what a reader should look at first."""

from collections.abc import Iterator, Sequence

from judgefarm.model.errors import ExitStatus
from judgefarm.model.reports.pairs import GateResult
from judgefarm.model.reports.trials import TrialComparison
from judgefarm.model.words import count
from judgefarm.reports.rendering.attempts import (
    failure_words,
    mishaps_in,
    total_words,
    without_verdict,
)
from judgefarm.reports.rendering.checkpoints import SideBySide, mishaps_rose
from judgefarm.reports.rendering.numbers import signed

TIME_TITLES = {"browser_tool_wall_s": "Time in calls", "duration_s": "Time of an attempt"}
GATE_WORDS = {
    ExitStatus.OK: "pass",
    ExitStatus.FAILED: "FAIL",
    ExitStatus.ERROR: "undecided, since verdicts are missing",
}


def finding(report: TrialComparison) -> str:
    """Returns the result of a comparison, without its totals."""
    if report.p is None:
        if any(cell.baseline.met and cell.candidate.met for cell in report.cells):
            return "Nothing could be compared, since no cell has a pass or fail on both sides."
        return "The two sides have no cell in common."
    results = [cell.result for cell in report.cells if cell.result != "not compared"]
    cells = count(len(results), "cell")
    if flagged := results.count("regression"):
        said = [f"It regressed in {flagged} of {cells}."]
    elif report.regressed:
        said = [
            f"It regressed over all {cells} together (p = {report.p:.2g}), though in none alone."
        ]
    elif report.rate_status == ExitStatus.ERROR:
        said = ["The comparison is incomplete, so a regression is not ruled out."]
    elif worse := sum(map(mishaps_rose, report.cells)):
        said = [f"No pass rate regressed, but it crashed or hung more often in {worse} of {cells}."]
    elif report.exit_status or (report.times and not report.gates):
        said = [f"No pass rate regressed in {cells}."]
    else:
        said = [f"No regression was found in {cells}."]
    if (lower := results.count("lower")) and not report.regressed:
        said.append(f"It is lower in {lower}, by no more than chance; more repeats would tell.")
    if higher := results.count("higher"):
        said.append(f"It passed more often in {higher} of {cells}.")
    return " ".join([*said, *(_on_time(gate, report) for gate in report.gates)])


def _on_time(gate: GateResult, report: TrialComparison) -> str:
    change = report.times[gate.metric]
    outcome = "FAIL" if gate.exit_status else "pass"
    reason = f", as {gate.reason}" if gate.reason else ""
    limit = f"against a limit of {signed(gate.limit)}: {outcome}{reason}."
    if change.change is None:
        return f"{TIME_TITLES[gate.metric]} could not be set {limit}"
    return f"{TIME_TITLES[gate.metric]} changed by {signed(change.change)} {limit}"


def totals(report: TrialComparison) -> str:
    """Returns each side's sum over the table of cells, and over those compared if they differ."""
    old = total_words("The baseline", [cell.baseline for cell in report.cells])
    new = total_words("the candidate", [cell.candidate for cell in report.cells])
    apart = [cell for cell in report.cells if cell.result == "not compared"]
    if report.p is None or not any(c.baseline.judged or c.candidate.judged for c in apart):
        return f"{old}, and {new}."
    sides = (report.baseline, report.candidate)
    shared = " and ".join(f"{side.passed} of {side.passed + side.failed}" for side in sides)
    return f"{old}, and {new}. Where they could be compared, they passed {shared}."


def gates(report: TrialComparison) -> list[str]:
    name = "No lower pass rate" if report.settings.strict else "No regression in pass rates"
    on_rates = f"{name}: {GATE_WORDS[report.rate_status]} (exit status {report.rate_status:d})."
    return [on_rates, *(_on_time(gate, report) for gate in report.gates)]


def warnings(report: TrialComparison) -> Iterator[str]:
    for side in ("candidate", "baseline"):
        own = [row for row in report.rows if row.side == side]
        yield from (mishap.sentence(f"the {side}") for mishap in mishaps_in(own))
    for part in ("site", "condition"):
        if places := [str(each.of) for each in report.differences if each.part == part]:
            yield (
                f"The two sides ran on different versions of the {part} {' and '.join(places)}, "
                "so a change there may not be the driver's."
            )
    if report.baseline.synthetic != report.candidate.synthetic:
        yield "One side is synthetic: a script, and no model, made its choices."
    if lacking := [f"{c.site}, {c.condition}" for c in report.cells if c.result == "not compared"]:
        yield f"Not compared, since a side has no pass or fail there: {'; '.join(lacking)}."
    yield from without_verdict(report.rows)


def look_at_first(cells: Sequence[SideBySide]) -> Iterator[str]:
    """Yields a line for each cell in which the candidate did worse, or has no result."""
    for cell, checkpoints in cells:
        place = f"{cell.site}, {cell.condition}"
        worse = next((pair for pair in checkpoints if pair.divergence == "worse"), None)
        if cell.baseline.judged and not cell.candidate.judged:
            yield f"{place}: {total_words('the candidate', [cell.candidate])}."
        elif worse and cell.result != "higher":
            details = "".join(f" {each.rstrip('.')}." for each in worse.candidate.details)
            counts = f"{worse.candidate.text}, and for the baseline {worse.baseline.text}"
            yield f"{place}: at {worse.name}, {counts}.{details}"
        elif cell.result in ("regression", "lower") or mishaps_rose(cell):
            yield f"{place}: the candidate {failure_words(cell.candidate)}"
