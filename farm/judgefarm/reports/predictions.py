"""The report on models' predictions."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from judgefarm.model.batch import BadRow
from judgefarm.model.report import (
    Earlier,
    GradedPrediction,
    ModelResult,
    PredictionReport,
    PredictionSettings,
    Rate,
    TaskResult,
)
from judgefarm.reports.digest import digest_of_rows
from judgefarm.reports.statistics import pass_at, rate_interval

USUAL_K = (1, 2, 5, 10, 20, 50, 100)

Verdicts = Sequence[tuple[str, GradedPrediction | Earlier]]
"""Each with its task."""


def prediction_report(
    predictions: Iterable[GradedPrediction],
    bad_rows: Sequence[BadRow],
    settings: PredictionSettings,
    source: str,
) -> PredictionReport:
    rows = sorted(predictions, key=_order)
    tasks = {*settings.tasks, *(row.task for row in rows), *(b.task for b in bad_rows if b.task)}
    by_model, bad_by_model, judges = defaultdict(list), defaultdict(list), defaultdict(set)
    for bad in bad_rows:
        for model in bad.models:
            bad_by_model[model].append(bad.task)
    for row in rows:
        by_model[row.model].append(row)
        if row.status in ("pass", "fail"):
            judges[row.task].add(row.judge)

    def results(*, earlier: bool) -> dict[str, ModelResult]:
        return {
            model: _result(
                [(row.task, (earlier and row.before) or row) for row in by_model[model]],
                bad_by_model[model],
                tasks,
            )
            for model in sorted({*by_model, *bad_by_model})
        }

    patches = {(row.model, row.task, row.sample, row.candidate) for row in rows if row.sample}
    changed = sum(row.before is not None for row in rows)
    return PredictionReport(
        source=source,
        digest=digest_of_rows((*rows, *bad_rows)),
        settings=settings,
        tasks=len(tasks),
        browsers=tuple(sorted({row.browser for row in rows})),
        mixed_judges=tuple(sorted(task for task, seen in judges.items() if len(seen) > 1)),
        resubmitted=sum(n > 1 for n in Counter(each[:3] for each in patches).values()),
        models=results(earlier=False),
        changed=changed,
        before=results(earlier=True) if changed else None,
        bad_rows=tuple(sorted(bad_rows, key=lambda bad: (bad.line, bad.digest))),
        rows=tuple(rows),
    )


def _order(row: GradedPrediction) -> tuple[str, str, int, str, str, str]:
    return row.model, row.task, row.sample or 0, row.candidate, row.key, row.status


def _result(verdicts: Verdicts, bad: Sequence[str | None], tasks: Collection[str]) -> ModelResult:
    """`bad` has the task of each of the model's bad rows, where that is known."""
    statuses = Counter(verdict.status for _, verdict in verdicts)
    by_task = _by_task(verdicts)
    missing = sorted(set(tasks) - {task for task, _ in verdicts})
    most = max((each.judged for each in by_task.values()), default=1)
    at_k = {k: _pass_at(k, by_task.values()) for k in sorted({*USUAL_K, most}) if k <= most}
    samples = Counter([*(task for task, _ in verdicts), *filter(None, bad)])
    shares = sum(each.passed / samples[task] for task, each in by_task.items())
    # A row of no known task weighs as an average one does, unless a missing task stands for it.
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
    passed = Counter[str]()
    failed: dict[str, Counter[str]] = defaultdict(Counter)
    for task, verdict in verdicts:
        if verdict.status == "pass":
            passed[task] += 1
        elif verdict.status == "fail":
            failed[task][verdict.first_failed or ""] += 1
    return {
        task: TaskResult(passed=passed[task], failed=dict(sorted(failed[task].items())))
        for task in sorted({*passed, *failed})
    }


def _pass_at(k: int, tasks: Iterable[TaskResult]) -> Rate:
    """Over the tasks that have k samples or more."""
    enough = [task for task in tasks if task.judged >= k]
    if not enough:
        return Rate(rate=None, tasks=0)
    shares = np.array([pass_at(k, task.judged, task.passed) for task in enough])
    samples = sum(task.judged for task in enough) / k
    low, high = rate_interval(shares, samples) if len(enough) > 1 else (None, None)
    return Rate(rate=float(shares.mean()), low=low, high=high, tasks=len(enough))
