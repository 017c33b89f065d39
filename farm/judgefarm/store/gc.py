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

from sqlalchemy import Connection, delete, exists, func, select, update

from judgefarm.model.case import Case
from judgefarm.model.errors import SetupError
from judgefarm.model.gc import DAY_S, GcRequest, GcResult
from judgefarm.store import schema
from judgefarm.store.content import DamagedContent
from judgefarm.store.evidence import Evidence
from judgefarm.store.schema import attempts, batches, cases, lanes
from judgefarm.store.store import DATABASE, Store, require_store


def collect(folder: Path, request: GcRequest) -> GcResult:
    """Removes from the store in `folder` what the request asks for, and returns what went."""
    require_store(folder)
    size = 0 if request.max_bytes is None else _size_of_store(folder)
    limit = math.inf if request.max_bytes is None else request.max_bytes
    cutoff = -math.inf if request.days is None else time.time() - request.days * DAY_S
    number = freed = 0
    # This comes before the store is opened, which takes space on a disk that may be full.
    try:
        for written, evidence in Evidence(folder / "evidence").oldest_first():
            if written > cutoff and size - freed <= limit:
                break
            number, freed = number + 1, freed + _size_of([evidence])
            if not request.dry_run:
                shutil.rmtree(evidence)
    except OSError as error:
        raise SetupError(f"Cannot remove {error.filename}: {error.strerror}.") from error
    result = GcResult(evidence=number, evidence_bytes=freed)
    if request.max_bytes is None:
        return result
    size, removed = size - freed, list[str]()
    if size > limit:
        with closing(Store.existing(folder)) as store, store.content_lock(exclusive=True):
            size, removed = _shrink(store, request.max_bytes, dry_run=request.dry_run)
    return result.model_copy(update={"batches": tuple(removed), "size": size})


def _shrink(store: Store, limit: int, *, dry_run: bool) -> tuple[int, list[str]]:
    """Removes the oldest batches until the store fits. Returns its size then, and their ids."""
    if dry_run:
        return _plan(store, limit, at_least=0)
    # An interrupted `gc` may have removed batches without freeing their space.
    _sweep(store)
    removed: list[str] = []
    while _size_of_store(store.folder) > limit and (oldest := _plan(store, limit, at_least=1)[1]):
        with store.transaction() as connection, _without_triggers(connection):
            for batch in oldest:
                _remove(connection, batch)
        removed += oldest
        _sweep(store)
    return _size_of_store(store.folder), removed


def _plan(store: Store, limit: int, *, at_least: int) -> tuple[int, list[str]]:
    """Returns an estimate of the size afterwards, and the batches to remove, oldest first."""
    length = func.sum(func.length(cases.c.record))
    of_runs = func.max(func.json_extract(cases.c.record, "$.labels.run").is_not(None))
    query = select(batches.c.id, length, of_runs).join(cases).group_by(batches.c.id)
    with store.transaction() as connection:
        found = connection.execute(query.order_by(batches.c.created_at.desc())).all()
        waiting = set(connection.scalars(select(lanes.c.batch).join(schema.work)))
        lengths: dict[str, int] = {id: size for id, size, _ in found}
        removable = [id for id, _, is_kept in found if not is_kept and id not in waiting]
        removable = [id for id in removable if not store.is_running(id)]
        per_character = _size_of([store.folder / DATABASE]) / max(1, sum(lengths.values()))
        counted: set[str] = set()

        def size_with(id: str) -> float:
            new = _content_of(store, _cases_of(connection, id), counted)
            return lengths[id] * per_character + _size_of(map(store.content.path_of, new))

        size: float = _size_of(
            map(store.content.path_of, _content_of(store, _cases_of_launches(connection), counted))
        )
        size += sum(map(size_with, lengths.keys() - set(removable)))
        while len(removable) > at_least and size + (more := size_with(removable[0])) <= limit:
            size, removable = size + more, removable[1:]
    return round(size), removable[::-1]


@contextmanager
def _without_triggers(connection: Connection) -> Iterator[None]:
    """Drops the triggers that protect attempts, for a block. No other transaction sees that."""
    for action in schema.GUARDED_ACTIONS:
        connection.exec_driver_sql(f"DROP TRIGGER attempts_never_{action}")
    yield
    schema.create_triggers(connection)


def _remove(connection: Connection, batch: str) -> None:
    connection.execute(delete(schema.outcomes).filter_by(batch=batch))
    keys = select(cases.c.key).filter_by(batch=batch)
    other = cases.alias()
    elsewhere = (other.c.key == attempts.c.key) & (other.c.batch != batch)
    # Their retractions stay, in case an import brings these attempts back.
    connection.execute(delete(attempts).where(attempts.c.key.in_(keys), ~exists().where(elsewhere)))

    # An attempt that other batches reuse passes to the first of them.
    def of_reuser(name: str) -> object:
        reusing = select(other.c[name]).where(elsewhere).order_by(other.c.batch, other.c.position)
        return reusing.limit(1).scalar_subquery()

    remaining = update(attempts).filter_by(batch=batch).where(attempts.c.key.in_(keys))
    connection.execute(remaining.values({name: of_reuser(name) for name in ("batch", "position")}))
    for table in (lanes, schema.bad_rows, cases):
        connection.execute(delete(table).filter_by(batch=batch))
    connection.execute(delete(batches).filter_by(id=batch))


def _sweep(store: Store) -> None:
    """Removes the content that no case names, and frees the database's unused pages."""
    named: set[str] = set()
    with store.transaction() as connection:
        _content_of(store, _cases_of_launches(connection), named)
        _content_of(store, _cases_of(connection, None), named)
    with store.translating_errors():
        for digest in set(store.content.digests()) - named:
            store.content.path_of(digest).unlink()
    store.compact()


def _cases_of(connection: Connection, batch: str | None) -> Iterator[Case]:
    query = select(cases.c.record).filter_by(**({"batch": batch} if batch else {}))
    return map(Case.model_validate_json, connection.scalars(query))


def _cases_of_launches(connection: Connection) -> Iterator[Case]:
    """Yields the cases of all launches. No batch has those that have not been judged yet."""
    column = schema.launches.c.record
    for record in connection.scalars(select(column).where(column != "")):
        yield from map(Case.model_validate, json.loads(record)["cases"])


def _content_of(store: Store, owners: Iterable[Case], known: set[str]) -> set[str]:
    """Adds the hashes of the cases' trees and files to `known`, and returns the new ones."""
    new = set()
    for tree in {tree for case in owners for tree in case.trees}:
        new.add(tree)
        with suppress(DamagedContent):
            new.update(store.content.manifest(tree).values())
    new -= known
    known |= new
    return new


def _size_of_store(folder: Path) -> int:
    """Returns a store's size without the database's log and index, which last while it is open."""
    return _size_of(folder / name for name in (DATABASE, "content", "evidence"))


def _size_of(paths: Iterable[Path]) -> int:
    """Returns the disk space that files and folders take."""
    size = 0
    for path in paths:
        inner = (Path(top, name) for top, _, names in os.walk(path) for name in names)
        for file in inner if path.is_dir() else [path]:
            with suppress(FileNotFoundError):
                size += file.lstat().st_blocks * 512
    return size
