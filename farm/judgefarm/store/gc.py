"""Makes a store smaller: first by its oldest evidence, and then by its oldest batches.

A batch goes whole, so that no report is made on a part of one. A key's attempts go together, once
no batch is left that has the key. Experiments and running batches stay.
"""

import json
import math
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, delete, exists, false, func, select, update

from judgefarm.model.case import Case
from judgefarm.model.errors import SetupError
from judgefarm.model.gc import DAY_S, GcRequest, GcResult
from judgefarm.store.content import DamagedContent
from judgefarm.store.evidence import Evidence
from judgefarm.store.schema import (
    attempts,
    bad_rows,
    batches,
    cases,
    lanes,
    launches,
    outcomes,
    work,
)
from judgefarm.store.store import DATABASE, Store, require_store


def collect(folder: Path, asked: GcRequest) -> GcResult:
    require_store(folder)
    size = 0 if asked.max_bytes is None else _size_of_store(folder)
    limit = math.inf if asked.max_bytes is None else asked.max_bytes
    written_by = -math.inf if asked.days is None else time.time() - asked.days * DAY_S
    number = freed = 0
    # This comes before the store is opened, which takes room on a disk that may be full.
    try:
        for written, evidence in Evidence(folder / "evidence").oldest_first():
            if written > written_by and size - freed <= limit:
                break
            number, freed = number + 1, freed + _size_of([evidence])
            if not asked.dry_run:
                shutil.rmtree(evidence)
    except OSError as error:
        raise SetupError(f"Cannot remove {error.filename}: {error.strerror}.") from error
    done = GcResult(evidence=number, evidence_bytes=freed)
    if asked.max_bytes is None:
        return done
    size, removed = size - freed, list[str]()
    if size > limit:
        with closing(Store.existing(folder)) as store, store.content_lock(exclusive=True):
            size, removed = _shrink(store, asked.max_bytes, dry_run=asked.dry_run)
    return done.model_copy(update={"batches": tuple(removed), "size": size})


def _shrink(store: Store, limit: int, *, dry_run: bool) -> tuple[int, list[str]]:
    """Returns the size that is left, and the batches that went."""
    removed: list[str] = []
    if not dry_run:
        # An interrupted `gc` may have left room that it only had yet to give back.
        _sweep(store)
    while dry_run or _size_of_store(store.folder) > limit:
        size, oldest = _plan(store, limit, at_least=0 if dry_run else 1)
        if dry_run:
            return size, oldest
        if not oldest:
            break
        with store.transaction() as connection, _unguarded(connection):
            for batch in oldest:
                _remove(connection, batch)
        removed += oldest
        _sweep(store)
    return _size_of_store(store.folder), removed


def _plan(store: Store, limit: int, *, at_least: int) -> tuple[int, list[str]]:
    """Returns the oldest batches that must go, after an estimate of the size without them."""
    length = func.sum(func.length(cases.c.record))
    of_runs = func.max(func.json_extract(cases.c.record, "$.labels.run").is_not(None))
    query = select(batches.c.id, length, of_runs).join(cases).group_by(batches.c.id)
    with store.transaction() as connection:
        found = connection.execute(query.order_by(batches.c.created_at.desc())).all()
        waiting = set(connection.scalars(select(lanes.c.batch).join(work)))
        lengths: dict[str, int] = {id: size for id, size, _ in found}
        spare = [id for id, _, is_kept in found if not is_kept and id not in waiting]
        spare = [id for id in spare if not store.is_running(id)]
        per_character = _size_of([store.folder / DATABASE]) / max(1, sum(lengths.values()))
        counted: set[str] = set()

        def size_with(id: str) -> float:
            new = _content_of(store, _cases_of(connection, id), counted)
            return lengths[id] * per_character + _size_of(map(store.content.path_of, new))

        size: float = _size_of(
            map(store.content.path_of, _content_of(store, _cases_of_runs(connection), counted))
        )
        size += sum(map(size_with, lengths.keys() - set(spare)))
        while len(spare) > at_least and size + (more := size_with(spare[0])) <= limit:
            size, spare = size + more, spare[1:]
    return round(size), spare[::-1]


@contextmanager
def _unguarded(connection: Connection) -> Iterator[None]:
    """Triggers refuse every change to an attempt. No other transaction sees them gone."""
    # It must write first, or another process's commit could void its reads.
    connection.execute(delete(outcomes).where(false()))
    query = "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'attempts'"
    triggers = connection.exec_driver_sql(query).all()
    for name, _ in triggers:
        connection.exec_driver_sql(f'DROP TRIGGER "{name}"')
    yield
    for _, statement in triggers:
        connection.exec_driver_sql(statement)


def _remove(connection: Connection, batch: str) -> None:
    connection.execute(delete(outcomes).filter_by(batch=batch))
    keys = select(cases.c.key).filter_by(batch=batch)
    other = cases.alias()
    elsewhere = (other.c.key == attempts.c.key) & (other.c.batch != batch)
    # Their retractions stay, in case an import brings these attempts back.
    connection.execute(delete(attempts).where(attempts.c.key.in_(keys), ~exists().where(elsewhere)))

    # An attempt that other batches reuse passes to the first of them.
    def of_heir(name: str) -> object:
        heirs = select(other.c[name]).where(elsewhere).order_by(other.c.batch, other.c.position)
        return heirs.limit(1).scalar_subquery()

    passed_on = {name: of_heir(name) for name in ("batch", "position")}
    own = update(attempts).filter_by(batch=batch).where(attempts.c.key.in_(keys))
    connection.execute(own.values(passed_on))
    for table in (lanes, bad_rows, cases):
        connection.execute(delete(table).filter_by(batch=batch))
    connection.execute(delete(batches).filter_by(id=batch))


def _sweep(store: Store) -> None:
    """Remove the content that no case names, and give the database's free pages back."""
    named: set[str] = set()
    with store.transaction() as connection:
        _content_of(store, _cases_of_runs(connection), named)
        _content_of(store, _cases_of(connection, None), named)
    with store.explaining():
        for path in store.content.folder.glob("*/*"):
            digest = path.parent.name + path.name
            if store.content.has(digest) and digest not in named:
                path.unlink()
    store.compact()


def _cases_of(connection: Connection, batch: str | None) -> Iterator[Case]:
    query = select(cases.c.record).filter_by(**({"batch": batch} if batch else {}))
    return map(Case.model_validate_json, connection.scalars(query))


def _cases_of_runs(connection: Connection) -> Iterator[Case]:
    """A run's change may not have been judged yet, and then no batch has it."""
    for record in connection.scalars(select(launches.c.record).where(launches.c.record != "")):
        yield from map(Case.model_validate, json.loads(record)["cases"])


def _content_of(store: Store, some: Iterable[Case], known: set[str]) -> set[str]:
    """Adds the hashes of their trees and files to `known`, and returns those that were new."""
    new = set()
    for tree in {tree for case in some for tree in case.trees}:
        new.add(tree)
        with suppress(DamagedContent):
            new.update(store.content.manifest(tree).values())
    new -= known
    known |= new
    return new


def _size_of_store(folder: Path) -> int:
    """Without the database's log and index, which are there only while it is open."""
    return _size_of(folder / name for name in (DATABASE, "content", "evidence"))


def _size_of(paths: Iterable[Path]) -> int:
    """The room that files and folders take on the disk."""
    size = 0
    for path in paths:
        inner = (Path(top, name) for top, _, names in os.walk(path) for name in names)
        for file in inner if path.is_dir() else [path]:
            with suppress(FileNotFoundError):
                size += file.lstat().st_blocks * 512
    return size
