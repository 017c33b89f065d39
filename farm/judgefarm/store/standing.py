"""A batch's cases in brief, each with the outcome that stands for its key today."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from pydantic_core import from_json
from sqlalchemy import func, select

from judgefarm.model.batch import StoredBatch
from judgefarm.model.report import Outcome
from judgefarm.store.schema import IS_RETRACTED, attempts, batches, cases, retractions
from judgefarm.store.store import Store

# Whole records of 100,000 cases would take several times as long to read.
_PARTS = [f"$.{name}" for name in ("name", "labels", "judge", "expected", "before")]
UNJUDGED: tuple[Outcome, None] = ("unjudged", None)


class Brief(NamedTuple):
    task: str
    candidate: str
    key: str
    browser: str
    asked_at: datetime
    status: Outcome
    first_failed: str | None
    name: str
    labels: dict[str, str]
    judge: str
    expected: dict[str, str] | None
    before: dict[str, str] | None


def briefs(store: Store, stored: StoredBatch) -> Iterator[Brief]:
    batch = stored.batch
    keys = select(cases.c.key).filter_by(batch=batch)
    made = select(attempts.c.key, attempts.c.status, attempts.c.first_failed).where(~IS_RETRACTED)
    parts = func.json_extract(cases.c.record, *_PARTS)
    listed = select(cases.c.task, cases.c.candidate, cases.c.key, parts).filter_by(batch=batch)
    browser_of = select(func.json_extract(batches.c.environment, "$.browser")).filter_by(id=batch)
    outcomes: dict[str, tuple[Outcome, str | None]] = {}
    with store.transaction() as connection:
        browser = connection.execute(browser_of).scalar_one()
        for key, status, at in connection.execute(made.where(attempts.c.key.in_(keys))).all():
            if (known := outcomes.get(key)) is None or known[0] == "error":
                outcomes[key] = status, at
            elif status != "error" and known != (status, at):
                outcomes[key] = "unstable", None
        found = connection.execute(listed.order_by(cases.c.position)).all()
    for task, candidate, key, rest in found:
        outcome = outcomes.get(key, UNJUDGED)
        yield Brief(task, candidate, key, browser, stored.created_at, *outcome, *from_json(rest))


def version_of(store: Store) -> tuple[int | None, ...]:
    """It changes whenever some batch's briefs do."""
    with store.transaction() as connection:
        last_case = connection.exec_driver_sql("SELECT max(rowid) FROM cases").scalar()
        retracted = connection.scalar(select(func.count()).select_from(retractions))
        return last_case, connection.scalar(select(func.max(attempts.c.number))), retracted
