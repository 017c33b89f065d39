"""What the web pages ask of a store. No query reads more records than a page shows."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, func, select, true

from judgefarm.model.case import Case
from judgefarm.model.record import digest_of_record
from judgefarm.model.trial import COMMAND as TRIAL
from judgefarm.model.verdict import Environment, Verdict
from judgefarm.store.schema import attempts, batches, cases, retractions
from judgefarm.store.store import Store

_IS_SETTLED = cases.c.outcome.in_(("pass", "fail"))
FILTERS: dict[str, ColumnElement[bool]] = {
    "all": true(),
    **{name: cases.c.outcome == name for name in ("pass", "fail", "error", "unstable")},
    "waiting": cases.c.outcome.is_(None),
    "differs": _IS_SETTLED & cases.c.differs.is_(True),
}


@dataclass(frozen=True)
class Listed:
    """A case, and how it ended in its batch."""

    position: int
    case: Case
    key: str
    outcome: str | None
    differs: bool
    """From what was expected, or from the verdict before a rejudge."""
    verdict: Verdict | None


@dataclass(frozen=True)
class Made:
    batch: str
    finished_at: datetime
    verdict: Verdict
    why_retracted: str | None


@dataclass(frozen=True)
class TrialSide:
    """One driver's part of a trial."""

    batch: str
    created_at: datetime
    driver: str
    is_synthetic: bool
    outcomes: dict[str, int]


def trial_sides(store: Store) -> list[TrialSide]:
    """Newest first."""
    driver, synthetic = (
        func.json_extract(cases.c.record, f"$.trial.{name}") for name in ("driver", "synthetic")
    )
    outcomes = ("pass", "fail", "error", "waiting")
    counts = (func.count().filter(FILTERS[name]) for name in outcomes)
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


def tally(store: Store, batch: str, task: str | None = None) -> dict[str, int]:
    """How many cases each filter lets through."""
    counts = (func.count().filter(test).label(name) for name, test in FILTERS.items())
    with store.transaction() as connection:
        return dict(connection.execute(select(*counts).where(_of(batch, task))).mappings().one())


def list_cases(
    store: Store, batch: str, task: str, show: str, start: int, most: int
) -> list[Listed]:
    chosen = select(cases.c.position).where(_of(batch, task), FILTERS[show])
    with store.transaction() as connection:
        page = chosen.order_by(cases.c.position).offset(start).limit(most)
        positions = connection.scalars(page).all()
    return cases_at(store, batch, positions)


def cases_at(store: Store, batch: str, positions: Collection[int]) -> list[Listed]:
    query = (
        select(cases, attempts.c.record.label("verdict"))
        .outerjoin(attempts, attempts.c.id == cases.c.attempt)
        .where(cases.c.batch == batch, cases.c.position.in_(positions))
        .order_by(cases.c.position)
    )
    with store.transaction() as connection:
        return [
            Listed(
                position=row.position,
                case=Case.model_validate_json(row.record),
                key=row.key,
                outcome=row.outcome,
                differs=bool(row.differs) and row.outcome in ("pass", "fail"),
                verdict=row.verdict and Verdict.model_validate_json(row.verdict),
            )
            for row in connection.execute(query)
        ]


def history_of(store: Store, case: Case, most: int, attempt: str | None = None) -> list[Made]:
    """The latest attempts at its candidate, under any judge and in any batch; newest first."""
    candidate = digest_of_record(case.candidate)
    keys = select(cases.c.key).filter_by(candidate=candidate, task=case.task)
    numbers = select(attempts.c.number).where(attempts.c.key.in_(keys))
    if attempt:
        numbers = numbers.filter_by(id=attempt)
    latest = numbers.order_by(attempts.c.number.desc()).limit(most)
    query = (
        select(attempts, retractions.c.why)
        .outerjoin(retractions, retractions.c.attempt == attempts.c.id)
        .where(attempts.c.number.in_(latest))
        .order_by(attempts.c.number.desc())
    )
    with store.transaction() as connection:
        return [
            Made(
                row.batch,
                datetime.fromisoformat(row.finished_at),
                Verdict.model_validate_json(row.record),
                row.why,
            )
            for row in connection.execute(query)
        ]


def environment_of(store: Store, batch: str) -> Environment:
    with store.transaction() as connection:
        found = connection.execute(select(batches.c.environment).filter_by(id=batch)).scalar_one()
    return Environment.model_validate_json(found)


def _of(batch: str, task: str | None) -> ColumnElement[bool]:
    return (cases.c.batch == batch) & (cases.c.task == task if task else true())
