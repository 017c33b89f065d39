"""Makes the document for the report on predictions."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from judgefarm.model.batch import outcome_words
from judgefarm.model.reports.batches import (
    ModelResult,
    PredictionReport,
    PredictionRow,
    Rate,
    TaskResult,
)
from judgefarm.model.words import count
from judgefarm.reports.rendering.document import Block, Cell, Document, Section, Table
from judgefarm.reports.rendering.numbers import NOTHING, percent, rate_ends
from judgefarm.reports.rows import group_by

MOST_NAMED = 10
MOST_BAD_ROWS = 50
WITH_MISSING = "Missing as failed"


def prediction_document(report: PredictionReport) -> Document:
    suite = f" of the suite {report.settings.suite}" if report.settings.suite else ""
    sections = (
        _models(report),
        _bad_rows(report),
        _rejudging(report),
        _pass_at_k(report),
        _missing(report),
        _tasks(report),
        _failures(report),
    )
    by_task = group_by(report.rows, lambda row: row.task)
    return Document(
        title="Predictions",
        lead=f"{count(len(report.rows), 'prediction')} by {count(len(report.models), 'model')} on "
        f"{count(report.tasks, 'task')}{suite}, judged in {' and '.join(report.browsers)}. "
        f"Source: {report.source}",
        warnings=list(_warnings(report)),
        sections=[each for each in sections if each],
        rows=lambda: {task: _predictions_table(by_task[task]) for task in sorted(by_task)},
    )


def _warnings(report: PredictionReport) -> Iterator[str]:
    results = report.models.values()
    if bad := len(report.bad_rows):
        yield f"Bad rows, which were not judged: {bad} of {bad + len(report.rows)}."
    if unjudged := sum(each.unjudged for each in results):
        yield f"Not judged yet: {count(unjudged, 'prediction')}."
    if report.mixed_judges:
        yield (
            f"More than one version of the judge gave the verdicts on "
            f"{_list_names(report.mixed_judges)}. Run `judgefarm rejudge` before you compare them."
        )
    if report.resubmitted:
        yield (
            f"The batches have different patches for {count(report.resubmitted, 'sample')}. Each "
            "counts, but equal ones count once. Put independent samples into one file, and leave "
            "superseded batches out."
        )
    if len({frozenset(each.by_task) for each in results}) > 1:
        yield "The models' pass rates are not over the same tasks."
    if report.changed:
        yield f"Rejudging changed {count(report.changed, 'verdict')}. The figures are the new ones."


def _models(report: PredictionReport) -> Section:
    ranked = sorted(report.models.items(), key=lambda item: -item[1].pass_rate_with_missing)
    rows = []
    for model, each in ranked:
        rate = each.pass_rate
        figures = percent(each.pass_rate_with_missing), percent(rate.rate), rate_ends(rate)
        lacking = len(each.missing_tasks), each.bad_rows, each.errors, each.unstable
        rows.append((model, *figures, _share(*each.by_task.values()), rate.tasks, *lacking))
    rates = (WITH_MISSING, "Pass rate", "95% interval")
    counts = ("Passed", "Tasks", "Missing", "Bad rows", "Errors", "Unstable")
    note = (
        "A pass rate is the mean over tasks of the share of samples that passed, and its 95% "
        "interval is over tasks. Missing tasks, bad rows and predictions without a verdict are "
        "outside it. The first rate counts all of those as failed, and ranks the models."
    )
    return Section("Models", [note, Table(("Model", *rates, *counts), rows)])


def _bad_rows(report: PredictionReport) -> Section | None:
    if not (bad := report.bad_rows):
        return None
    rows = [(each.line, _list_names(each.models), each.problem) for each in bad[:MOST_BAD_ROWS]]
    blocks: list[Block] = [Table(("Line", "Counts against", "Problem"), rows, text_columns=3)]
    if len(bad) > len(rows):
        blocks.append(f"And {len(bad) - len(rows)} more, which the JSON form lists.")
    return Section("Bad rows", blocks)


def _rejudging(report: PredictionReport) -> Section | None:
    if not report.before:
        return None
    rows = []
    for model, result in report.models.items():
        before, after = _figures(report.before[model]), _figures(result)
        for name in after | before:
            absent = Cell(NOTHING if name.startswith("pass@") else "0")
            sides = before.get(name, absent), after.get(name, absent)
            if sides[0] != sides[1]:
                rows.append((model, name, *sides))
    table = Table(("Model", "Figure", "Before", "After"), rows, text_columns=2)
    return Section("What rejudging moved", [table if rows else "The changes cancel out."])


def _figures(result: ModelResult) -> dict[str, Cell]:
    figures = {
        "Pass rate": _rate(result.pass_rate),
        "Passed": Cell(_share(*result.by_task.values())),
        "Errors": Cell(str(result.errors)),
        "Unstable": Cell(str(result.unstable)),
        "Not judged": Cell(str(result.unjudged)),
    }
    if result.pass_rate_with_missing != result.pass_rate.rate:
        figures[WITH_MISSING] = Cell(percent(result.pass_rate_with_missing))
    figures |= {f"pass@{k}": _rate(rate) for k, rate in result.pass_at_k.items() if k != "1"}
    for task, each in result.by_task.items():
        figures[f"{task}: passed"] = Cell(_share(each))
        figures |= {f"{task}: failed at {at}": Cell(str(n)) for at, n in each.failed.items()}
    return figures


def _pass_at_k(report: PredictionReport) -> Section | None:
    ks = sorted({k for each in report.models.values() for k in each.pass_at_k}, key=int)
    if len(ks) < 2:
        return None

    def cell(result: ModelResult, k: str) -> Cell:
        if not (rate := result.pass_at_k.get(k)):
            return Cell(NOTHING)
        fewer = f", {rate.tasks} tasks" if 1 < rate.tasks < result.pass_rate.tasks else ""
        return Cell(percent(rate.rate), rate_ends(rate) + fewer)

    rows = [(model, *(cell(each, k) for k in ks)) for model, each in report.models.items()]
    note = "The chance that some of k samples passes, over the tasks that have k or more."
    return Section("pass@k", [note, Table(("Model", *(f"pass@{k}" for k in ks)), rows)])


def _missing(report: PredictionReport) -> Section:
    rows = [(m, ", ".join(r.missing_tasks)) for m, r in report.models.items() if r.missing_tasks]
    table = Table(("Model", "No prediction for"), rows, text_columns=2)
    blocks: list[Block] = [table if rows else "None."]
    if not report.settings.suite:
        blocks.append("Only tasks that some model has are counted. To count all, give --suite.")
    return Section("Missing tasks", blocks)


def _tasks(report: PredictionReport) -> Section:
    results = [each.by_task for each in report.models.values()]
    rows = [
        (
            Cell(task, where={"task": task}),
            *(_share(own[task]) if task in own else NOTHING for own in results),
        )
        for task in sorted({row.task for row in report.rows})
    ]
    return Section("Passed by task", [Table(("Task", *report.models), rows)])


def _failures(report: PredictionReport) -> Section:
    failed: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for model, result in report.models.items():
        for task, each in result.by_task.items():
            for at, number in each.failed.items():
                failed[task, at][model] = number
    rows = [
        (
            Cell(task, where={"task": task}),
            at,
            *(failed[task, at][model] for model in report.models),
        )
        for task, at in sorted(failed, key=lambda where: (-failed[where].total(), where))
    ]
    table = Table(("Task", "Checkpoint", *report.models), rows, text_columns=2)
    return Section("First failed checkpoints", [table if rows else "No prediction failed."])


def _predictions_table(predictions: list[PredictionRow]) -> Table:
    rows = []
    for row in predictions:
        was = f"was {outcome_words(old.status, old.first_failed)}" if (old := row.before) else ""
        outcome = Cell(outcome_words(row.status, row.first_failed), was)
        rows.append((row.model, outcome, row.candidate[:12], row.sample or ""))
    return Table(("Model", "Outcome", "Candidate", "Sample"), rows, text_columns=3)


def _rate(rate: Rate) -> Cell:
    return Cell(percent(rate.rate), rate_ends(rate))


def _share(*results: TaskResult) -> str:
    return f"{sum(each.passed for each in results)} of {sum(each.judged for each in results)}"


def _list_names(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more
