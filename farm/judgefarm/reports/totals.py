"""Pairs summed up by task, from which the changes over any set of tasks follow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judgefarm.model.report import Change, NoInterval, PairSettings
from judgefarm.model.run import Run
from judgefarm.reports.measures import measures, metrics_for
from judgefarm.reports.statistics import Values, bootstrap, jackknife

Tasks = Sequence[int] | slice
EVERY_TASK = slice(None)


class Pair(NamedTuple):
    baseline: Run
    treatment: Run


class Pairs:
    """As arrays with a row for each pair. A task is known by its place in `tasks`."""

    def __init__(self, pairs: Sequence[Pair], settings: PairSettings) -> None:
        self.settings = settings
        names, self._task_of = np.unique(
            np.array([pair.baseline.task for pair in pairs], dtype=object), return_inverse=True
        )
        self.tasks: list[str] = list(names)
        self.passed = np.array([[run.status == "pass" for run in pair] for pair in pairs])
        self.stopped = np.array([[run.status == "limit" for run in pair] for pair in pairs])
        self.metrics = metrics_for((run for pair in pairs for run in pair), settings.prices)
        self.measured = np.array(
            [[measures(run, self.metrics, settings.prices) for run in pair] for pair in pairs],
            dtype=float,
        )

    def by_task(self, values: NDArray[np.generic]) -> Values:
        sums = np.zeros((len(self.tasks), *values.shape[1:]))
        np.add.at(sums, self._task_of, values)
        return sums


class Totals:
    """Over the chosen pairs. A pair counts for a metric only if both of its runs have it."""

    def __init__(self, pairs: Pairs, chosen: NDArray[np.bool_]) -> None:
        self._metrics = pairs.metrics
        self._interval = bootstrap if pairs.settings.interval == "bootstrap" else jackknife
        counts = chosen[:, None] & ~np.isnan(pairs.measured).any(axis=1)
        self._pairs = pairs.by_task(counts)
        self._sums = pairs.by_task(np.where(counts[:, None, :], pairs.measured, 0))

    def changes(self, tasks: Tasks = EVERY_TASK) -> dict[str, Change]:
        pairs, sums = self._pairs[tasks], self._sums[tasks]
        changes = {}
        for column, name in enumerate(self._metrics):
            baseline, treatment = sums[pairs[:, column] > 0, :, column].T
            changes[name] = self._change(baseline, treatment, int(pairs[:, column].sum()))
        return changes

    def _change(self, baseline: Values, treatment: Values, pairs: int) -> Change:
        under, over, tasks = float(baseline.sum()), float(treatment.sum()), len(baseline)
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
