"""Sums pairs of runs by task, so that the changes over any set of tasks are quick to compute."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judgefarm.model.reports.pairs import Change, Comparison, Estimate, NoInterval, PairSettings
from judgefarm.model.run import Run
from judgefarm.reports import statistics
from judgefarm.reports.measures import measures, metrics_for
from judgefarm.reports.rows import group_by
from judgefarm.reports.statistics import Values, bootstrap, jackknife

Mask = NDArray[np.bool_]
Tasks = Sequence[int] | slice
EVERY_TASK = slice(None)


class Pair(NamedTuple):
    baseline: Run
    treatment: Run


class PassRates:
    """Compares the arms' pass rates, from each pair's task and whether each of its runs passed."""

    def __init__(self, pairs: Sequence[tuple[str, bool, bool]]) -> None:
        by_task = group_by(sorted(pairs), lambda pair: pair[0]).values()
        steps = [[treatment - baseline for _, baseline, treatment in own] for own in by_task]
        gains, sizes = (np.array(list(map(each, steps)), float) for each in (sum, len))
        tasks = len(by_task)
        low, high = statistics.difference_interval(gains, sizes) if tasks > 1 else (None, None)
        self.difference = Estimate(
            change=float(gains.sum() / len(pairs)) if tasks else None,
            low=low,
            high=high,
            no_interval=None if tasks > 1 else "one task" if tasks else "no pair",
            pairs=len(pairs),
            tasks=tasks,
        )
        # The sign test sees a drop on a few tasks with many repeats, which the interval cannot.
        lost, won = (sum(own.count(step) for own in steps) for step in (-1, 1))
        self.clearly_lower = statistics.sign_test(lost, won) <= statistics.TAIL or (high or 0) < 0


class Pairs:
    """Holds pairs as arrays, with a row for each. A task is identified by its index in `tasks`."""

    def __init__(self, pairs: Sequence[Pair], settings: PairSettings) -> None:
        self.settings = settings
        names, self._task_of = np.unique(
            np.array([pair.baseline.task for pair in pairs], dtype=object), return_inverse=True
        )
        self.tasks: list[str] = list(names)
        statuses = np.array([[run.status for run in pair] for pair in pairs])
        self.passed: Mask = statuses == "pass"
        self.passed_or_stopped: Mask = (self.passed | (statuses == "limit")).all(axis=1)
        self.without_error: Mask = (statuses != "error").all(axis=1)
        self.usable = list(compress(pairs, self.without_error))
        self.pass_rates = PassRates(
            [(a.task, bool(a.passed), bool(b.passed)) for a, b in self.usable]
        )
        self.metrics = metrics_for((run for pair in pairs for run in pair), settings.prices)
        self.measured = np.array(
            [[measures(run, self.metrics, settings.prices) for run in pair] for pair in pairs],
            dtype=float,
        )

    @cached_property
    def overall(self) -> Comparison:
        return self.comparer()(EVERY_TASK)

    def comparer(self, selected: Mask | None = None) -> Callable[[Tasks], Comparison]:
        """Returns a function that compares the arms on some tasks, over the selected pairs."""
        selected = np.ones(len(self.passed), dtype=bool) if selected is None else selected
        both = selected & self.passed.all(axis=1)
        totals = Totals(self, both)
        counts = self.by_task(np.column_stack([selected, both, self.passed & selected[:, None]]))

        def compare(tasks: Tasks) -> Comparison:
            pairs, both_passed, *passed = map(int, counts[tasks].sum(axis=0))
            return Comparison(
                tasks=int(np.count_nonzero(counts[tasks, 0])),
                pairs=pairs,
                both_passed=both_passed,
                passed=dict(zip(self.settings.arms, passed, strict=True)),
                metrics=totals.changes(tasks),
            )

        return compare

    def by_task(self, values: NDArray[np.generic]) -> Values:
        sums = np.zeros((len(self.tasks), *values.shape[1:]))
        np.add.at(sums, self._task_of, values)
        return sums


class Totals:
    """Sums the selected pairs by task. A pair counts for a metric only if both runs have it."""

    def __init__(self, pairs: Pairs, selected: Mask) -> None:
        self._metrics = pairs.metrics
        self._interval = bootstrap if pairs.settings.interval == "bootstrap" else jackknife
        counts = selected[:, None] & ~np.isnan(pairs.measured).any(axis=1)
        self._pairs = pairs.by_task(counts)
        self._sums = pairs.by_task(np.where(counts[:, None, :], pairs.measured, 0))

    def changes(self, tasks: Tasks = EVERY_TASK) -> dict[str, Change]:
        return {metric: self.change(metric, tasks) for metric in self._metrics}

    def change(self, metric: str, selected: Tasks = EVERY_TASK) -> Change:
        column = self._metrics.index(metric)
        counts = self._pairs[selected, column]
        baseline, treatment = self._sums[selected][counts > 0, :, column].T
        pairs, tasks = int(counts.sum()), len(baseline)
        under, over = float(baseline.sum()), float(treatment.sum())
        ends = self._interval(baseline, treatment) if tasks > 1 and under and over else None
        low, high = ends or (None, None)
        why: NoInterval = "one task" if tasks == 1 and under else "a total of zero"
        return Change(
            change=over / under - 1 if under else None,
            low=low,
            high=high,
            no_interval=None if ends else why if pairs else "no pair",
            pairs=pairs,
            tasks=tasks,
            baseline_total=under,
            treatment_total=over,
        )
