"""What the report on two arms says."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from judgefarm.model.report import Change, GateReason, GateResult, PairReport
from judgefarm.model.run import Run
from judgefarm.model.words import count
from judgefarm.reports.measures import COST, MAIN, PASS_RATE, TITLES
from judgefarm.reports.rendering.document import Block, Cell, Document, Section, Table, TableRow
from judgefarm.reports.rendering.figures import forest, side_by_side
from judgefarm.reports.rendering.numbers import amount, ends, percent, signed
from judgefarm.reports.rendering.setups import (
    INCIDENTS,
    calls_section,
    setup_section,
    setup_warnings,
)
from judgefarm.reports.statistics import RESAMPLES

METHODS = {
    "jackknife": "a jackknife that leaves out one task at a time",
    "bootstrap": f"the percentiles of {RESAMPLES:,} resamples of whole tasks",
}
# Below these, coverage fell short of 91% in some simulation.
ENOUGH_TASKS = {"jackknife": 10, "bootstrap": 60}
GATE_REASONS: dict[GateReason, str] = {
    "the estimate is past the limit": "The estimate itself is past the limit.",
    "the pass rate is lower": "The pass rate is clearly lower, and the change is of passes alone.",
    "runs stopped at a limit exceed it": "It is past the limit with the runs that were stopped.",
    "nothing to compare": "There is nothing to compare.",
    "errors could hide a drop": "Errors or missing runs could hide a drop in the pass rate.",
    "too many runs lack the metric": "Over a tenth of the pairs that passed lack this metric.",
}
RUN_COLUMNS = ("Outcome", "Rep", *MAIN.values())


def pair_document(report: PairReport) -> Document:
    sections = (
        _gates(report),
        _changes(report),
        setup_section(report),
        _runs(report),
        _other_pairs(report),
        *(_by(facet, report) for facet in report.by),
        calls_section(report),
        _failures(report),
        _rejudging(report),
    )
    return Document(
        title=f"{report.treatment} against {report.baseline}" + " (synthetic)" * report.synthetic,
        lead=f"{count(report.pairs, 'pair')} on {count(report.tasks, 'task')}. Both runs passed "
        f"in {report.both_passed}. Source: {report.source}",
        warnings=list(_warnings(report)),
        sections=[each for each in sections if each],
        rows=lambda: _rows(report),
    )


def gate_words(gate: GateResult, report: PairReport) -> str:
    is_rate = gate.metric == PASS_RATE
    estimate = report.pass_difference if is_rate else report.metrics[gate.metric]
    unit = " points" if is_rate else "%"
    found = f"{signed(estimate.change, 2, unit)} ({ends(estimate, 2)})"
    limit = f"{gate.limit * 100:+g}{unit}"
    reason = f" {GATE_REASONS[gate.reason]}" if gate.reason else ""
    return f"{gate.metric}: {gate.result}.{reason} The change is {found}, and the limit {limit}."


def run_cells(run: Run) -> list[Cell | str]:
    """Under `RUN_COLUMNS`."""
    outcome = Cell(run.status, run.first_failed or run.verdict or "")
    return [outcome, str(run.rep), *(amount(getattr(run, name)) for name in MAIN)]


def _warnings(report: PairReport) -> Iterator[str]:
    if report.synthetic:
        yield "These runs are synthetic: a script stood in for the model. They test the harness."
    tasks = max(each.tasks for each in report.metrics.values())
    if not report.both_passed:
        yield "There is no pair in which both runs passed, so there is no change and no interval."
    elif tasks == 1:
        yield "The changes rest on one task, so they have no interval."
    elif tasks < ENOUGH_TASKS[method := report.settings.interval]:
        yield f"With only {tasks} tasks, the {method}'s intervals can be too narrow."
    if errors := report.pairs - report.all_pairs.pairs:
        yield f"An error keeps {count(errors, 'pair')} out of every comparison."
    if limits := sum(report.limits.values()):
        yield (
            f"A limit stopped {count(limits, 'run')}, which the main changes leave out. "
            "See those over all pairs too."
        )
    if differing := report.pairs - report.same_model.pairs:
        yield f"The arms' model or effort differs in {count(differing, 'pair')}."
    yield from setup_warnings(report)
    if report.unpaired:
        yield f"Left out for want of a partner in the other arm: {count(report.unpaired, 'run')}."


def _gates(report: PairReport) -> Section | None:
    return Section("Gates", [gate_words(g, report) for g in report.gates]) if report.gates else None


def _changes(report: PairReport) -> Section:
    blocks: list[Block] = [
        f"A change is {report.treatment}'s total over {report.baseline}'s, minus 1, in the pairs "
        f"in which both passed. Its 95% interval is from {METHODS[report.settings.interval]}.",
        _change_table(report.metrics, report),
    ]
    for price in report.settings.prices:
        written = "" if price.cache_write is None else f"{price.cache_write:g} for cache writes, "
        blocks.append(
            f"Cost for {price.model or 'any model'}, by the million tokens: {price.input:g} for "
            f"uncached input, {price.cached:g} for cached input, {written}"
            f"{price.output:g} for output."
        )
    if known := {TITLES[name]: c for name, c in report.metrics.items() if c.change is not None}:
        title = f"Change from {report.baseline} to {report.treatment}, with its 95% interval"
        blocks.append(forest(title, known, synthetic=report.synthetic))
    return Section("Changes", blocks)


def _change_table(changes: Mapping[str, Change], report: PairReport) -> Table:
    rows = [
        (
            _title(name),
            signed(each.change, 2),
            ends(each, 2),
            amount(each.baseline_total if each.pairs else None),
            amount(each.treatment_total if each.pairs else None),
            str(each.pairs),
        )
        for name, each in changes.items()
    ]
    return Table(("Metric", "Change", "95% interval", *_arms(report), "Pairs"), rows)


def _runs(report: PairReport) -> Section:
    def row(title: str, by_arm: Mapping[str, object]) -> TableRow:
        return (title, *(str(by_arm[arm]) for arm in _arms(report)))

    rows = [
        row("Passed", report.passed),
        row("Pass rate, without errors", {a: percent(r) for a, r in report.pass_rate.items()}),
        row(
            "Pass rate, with errors as failed",
            {arm: percent(rate) for arm, rate in report.pass_rate_with_missing.items()},
        ),
        row("Errors", report.errors),
        row("Stopped at a limit", report.limits),
        *(row(INCIDENTS[kind], by_arm) for kind, by_arm in report.incidents.items()),
        row("Finished sooner", report.sooner.arms),
    ]
    difference = report.pass_difference
    interval = "95% interval " * (not difference.no_interval) + ends(difference)
    words = (
        f"Over {count(difference.pairs, 'pair')} without an error, the pass rate changed by "
        f"{signed(difference.change, 1, ' points')} ({interval})."
    )
    return Section("Runs", [Table(("Runs", *_arms(report)), rows), words])


def _other_pairs(report: PairReport) -> Section:
    same, every = report.same_model, report.all_pairs
    header = (
        "Metric",
        f"All {count(every.pairs, 'pair')}",
        f"Same model and effort: {count(same.both_passed, 'pair')}",
    )
    rows = [
        (TITLES[name], _cell(every.metrics[name], 2), _cell(same.metrics[name], 2))
        for name in report.metrics
    ]
    words = (
        "All pairs: passed or not, but without errors. Same model and effort: those of the main "
        "changes in which the arms did not differ in either."
    )
    return Section("The changes over other pairs", [words, Table(header, rows)])


def _by(facet: str, report: PairReport) -> Section | None:
    if not (slices := report.by[facet]):
        return None
    shown = [name for name in report.metrics if name in MAIN or name == COST]
    is_task = facet == "task"
    rows: list[TableRow] = [
        (
            Cell(name, task=name) if is_task else Cell(name, count(each.tasks, "task")),
            str(each.pairs),
            " / ".join(str(each.passed[arm]) for arm in _arms(report)),
            *(_cell(each.metrics[metric], 1, brief=True) for metric in shown),
        )
        for name, each in slices.items()
    ]
    header = (facet.capitalize(), "Pairs", "Passed", *(TITLES[name] for name in shown))
    blocks: list[Block] = [Table(header, rows)]
    if facet == next(name for name, some in report.by.items() if some):
        blocks.insert(
            0,
            f"Here and below, Passed is {report.baseline} / {report.treatment}. A change that "
            "rests on one task has no interval.",
        )
    if is_task and (metric := next((m for m in shown if report.metrics[m].pairs), None)):
        title = f"{_title(metric)} for a run: the mean where both passed"
        blocks.append(
            side_by_side(title, _arms(report), slices, metric, synthetic=report.synthetic)
        )
    return Section(f"By {facet}", blocks)


def _failures(report: PairReport) -> Section:
    rows: list[TableRow] = [
        (Cell(each.task, task=each.task), each.at, *(str(each.runs[a]) for a in _arms(report)))
        for each in report.failures
    ]
    table = Table(("Task", "First failed checkpoint, or reason", *_arms(report)), rows, words=2)
    return Section("Failures", [table if rows else "No run failed."])


def _rejudging(report: PairReport) -> Section:
    rejudging = report.rejudging
    if not rejudging.changed:
        return Section("Rejudging", ["No verdict was changed by rejudging."])
    moves = (f"{a} {rejudging.passed_before[a]} to {report.passed[a]}" for a in _arms(report))
    rows: list[TableRow] = [
        (
            Cell(e.task, task=e.task),
            e.arm,
            "fail to pass" if e.passed else "pass to fail",
            str(e.rep),
        )
        for e in rejudging.changed
    ]
    words = f"Rejudging changed {count(len(rows), 'verdict')}. Passed: {', '.join(moves)}."
    return Section("Rejudging", [words, Table(("Task", "Arm", "Change", "Rep"), rows, words=3)])


def _rows(report: PairReport) -> dict[str, Table]:
    rows: dict[str, list[TableRow]] = defaultdict(list)
    for run in report.rows:
        rows[run.task].append((run.arm, *run_cells(run)))
    return {task: Table(("Arm", *RUN_COLUMNS), own, words=2) for task, own in rows.items()}


def _cell(change: Change, digits: int, *, brief: bool = False) -> Cell:
    interval = "" if brief and change.no_interval else ends(change, digits)
    return Cell(signed(change.change, digits), interval)


def _title(metric: str) -> str:
    return TITLES[metric] + " (s)" * metric.endswith("_s")


def _arms(report: PairReport) -> tuple[str, str]:
    return report.baseline, report.treatment
