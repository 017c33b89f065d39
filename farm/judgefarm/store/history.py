"""Reads back what a store has been asked to judge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import exists, func, select

from judgefarm.model.batch import StoredBatch
from judgefarm.model.case import Case
from judgefarm.model.errors import InputError, suggest
from judgefarm.model.verdict import Verdict
from judgefarm.store import rows
from judgefarm.store.schema import attempts, batches, cases
from judgefarm.store.store import Store


@dataclass(frozen=True)
class Judged:
    """A case with its key's standing verdict, or else with its last error."""

    case: Case
    verdict: Verdict


def list_batches(store: Store, last: int | None = None) -> list[StoredBatch]:
    """Oldest first."""
    size = select(func.count()).where(cases.c.batch == batches.c.id).scalar_subquery()
    has_cases = exists().where(cases.c.batch == batches.c.id)
    newest_first = batches.c.created_at.desc()
    query = select(batches, size.label("size")).where(has_cases).order_by(newest_first).limit(last)
    with store.transaction() as connection:
        return [
            StoredBatch(
                batch=row.id,
                command=row.command,
                created_at=row.created_at,
                cases=row.size,
                finished=row.finished_at is not None,
            )
            for row in reversed(connection.execute(query).all())
        ]


def find_batches(store: Store, ids: Sequence[str]) -> list[StoredBatch]:
    known = {each.batch: each for each in list_batches(store)}
    for id in ids:
        if id not in known:
            raise InputError(f"The store has no batch {id!r}. {suggest(id, known)}")
    return [each for id, each in known.items() if id in ids]


def judged_cases(store: Store, batch: str) -> Iterator[Judged]:
    """In their order, without those that the batch never reached."""
    of_key = attempts.c.key == cases.c.key
    reached = select(cases).where(cases.c.batch == batch, exists().where(of_key))
    latest = select(attempts.c.record).order_by(attempts.c.number.desc()).limit(1)
    with store.transaction() as connection:
        result = connection.execute(reached.order_by(cases.c.position))
        for page in result.partitions(rows.KEYS_PER_QUERY):
            standings = rows.standings(connection, [row.key for row in page])
            for row in page:
                verdict = standings[row.key].verdict or Verdict.model_validate_json(
                    connection.execute(latest.filter_by(key=row.key)).scalar_one()
                )
                yield Judged(Case.model_validate_json(row.record), verdict)
