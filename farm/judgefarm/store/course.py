"""Stores and ranks the course's finished runs."""

from sqlalchemy import select
from sqlalchemy.dialects.sqlite import insert

from judgefarm.model.course import CourseEntry
from judgefarm.store.schema import entries
from judgefarm.store.store import Store


def save_entry(store: Store, entry: CourseEntry) -> None:
    """Adds an entry, or updates its record, as is needed once its cost is known."""
    record = {"record": entry.model_dump_json()}
    row = entry.model_dump(include={"id", "synthetic", "events", "seconds"}) | record
    with store.transaction() as connection:
        connection.execute(insert(entries).values(row).on_conflict_do_update(["id"], set_=record))


def best_entries(store: Store, most: int, *, synthetic: bool) -> list[CourseEntry]:
    order = (entries.c.events.desc(), entries.c.seconds, entries.c.id)
    query = select(entries.c.record).filter_by(synthetic=synthetic).order_by(*order).limit(most)
    with store.transaction() as connection:
        return [CourseEntry.model_validate_json(record) for record in connection.scalars(query)]
