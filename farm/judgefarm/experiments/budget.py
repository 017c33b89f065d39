"""Keeps an experiment within its limit on total spend."""

from collections.abc import Sequence

from judgefarm.experiments.run import ActiveRun
from judgefarm.store.launches import PairLaunch, note_spend
from judgefarm.store.store import Store


def affords_a_pair(limit: float | None, made: Sequence[PairLaunch]) -> bool:
    """A pair that is cut off is money lost, so none starts that probably would be."""
    kept = [each.spend for each in made if each.outcome == "kept"]
    usual = sum(kept) / len(kept) if kept else 0
    return limit is None or sum(each.spend for each in made) + usual < limit


class SpendMeter:
    """Stores what a launch spends as it goes, so that it counts even if this process is killed."""

    def __init__(
        self, store: Store, launch: str, runs: Sequence[ActiveRun], left: float | None
    ) -> None:
        self._store, self._launch, self._runs, self._left = store, launch, runs, left
        self._spend = 0.0

    def may_go_on(self) -> bool:
        if (spend := sum(run.spend or 0 for run in self._runs)) > self._spend:
            note_spend(self._store, self._launch, spend)
            self._spend = spend
        return self._left is None or self._spend < self._left
