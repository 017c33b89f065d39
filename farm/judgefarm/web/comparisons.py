"""Computes what the pages of a comparison show, and keeps it for their next request."""

from functools import partial
from typing import NamedTuple

from judgefarm.model.reports.trials import TrialRow
from judgefarm.reports.rendering import attempts, findings
from judgefarm.reports.rendering.checkpoints import side_by_side
from judgefarm.reports.rendering.renderer import ReportRenderer
from judgefarm.reports.rendering.trials import TIME_NOTE, differences_in, times_in
from judgefarm.reports.sides import comparison_of
from judgefarm.reports.trials import rows_by_position
from judgefarm.store.store import Store
from judgefarm.store.trials import TrialSide
from judgefarm.web.slow import REPORTS_KEPT, BackgroundCache

# A comparison of so few attempts is quicker than a notice that it is being computed.
MOST_AWAITED = 500


class ShownSide(NamedTuple):
    """One side of a comparison, as its pages show it."""

    role: str
    trial: TrialSide
    state: str


class ShownComparison:
    def __init__(self, store: Store, sides: list[ShownSide]) -> None:
        self.sides = sides
        self._rows = {s.role: rows_by_position(store, s.trial.batch, s.trial.driver) for s in sides}
        report = comparison_of(*((s.trial.name, [*self._rows[s.role].values()]) for s in sides))
        self.renderer = ReportRenderer(report)
        self.cells = side_by_side(report)
        self.variables: dict[str, object] = {
            "sides": sides,
            "choices": {side.role: side.trial.name for side in sides},
            "is_live": any(side.state == "running" for side in sides),
            "document": self.renderer.document,
            "finding": findings.finding(report),
            "totals": findings.totals(report),
            "cells": self.cells,
            "times": times_in(report),
            "time_note": TIME_NOTE,
            "differences": differences_in(report),
            "words": attempts,
        }

    def attempts(self, role: str, site: str, condition: str) -> dict[int, tuple[int, TrialRow]]:
        """Returns one side's attempts in a cell by their repeat, each with its case's position."""
        return {
            row.rep: (position, row)
            for position, row in self._rows[role].items()
            if (row.site, row.condition) == (site, condition)
        }


class Comparisons:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._cache = BackgroundCache[ShownComparison](REPORTS_KEPT)

    def get(self, sides: list[ShownSide]) -> ShownComparison | None:
        """Returns a comparison, or None while a large one is being computed."""
        names = tuple(side.trial.name for side in sides)
        size = sum(number for side in sides for number in side.trial.outcomes.values())
        compute = partial(ShownComparison, self._store, sides)
        return self._cache.get(names, sides, compute, 0 if size > MOST_AWAITED else None)
