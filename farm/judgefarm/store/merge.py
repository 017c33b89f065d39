"""Merges one store into another. Ids are unique across stores, so nothing can clash."""

import logging
import shutil
import sqlite3
import tempfile
from contextlib import closing
from itertools import filterfalse
from pathlib import Path

from sqlalchemy import Connection, select, update
from sqlalchemy.dialects.sqlite import insert

from judgefarm.model.errors import InputError, SetupError
from judgefarm.store.content import Content, DamagedContent
from judgefarm.store.evidence import Evidence
from judgefarm.store.launches import rebuild_runs
from judgefarm.store.retractions import refresh_retracted_cases
from judgefarm.store.schema import lanes, launches, metadata, outcomes, work
from judgefarm.store.store import DATABASE, Store

log = logging.getLogger(__name__)

ROWS_AT_ONCE = 1000
# A server's ledger stays with its server.
TABLES = [table for table in metadata.tables.values() if table not in (lanes, work, outcomes)]


def merge(store: Store, source: Path) -> dict[str, int]:
    """Copies `source`, which is only read, into a store. Returns the count of new rows by table."""
    if not source.exists():
        raise InputError(f"There is no file or folder {source}.")
    if not (source / DATABASE).is_file():
        inner = next(source.glob(f"*/{DATABASE}"), None)
        hint = f" Did you mean {inner.parent}?" if inner else ""
        raise InputError(f"{source} is not a store: it has no {DATABASE}.{hint}")
    if source.resolve() == store.folder:
        raise InputError(f"{source} is the store that it would be merged into.")
    with tempfile.TemporaryDirectory() as scratch:
        try:
            copy = _open_copy(source, Path(scratch))
        except (SetupError, sqlite3.Error, OSError) as error:
            reason = str(error).replace(str(Path(scratch).resolve()), str(source))
            raise InputError(f"Cannot read the store {source}: {reason}") from error
        with closing(copy), store.translating_errors(), store.content_lock():
            # Files first, so that no case ever names one that is not there.
            _merge_files(store, source)
            return _merge_rows(store, copy)


def _open_copy(source: Path, scratch: Path) -> Store:
    """Opens a copy of a store's database, since opening the store itself may migrate it."""
    try:
        uri = f"{(source / DATABASE).resolve().as_uri()}?mode=ro"
        with (
            closing(sqlite3.connect(uri, uri=True)) as theirs,
            closing(sqlite3.connect(scratch / DATABASE)) as ours,
        ):
            theirs.backup(ours)
    except sqlite3.OperationalError:
        # SQLite needs to write beside a database even to read it, unless it is in use.
        for name in (DATABASE, f"{DATABASE}-wal"):
            if (source / name).exists():
                shutil.copyfile(source / name, scratch / name)
    return Store(scratch)


def _merge_files(store: Store, source: Path) -> None:
    content, evidence = Content(source / "content"), Evidence(source / "evidence")
    for digest in filterfalse(store.content.is_intact, content.digests()):
        try:
            store.content.put(content.read(digest))
        except DamagedContent:
            path = content.path_of(digest)
            log.warning("%s is damaged, and was left out. `judgefarm doctor` names its case.", path)
    for folder in evidence.folder.glob("[!.]*/"):
        if store.evidence.paths(folder.name).keys() != evidence.paths(folder.name).keys():
            store.evidence.add(folder.name, evidence.read(folder.name))


def _merge_rows(store: Store, source: Store) -> dict[str, int]:
    added = {}
    with source.transaction() as theirs, store.transaction() as ours:
        for table in TABLES:
            # An attempt's number is its place in one store's order.
            columns = [column for column in table.c if column.name != "number"]
            found = theirs.execute(select(*columns).order_by(*table.primary_key))
            added[table.name] = sum(
                ours.execute(insert(table).on_conflict_do_nothing(), list(map(dict, page))).rowcount
                for page in found.mappings().partitions(ROWS_AT_ONCE)
            )
        _merge_launches(ours, theirs)
        refresh_retracted_cases(ours)
    return added


def _merge_launches(ours: Connection, theirs: Connection) -> None:
    """Updates unfinished launches, since an experiment may have gone on after an earlier import."""
    imported = theirs.execute(select(launches)).all()
    for each in imported:
        unfinished = update(launches).filter_by(id=each.id, outcome=None)
        ours.execute(unfinished.values(spend=each.spend, outcome=each.outcome, record=each.record))
    for experiment in {each.experiment for each in imported}:
        rebuild_runs(ours, experiment)
