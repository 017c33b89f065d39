"""Opens a store, and gives access to its database, files and locks."""

import errno
import fcntl
import os
import shutil
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from filelock import BaseFileLock, FileLock
from sqlalchemy import Connection, func, select, update
from sqlalchemy.exc import DBAPIError

from judgefarm.model.batch import BadRow
from judgefarm.model.case import Submission
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.record import digest_of
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import Environment, Verdict
from judgefarm.store import verdicts
from judgefarm.store.content import Content
from judgefarm.store.database import open_database, open_database_to_read
from judgefarm.store.evidence import Evidence
from judgefarm.store.schema import attempts, batches
from judgefarm.store.verdicts import Standing

DEFAULT_STORE = Path(".judgefarm")
DATABASE = "store.db"
MIN_FREE_BYTES = 4 * 2**20


class StoreError(SetupError):
    """The disk or the database does not work, as when it is full."""


def require_store(folder: Path) -> None:
    if not (folder / DATABASE).is_file():
        raise InputError(f"There is no store in {folder}. Name one with --store.")


class Store:
    """A folder of verdicts, which are only ever added. Threads and processes may share it."""

    def __init__(self, folder: Path, *, may_be_read_only: bool = False) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"The store {folder} is a file; it must be a folder.")
        self.folder = folder.resolve()
        self.content = Content(self.folder / "content")
        self.evidence = Evidence(self.folder / "evidence")
        self._why_read_only: str | None = None
        try:
            with self.translating_errors():
                self.folder.mkdir(parents=True, exist_ok=True)
                if not any(self.folder.iterdir()):
                    (self.folder / ".gitignore").write_text("*\n")
                self._engine = open_database(self.folder / DATABASE)
        except StoreError as fault:
            if not may_be_read_only:
                raise
            with self.translating_errors():
                self._engine = open_database_to_read(self.folder / DATABASE)
            self._why_read_only = str(fault)

    @classmethod
    def existing(cls, folder: Path) -> "Store":
        """Opens a store that must exist. If it is full or read-only, only writing to it fails."""
        require_store(folder)
        return cls(folder, may_be_read_only=True)

    def close(self) -> None:
        self._engine.dispose()

    def add_tree(self, tree: Tree) -> None:
        with self.translating_errors():
            self.content.add(tree)

    def add_batch(
        self,
        command: str,
        environment: Environment,
        submissions: Sequence[Submission],
        keys: Sequence[str],
        bad_rows: Sequence[BadRow] = (),
    ) -> str:
        batch = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid4().hex[:12]}"
        trees = {tree.digest: tree for each in submissions for tree in each.trees}
        keyed = zip(range(len(keys)), keys, (each.case for each in submissions), strict=True)
        with self.content_lock():
            for tree in trees.values():
                self.add_tree(tree)
            with self.transaction() as connection:
                verdicts.add_batch(connection, batch, command, environment)
                verdicts.add_cases(connection, batch, keyed)
                verdicts.add_bad_rows(connection, batch, bad_rows)
        return batch

    @contextmanager
    def content_lock(self, *, exclusive: bool = False) -> Iterator[None]:
        """Locks the content, exclusively for `gc`, or shared until a writer's rows name it."""
        with self.translating_errors():
            descriptor = os.open(self.folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)
            yield
        finally:
            # A forked child would otherwise keep it.
            fcntl.flock(descriptor, fcntl.LOCK_UN)
            os.close(descriptor)

    @contextmanager
    def running(self, batch: str) -> Iterator[None]:
        """Marks a batch as running while this process is in the block, and finished on success."""
        lock = self.lock_of(batch)
        with self.translating_errors():
            lock.acquire()
        try:
            yield
            with self.transaction() as connection:
                finish = update(batches).filter_by(id=batch).values(finished_at=verdicts.now())
                connection.execute(finish)
        finally:
            lock.release()
            Path(lock.lock_file).unlink(missing_ok=True)

    def is_running(self, batch: str) -> bool:
        try:
            with Path(self.lock_of(batch).lock_file).open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    def add_attempts(self, batch: str, results: Iterable[tuple[int, Verdict]]) -> None:
        """Stores verdicts, which are given with their cases' positions in the batch."""
        with self.transaction() as connection:
            verdicts.add_attempts(connection, batch, results)

    def end_cases(self, batch: str, results: Iterable[Verdict]) -> None:
        with self.transaction() as connection:
            verdicts.end_cases(connection, batch, results)

    def standings(self, keys: Collection[str]) -> dict[str, Standing]:
        with self.transaction() as connection:
            return verdicts.standings(connection, keys)

    def standing(self, key: str) -> Standing:
        return self.standings([key])[key]

    def compact(self) -> None:
        """Frees the disk space of deleted rows."""
        with self.translating_errors(), closing(self._engine.raw_connection()) as connection:
            for statement in ("VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"):
                connection.cursor().execute(statement)

    def has_free_space(self) -> bool:
        return shutil.disk_usage(self.folder).free > MIN_FREE_BYTES

    def count_attempts(self) -> int:
        with self.transaction() as connection:
            return connection.scalar(select(func.count()).select_from(attempts)) or 0

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Opens a transaction. One that writes must write first, or a commit can void its reads."""
        with self.translating_errors(), self._engine.begin() as connection:
            yield connection

    @contextmanager
    def translating_errors(self) -> Iterator[None]:
        """Turns the errors of the disk and the database into a `StoreError` for the user."""
        try:
            yield
        except (OSError, DBAPIError, sqlite3.Error) as error:
            raise StoreError(self._why_read_only or self._explain(error)) from error

    def _explain(self, error: Exception) -> str:
        """Returns an error's message. That of a full disk is the same for database and files."""
        cause = error.orig if isinstance(error, DBAPIError) else error
        name = getattr(cause, "sqlite_errorname", "")
        number = cause.errno if isinstance(cause, OSError) else None
        is_vague = name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN"))
        is_full = name == "SQLITE_FULL" or number == errno.ENOSPC
        if is_full or (is_vague and not self.has_free_space()):
            return (
                f"The store {self.folder} cannot be used: {os.strerror(errno.ENOSPC)}. "
                "`judgefarm gc` makes room."
            )
        if name.startswith("SQLITE_READONLY") or number in (errno.EROFS, errno.EACCES):
            return f"The store {self.folder} is read-only. Name another with --store."
        reason = cause.strerror if isinstance(cause, OSError) else cause
        return f"The store {self.folder} cannot be used: {reason}."

    def lock_of(self, id: str) -> BaseFileLock:
        # Hashed, since an id may have come from somebody else's store.
        return FileLock(self.folder / "running" / digest_of(id.encode())[:32])
