"""Makes the document for the report on predictions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

from judgefarm.model.batch import outcome_words
from judgefarm.model.reports.batches import (
    ModelResult,
    PredictionReport,
    PredictionRow,
    Rate,
    TaskResult,
)
from judgefarm.model.words import count
from judgefarm.reports.rendering.cases import borrowing_warnings, counted, list_names, other_batches
from judgefarm.reports.rendering.document import Block, Cell, Document, Section, Summary, Table
from judgefarm.reports.rendering.numbers import NOTHING, percent, rate_ends
from judgefarm.reports.rows import group_by

MOST_BAD_ROWS = 50
WITH_MISSING = "Missing as failed"


def prediction_document(report: PredictionReport) -> Document:
    suite = f" of the suite {report.settings.suite}" if report.settings.suite else ""
    sections = (
        _models(report),
        _bad_rows(report),
        _rejudging(report),
        other_batches(report.rows),
        pass_at_k_section(report.models, _maker(report)),
        _missing(report),
        _tasks(report),
        _failures(report),
    )
    by_task = group_by(report.rows, lambda row: row.task)
    is_on_runs = bool(report.settings.experiments)
    made = count(len(report.rows), "run" if is_on_runs else "prediction")
    return Document(
        title="Verdicts on runs" if is_on_runs else "Predictions",
        lead=f"{made} by {count(len(report.models), _maker(report).lower())} on "
        f"{count(report.tasks, 'task')}{suite}, judged in {' and '.join(report.browsers)}. "
        f"Source: {report.source}",
        warnings=list(_warnings(report)),
        sections=[each for each in sections if each],
        rows=lambda: {task: _predictions_table(by_task[task]) for task in sorted(by_task)},
        summary=_summary(report),
    )


def _maker(report: PredictionReport) -> str:
    return "Arm" if report.settings.experiments else "Model"


def _ranked(report: PredictionReport) -> list[tuple[str, ModelResult]]:
    return sorted(report.models.items(), key=lambda item: -item[1].pass_rate_with_missing)


def _summary(report: PredictionReport) -> Summary:
    ranked = _ranked(report)
    rows = [
        (
            model,
            percent(each.pass_rate_with_missing),
            _rate(each.pass_rate),
            _share(each.by_task.values()),
        )
        for model, each in ranked
    ]
    best = ranked[0][1].pass_rate_with_missing
    leaders = list_names([model for model, each in ranked if each.pass_rate_with_missing == best])
    result = (
        f"{'Highest pass rate' if ranked[1:] else 'Pass rate'}: {percent(best)}, by {leaders}. "
        f"That is over {count(report.tasks, 'task')}, and what is missing counts as failed."
    )
    if report.settings.experiments:
        passed = sum(each.passed for _, each in ranked)
        result = f"What {passed} of {count(len(report.rows), 'run')} left passes."
    first = [
        f"{model}: {count(number, noun)}."
        for model, each in ranked
        for noun, number in (
            ("error", each.errors),
            ("unstable verdict", each.unstable),
            ("missing task", len(each.missing_tasks)),
        )
        if number
    ]
    first += [
        f"{task}: {by_model.total()} failed at {at}." for (task, at), by_model in _failed(report)
    ]
    return Summary(
        result,
        Table((_maker(report), WITH_MISSING, "Pass rate", "Passed"), rows),
        first=first,
    )


def _warnings(report: PredictionReport) -> Iterator[str]:
    results = report.models.values()
    if experiments := report.settings.experiments:
        yield (
            "These are only the verdicts on what the runs left. A run that a limit stopped does "
            "not pass, whatever its verdict. The arms' pass rates, times and tokens are in the "
            f"report on the experiment, in the store where `pair` ran: {list_names(experiments)}."
        )
    yield from borrowing_warnings(report.rows)
    if bad := len(report.bad_rows):
        yield f"Bad rows, which were not judged: {bad} of {bad + len(report.rows)}."
    if unjudged := sum(each.unjudged for each in results):
        yield f"Not judged yet: {count(unjudged, 'prediction')}."
    if report.mixed_judges:
        yield (
            f"More than one version of the judge gave the verdicts on "
            f"{list_names(report.mixed_judges)}. Run `judgefarm rejudge` before you compare them."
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
    has_unjudged = any(each.unjudged for each in report.models.values())
    rows = []
    for model, each in _ranked(report):
        rate = each.pass_rate
        figures = percent(each.pass_rate_with_missing), percent(rate.rate), rate_ends(rate)
        passed = _share(each.by_task.values(), model=model)
        unsettled = list(_unsettled(each, model=model).values())[: 3 if has_unjudged else 2]
        lacking = len(each.missing_tasks), each.bad_rows, *unsettled
        rows.append((model, *figures, passed, rate.tasks, *lacking))
    rates = (WITH_MISSING, "Pass rate", "95% interval")
    counts = ["Passed", "Tasks", "Missing", "Bad rows", "Errors", "Unstable"]
    counts += ["Not judged"] if has_unjudged else []
    note = (
        "A pass rate is the mean over tasks of the share of samples that passed, and its 95% "
        "interval is over tasks. Missing tasks, bad rows and predictions without a verdict are "
        "outside it. The first rate counts all of those as failed, and ranks the models."
    )
    return Section(f"{_maker(report)}s", [Table((_maker(report), *rates, *counts), rows), note])


def _unsettled(result: ModelResult, **filters: str) -> dict[str, Cell]:
    return {
        "Errors": counted(result.errors, **filters, show="error"),
        "Unstable": counted(result.unstable, **filters, show="unstable"),
        "Not judged": counted(result.unjudged, **filters, show="unjudged"),
    }


def _bad_rows(report: PredictionReport) -> Section | None:
    if not (bad := report.bad_rows):
        return None
    rows = [(each.line, list_names(each.models), each.problem) for each in bad[:MOST_BAD_ROWS]]
    blocks: list[Block] = [Table(("Line", "Counts against", "Problem"), rows, text_columns=3)]
    if len(bad) > len(rows):
        blocks.append(f"And {len(bad) - len(rows)} more, which the JSON form lists.")
    return Section("Bad rows", blocks)


def _rejudging(report: PredictionReport) -> Section | None:
    if not report.before:
        return None
    rows = []
    for model, result in report.models.items():
        before = _figures(report.before[model], model=model, verdicts="earlier")
        after = _figures(result, model=model)
        for name in after | before:
            absent = Cell(NOTHING if name.startswith("pass@") else "0")
            sides = before.get(name, absent), after.get(name, absent)
            if sides[0][:2] != sides[1][:2]:
                rows.append((model, name, *sides))
    table = Table((_maker(report), "Figure", "Before", "After"), rows, text_columns=2)
    changed = Counter(row.model for row in report.rows if row.before)
    counts = [(model, counted(n, model=model, show="changed")) for model, n in changed.items()]
    blocks: list[Block] = [Table((_maker(report), "Verdicts changed"), counts)]
    return Section("What rejudging moved", [*blocks, table if rows else "The changes cancel out."])


def _figures(result: ModelResult, **filters: str) -> dict[str, Cell]:
    figures = {
        "Pass rate": _rate(result.pass_rate),
        "Passed": _share(result.by_task.values(), **filters),
        **_unsettled(result, **filters),
    }
    if result.pass_rate_with_missing != result.pass_rate.rate:
        figures[WITH_MISSING] = Cell(percent(result.pass_rate_with_missing))
    figures |= {f"pass@{k}": _rate(rate) for k, rate in result.pass_at_k.items() if k != "1"}
    for task, each in result.by_task.items():
        figures[f"{task}: passed"] = _share([each], **filters, task=task)
        figures |= {
            f"{task}: failed at {at}": counted(n, **filters, task=task, at=at)
            for at, n in each.failed.items()
        }
    return figures


def pass_at_k_section(results: Mapping[str, ModelResult], column: str) -> Section | None:
    ks = sorted({k for each in results.values() for k in each.pass_at_k}, key=int)
    if len(ks) < 2:
        return None

    def cell(result: ModelResult, k: str) -> Cell:
        if not (rate := result.pass_at_k.get(k)):
            return Cell(NOTHING)
        fewer = f", {rate.tasks} tasks" if 1 < rate.tasks < result.pass_rate.tasks else ""
        return Cell(percent(rate.rate), rate_ends(rate) + fewer)

    rows = [(model, *(cell(each, k) for k in ks)) for model, each in results.items()]
    note = "The chance that some of k samples passes, over the tasks that have k or more."
    return Section("pass@k", [note, Table((column, *(f"pass@{k}" for k in ks)), rows)])


def _missing(report: PredictionReport) -> Section | None:
    if report.settings.experiments:
        return None
    rows = [(m, ", ".join(r.missing_tasks)) for m, r in report.models.items() if r.missing_tasks]
    table = Table((_maker(report), "No prediction for"), rows, text_columns=2)
    blocks: list[Block] = [table if rows else "None."]
    if not report.settings.suite:
        blocks.append("Only tasks that some model has are counted. To count all, give --suite.")
    return Section("Missing tasks", blocks)


def _tasks(report: PredictionReport) -> Section:
    rows = [
        (
            Cell(task, where={"task": task}),
            *(
                _share([own.by_task[task]], model=model, task=task)
                if task in own.by_task
                else NOTHING
                for model, own in report.models.items()
            ),
        )
        for task in sorted({row.task for row in report.rows})
    ]
    return Section("Passed by task", [Table(("Task", *report.models), rows)])


def _failed(report: PredictionReport) -> list[tuple[tuple[str, str], Counter[str]]]:
    """Returns each model's failures by task and checkpoint, the commonest first."""
    failed: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for model, result in report.models.items():
        for task, each in result.by_task.items():
            for at, number in each.failed.items():
                failed[task, at][model] = number
    return sorted(failed.items(), key=lambda item: (-item[1].total(), item[0]))


def _failures(report: PredictionReport) -> Section:
    rows = [
        (task, at, *(counted(by_model[m], model=m, task=task, at=at) for m in report.models))
        for (task, at), by_model in _failed(report)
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


def _share(results: Collection[TaskResult], **filters: str) -> Cell:
    passed, judged = sum(each.passed for each in results), sum(each.judged for each in results)
    return counted(judged, f"{passed} of {judged}", **filters, show="judged")
