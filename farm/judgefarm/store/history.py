"""Reads back what a store has been asked to judge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import exists, func, select

from judgefarm.model.batch import BadRow, StoredBatch
from judgefarm.model.case import Case
from judgefarm.model.errors import InputError, suggest
from judgefarm.model.verdict import Verdict
from judgefarm.store import rows
from judgefarm.store.schema import IS_RETRACTED, attempts, bad_rows, batches, cases
from judgefarm.store.store import Store

MOST_SUGGESTED = 500
WITHDRAWN = {"status": "error", "score": None, "first_failed": None, "reason": "It was retracted."}


@dataclass(frozen=True)
class Judged:
    """A case with its key's standing verdict, or else with its last error."""

    batch: str
    case: Case
    verdict: Verdict
    is_retracted: bool = False
    """Whether all its attempts are. The verdict is then an `error` that says so."""


def list_batches(
    store: Store, last: int | None = None, *, skip: int = 0, **equal: str
) -> list[StoredBatch]:
    """Oldest first. `skip` leaves out that many of the latest; `equal` is `id` or `command`."""
    of_batch = cases.c.batch == batches.c.id
    size = select(func.max(cases.c.position) + 1).where(of_batch).scalar_subquery()
    query = (
        select(batches, size.label("size"))
        .filter_by(**equal)
        .where(exists().where(of_batch))
        .order_by(batches.c.created_at.desc())
    )
    with store.transaction() as connection:
        return [
            StoredBatch(
                batch=row.id,
                command=row.command,
                created_at=row.created_at,
                cases=row.size,
                finished=row.finished_at is not None,
            )
            for row in reversed(connection.execute(query.offset(skip).limit(last)).all())
        ]


def find_batches(store: Store, ids: Sequence[str]) -> list[StoredBatch]:
    """Oldest first."""
    found = []
    for id in dict.fromkeys(ids):
        if not (named := list_batches(store, id=id)):
            known = (each.batch for each in list_batches(store, MOST_SUGGESTED))
            raise InputError(f"The store has no batch {id!r}. {suggest(id, known)}")
        found += named
    return sorted(found, key=lambda each: each.created_at)


def bad_rows_of(store: Store, batch: str) -> list[BadRow]:
    query = select(bad_rows.c.record).filter_by(batch=batch).order_by(bad_rows.c.position)
    with store.transaction() as connection:
        return list(map(BadRow.model_validate_json, connection.scalars(query)))


def count_bad_rows(store: Store, batch: str) -> int:
    with store.transaction() as connection:
        return connection.scalar(select(func.count()).where(bad_rows.c.batch == batch)) or 0


def judged_cases(store: Store, batch: str, *, with_retracted: bool = False) -> Iterator[Judged]:
    """In their order, without those that the batch never reached."""
    of_key = attempts.c.key == cases.c.key
    reached = select(cases).where(cases.c.batch == batch, exists().where(of_key))
    latest = select(attempts.c.record, IS_RETRACTED).order_by(
        IS_RETRACTED, attempts.c.number.desc()
    )
    with store.transaction() as connection:
        result = connection.execute(reached.order_by(cases.c.position))
        for page in result.partitions(rows.KEYS_PER_QUERY):
            standings = rows.standings(connection, [row.key for row in page])
            for row in page:
                case = Case.model_validate_json(row.record)
                if verdict := standings[row.key].verdict:
                    yield Judged(batch, case, verdict)
                    continue
                last = latest.where(attempts.c.key == row.key).limit(1)
                record, is_retracted = connection.execute(last).one()
                verdict = Verdict.model_validate_json(record)
                if not is_retracted:
                    yield Judged(batch, case, verdict)
                elif with_retracted:
                    yield Judged(batch, case, verdict.model_copy(update=WITHDRAWN), True)
