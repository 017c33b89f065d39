"""The calls that a training or evaluation loop needs."""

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
from judgefarm.api.harness import BatchOptions, Harness
from judgefarm.catalog.catalog import Catalog
from judgefarm.dispatch.batch import BatchObserver
from judgefarm.model.case import Policy
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.task import Task
from judgefarm.model.verdict import Verdict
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
        self._owner = os.getpid()
        catalog = _catalog(catalogs)
        options = BatchOptions(jobs=jobs, local=not farm, farm=farm, token=token, bare=bare)
        self._temporary = store is None
        folder = Path(tempfile.mkdtemp(prefix="judgefarm-") if store is None else store)
        self._harness = Harness(folder, catalog, options)
        self._threads = ThreadPoolExecutor(MOST_WAITING_CALLS)
        self._calls: set[threading.Event] = set()
        self._quiet = threading.Condition()
        self._closed = False
        try:
            # Started now, so that threads never race to do it, and a bad address is told at once.
            _ = self._harness.runner
        except BaseException:
            self.close()
            raise

    def judge(self, task: str, candidate: CandidateSource, *, fresh: bool = False) -> Verdict:
        """The verdict on one candidate. Unless `fresh`, a stored one is reused."""
        return self.judge_many([(task, candidate)], fresh=fresh)[0]

    def judge_many(
        self, cases: Iterable[tuple[str, CandidateSource]], *, fresh: bool = False
    ) -> list[Verdict]:
        """The verdicts on pairs of task and candidate, in their order, from all slots at once."""
        return self._judge(cases, fresh, threading.Event())

    async def judge_async(
        self, task: str, candidate: CandidateSource, *, fresh: bool = False
    ) -> Verdict:
        return (await self.judge_many_async([(task, candidate)], fresh=fresh))[0]

    async def judge_many_async(
        self, cases: Iterable[tuple[str, CandidateSource]], *, fresh: bool = False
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
        self._harness.close()
        if self._temporary:
            shutil.rmtree(self._harness.store_folder, ignore_errors=True)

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
        self, cases: Iterable[tuple[str, CandidateSource]], fresh: bool, cancelled: threading.Event
    ) -> list[Verdict]:
        self._check_owner()
        with self._quiet:
            if self._closed:
                raise RuntimeError("This client is closed.")
            self._calls.add(cancelled)
        try:
            contents = ((task, _content(source)) for task, source in cases)
            named = ((t, c, str(c) if isinstance(c, Path) else "-") for t, c in contents)
            observer = BatchObserver(cancelled)
            batch = judging.judge(self._harness, named, Policy(fresh=fresh), observer)
            return [case.verdict for case in batch.cases]
        finally:
            with self._quiet:
                self._calls.discard(cancelled)
                self._quiet.notify_all()


def judge(
    task: str,
    candidate: CandidateSource,
    *,
    store: StrPath | None = DEFAULT_STORE,
    catalogs: Sequence[StrPath] = (),
) -> Verdict:
    """Judge one candidate on a slot of its own. For more than one, use a `Client`."""
    with Client(store=store, catalogs=catalogs, jobs=1) as client:
        return client.judge(task, candidate)


def tasks(*, suite: str | None = None, catalogs: Sequence[StrPath] = ()) -> list[Task]:
    """All tasks, or those of a suite."""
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
    """What `judgefarm report --json` prints for the same sources and options."""
    # NumPy and SciPy would slow the start of every program that only judges.
    from judgefarm.api.reports import PairOptions, report_on

    if isinstance(prices, str) or isinstance(fail_if, str):
        raise InputError("prices and fail_if are lists of texts, not single ones.")
    options = PairOptions(baseline, treatment, interval, tuple(prices), tuple(fail_if))
    named = [os.fspath(source) for source in sources]
    return report_on(named, Path(store), options, suite, _catalog(catalogs)).model_dump(mode="json")


def _catalog(folders: Sequence[StrPath]) -> Catalog:
    if isinstance(folders, str | os.PathLike):
        raise InputError("catalogs is a list of folders, not a single one.")
    return Catalog([Path(folder) for folder in folders])


def _content(source: CandidateSource) -> Path | bytes:
    if isinstance(source, bytes):
        return source
    if not isinstance(source, str):
        return Path(source)
    # Text from a model is never opened as a file, even if it happens to name one.
    return source.encode(errors="replace")
