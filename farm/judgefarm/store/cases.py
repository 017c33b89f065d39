"""Reads a store's cases back, each with its verdict."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic_core import from_json
from sqlalchemy import exists, func, select

from judgefarm.model.batch import Part, StoredBatch
from judgefarm.model.case import Case
from judgefarm.model.reports.batches import CaseOutcome
from judgefarm.model.verdict import Environment, Verdict
from judgefarm.store.case_filters import PART
from judgefarm.store.schema import IS_RETRACTED, attempts, batches, cases, retractions
from judgefarm.store.store import Store
from judgefarm.store.verdicts import KEYS_PER_QUERY, is_unstable, standings

_PASS_OR_FAIL = ("pass", "fail")

_RETRACTED = {"status": "error", "score": None, "first_failed": None, "reason": "It was retracted."}

V = TypeVar("V", bound=Verdict | None)


@dataclass(frozen=True)
class StoredCase(Generic[V]):
    """A case as the store has it, with how it ended in its batch."""

    batch: str
    position: int
    case: Case
    key: str
    outcome: str | None
    differs: bool
    """Whether that outcome is not the expected one, or not the one before a rejudge."""
    verdict: V
    is_retracted: bool = False
    """Whether all its attempts are retracted. The verdict is then an `error` that says so."""


JudgedCase = StoredCase[Verdict]


class CaseSummary(NamedTuple):
    """The fields of a case that a report needs. Whole cases take several times as long to read."""

    task: str
    candidate: str
    key: str
    browser: str
    asked_at: datetime
    status: CaseOutcome
    first_failed: str | None
    name: str
    labels: dict[str, str]
    judge: str
    expected: dict[str, str] | None
    before: dict[str, str] | None
    part: Part
    batch: str
    position: int
    attempt: str | None
    """The attempt whose outcome it has."""
    made_in: str | None
    """The batch that made that attempt, or the case's own if it has made an equal one."""
    has_ended: bool
    """Whether the case's own batch has given it that outcome."""


class StoredAttempt(NamedTuple):
    batch: str
    finished_at: datetime
    verdict: Verdict
    why_retracted: str | None


def cases_at(
    store: Store, batch: str, positions: Collection[int]
) -> list[StoredCase[Verdict | None]]:
    query = (
        select(cases, attempts.c.record.label("verdict"))
        .outerjoin(attempts, attempts.c.id == cases.c.attempt)
        .where(cases.c.batch == batch, cases.c.position.in_(positions))
        .order_by(cases.c.position)
    )
    with store.transaction() as connection:
        return [
            _stored_case(row, row.verdict and Verdict.model_validate_json(row.verdict))
            for row in connection.execute(query)
        ]


def history_of(
    store: Store, case: Case, most: int, attempt: str | None = None
) -> list[StoredAttempt]:
    """Returns the latest attempts at a case's candidate, by any judge or batch, newest first."""
    candidate = case.candidate_id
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
            StoredAttempt(
                row.batch,
                datetime.fromisoformat(row.finished_at),
                Verdict.model_validate_json(row.record),
                row.why,
            )
            for row in connection.execute(query)
        ]


def judged_cases(store: Store, batch: str, *, with_retracted: bool = False) -> Iterator[JudgedCase]:
    """Yields each case that the batch reached, with its key's standing verdict or last error."""
    of_key = attempts.c.key == cases.c.key
    reached = select(cases).where(cases.c.batch == batch, exists().where(of_key))
    latest = select(attempts.c.record, IS_RETRACTED).order_by(
        IS_RETRACTED, attempts.c.number.desc()
    )
    with store.transaction() as connection:
        result = connection.execute(reached.order_by(cases.c.position))
        for page in result.partitions(KEYS_PER_QUERY):
            by_key = standings(connection, [row.key for row in page])
            for row in page:
                if verdict := by_key[row.key].verdict:
                    yield _stored_case(row, verdict)
                    continue
                last = latest.where(attempts.c.key == row.key).limit(1)
                record, is_retracted = connection.execute(last).one()
                verdict = Verdict.model_validate_json(record)
                if with_retracted or not is_retracted:
                    verdict = verdict.model_copy(update=_RETRACTED) if is_retracted else verdict
                    yield _stored_case(row, verdict, is_retracted)


def version_of(store: Store) -> tuple[int | None, ...]:
    """Returns a value that changes whenever the summaries of some batch's cases do."""
    with store.transaction() as connection:
        last_case = connection.exec_driver_sql("SELECT max(rowid) FROM cases").scalar()
        retracted = connection.scalar(select(func.count()).select_from(retractions))
        return last_case, connection.scalar(select(func.max(attempts.c.number))), retracted


def case_summaries(store: Store, batch: StoredBatch) -> Iterator[CaseSummary]:
    """Yields a batch's cases in their order, each with the outcome that stands for its key."""
    browser = environment_of(store, batch.batch).browser
    fields = (f"$.{name}" for name in ("name", "labels", "judge", "expected", "before"))
    of_key = select(attempts.c.number).where(attempts.c.key == cases.c.key, ~IS_RETRACTED)
    standing = of_key.order_by(attempts.c.status == "error", attempts.c.number).limit(1)
    number = standing.correlate(cases).scalar_subquery()
    attempt = attempts.alias()
    query = (
        select(cases.c.task, cases.c.candidate, cases.c.key, is_unstable(cases.c.key))
        .add_columns(attempt.c.status, attempt.c.first_failed, attempt.c.id, attempt.c.batch)
        .add_columns(cases.c.position, cases.c.outcome, cases.c.attempt, PART)
        .add_columns(func.json_extract(cases.c.record, *fields))
        .outerjoin_from(cases, attempt, attempt.c.number == number)
        .where(cases.c.batch == batch.batch)
        .order_by(cases.c.position)
    )
    with store.transaction() as connection:
        found = connection.execute(query).all()
    for task, candidate, key, unstable, status, at, id, made_in, *of_case in found:
        position, own_outcome, own_attempt, part, rest = of_case
        has_ended = own_outcome is not None and (bool(unstable) or own_outcome == status)
        if unstable:
            status, at = "unstable", None
        name, labels, judge, expected, before = from_json(rest)
        yield CaseSummary(
            *(task, candidate, key, browser, batch.created_at, status or "unjudged", at),
            *(name, labels, judge, expected, before, part, batch.batch, position, id),
            made_in=batch.batch if has_ended and own_attempt != id else made_in,
            has_ended=has_ended,
        )


def _stored_case(row: Any, verdict: V, is_retracted: bool = False) -> StoredCase[V]:
    case = Case.model_validate_json(row.record)
    differs = bool(row.differs) and row.outcome in _PASS_OR_FAIL
    return StoredCase(
        row.batch, row.position, case, row.key, row.outcome, differs, verdict, is_retracted
    )


def environment_of(store: Store, batch: str) -> Environment:
    with store.transaction() as connection:
        found = connection.execute(select(batches.c.environment).filter_by(id=batch)).scalar_one()
    return Environment.model_validate_json(found)


def attempt_named(store: Store, id: str) -> tuple[Case, Verdict] | None:
    """Returns an attempt's case and verdict, if the store has the attempt."""
    query = select(cases.c.record, attempts.c.record).select_from(attempts.join(cases))
    with store.transaction() as connection:
        row = connection.execute(query.where(attempts.c.id == id)).first()
    return (Case.model_validate_json(row[0]), Verdict.model_validate_json(row[1])) if row else None
