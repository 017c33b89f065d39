"""Withdraws attempts. They stay in the history, and count for nothing."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, or_, select, update
from sqlalchemy.dialects.sqlite import insert

from judgefarm.model.errors import InputError
from judgefarm.store.schema import IS_RETRACTED, attempts, batches, cases, retractions
from judgefarm.store.store import Store
from judgefarm.store.verdicts import end_cases, now, standings


def attempts_named(store: Store, ids: Sequence[str]) -> list[str]:
    """Returns the attempts that these ids name. A batch's id names all the attempts it made."""
    found: list[str] = []
    with store.transaction() as connection:
        for id in ids:
            named = select(attempts.c.id).where(or_(attempts.c.id == id, attempts.c.batch == id))
            if attempt_ids := connection.scalars(named).all():
                found += attempt_ids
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
    """Retracts attempts, and returns how many were not retracted yet. An earlier reason is kept."""
    added = [{"attempt": id, "why": why, "retracted_at": now()} for id in ids]
    with store.transaction() as connection:
        count = connection.execute(insert(retractions).on_conflict_do_nothing(), added).rowcount
        refresh_retracted_cases(connection)
    return count


def refresh_retracted_cases(connection: Connection) -> None:
    """Gives each case that a retraction affects the outcome that now stands for its key, if any."""
    retracted = select(retractions.c.attempt)
    affected = cases.c.key.in_(select(attempts.c.key).where(attempts.c.id.in_(retracted))) & (
        cases.c.attempt.in_(retracted) | (cases.c.outcome == "unstable")
    )
    ended = set(connection.execute(select(cases.c.batch, cases.c.key).where(affected)))
    connection.execute(
        update(cases).where(affected).values(attempt=None, outcome=None, differs=None)
    )
    by_key = standings(connection, {key for _, key in ended})
    for batch, key in ended:
        end_cases(connection, batch, filter(None, [by_key[key].verdict]))


def keys_with_retractions(store: Store, keys: Collection[str]) -> set[str]:
    query = select(attempts.c.key).where(attempts.c.key.in_(keys), IS_RETRACTED)
    with store.transaction() as connection:
        return set(connection.scalars(query))
