"""Opens a store's SQLite file and brings it to the current schema."""

from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect

from judgefarm.model.errors import SetupError
from judgefarm.store.schema import REVISION

BUSY_TIMEOUT_S = 60


def open_database(path: Path) -> Engine:
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args={"timeout": BUSY_TIMEOUT_S})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        # Left to itself, the driver would run a migration's DDL outside the transaction.
        connection.isolation_level = None
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA foreign_keys = ON")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    with FileLock(path.with_suffix(".lock")), engine.begin() as connection:
        if _revision(connection) != REVISION:
            _migrate(connection, path)
    return engine


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _migrate(connection: Connection, path: Path) -> None:
    # Importing Alembic takes longer than reading a stored verdict, so it waits until it is needed.
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection})
    scripts = str(Path(__file__).parent / "migrations")
    config.set_main_option("script_location", scripts.replace("%", "%%"))
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise SetupError(
            f"{path.parent} was written by a newer judgefarm (store version "
            f"{_revision(connection)}; this one reads up to {REVISION}). Upgrade judgefarm."
        ) from error
