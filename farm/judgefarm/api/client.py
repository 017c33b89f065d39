"""The Python API for training and evaluation loops."""

import asyncio
import os
import shutil
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

from judgefarm.api import judging
from judgefarm.api.candidates import CandidateSource, Completion, answer_of, content_and_name
from judgefarm.api.harness import Harness
from judgefarm.api.workspace import Workspace
from judgefarm.catalog.catalog import Catalog
from judgefarm.dispatch.batch import BatchObserver
from judgefarm.model.case import Policy
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.verdict import Verdict
from judgefarm.store.store import DEFAULT_STORE

StrPath = str | os.PathLike[str]
Cases = Iterable[tuple[str, object]]

# Threads here only wait for slots, so there can be more of them than asyncio's default pool has.
MOST_WAITING_CALLS = 256


class Client:
    """Judges candidates on warm slots, until it is closed. Threads and tasks may share one.

    A candidate is a `Path` to a workspace, edit or report, the text or bytes of an edit or report,
    or a mapping of paths to texts. With `store=None`, nothing outlasts the client, evidence
    included. With `farm`, the address of a server, its workers judge; the token is `token` or
    `JUDGEFARM_TOKEN`. With `bare`, a command app's candidates run on this machine, and not in
    containers. A pickled client comes back as a new one, with the same arguments.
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
        catalog = catalog_of(catalogs)
        folder = Path(tempfile.mkdtemp(prefix="judgefarm-") if store is None else store)
        self._arguments: dict[str, Any] = {
            "store": None if store is None else folder.absolute(),
            "catalogs": [Path(each).absolute() for each in catalogs],
            "jobs": jobs,
            "farm": farm,
            "token": token,
            "bare": bare,
        }
        self._harness = Harness(
            folder, catalog, jobs, local=not farm, farm=farm, token=token, bare=bare
        )
        self._calls: set[threading.Event] = set()
        # A copy that pickle has made for a worker process is seldom closed.
        owned = self._harness, self._calls, store is None, self._pid
        self._release = weakref.finalize(self, _release, *owned)
        self._threads = ThreadPoolExecutor(MOST_WAITING_CALLS)
        self._calls_changed = threading.Condition()
        self._closed = False
        self._workspaces = weakref.WeakSet[Workspace]()
        try:
            # Started now, so that threads never race to do it, and a bad address fails at once.
            _ = self._harness.runner
        except BaseException:
            self.close()
            raise

    def judge(
        self,
        task: str,
        candidate: CandidateSource,
        *,
        fresh: bool = False,
        timeout: float | None = None,
    ) -> Verdict:
        """Returns the verdict on one candidate. A stored verdict is reused unless `fresh`.

        Every call that takes a `timeout` ends its cases after that many seconds, and raises
        `TimeoutError`.
        """
        cases = [(task, candidate)]
        return self._judge(cases, fresh, timeout, threading.Event(), is_batch=False)[0]

    def judge_many(
        self,
        cases: Iterable[tuple[str, CandidateSource]],
        *,
        fresh: bool = False,
        timeout: float | None = None,
    ) -> list[Verdict]:
        """Judges (task, candidate) pairs on all slots, and returns the verdicts in their order.

        A candidate that cannot be read fails at `applies`.
        """
        return self._judge(cases, fresh, timeout, threading.Event())

    def rewards(
        self,
        cases: Iterable[tuple[str, Completion]],
        *,
        score: bool = False,
        timeout: float | None = None,
    ) -> list[float | None]:
        """Returns a reward for each (task, completion) pair: 1 for a pass and 0 for a fail.

        With `score`, a fail gets its verdict's score. An `error`, which is never the candidate's
        fault, gets None. A completion is a candidate, or a chat whose last answer is one.
        """
        verdicts = self._judge(_answers(cases), False, timeout, threading.Event())
        return [_reward(each, score=score) for each in verdicts]

    async def judge_async(
        self,
        task: str,
        candidate: CandidateSource,
        *,
        fresh: bool = False,
        timeout: float | None = None,
    ) -> Verdict:
        return (await self._judge_async([(task, candidate)], fresh, timeout, is_batch=False))[0]

    async def judge_many_async(
        self,
        cases: Iterable[tuple[str, CandidateSource]],
        *,
        fresh: bool = False,
        timeout: float | None = None,
    ) -> list[Verdict]:
        """Works like `judge_many`. Cancelling the awaiting task frees its cases' slots."""
        return await self._judge_async(cases, fresh, timeout)

    async def rewards_async(
        self,
        cases: Iterable[tuple[str, Completion]],
        *,
        score: bool = False,
        timeout: float | None = None,
    ) -> list[float | None]:
        verdicts = await self._judge_async(_answers(cases), False, timeout)
        return [_reward(each, score=score) for each in verdicts]

    def workspace(self, task: str) -> Workspace:
        """Returns a new workspace, once its browser shows the app. Use it in a `with` block."""
        self._refuse_if_forked()
        folder = self._harness.catalog.task(task)
        if folder.app.file.commands and not self._harness.bare:
            raise InputError(
                f"{folder.app.name} is a command app, so its workspace would run an agent's code "
                "on this machine. If you trust that code, make the client with bare=True."
            )

        def judge(path: Path, fresh: bool, timeout: float | None) -> Verdict:
            return self._judge([(task, path)], fresh, timeout, threading.Event())[0]

        with self._call(threading.Event()):
            self._workspaces.add(workspace := Workspace(folder, self._harness.store, judge))
        return workspace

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
        for workspace in list(self._workspaces):
            workspace.close()
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._release()

    def __reduce__(self) -> tuple[Callable[[], "Client"], tuple[()]]:
        return partial(type(self), **self._arguments), ()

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

    async def _judge_async(
        self, cases: Cases, fresh: bool, timeout: float | None, *, is_batch: bool = True
    ) -> list[Verdict]:
        self._refuse_if_forked()
        cancelled = threading.Event()
        call = partial(self._judge, cases, fresh, timeout, cancelled, is_batch=is_batch)
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, call)
        finally:
            cancelled.set()

    def _judge(
        self,
        cases: Cases,
        fresh: bool,
        timeout: float | None,
        cancelled: threading.Event,
        *,
        is_batch: bool = True,
    ) -> list[Verdict]:
        self._refuse_if_forked()
        candidates = ((task, *content_and_name(source)) for task, source in cases)
        policy, observer = Policy(fresh=fresh), BatchObserver(cancelled)
        with self._call(cancelled), _time_limit(timeout, cancelled):
            batch = judging.judge(
                self._harness, candidates, policy, observer, refuses_unreadable=is_batch
            )
        return [case.verdict for case in batch.cases]

    @contextmanager
    def _call(self, cancelled: threading.Event) -> Iterator[None]:
        """Surrounds a call, which `close` then cancels and waits for."""
        with self._calls_changed:
            if self._closed:
                raise RuntimeError("This client is closed.")
            self._calls.add(cancelled)
        try:
            yield
        finally:
            with self._calls_changed:
                self._calls.discard(cancelled)
                self._calls_changed.notify_all()


def catalog_of(folders: Sequence[StrPath]) -> Catalog:
    if isinstance(folders, str | os.PathLike):
        raise InputError("catalogs is a list of folders, not a single one.")
    return Catalog([Path(folder) for folder in folders])


def _answers(cases: Cases) -> Cases:
    return ((task, answer_of(completion)) for task, completion in cases)


def _reward(verdict: Verdict, *, score: bool) -> float | None:
    if verdict.status == "error":
        return None
    return verdict.score if score else float(verdict.status == "pass")


@contextmanager
def _time_limit(seconds: float | None, cancelled: threading.Event) -> Iterator[None]:
    if seconds is None:
        yield
        return
    if not 0 < seconds <= threading.TIMEOUT_MAX:
        raise InputError(f"timeout is a number of seconds above 0, or None; not {seconds}.")
    deadline, timer = time.monotonic() + seconds, threading.Timer(seconds, cancelled.set)
    timer.start()
    try:
        yield
    except CancelledError:
        if time.monotonic() < deadline:
            raise
        raise TimeoutError(
            f"The call took over {seconds:g} s. The verdicts so far are in the store."
        ) from None
    finally:
        timer.cancel()


def _release(harness: Harness, calls: set[threading.Event], is_temporary: bool, owner: int) -> None:
    if os.getpid() == owner:
        for cancelled in list(calls):
            cancelled.set()
        harness.close()
        if is_temporary:
            shutil.rmtree(harness.store_folder, ignore_errors=True)
