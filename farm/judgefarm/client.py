"""The calls that a training or evaluation loop needs."""

import asyncio
import os
import shutil
import tempfile
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

from judgefarm.catalog.cases import candidate_case
from judgefarm.catalog.catalog import Catalog
from judgefarm.dispatch.batch import Runner, Watcher
from judgefarm.dispatch.choose import connect, farm_runner
from judgefarm.dispatch.embedded import Embedded
from judgefarm.model.case import Policy
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.task import Task
from judgefarm.model.verdict import Verdict
from judgefarm.store.store import DEFAULT_STORE, Store

Place = str | os.PathLike[str]
Source = str | bytes | os.PathLike[str]

# Threads here only wait for slots, so there can be more of them than asyncio's default pool has.
MOST_WAITING_CALLS = 256


class Client:
    """Judges candidates on warm slots, until it is closed. Threads and tasks may share one.

    A candidate is a `Path` to a workspace, patch or report, or the text or bytes of a patch or
    report. With `store=None`, nothing outlasts the client, evidence included. With `farm`, the
    address of a server, its workers judge; the token is `token` or `JUDGEFARM_TOKEN`. With
    `bare`, a command app's candidates run on this machine, and not in containers.
    """

    def __init__(
        self,
        *,
        store: Place | None = DEFAULT_STORE,
        catalogs: Sequence[Place] = (),
        jobs: int | None = None,
        farm: str | None = None,
        token: str | None = None,
        bare: bool = False,
    ) -> None:
        if jobs is not None and jobs < 1:
            raise InputError(f"jobs must be at least 1, not {jobs}.")
        if bare and farm:
            raise InputError("bare works only on this machine; leave farm out.")
        self._owner = os.getpid()
        self._catalog = _catalog(catalogs)
        connection = connect(farm, token) if farm else None
        self._temporary = store is None
        self._store = Store(Path(tempfile.mkdtemp(prefix="judgefarm-") if store is None else store))
        self._runner: Runner = (
            farm_runner(self._store, connection)
            if connection
            else Embedded(self._store, jobs, bare=bare)
        )
        self._threads = ThreadPoolExecutor(MOST_WAITING_CALLS)
        self._calls: set[threading.Event] = set()
        self._quiet = threading.Condition()
        self._closed = False

    def judge(self, task: str, candidate: Source, *, fresh: bool = False) -> Verdict:
        """The verdict on one candidate. Unless `fresh`, a stored one is reused."""
        return self.judge_many([(task, candidate)], fresh=fresh)[0]

    def judge_many(
        self, cases: Iterable[tuple[str, Source]], *, fresh: bool = False
    ) -> list[Verdict]:
        """The verdicts on pairs of task and candidate, in their order, from all slots at once."""
        return self._judge(cases, fresh, threading.Event())

    async def judge_async(self, task: str, candidate: Source, *, fresh: bool = False) -> Verdict:
        return (await self.judge_many_async([(task, candidate)], fresh=fresh))[0]

    async def judge_many_async(
        self, cases: Iterable[tuple[str, Source]], *, fresh: bool = False
    ) -> list[Verdict]:
        """Cancelling the awaiting task ends its cases and frees their slots."""
        self._check_owner()
        cancelled = threading.Event()
        loop = asyncio.get_running_loop()
        try:
            return await loop.run_in_executor(self._threads, self._judge, cases, fresh, cancelled)
        finally:
            cancelled.set()

    def cancel(self) -> None:
        """Make the calls that are under way raise `CancelledError`. Their verdicts so far stay."""
        self._check_owner()
        with self._quiet:
            for cancelled in self._calls:
                cancelled.set()

    def close(self) -> None:
        # A forked child leaves the slots and the store to its parent.
        if os.getpid() != self._owner:
            return
        with self._quiet:
            self._closed = True
            self.cancel()
            self._quiet.wait_for(lambda: not self._calls)
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._runner.close()
        self._store.close()
        if self._temporary:
            shutil.rmtree(self._store.folder, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_owner(self) -> None:
        if os.getpid() != self._owner:
            raise SetupError(
                "This Client was made before a fork, and its threads stayed in the parent. Make "
                "a new one in this process."
            )

    def _judge(
        self, cases: Iterable[tuple[str, Source]], fresh: bool, cancelled: threading.Event
    ) -> list[Verdict]:
        self._check_owner()
        with self._quiet:
            if self._closed:
                raise RuntimeError("This client is closed.")
            self._calls.add(cancelled)
        try:
            submissions = []
            for task, source in cases:
                if cancelled.is_set():
                    raise CancelledError
                content = _content(source)
                name = str(content) if isinstance(content, Path) else "-"
                folder = self._catalog.task(task)
                submissions.append(candidate_case(folder, content, name, self._store.content.find))
            batch = self._runner.run("judge", submissions, Policy(fresh=fresh), Watcher(cancelled))
            return [case.verdict for case in batch.cases]
        finally:
            with self._quiet:
                self._calls.discard(cancelled)
                self._quiet.notify_all()


def judge(
    task: str,
    candidate: Source,
    *,
    store: Place | None = DEFAULT_STORE,
    catalogs: Sequence[Place] = (),
) -> Verdict:
    """Judge one candidate on a slot of its own. For more than one, use a `Client`."""
    with Client(store=store, catalogs=catalogs, jobs=1) as client:
        return client.judge(task, candidate)


def tasks(*, suite: str | None = None, catalogs: Sequence[Place] = ()) -> list[Task]:
    """All tasks, or those of a suite."""
    return [task.summary for task in _catalog(catalogs).select(suite=suite)]


def report(
    *sources: Place,
    baseline: str | None = None,
    treatment: str | None = None,
    interval: str | None = None,
    prices: Sequence[str] = (),
    fail_if: Sequence[str] = (),
    suite: str | None = None,
    store: Place = DEFAULT_STORE,
    catalogs: Sequence[Place] = (),
) -> dict[str, Any]:
    """What `judgefarm report --json` prints for the same sources and options."""
    # NumPy and SciPy would slow the start of every program that only judges.
    from judgefarm.analysis.reports.settings import PairOptions
    from judgefarm.analysis.reports.sources import report_on

    if isinstance(prices, str) or isinstance(fail_if, str):
        raise InputError("prices and fail_if are lists of texts, not single ones.")
    options = PairOptions(baseline, treatment, interval, tuple(prices), tuple(fail_if))
    named = [os.fspath(source) for source in sources]
    return report_on(named, Path(store), options, suite, _catalog(catalogs)).model_dump(mode="json")


def _catalog(folders: Sequence[Place]) -> Catalog:
    if isinstance(folders, str | os.PathLike):
        raise InputError("catalogs is a list of folders, not a single one.")
    return Catalog([Path(folder) for folder in folders])


def _content(source: Source) -> Path | bytes:
    if isinstance(source, bytes):
        return source
    if not isinstance(source, str):
        return Path(source)
    # Text from a model is never opened as a file, even if it happens to name one.
    return source.encode(errors="replace")
