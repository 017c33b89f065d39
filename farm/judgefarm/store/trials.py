"""Lists a store's trials."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func, select

from judgefarm.model.batch import TRIAL
from judgefarm.store.case_filters import OUTCOMES
from judgefarm.store.schema import batches, cases
from judgefarm.store.store import Store


class TrialSide(NamedTuple):
    """The attempts of one driver in one trial."""

    batch: str
    created_at: datetime
    driver: str
    is_synthetic: bool
    outcomes: dict[str, int]


def trial_sides(store: Store) -> list[TrialSide]:
    """Returns a summary for each driver of each trial, newest first."""
    driver, synthetic = (
        func.json_extract(cases.c.record, f"$.trial.{name}") for name in ("driver", "synthetic")
    )
    outcomes = ("pass", "fail", "error", "waiting")
    counts = (func.count().filter(OUTCOMES[name]) for name in outcomes)
    query = (
        select(batches.c.id, batches.c.created_at, driver, synthetic, *counts)
        .join(cases, cases.c.batch == batches.c.id)
        .where(batches.c.command == TRIAL)
        .group_by(batches.c.id, driver)
        .order_by(batches.c.created_at.desc(), func.min(cases.c.position).desc())
    )
    with store.transaction() as connection:
        return [
            TrialSide(
                batch,
                datetime.fromisoformat(created_at),
                name,
                bool(is_synthetic),
                dict(zip(outcomes, numbers, strict=True)),
            )
            for batch, created_at, name, is_synthetic, *numbers in connection.execute(query)
        ]
