"""Computes the report on runs that have no partner. An arm's rate is worked out as a model's is."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from judgefarm.model.reports.batches import EarlierVerdict
from judgefarm.model.reports.rates import ArmResult, Mean, RateReport, RateSettings
from judgefarm.model.run import Price, Run
from judgefarm.reports.measures import measures, metrics_for
from judgefarm.reports.predictions import model_result
from judgefarm.reports.rows import digest_of_rows, group_by
from judgefarm.reports.selection import failure_of


def rate_report(runs: Iterable[Run], settings: RateSettings, source: str) -> RateReport:
    rows = sorted(runs, key=lambda run: run.place)
    tasks, by_arm = {*settings.tasks, *(run.task for run in rows)}, group_by(rows, lambda r: r.arm)

    def result(own: Sequence[Run]) -> ArmResult:
        return ArmResult(
            **dict(model_result([(run.task, _verdict(run)) for run in own], (), tasks)),
            limits=sum(run.status == "limit" for run in own),
            metrics=_means([run for run in own if run.status != "error"], settings.prices),
        )

    return RateReport(
        source=source,
        digest=digest_of_rows(rows),
        settings=settings,
        synthetic=any(run.synthetic for run in rows),
        tasks=len(tasks),
        arms={arm: result(by_arm.get(arm, ())) for arm in sorted({*settings.arms, *by_arm})},
        rows=tuple(rows),
    )


def _verdict(run: Run) -> EarlierVerdict:
    if run.status in ("pass", "error"):
        return EarlierVerdict(status=run.status, first_failed=None)
    return EarlierVerdict(status="fail", first_failed=failure_of(run))


def _means(runs: Sequence[Run], prices: Sequence[Price]) -> dict[str, Mean]:
    metrics = metrics_for(runs, prices)
    columns = zip(*(measures(run, metrics, prices) for run in runs), strict=True)
    known = ([value for value in column if value is not None] for column in columns)
    return {
        metric: Mean(mean=fmean(values), runs=len(values))
        for metric, values in zip(metrics, known, strict=False)
        if values
    }
