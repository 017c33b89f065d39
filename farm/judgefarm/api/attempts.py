"""The operations on one stored attempt: `replay`, and `checkout --attempt`."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from judgefarm.authoring.checkout import check_out
from judgefarm.candidates.changes import Changes
from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.tasks import BrokenTask, TaskFolder
from judgefarm.dispatch.replay import make_replay
from judgefarm.farm.discovery import find_farm
from judgefarm.model.case import Case
from judgefarm.model.errors import InputError
from judgefarm.model.record import Record
from judgefarm.model.replay import REPLAY_FILE, why_no_replay
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import Verdict
from judgefarm.store.cases import attempt_named
from judgefarm.store.content import Content
from judgefarm.store.store import DATABASE, Store

if TYPE_CHECKING:
    from judgefarm.farm.connection import FarmConnection


class ReplayResult(Record):
    file: Path | None
    """The replay in the local store, if that has the attempt."""
    farm: str | None
    """The farm whose pages now show it."""


@dataclass(frozen=True)
class _Found:
    """An attempt, and the places that have it."""

    case: Case
    verdict: Verdict
    content: Content
    store: Store | None
    farm: "FarmConnection | None"

    def tree(self, digest: str) -> Tree:
        if self.farm and not self.store and not self.content.has(digest):
            for blob in self.farm.blobs(digest):
                self.content.put(blob)
        return self.content.tree(digest)


def replay(
    attempt: str,
    store: Path,
    catalog: Catalog,
    farm: str | None,
    *,
    local: bool,
    bare: bool = False,
    trusts: bool = False,
) -> ReplayResult:
    """Makes a failure's replay on this machine, and adds it to the attempt's evidence."""
    with _find(attempt, store, farm, local=local) as found:
        case = found.case
        task = catalog.task(case.task) if case.task in catalog.task_ids else None
        is_current = bool(task and _has_code_of(case, task))
        if not (is_current or trusts or why_no_replay(found.verdict)):
            raise InputError(
                f"The judge, checks, mock API or configuration of this case are not those of any "
                f"task {case.task!r} in the catalogs, and a replay runs them on this machine. Name "
                f"the task's catalog with --catalog, or, if you trust the store, run: judgefarm "
                f"replay {attempt} --trust"
            )
        if case.regression:
            reference: Tree | None = found.tree(case.regression.reference)
        else:
            reference = task.solved if task and is_current and not task.is_qa else None
        made = make_replay(case, found.verdict, found.tree, reference, bare=bare)
        if found.store:
            with found.store.translating_errors():
                found.store.evidence.add(attempt, {REPLAY_FILE: made})
        if found.farm:
            found.farm.add_replay(attempt, made)
        file = found.store.evidence.folder_of(attempt) / REPLAY_FILE if found.store else None
        return ReplayResult(file=file, farm=found.farm.url if found.farm else None)


def checkout(
    task: TaskFolder, folder: Path, attempt: str, store: Path, farm: str | None, *, local: bool
) -> None:
    """Makes a workspace of an attempt's own base, with its candidate on top."""
    with _find(attempt, store, farm, local=local) as found, closing(Store(store)) as opened:
        candidate = found.case.candidate
        if found.case.task != task.id or found.case.trial:
            raise InputError(
                f"That attempt is of {found.case.task}, and not of the task {task.id}."
            )
        if candidate.refusal:
            raise InputError(f"That candidate does not apply: {candidate.refusal}.")
        changes = Changes(found.tree(candidate.changes), candidate.deleted)
        check_out(task, folder, opened, changes, found.tree(candidate.base))


def _has_code_of(case: Case, task: TaskFolder) -> bool:
    """Returns whether all that a case runs outside the browser is the task's own."""
    checks = case.regression and case.regression.code
    with suppress(BrokenTask):
        regressions = task.app.regressions
        own = (
            task.judge.tree,
            task.configuration,
            task.app.mock_api,
            regressions.tree if regressions else None,
        )
        return {case.judge, case.app, case.mock_api, checks} <= {
            None,
            *(t.digest for t in own if t),
        }
    return False


@contextmanager
def _find(attempt: str, folder: Path, farm: str | None, *, local: bool) -> Iterator[_Found]:
    with ExitStack() as opened:
        store = (
            opened.enter_context(closing(Store.existing(folder)))
            if (folder / DATABASE).is_file()
            else None
        )
        here = attempt_named(store, attempt) if store else None
        connection = None if local else find_farm(farm)
        there = opened.enter_context(closing(connection)).attempt(attempt) if connection else None
        if store and here:
            yield _Found(*here, store.content, store, connection if there else None)
        elif there:
            content = Content(Path(opened.enter_context(TemporaryDirectory())))
            yield _Found(there.case, there.verdict, content, None, connection)
        else:
            elsewhere = f", and nor has the farm at {connection.url}" if connection else ""
            raise InputError(
                f"The store {folder} has no attempt {attempt!r}{elsewhere}. A case's page and "
                "`judge --json` give its id."
            )
