"""Makes the document for the report that compares two arms."""

from collections.abc import Iterator, Mapping, Sequence

from judgefarm.model.reports.pairs import Change, GateReason, GateResult, PairReport
from judgefarm.model.run import MOST_CPU_BUSY, Run
from judgefarm.model.words import count
from judgefarm.reports.measures import COST, MAIN, PASS_RATE, TITLES
from judgefarm.reports.rendering.calls import call_sections
from judgefarm.reports.rendering.cases import counted
from judgefarm.reports.rendering.document import Block, Cell, Document, Section, Table
from judgefarm.reports.rendering.figures import bar_chart, forest_plot
from judgefarm.reports.rendering.numbers import amount, ends, labelled, percent, signed
from judgefarm.reports.rendering.pair_summary import pair_summary
from judgefarm.reports.rows import group_by
from judgefarm.reports.selection import failure_id
from judgefarm.reports.statistics import RESAMPLES

METHODS = {
    "jackknife": "a jackknife that leaves out one task at a time",
    "bootstrap": f"the percentiles of {RESAMPLES:,} resamples of whole tasks",
}
# With fewer tasks than these, coverage fell short of 91% in some simulation.
ENOUGH_TASKS = {"jackknife": 10, "bootstrap": 60}
GATE_REASONS: dict[GateReason, str] = {
    "the estimate is past the limit": "The estimate itself is past the limit.",
    "the pass rate is lower": "The pass rate is clearly lower, and the change is of passes alone.",
    "runs stopped at a limit exceed it": "It is past the limit with the runs that were stopped.",
    "nothing to compare": "There is nothing to compare.",
    "errors could hide a drop": "Errors or missing runs could hide a drop in the pass rate.",
    "too many runs lack the metric": "Over a tenth of the pairs that passed lack this metric.",
    "pairs of a shard are missing": "Not every shard's pairs are here.",
}
INCIDENTS = {
    "relaunches": "Relaunches",
    "tool_died": "Browser tool died",
    "crashed": "Agent crashed",
    "off_model": "Not the model or effort asked for",
    "busy": "Machine too busy",
}
# The share of the runs that may have met a busy machine, without a warning.
MOST_BUSY_RUNS = 0.1


def pair_document(report: PairReport) -> Document:
    gates = [describe_gate(gate, report) for gate in report.gates]
    sections = (
        Section("Gates", gates),
        _changes(report),
        *call_sections(report),
        _setups(report),
        _runs(report),
        Section("Pairs", [_pair_counts(report)]),
        _other_pairs(report),
        *(_by(facet, report) for facet in report.by),
        _tool_calls(report),
        _failures(report),
        _rejudging(report),
    )
    by_task = group_by(report.rows, lambda run: run.task)
    return Document(
        title=labelled(f"{report.treatment} against {report.baseline}", report.synthetic),
        lead=f"{count(report.pairs, 'pair')} on {count(report.tasks, 'task')}. Both runs passed "
        f"in {report.both_passed}. Source: {report.source}",
        warnings=list(_warnings(report)),
        sections=[each for each in sections if each and each.blocks],
        rows=lambda: {task: _runs_table(runs) for task, runs in by_task.items()},
        summary=pair_summary(report, gates),
    )


def describe_gate(gate: GateResult, report: PairReport) -> str:
    is_rate = gate.metric == PASS_RATE
    estimate = report.pass_difference if is_rate else report.metrics[gate.metric]
    unit = " points" if is_rate else "%"
    found = f"{signed(estimate.change, 2, unit)} ({ends(estimate, 2)})"
    limit = f"{gate.limit * 100:+g}{unit}"
    reason = f" {GATE_REASONS[gate.reason]}" if gate.reason else ""
    return f"{gate.metric}: {gate.result}.{reason} The change is {found}, and the limit {limit}."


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
    if died := sum(report.incidents.get("tool_died", {}).values()):
        yield f"The browser tool died in {count(died, 'run')}. Such a run counts as failed."
    if off := sum(report.incidents.get("off_model", {}).values()):
        yield f"In {count(off, 'run')}, the model or effort was not the experiment's."
    if (busy := sum(report.incidents.get("busy", {}).values())) > MOST_BUSY_RUNS * 2 * report.pairs:
        yield (
            f"The machine's CPU was over {MOST_CPU_BUSY:.0%} busy during {count(busy, 'run')}, so "
            "the times cannot be trusted. Run fewer pairs at a time, or on more cores."
        )
    if (missing := (report.settings.sharded or 0) - report.pairs) > 0:
        yield f"Missing from this experiment's shards: {count(missing, 'pair')}."
    if any("bare" in places for places in report.setups.get("place", {}).values()):
        yield "These runs took place on the bare machine, where an agent can read the answers."
    if report.unpaired:
        yield f"Excluded, with no matching run in the other arm: {count(report.unpaired, 'run')}."


def _changes(report: PairReport) -> Section:
    rows = []
    for name, each in report.metrics.items():
        totals = (each.baseline_total, each.treatment_total) if each.pairs else (None, None)
        change = signed(each.change, 2), ends(each, 2)
        pairs = _counted(each.pairs, pairs="passed", metric=name)
        rows.append((_title(name), *change, *map(amount, totals), pairs))
    blocks: list[Block] = [
        f"A change is {report.treatment}'s total over {report.baseline}'s, minus 1, in the pairs "
        f"in which both passed. Its 95% interval is from {METHODS[report.settings.interval]}.",
        Table(("Metric", "Change", "95% interval", *report.settings.arms, "Pairs"), rows),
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
        blocks.append(forest_plot(title, known, synthetic=report.synthetic))
    return Section("Changes", blocks)


def _setups(report: PairReport) -> Section | None:
    if not report.setups:
        return None
    differing, shared = [], []
    for part, by_arm in report.setups.items():
        name = part.replace("_", " ")
        first, second = (", ".join(value or "none" for value in own) for own in by_arm.values())
        if first != second:
            differing.append((name.capitalize(), first, second))
        elif first != "none" and not part.endswith("_build"):
            shared.append(f"{name} {first}")
    table = Table(("What differed", *report.settings.arms), differing, text_columns=3)
    notes = [f"The same in both: {'; '.join(shared)}."] if shared else []
    return Section("Setups", [table if differing else "The arms did not differ.", *notes])


def _runs(report: PairReport) -> Section:
    def by_arm(title: str, counts: Mapping[str, int], **where: str) -> Sequence[object]:
        where = {"pairs": "all"} | where
        return title, *(_counted(number, arm=arm, **where) for arm, number in counts.items())

    rows = [
        by_arm("Passed", report.passed, status="pass"),
        ("Pass rate, without errors", *map(percent, report.pass_rate.values())),
        ("Pass rate, with errors as failed", *map(percent, report.pass_rate_with_missing.values())),
        by_arm("Errors", report.errors, status="error"),
        by_arm("Stopped at a limit", report.limits, status="limit"),
        *(by_arm(INCIDENTS[kind], each, only=kind) for kind, each in report.incidents.items()),
        by_arm("Finished sooner", report.sooner.arms, only="sooner"),
    ]
    if report.rejudging.changed:
        before = report.rejudging.passed_before
        rows.append(by_arm("Passed before rejudging", before, only="passed_before"))
    difference = report.pass_difference
    interval = ends(difference) if difference.no_interval else f"95% interval {ends(difference)}"
    note = (
        f"Over {count(difference.pairs, 'pair')} without an error, the pass rate changed by "
        f"{signed(difference.change, 1, ' points')} ({interval})."
    )
    return Section("Runs", [Table(("Runs", *report.settings.arms), rows), note])


def _pair_counts(report: PairReport) -> Table:
    """Returns the counts that the report's sentences give, which only a table can link."""
    same, usable = report.same_model, report.all_pairs.pairs
    rows = [
        ("All", report.pairs, "all"),
        ("Both runs passed", report.both_passed, "passed"),
    ]
    if errors := report.pairs - usable:
        rows += [("Without an error", usable, "no_error"), ("With an error", errors, "error")]
    if differing := report.pairs - same.pairs:
        rows.append(("Both passed, with the same model and effort", same.both_passed, "same_model"))
        rows.append(("With different models or efforts", differing, "other_model"))
    if report.unpaired:
        rows.append(("Runs with no matching run", report.unpaired, "none"))
    return Table(("Pairs", "Count"), [(title, _counted(n, pairs=kind)) for title, n, kind in rows])


def _other_pairs(report: PairReport) -> Section:
    same, every = report.same_model, report.all_pairs
    alike = f"Same model and effort: {count(same.both_passed, 'pair')}"
    header = ("Metric", f"All {count(every.pairs, 'pair')}", alike)
    rows = [
        (TITLES[name], _cell(every.metrics[name], 2), _cell(same.metrics[name], 2))
        for name in report.metrics
    ]
    note = (
        "All pairs: passed or not, but without errors. Same model and effort: those of the main "
        "changes in which the arms did not differ in either."
    )
    return Section("The changes over other pairs", [note, Table(header, rows)])


def _by(facet: str, report: PairReport) -> Section | None:
    if not (slices := report.by[facet]):
        return None
    metrics = [name for name in report.metrics if name in MAIN or name == COST]
    is_task = facet == "task"
    rows = []
    for name, each in slices.items():
        where = {facet: name, "pairs": "all"}
        label = Cell(name, "" if is_task else count(each.tasks, "task"), where)
        changes = (_cell(each.metrics[metric], 1, short=True) for metric in metrics)
        passing = where | {"status": "pass"} if any(each.passed.values()) else None
        passed = Cell(" / ".join(map(str, each.passed.values())), where=passing)
        rows.append((label, _counted(each.pairs, **where), passed, *changes))
    header = (facet.capitalize(), "Pairs", "Passed", *(TITLES[name] for name in metrics))
    blocks: list[Block] = []
    if facet == next(name for name, some in report.by.items() if some):
        blocks.append(
            f"Here and below, Passed is {report.baseline} / {report.treatment}. A change that "
            "rests on one task has no interval."
        )
    blocks.append(Table(header, rows))
    if is_task and (metric := next((m for m in metrics if report.metrics[m].pairs), None)):
        title = f"{_title(metric)} for a run: the mean where both passed"
        blocks.append(bar_chart(title, report, metric))
    return Section(f"By {facet}", blocks)


def _tool_calls(report: PairReport) -> Section | None:
    rows = []
    for arm, uses in report.by_tool.items():
        for use in uses:
            mean = use.seconds / use.calls if use.seconds is not None and use.calls else None
            calls = _counted(use.calls, pairs="all", arm=arm, tool=use.name)
            failures = _counted(use.failures, pairs="all", arm=arm, failed_tool=use.name)
            rows.append((arm, use.name, calls, failures, amount(use.seconds), amount(mean)))
    table = Table(("Arm", "Tool", "Calls", "Failures", "Time (s)", "A call (s)"), rows, 2)
    return Section("Calls by tool", ["Over all runs, passed or not.", table]) if rows else None


def _failures(report: PairReport) -> Section:
    rows = []
    for each in report.failures:
        where = {
            "pairs": "all",
            "task": each.task,
            "status": "fail",
            "failure": failure_id(each.at),
        }
        counts = (_counted(number, arm=arm, **where) for arm, number in each.runs.items())
        rows.append((Cell(each.task, where=where), each.at, *counts))
    header = ("Task", "First failed checkpoint, or reason", *report.settings.arms)
    return Section("Failures", [Table(header, rows, text_columns=2) if rows else "No run failed."])


def _rejudging(report: PairReport) -> Section:
    before, changed = report.rejudging.passed_before, report.rejudging.changed
    if not changed:
        return Section("Rejudging", ["No verdict was changed by rejudging."])
    passed = ", ".join(f"{arm} {before[arm]} to {after}" for arm, after in report.passed.items())
    rows = [
        (
            Cell(r.task, where={"task": r.task, "arm": r.arm, "rep": str(r.rep)}),
            r.arm,
            "fail to pass" if r.passed else "pass to fail",
            r.rep,
        )
        for r in changed
    ]
    note = f"Rejudging changed {count(len(rows), 'verdict')}. Passed: {passed}."
    every = Cell(f"All {len(rows):,}", where={"only": "rejudged"}), "", "", ""
    table = Table(("Task", "Arm", "Change", "Rep"), [*rows, every] if len(rows) > 1 else rows, 3)
    return Section("Rejudging", [note, table])


def _runs_table(runs: list[Run]) -> Table:
    rows = []
    for run in runs:
        outcome = Cell(run.status, run.first_failed or run.verdict or "")
        rows.append((run.arm, outcome, run.rep, *(amount(getattr(run, name)) for name in MAIN)))
    return Table(("Arm", "Outcome", "Rep", *MAIN.values()), rows, text_columns=2)


def _counted(number: int | None, **where: str) -> Cell:
    """Returns a count, with the fields of the `RunFilter` that selects its runs, if it has any."""
    return counted(number or 0, amount(number), **where)


def _cell(change: Change, digits: int, *, short: bool = False) -> Cell:
    interval = "" if short and change.no_interval else ends(change, digits)
    return Cell(signed(change.change, digits), interval)


def _title(metric: str) -> str:
    return f"{TITLES[metric]} (s)" if metric.endswith("_s") else TITLES[metric]
