"""Lays out the two figures. `templates/figure.svg` draws them.

Horizontal positions are percentages, so that a figure fits a phone with its text at full size. A
plotting library's SVG can only be scaled whole.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from judgefarm.model.reports.pairs import Change, PairReport
from judgefarm.reports.rendering.numbers import ends, rounded, signed

LEFT, RIGHT = 6, 94
MOST_STEPS = 5
# An interval from two or three tasks can be so wide that it would squeeze out all else.
WIDEST_CHANGE = 3.0
LONGEST_BAR = 78


class Mark(NamedTuple):
    label: str
    text: str
    at: float | None
    low: float | None
    high: float | None
    is_cut: bool


class ForestPlot(NamedTuple):
    title: str
    marks: Sequence[Mark]
    ticks: Mapping[str, float]
    zero: float
    synthetic: bool
    name: str = "changes"


class Bars(NamedTuple):
    label: str
    text: str
    bars: Sequence[tuple[float, str]]
    """The length and label of the baseline's and the treatment's bar. Empty without a pair."""


class BarChart(NamedTuple):
    title: str
    arms: tuple[str, str]
    tasks: Sequence[Bars]
    synthetic: bool
    name: str = "tasks"


Figure = ForestPlot | BarChart


def forest_plot(title: str, changes: Mapping[str, Change], *, synthetic: bool) -> ForestPlot:
    known = [v for c in changes.values() for v in (c.low, c.change, c.high) if v is not None]
    estimates = [each.change for each in changes.values() if each.change is not None]
    most = min(max([0.01, *known]), max([WIDEST_CHANGE, *estimates]))
    least = min([-0.01, *known])
    step = round_step((most - least) / MOST_STEPS)
    first, last = math.floor(least / step), math.ceil(most / step)

    def place(change: float) -> float:
        share = (change / step - first) / (last - first)
        return round(LEFT + min(share, 1) * (RIGHT - LEFT), 2)

    marks = []
    for label, each in changes.items():
        at, low, high = (v if v is None else place(v) for v in (each.change, each.low, each.high))
        text = signed(each.change) + ("" if each.no_interval else f" ({ends(each)})")
        marks.append(Mark(label, text, at, low, high, (each.high or 0) > last * step))
    ticks = {f"{n * step * 100:+g}%" if n else "0": place(n * step) for n in range(first, last + 1)}
    return ForestPlot(title, marks, ticks, place(0), synthetic)


def bar_chart(title: str, report: PairReport, metric: str) -> BarChart:
    """Lays out each arm's mean per run, for each task."""
    changes = {task: each.metrics[metric] for task, each in report.by["task"].items()}
    means = {
        task: (change.baseline_total / change.pairs, change.treatment_total / change.pairs)
        for task, change in changes.items()
        if change.pairs
    }
    scale = LONGEST_BAR / (max(map(max, means.values()), default=0) or 1)
    rows = []
    for task, change in changes.items():
        bars = [(round(mean * scale, 2), rounded(mean)) for mean in means.get(task, ())]
        rows.append(Bars(task, signed(change.change) if bars else "no such pair", bars))
    return BarChart(title, report.settings.arms, rows, report.synthetic)


def round_step(step: float) -> float:
    """Returns the least round distance between an axis's ticks that is at least `step`."""
    unit = 10.0 ** math.floor(math.log10(step))
    return next(unit * times for times in (1, 2, 2.5, 5, 10) if unit * times >= step)
