"""Withdraws attempts. They stay in the history, and count for nothing."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, or_, select, update
from sqlalchemy.dialects.sqlite import insert

from judgefarm.model.errors import InputError
from judgefarm.store import verdicts as statements
from judgefarm.store.schema import IS_RETRACTED, attempts, batches, cases, retractions
from judgefarm.store.store import Store


def attempts_named(store: Store, ids: Sequence[str]) -> list[str]:
    """An id is an attempt's, or a batch's for all the attempts that the batch made."""
    found: list[str] = []
    with store.transaction() as connection:
        for id in ids:
            named = select(attempts.c.id).where(or_(attempts.c.id == id, attempts.c.batch == id))
            if own := connection.scalars(named).all():
                found += own
            elif connection.scalar(select(batches.c.id).filter_by(id=id)):
                raise InputError(
                    f"The batch {id} made no attempt: any verdict of its came from the store. "
                    "Name those attempts; `judgefarm export verdicts` lists them."
                )
            else:
                raise InputError(
                    f"The store has no attempt or batch {id!r}. Nothing was retracted."
                )
    return list(dict.fromkeys(found))


def retract(store: Store, ids: Sequence[str], why: str) -> int:
    """Returns how many were not retracted yet. The first reason that was given is kept."""
    added = [{"attempt": id, "why": why, "retracted_at": statements.now()} for id in ids]
    with store.transaction() as connection:
        count = connection.execute(insert(retractions).on_conflict_do_nothing(), added).rowcount
        restate_cases(connection)
    return count


def restate_cases(connection: Connection) -> None:
    """End each case that a retraction concerns with what now stands for its key, if anything."""
    withdrawn = select(retractions.c.attempt)
    concerned = cases.c.key.in_(select(attempts.c.key).where(attempts.c.id.in_(withdrawn))) & (
        cases.c.attempt.in_(withdrawn) | (cases.c.outcome == "unstable")
    )
    ended = set(connection.execute(select(cases.c.batch, cases.c.key).where(concerned)).tuples())
    connection.execute(
        update(cases).where(concerned).values(attempt=None, outcome=None, differs=None)
    )
    standings = statements.standings(connection, {key for _, key in ended})
    for batch, key in ended:
        statements.end_cases(connection, batch, filter(None, [standings[key].verdict]))


def keys_with_retractions(store: Store, keys: Collection[str]) -> set[str]:
    query = select(attempts.c.key).where(attempts.c.key.in_(keys), IS_RETRACTED)
    with store.transaction() as connection:
        return set(connection.scalars(query))
