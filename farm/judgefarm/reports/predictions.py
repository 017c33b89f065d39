"""Computes the report on models' predictions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from judgefarm.model.batch import BadRow
from judgefarm.model.reports.batches import (
    EarlierVerdict,
    ModelResult,
    PredictionReport,
    PredictionRow,
    PredictionSettings,
    Rate,
    TaskResult,
)
from judgefarm.reports.rows import digest_of_rows, group_by
from judgefarm.reports.statistics import pass_at, rate_interval

STANDARD_K = (1, 2, 5, 10, 20, 50, 100)

Verdicts = Sequence[tuple[str, PredictionRow | EarlierVerdict]]
"""Verdicts, each with its task."""


def prediction_report(
    predictions: Iterable[PredictionRow],
    bad_rows: Sequence[BadRow],
    settings: PredictionSettings,
    source: str,
) -> PredictionReport:
    rows = sorted(
        predictions, key=lambda r: (r.model, r.task, r.sample or 0, r.candidate, r.key, r.status)
    )
    tasks = {*settings.tasks, *(row.task for row in rows), *(b.task for b in bad_rows if b.task)}
    by_model = group_by(rows, lambda row: row.model)
    bad_tasks = defaultdict(list)
    for bad in bad_rows:
        for model in bad.models:
            bad_tasks[model].append(bad.task)
    models = sorted({*by_model, *bad_tasks})

    def result(model: str, *, earlier: bool) -> ModelResult:
        verdicts = [(row.task, (earlier and row.before) or row) for row in by_model.get(model, ())]
        return model_result(verdicts, bad_tasks[model], tasks)

    judges = {(row.task, row.judge) for row in rows if row.status in ("pass", "fail")}
    versions = Counter(task for task, _ in judges)
    patches = {(row.model, row.task, row.sample, row.candidate) for row in rows if row.sample}
    changed = sum(row.before is not None for row in rows)
    return PredictionReport(
        source=source,
        digest=digest_of_rows((*rows, *bad_rows)),
        settings=settings,
        tasks=len(tasks),
        browsers=tuple(sorted({row.browser for row in rows})),
        mixed_judges=tuple(sorted(task for task, number in versions.items() if number > 1)),
        resubmitted=sum(n > 1 for n in Counter(each[:3] for each in patches).values()),
        models={model: result(model, earlier=False) for model in models},
        changed=changed,
        before={model: result(model, earlier=True) for model in models} if changed else None,
        bad_rows=tuple(sorted(bad_rows, key=lambda bad: (bad.line, bad.digest))),
        rows=tuple(rows),
    )


def model_result(
    verdicts: Verdicts, bad: Sequence[str | None], tasks: Collection[str]
) -> ModelResult:
    """Sums up one model. `bad` has the task of each of its bad rows, or None if unknown."""
    statuses = Counter(verdict.status for _, verdict in verdicts)
    by_task = _by_task(verdicts)
    missing = sorted(set(tasks) - {task for task, _ in verdicts})
    most = max((each.judged for each in by_task.values()), default=1)
    at_k = {k: _pass_at(k, by_task.values()) for k in sorted({*STANDARD_K, most}) if k <= most}
    samples = Counter([*(task for task, _ in verdicts), *filter(None, bad)])
    shares = sum(each.passed / samples[task] for task, each in by_task.items())
    # A row with an unknown task has an average row's weight, unless a missing task covers it.
    unplaced = bad.count(None) * len(samples) / samples.total() if samples else 1
    return ModelResult(
        passed=statuses["pass"],
        failed=statuses["fail"],
        errors=statuses["error"],
        unstable=statuses["unstable"],
        unjudged=statuses["unjudged"],
        bad_rows=len(bad),
        pass_rate=at_k[1],
        pass_rate_with_missing=shares / max(len(tasks), len(samples) + unplaced),
        pass_at_k={str(k): each for k, each in at_k.items()},
        missing_tasks=tuple(missing),
        by_task=by_task,
    )


def _by_task(verdicts: Verdicts) -> dict[str, TaskResult]:
    results = {}
    for task, own in sorted(group_by(verdicts, lambda each: each[0]).items()):
        passed = sum(verdict.status == "pass" for _, verdict in own)
        failed = Counter(sorted(v.first_failed or "" for _, v in own if v.status == "fail"))
        if passed or failed:
            results[task] = TaskResult(passed=passed, failed=dict(failed))
    return results


def _pass_at(k: int, tasks: Iterable[TaskResult]) -> Rate:
    """Returns pass@k over the tasks that have at least k samples."""
    enough = [task for task in tasks if task.judged >= k]
    if not enough:
        return Rate(rate=None, tasks=0)
    shares = np.array([pass_at(k, task.judged, task.passed) for task in enough])
    samples = sum(task.judged for task in enough) / k
    low, high = rate_interval(shares, samples) if len(enough) > 1 else (None, None)
    return Rate(rate=float(shares.mean()), low=low, high=high, tasks=len(enough))
