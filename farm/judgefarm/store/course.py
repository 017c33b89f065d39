"""Stores and ranks the course's finished runs."""

from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.dialects.sqlite import insert

from judgefarm.model.course import CourseEntry
from judgefarm.store.schema import entries
from judgefarm.store.store import Store

BEST_FIRST = (entries.c.events.desc(), entries.c.seconds, entries.c.id)


class Rank(NamedTuple):
    place: int
    of: int


def save_entry(store: Store, entry: CourseEntry) -> None:
    """Adds an entry, or updates its record, as is needed once its cost is known."""
    record = {"record": entry.model_dump_json()}
    row = entry.model_dump(include={"id", "synthetic", "events", "seconds"}) | record
    with store.transaction() as connection:
        connection.execute(insert(entries).values(row).on_conflict_do_update(["id"], set_=record))


def best_entries(store: Store, most: int, *, synthetic: bool) -> list[CourseEntry]:
    query = select(entries.c.record).filter_by(synthetic=synthetic).order_by(*BEST_FIRST)
    with store.transaction() as connection:
        return list(map(CourseEntry.model_validate_json, connection.scalars(query.limit(most))))


def find_entry(store: Store, id: str) -> CourseEntry | None:
    with store.transaction() as connection:
        record = connection.scalar(select(entries.c.record).filter_by(id=id))
    return CourseEntry.model_validate_json(record) if record else None


def rank_of(store: Store, entry: CourseEntry) -> Rank:
    """Returns a stored entry's rank in the hall, where synthetic entries are ranked apart."""
    place = func.row_number().over(order_by=BEST_FIRST).label("place")
    ranked = (
        select(entries.c.id, place, func.count().over().label("size"))
        .filter_by(synthetic=entry.synthetic)
        .subquery()
    )
    query = select(ranked.c.place, ranked.c.size).filter_by(id=entry.id)
    with store.transaction() as connection:
        return Rank(*connection.execute(query).one())
