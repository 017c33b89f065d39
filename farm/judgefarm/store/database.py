"""Opens a store's SQLite file and brings it to the current schema."""

import os
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from uuid import uuid4
from weakref import WeakSet

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect

from judgefarm.model.errors import SetupError
from judgefarm.store.schema import REVISION, create_triggers, metadata

BUSY_TIMEOUT_S = 60
_WRITERS = WeakSet[Engine]()
# Alembic keeps the migration that is under way in global state.
_MIGRATING = threading.Lock()


def _close_idle_connections() -> None:
    """A forked child that inherits a connection assumes the parent's locks, and can lose data."""
    for engine in list(_WRITERS):
        engine.pool.dispose()


os.register_at_fork(before=_close_idle_connections)


def open_database(path: Path) -> Engine:
    engine = _engine(path, partial(_connect_to_write, path))
    _WRITERS.add(engine)
    with FileLock(path.with_suffix(".lock")), engine.begin() as connection:
        if _revision(connection) != REVISION:
            _migrate(connection, path)
    return engine


def open_database_to_read(path: Path) -> Engine:
    """Opens a database without writing any file. An earlier schema is migrated in memory."""
    engine = _engine(path, partial(_connect_to_read, path))
    with engine.begin() as connection:
        if _revision(connection) == REVISION:
            return engine
    engine.dispose()
    address = f"file:{uuid4().hex}?mode=memory&cache=shared"
    engine = _engine(path, partial(_connect, address))
    # The copy lasts for as long as the pool keeps a connection to it.
    with closing(_connect_to_read(path)) as source, engine.begin() as connection:
        with closing(_connect(address)) as copy:
            source.backup(copy)
        _migrate(connection, path)

    @event.listens_for(engine, "begin")
    def refuse_writes(connection: Connection) -> None:
        connection.exec_driver_sql("PRAGMA query_only = ON")

    return engine


def _engine(path: Path, connect: Callable[[], sqlite3.Connection]) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)), creator=connect, max_overflow=-1
    )

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    return engine


def _connect(address: str) -> sqlite3.Connection:
    # Left to itself, the driver would run a migration's DDL outside the transaction.
    return sqlite3.connect(
        address, BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False, uri=True
    )


def _connect_to_write(path: Path) -> sqlite3.Connection:
    connection = _connect(path.as_uri())
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA foreign_keys = ON")
    return connection


def _connect_to_read(path: Path) -> sqlite3.Connection:
    """Connects without creating the index file that a reader normally shares with writers."""
    address = f"{path.as_uri()}?mode=ro"
    if not Path(f"{path}-wal").exists():
        return _connect(f"{address}&immutable=1")
    with suppress(sqlite3.OperationalError):
        (connection := _connect(address)).execute("PRAGMA schema_version")
        return connection
    # The log is that of a writer which has died. This keeps its index in memory.
    connection = _connect(f"{address}&vfs=unix-none")
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _migrate(connection: Connection, path: Path) -> None:
    # Importing Alembic takes longer than reading a stored verdict, so it waits until it is needed.
    from alembic import command
    from alembic.config import Config
    from alembic.migration import MigrationContext
    from alembic.script import ScriptDirectory
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection})
    scripts = str(Path(__file__).parent / "migrations")
    config.set_main_option("script_location", scripts.replace("%", "%%"))
    if _revision(connection) is None:
        metadata.create_all(connection, checkfirst=False)
        create_triggers(connection)
        # Not `command.stamp`, whose global state breaks when two threads create a store each.
        MigrationContext.configure(connection).stamp(ScriptDirectory.from_config(config), "head")
        return
    try:
        with _MIGRATING:
            command.upgrade(config, "head")
    except CommandError as error:
        raise SetupError(
            f"{path.parent} was written by a newer judgefarm (store version "
            f"{_revision(connection)}; this one reads up to {REVISION}). Upgrade judgefarm."
        ) from error
