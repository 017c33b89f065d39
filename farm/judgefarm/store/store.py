"""The record of what was judged. Verdicts are only ever added."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from sqlalchemy import func, select
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.exc import DBAPIError

from judgefarm.model.case import Submission
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import Environment, Verdict
from judgefarm.store.content import Content
from judgefarm.store.database import open_database
from judgefarm.store.schema import attempts, batches, cases


@dataclass(frozen=True)
class Standing:
    """A key's first verdict that is not an `error`, and whether a later one disagrees."""

    verdict: Verdict | None
    unstable: bool


class Store:
    """Several threads and processes may share one."""

    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"The store {folder} is a file; it must be a folder.")
        self.folder = folder.resolve()
        self.content = Content(self.folder / "content")
        with self._explaining():
            self.folder.mkdir(parents=True, exist_ok=True)
            if not any(self.folder.iterdir()):
                (self.folder / ".gitignore").write_text("*\n")
            self._engine = open_database(self.folder / "store.db")

    def close(self) -> None:
        self._engine.dispose()

    def add_tree(self, tree: Tree) -> None:
        with self._explaining():
            self.content.add(tree)

    def add_batch(
        self,
        command: str,
        environment: Environment,
        submissions: Sequence[Submission],
        keys: Sequence[str],
    ) -> str:
        now = datetime.now(UTC)
        batch = f"{now:%Y%m%d-%H%M%S}-{uuid4().hex[:12]}"
        for tree in {tree.digest: tree for each in submissions for tree in each.trees}.values():
            self.add_tree(tree)
        rows = [
            {
                "batch": batch,
                "position": position,
                "task": each.case.task,
                "key": key,
                "record": each.case.model_dump_json(),
            }
            for position, (each, key) in enumerate(zip(submissions, keys, strict=True))
        ]
        with self._explaining(), self._engine.begin() as connection:
            connection.execute(
                insert(batches).values(
                    id=batch,
                    command=command,
                    created_at=now.isoformat(),
                    environment=environment.model_dump_json(),
                )
            )
            if rows:
                connection.execute(insert(cases), rows)
        return batch

    def add_attempt(self, batch: str, position: int, verdict: Verdict) -> None:
        """Adding an attempt for a second time changes nothing."""
        row = insert(attempts).values(
            id=verdict.attempt,
            batch=batch,
            position=position,
            key=verdict.key,
            status=verdict.status,
            first_failed=verdict.first_failed,
            finished_at=datetime.now(UTC).isoformat(),
            record=verdict.model_dump_json(exclude={"cached", "unstable", "evidence"}),
        )
        with self._explaining(), self._engine.begin() as connection:
            connection.execute(row.on_conflict_do_nothing(index_elements=["id"]))

    def standing(self, key: str) -> Standing:
        first_of_each_outcome = (
            select(func.min(attempts.c.number))
            .where(attempts.c.key == key, attempts.c.status != "error")
            .group_by(attempts.c.status, attempts.c.first_failed)
        )
        query = select(attempts.c.record).where(attempts.c.number.in_(first_of_each_outcome))
        with self._explaining(), self._engine.connect() as connection:
            records = connection.scalars(query.order_by(attempts.c.number)).all()
        verdict = Verdict.model_validate_json(records[0]) if records else None
        return Standing(verdict, unstable=len(records) > 1)

    def count_attempts(self) -> int:
        with self._explaining(), self._engine.connect() as connection:
            return connection.scalar(select(func.count()).select_from(attempts)) or 0

    def evidence_folder(self, attempt: str) -> Path:
        return self.folder / "evidence" / attempt

    def evidence(self, attempt: str) -> dict[str, Path]:
        return {path.stem: path for path in sorted(self.evidence_folder(attempt).glob("*"))}

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (OSError, DBAPIError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error.strerror
            raise SetupError(f"The store {self.folder} cannot be used: {cause}.") from error
