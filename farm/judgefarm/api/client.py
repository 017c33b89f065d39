"""The Python API for training and evaluation loops."""

import asyncio
import os
import shutil
import tempfile
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

from judgefarm.api import judging
from judgefarm.api.harness import Harness
from judgefarm.catalog.catalog import Catalog
from judgefarm.dispatch.batch import BatchObserver
from judgefarm.model.case import Policy
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.task import Task
from judgefarm.model.verdict import Verdict
from judgefarm.reports.settings import PairOptions
from judgefarm.store.store import DEFAULT_STORE

StrPath = str | os.PathLike[str]
CandidateSource = str | bytes | os.PathLike[str]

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
        store: StrPath | None = DEFAULT_STORE,
        catalogs: Sequence[StrPath] = (),
        jobs: int | None = None,
        farm: str | None = None,
        token: str | None = None,
        bare: bool = False,
    ) -> None:
        if jobs is not None and jobs < 1:
            raise InputError(f"jobs must be at least 1, not {jobs}.")
        if bare and farm:
            raise InputError("bare works only on this machine; leave farm out.")
        self._pid = os.getpid()
        catalog = _catalog(catalogs)
        self._temporary = store is None
        folder = Path(tempfile.mkdtemp(prefix="judgefarm-") if store is None else store)
        self._harness = Harness(
            folder, catalog, jobs, local=not farm, farm=farm, token=token, bare=bare
        )
        self._threads = ThreadPoolExecutor(MOST_WAITING_CALLS)
        self._calls: set[threading.Event] = set()
        self._calls_changed = threading.Condition()
        self._closed = False
        try:
            # Started now, so that threads never race to do it, and a bad address fails at once.
            _ = self._harness.runner
        except BaseException:
            self.close()
            raise

    def judge(self, task: str, candidate: CandidateSource, *, fresh: bool = False) -> Verdict:
        """Returns the verdict on one candidate. A stored verdict is reused unless `fresh`."""
        return self.judge_many([(task, candidate)], fresh=fresh)[0]

    def judge_many(
        self, cases: Iterable[tuple[str, CandidateSource]], *, fresh: bool = False
    ) -> list[Verdict]:
        """Judges (task, candidate) pairs on all slots, and returns the verdicts in their order."""
        return self._judge(cases, fresh, threading.Event())

    async def judge_async(
        self, task: str, candidate: CandidateSource, *, fresh: bool = False
    ) -> Verdict:
        return (await self.judge_many_async([(task, candidate)], fresh=fresh))[0]

    async def judge_many_async(
        self, cases: Iterable[tuple[str, CandidateSource]], *, fresh: bool = False
    ) -> list[Verdict]:
        """Works like `judge_many`. Cancelling the awaiting task frees its cases' slots."""
        self._refuse_if_forked()
        cancelled = threading.Event()
        loop = asyncio.get_running_loop()
        try:
            return await loop.run_in_executor(self._threads, self._judge, cases, fresh, cancelled)
        finally:
            cancelled.set()

    def cancel(self) -> None:
        """Makes all running calls raise `CancelledError`. Their verdicts so far are kept."""
        self._refuse_if_forked()
        with self._calls_changed:
            for cancelled in self._calls:
                cancelled.set()

    def close(self) -> None:
        # A forked child leaves the slots and the store to its parent.
        if os.getpid() != self._pid:
            return
        with self._calls_changed:
            self._closed = True
            self.cancel()
            self._calls_changed.wait_for(lambda: not self._calls)
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._harness.close()
        if self._temporary:
            shutil.rmtree(self._harness.store_folder, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _refuse_if_forked(self) -> None:
        if os.getpid() != self._pid:
            raise SetupError(
                "This Client was made before a fork, and its threads stayed in the parent. Make "
                "a new one in this process."
            )

    def _judge(
        self, cases: Iterable[tuple[str, CandidateSource]], fresh: bool, cancelled: threading.Event
    ) -> list[Verdict]:
        self._refuse_if_forked()
        with self._calls_changed:
            if self._closed:
                raise RuntimeError("This client is closed.")
            self._calls.add(cancelled)
        try:
            candidates = ((task, *_content_and_name(source)) for task, source in cases)
            policy, observer = Policy(fresh=fresh), BatchObserver(cancelled)
            batch = judging.judge(self._harness, candidates, policy, observer)
            return [case.verdict for case in batch.cases]
        finally:
            with self._calls_changed:
                self._calls.discard(cancelled)
                self._calls_changed.notify_all()


def judge(
    task: str,
    candidate: CandidateSource,
    *,
    store: StrPath | None = DEFAULT_STORE,
    catalogs: Sequence[StrPath] = (),
) -> Verdict:
    """Judges one candidate on a slot of its own. For more than one, use a `Client`."""
    with Client(store=store, catalogs=catalogs, jobs=1) as client:
        return client.judge(task, candidate)


def tasks(*, suite: str | None = None, catalogs: Sequence[StrPath] = ()) -> list[Task]:
    """Returns all tasks, or those of a suite."""
    return [task.summary for task in _catalog(catalogs).select(suite=suite)]


def report(
    *sources: StrPath,
    baseline: str | None = None,
    treatment: str | None = None,
    interval: str | None = None,
    prices: Sequence[str] = (),
    fail_if: Sequence[str] = (),
    suite: str | None = None,
    store: StrPath = DEFAULT_STORE,
    catalogs: Sequence[StrPath] = (),
) -> dict[str, Any]:
    """Returns what `judgefarm report --json` prints for the same sources and options."""
    # NumPy and SciPy would slow the start of every program that only judges.
    from judgefarm.api import reports

    if isinstance(prices, str) or isinstance(fail_if, str):
        raise InputError("prices and fail_if are lists of texts, not single ones.")
    options = PairOptions(baseline, treatment, interval, tuple(prices), tuple(fail_if))
    names, catalog = [os.fspath(source) for source in sources], _catalog(catalogs)
    return reports.report(names, Path(store), options, suite, catalog).model_dump(mode="json")


def _catalog(folders: Sequence[StrPath]) -> Catalog:
    if isinstance(folders, str | os.PathLike):
        raise InputError("catalogs is a list of folders, not a single one.")
    return Catalog([Path(folder) for folder in folders])


def _content_and_name(source: CandidateSource) -> tuple[Path | bytes, str]:
    if isinstance(source, str):
        # Text from a model is never opened as a file, even if it happens to name one.
        source = source.encode(errors="replace")
    return (source, "-") if isinstance(source, bytes) else (Path(source), str(Path(source)))
