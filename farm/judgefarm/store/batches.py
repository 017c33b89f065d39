"""Lists and finds a store's batches."""

from collections.abc import Sequence

from sqlalchemy import exists, func, select

from judgefarm.model.batch import BadRow, StoredBatch
from judgefarm.model.errors import InputError, suggest
from judgefarm.store.schema import bad_rows, batches, cases
from judgefarm.store.store import Store

MOST_SUGGESTED = 500


def list_batches(
    store: Store, last: int | None = None, *, skip: int = 0, **filters: str
) -> list[StoredBatch]:
    """Returns the `last` batches before the `skip` latest, oldest first, by `id` or `command`."""
    of_batch = cases.c.batch == batches.c.id
    size = select(func.max(cases.c.position) + 1).where(of_batch).scalar_subquery()
    query = (
        select(batches, size.label("size"))
        .filter_by(**filters)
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
    """Returns the batches with these ids, oldest first. An unknown id is an error."""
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
