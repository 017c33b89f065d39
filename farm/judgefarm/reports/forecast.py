"""Foretells from earlier runs what a schedule will cost, take and be able to detect."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

import numpy as np

from judgefarm.model.errors import InputError
from judgefarm.model.record import Record
from judgefarm.model.run import Price, Run
from judgefarm.reports.measures import MAIN
from judgefarm.reports.rows import group_by
from judgefarm.reports.selection import both_passed, paired
from judgefarm.reports.statistics import detectable_change

Launch = tuple[str, Sequence[Price | None]]
"""A task, and the prices of the arms that are started on it together."""

DRAWS = 200


class Forecast(Record):
    like: str
    """The runs that it rests on."""
    synthetic: bool
    spend: float | None
    seconds: float | None
    """The agents' time, without preparing and judging."""
    detectable: dict[str, float | None]
    """By metric, the smallest rise that four of five such experiments would find."""


def forecast(
    runs: Sequence[Run], source: str, left: Sequence[Launch], whole: Iterable[str], at_once: int
) -> Forecast:
    """Foretells the spend and time of the launches `left`, and the power of `whole`'s tasks."""
    if not (usable := [run for run in runs if run.status != "error"]):
        raise InputError(f"{source} has no run without an error, to make a plan from.")
    sizes = list(Counter(whole).values())
    return Forecast(
        like=source,
        synthetic=any(run.synthetic for run in runs),
        spend=_spend(usable, left),
        seconds=_seconds(usable, left, at_once),
        detectable={metric: _detectable(runs, metric, sizes) for metric in MAIN if sizes},
    )


def _by_task(runs: Iterable[Run], value: Callable[[Run], float | None]) -> dict[str, list[float]]:
    known = ((run.task, each) for run in runs if (each := value(run)) is not None)
    groups = group_by(known, lambda each: each[0])
    return {task: [each for _, each in own] for task, own in groups.items()}


def _spend(runs: Sequence[Run], left: Sequence[Launch]) -> float | None:
    """Prices the earlier runs' tokens. A task that they lack costs what their mean task did."""
    total = 0.0
    wanted = ((task, price) for task, prices in left for price in prices)
    for price, own in group_by(wanted, lambda each: each[1]).items():
        if not price or not (costs := _by_task(runs, price.cost)):
            return None
        means = {task: fmean(each) for task, each in costs.items()}
        usual = fmean(means.values())
        total += sum(means.get(task, usual) for task, _ in own)
    return total


def _seconds(runs: Sequence[Run], left: Sequence[Launch], at_once: int) -> float | None:
    """Draws each launch's time from the earlier ones. A wave of pairs lasts as its longest does."""
    launches = group_by(runs, lambda run: (run.task, run.rep, run.unpaired and run.arm)).values()
    longest = (max(each, key=lambda run: _span(run) or 0) for each in launches)
    if not (spans := _by_task(longest, _span)):
        return None
    if not left:
        return 0
    random, every = np.random.RandomState(0), [each for own in spans.values() for each in own]
    drawn = np.array([random.choice(spans.get(task, every), DRAWS) for task, _ in left])
    if all(len(prices) == 1 for _, prices in left):
        return float(np.maximum(drawn.sum(axis=0) / at_once, drawn.max(axis=0)).mean())
    return float(np.maximum.reduceat(drawn, range(0, len(left), at_once)).sum(axis=0).mean())


def _span(run: Run) -> float | None:
    return run.duration_s if run.wall_span_s is None else run.wall_span_s


def _detectable(runs: Sequence[Run], metric: str, sizes: Sequence[int]) -> float | None:
    """Compares the first two arms by name. Only pairs in which both pass count, as in a report."""
    arms = sorted({run.arm for run in runs if not run.unpaired})
    if len(arms) < 2 or not (pairs := paired(runs, *arms[:2])):
        return None
    counted = [pair for pair in pairs if both_passed(pair)]
    values = ((a.task, getattr(a, metric), getattr(b, metric)) for a, b in counted)
    by_task = group_by((each for each in values if None not in each), lambda each: each[0])
    earlier = [np.array([each[1:] for each in own], float) for own in by_task.values()]
    return detectable_change(earlier, sizes, sum(map(len, earlier)) / len(pairs))
