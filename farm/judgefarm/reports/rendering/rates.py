"""Makes the document for the report on runs that have no partner."""

from collections.abc import Iterator, Sequence

from judgefarm.model.reports.rates import ArmResult, RateReport
from judgefarm.model.run import Run
from judgefarm.model.words import count
from judgefarm.reports.measures import TITLES
from judgefarm.reports.rendering.cases import counted, list_names
from judgefarm.reports.rendering.document import Cell, Document, Section, Summary, Table
from judgefarm.reports.rendering.numbers import NOTHING, amount, labelled, percent, rate_ends
from judgefarm.reports.rendering.predictions import WITH_MISSING, pass_at_k_section
from judgefarm.reports.rows import group_by
from judgefarm.reports.selection import failure_id

RATES_NOTE = (
    "A pass rate is the mean over tasks of the share of runs that passed, and its 95% interval is "
    "over tasks. A run that crashed or reached a limit has not passed. Errors, and tasks without a "
    "run, are outside it. The first rate counts those as failed."
)
MEANS_NOTE = (
    "These are means over the runs without an error, passed or not. The runs were not paired, and "
    "may have shared the machine. To compare two arms' times, use `judgefarm pair`."
)


def rate_document(report: RateReport) -> Document:
    ranked = sorted(report.arms.items(), key=lambda item: -item[1].pass_rate_with_missing)
    rates = Table(
        ("Arm", WITH_MISSING, "Pass rate", "95% interval", "Passed", "Limits", "Errors", "Missing"),
        [_rates(arm, each) for arm, each in ranked],
    )
    failures = sorted(
        (
            (-number, task, at, arm)
            for arm, each in ranked
            for task, result in each.by_task.items()
            for at, number in result.failed.items()
        )
    )
    failed = [
        (task, arm, at, counted(-n, arm=arm, task=task, failure=failure_id(at), judged="true"))
        for n, task, at, arm in failures
    ]
    sections = (
        Section("Pass rates", [rates, RATES_NOTE]),
        pass_at_k_section(report.arms, "Arm"),
        Section("What a run used", [_means(ranked), MEANS_NOTE]),
        Section("Passed by task", [_by_task(report)]),
        Section("Failures", [Table(("Task", "Arm", "Failed at", "Runs"), failed, 3)])
        if failed
        else None,
    )
    best = ", ".join(f"{arm} {percent(each.pass_rate_with_missing)}" for arm, each in ranked)
    return Document(
        title=labelled("Pass rates", report.synthetic),
        lead=f"{count(len(report.rows), 'run')} of {count(len(report.arms), 'arm')} on "
        f"{count(report.tasks, 'task')}. Source: {report.source}",
        warnings=list(_warnings(report)),
        sections=[each for each in sections if each],
        rows=lambda: {t: _runs(own) for t, own in group_by(report.rows, lambda r: r.task).items()},
        summary=Summary(
            f"Passed, with what is missing counted as failed: {best}.",
            rates,
            first=[
                f"{task}, {arm}: {-n} failed at {at.rstrip('.')}." for n, task, at, arm in failures
            ],
        ),
    )


def _warnings(report: RateReport) -> Iterator[str]:
    if report.synthetic:
        yield "These runs are synthetic: a script, and no model, made their choices."
    for arm, each in report.arms.items():
        if each.missing_tasks:
            yield f"{arm} has no run of {list_names(each.missing_tasks)}."
    if any(run.setup and run.setup.get("place") == "bare" for run in report.rows):
        yield "The agents ran on the bare machine, where they could read the references."
    if off := sum(bool(run.off_model) for run in report.rows):
        yield f"{count(off, 'run')} did not use the model or effort that was asked for."
    if changed := sum(run.passed_at_first != bool(run.passed) for run in report.rows):
        yield f"Rejudging changed {count(changed, 'verdict')}. The figures are the new ones."


def _rates(arm: str, each: ArmResult) -> tuple[object, ...]:
    return (
        arm,
        percent(each.pass_rate_with_missing),
        percent(each.pass_rate.rate),
        rate_ends(each.pass_rate),
        _share(each.passed, each.passed + each.failed, arm=arm),
        counted(each.limits, arm=arm, status="limit"),
        counted(each.errors, arm=arm, status="error"),
        len(each.missing_tasks),
    )


def _means(arms: Sequence[tuple[str, ArmResult]]) -> Table:
    metrics = [name for name in TITLES if any(name in each.metrics for _, each in arms)]

    def cell(result: ArmResult, metric: str) -> Cell:
        if not (found := result.metrics.get(metric)):
            return Cell(NOTHING)
        is_partial = found.runs < result.passed + result.failed
        text = amount(found.mean) + (" s" if metric.endswith("_s") else "")
        return Cell(text, f"of {count(found.runs, 'run')}" if is_partial else "")

    rows = [(arm, *(cell(each, metric) for metric in metrics)) for arm, each in arms]
    return Table(("Arm", *map(TITLES.__getitem__, metrics)), rows)


def _by_task(report: RateReport) -> Table:
    def cell(task: str, arm: str) -> Cell:
        found = report.arms[arm].by_task.get(task)
        return _share(found.passed, found.judged, arm=arm, task=task) if found else Cell(NOTHING)

    tasks = sorted({run.task for run in report.rows})
    return Table(
        ("Task", *report.arms), [(t, *(cell(t, arm) for arm in report.arms)) for t in tasks]
    )


def _share(passed: int, judged: int, **filters: str) -> Cell:
    return counted(judged, f"{passed} of {judged}", **filters, judged="true")


def _runs(runs: Sequence[Run]) -> Table:
    rows = [
        (r.arm, Cell(r.status, r.first_failed or ""), r.rep, amount(r.duration_s)) for r in runs
    ]
    return Table(("Arm", "Outcome", "Rep", "Seconds"), rows, text_columns=2)
