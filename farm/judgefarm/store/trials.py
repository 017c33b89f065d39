"""Lists a store's trials, and finds their attempts."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import exists, func, select, true

from judgefarm.model.batch import TRIAL
from judgefarm.store.case_filters import OUTCOMES, field
from judgefarm.store.schema import batches, cases
from judgefarm.store.store import Store


class TrialSide(NamedTuple):
    """The attempts of one driver in one trial."""

    batch: str
    created_at: datetime
    driver: str
    is_synthetic: bool
    outcomes: dict[str, int]

    @property
    def name(self) -> str:
        """The name by which `trial compare` finds this side."""
        return f"{self.batch}:{self.driver}"


def trial_ids(store: Store, most: int | None = None, skip: int = 0) -> list[str]:
    """Returns the ids of the trials that have cases, newest first."""
    query = (
        select(batches.c.id)
        .where(batches.c.command == TRIAL, exists().where(cases.c.batch == batches.c.id))
        .order_by(batches.c.created_at.desc())
    )
    with store.transaction() as connection:
        return list(connection.scalars(query.offset(skip).limit(most)))


def trial_sides(store: Store, among: Collection[str] | None = None) -> list[TrialSide]:
    """Returns a summary for each driver of these trials, or of all, newest first."""
    driver, synthetic = field("trial.driver"), field("trial.synthetic")
    outcomes = ("pass", "fail", "error", "waiting")
    counts = (func.count().filter(OUTCOMES[name]) for name in outcomes)
    query = (
        select(batches.c.id, batches.c.created_at, driver, synthetic, *counts)
        .join(cases, cases.c.batch == batches.c.id)
        .where(batches.c.command == TRIAL, true() if among is None else batches.c.id.in_(among))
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


def trial_positions(store: Store, batch: str, driver: str | None) -> list[int]:
    """Returns the positions of a trial's cases, or of one driver's."""
    query = select(cases.c.position).filter_by(batch=batch).order_by(cases.c.position)
    if driver:
        query = query.where(field("trial.driver") == driver)
    with store.transaction() as connection:
        return list(connection.scalars(query))
