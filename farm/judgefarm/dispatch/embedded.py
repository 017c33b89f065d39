"""Runs batches on this machine, and keeps its slots warm between them."""

import queue
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from judgefarm.dispatch.backends import SlotBackend, bare_backend, container_backend, vite_backend
from judgefarm.dispatch.batch import Batch, BatchObserver, should_retry
from judgefarm.dispatch.pool import Pool, default_slots
from judgefarm.judging.job import Job, SlotHandle
from judgefarm.model.app import runs_commands
from judgefarm.model.batch import BadRow, BatchResult, RoundResult
from judgefarm.model.case import Policy, Submission
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.verdict import Environment, Verdict
from judgefarm.store.store import Store
from judgefarm.toolchain.toolchain import find_toolchain


class EmbeddedRunner:
    def __init__(
        self,
        store: Store,
        jobs: int | None = None,
        *,
        cold: bool = False,
        headed: bool = False,
        bare: bool = False,
    ) -> None:
        """With `bare`, command apps run on this machine and not in containers."""
        self._store = store
        self._toolchain = find_toolchain(cold=cold, headed=headed)
        size = jobs or (1 if headed else default_slots())
        self._vite_backend = vite_backend(self._toolchain)
        self._command_backend = bare_backend(self._toolchain) if bare else None
        self._is_bare = bare
        self._backend_lock = threading.Lock()
        self._pool = Pool(partial(_PoolSlot, self._backend_of), size)

    def run(
        self,
        command: str,
        submissions: Sequence[Submission],
        policy: Policy,
        observer: BatchObserver,
        bad_rows: Sequence[BadRow] = (),
    ) -> BatchResult:
        policy = replace(policy, fresh=policy.fresh or self._toolchain.headed)
        apps = {each.case.app: each for each in submissions}
        by_app = {
            app: self._find_command_backend(each.app_name).environment
            for app, each in apps.items()
            if runs_commands(each.tree(app))
        }
        local = self._toolchain.environment
        environment = local if len(by_app) < len(apps) else next(iter(by_app.values()), local)
        batch = Batch(command, submissions, self._store, policy, environment, by_app, bad_rows)
        with self._store.running(batch.id):
            return batch.collect(self._outcomes(batch, observer.cancelled), observer)

    def close(self) -> None:
        self._pool.close()

    def _find_command_backend(self, app: str) -> SlotBackend:
        with self._backend_lock:
            if self._command_backend is None:
                if self._toolchain.headed:
                    raise InputError(f"{app} is a command app; --headed needs --bare for it.")
                try:
                    self._command_backend = container_backend()
                except SetupError as error:
                    raise SetupError(
                        f"{app} runs a candidate's own code, so its cases need containers. "
                        f"{error}\nIf you trust that code with this machine, add --bare."
                    ) from error
            return self._command_backend

    def _backend_of(self, environment: Environment) -> SlotBackend:
        commands = self._command_backend
        return commands if commands and commands.environment == environment else self._vite_backend

    def _outcomes(self, batch: Batch, cancelled: threading.Event) -> Generator[RoundResult]:
        """Yields each outcome. Verdicts are stored as they come, so an interruption loses none."""
        finished: queue.SimpleQueue[tuple[int, int, Future[Verdict]]] = queue.SimpleQueue()
        install = cache(self._install)

        def start(position: int, tries: int) -> None:
            future = self._start(batch.new_job(position), install, cancelled)
            future.add_done_callback(lambda done: finished.put((position, tries, done)))

        stored = self._store.standings(batch.keys) if batch.policy.reuses else {}
        reused, to_judge = [], []
        for position in batch.groups:
            if stored and (verdict := stored[batch.keys[position]].reusable):
                reused.append(RoundResult(position=position, verdict=verdict, attempts=0))
            else:
                to_judge.append(position)
        self._store.end_cases(batch.id, (each.verdict for each in reused))
        yield from reused
        try:
            # Round by round, so that one case's repeats meet different slots and loads.
            for position in to_judge * batch.policy.repeat:
                start(position, 1)
            remaining = len(to_judge) * batch.policy.repeat
            while remaining:
                position, tries, future = finished.get()
                if future.cancelled():
                    raise CancelledError
                verdict = future.result()
                self._store.add_attempts(batch.id, [(position, verdict)])
                if verdict.fault == "setup":
                    self._store.content.reset_checks()
                if should_retry(verdict, tries):
                    start(position, tries + 1)
                else:
                    remaining -= 1
                    self._store.end_cases(batch.id, [verdict])
                    yield RoundResult(position=position, verdict=verdict, attempts=tries)
        except BaseException:
            cancelled.set()
            unstored = [finished.get() for _ in range(finished.qsize())]
            with suppress(SetupError):
                attempts = [(at, each.result()) for at, _, each in unstored if not each.cancelled()]
                self._store.add_attempts(batch.id, attempts)
            raise

    def _start(
        self,
        job: Job,
        install: Callable[[str, Environment], Path | SetupError],
        cancelled: threading.Event,
    ) -> Future[Verdict]:
        future: Future[Verdict] = Future()
        if verdict := job.verdict_without_slot():
            future.set_result(verdict)
        elif isinstance(installed := install(job.case.app, job.environment), SetupError):
            future.set_result(job.error("setup", str(installed)))
        else:
            evidence = self._store.evidence.folder_of(job.attempt)
            return self._pool.submit(
                job.at(self._store.content.folder, evidence, installed), cancelled
            )
        return future

    def _install(self, app: str, environment: Environment) -> Path | SetupError:
        backend = self._backend_of(environment)
        if self._toolchain.problem and (backend is self._vite_backend or self._is_bare):
            return SetupError(self._toolchain.problem)
        try:
            return backend.install(self._store.content.tree(app))
        except SetupError as error:
            return error


class _PoolSlot:
    """A slot of the pool, which judges each case with the backend for its kind of app."""

    def __init__(self, backend_of: Callable[[Environment], SlotBackend]) -> None:
        self._backend_of = backend_of
        self._slots: dict[Environment, SlotHandle] = {}

    def judge(self, job: Job, cancelled: threading.Event) -> Verdict:
        if job.environment not in self._slots:
            self._slots[job.environment] = self._backend_of(job.environment).new_slot()
        return self._slots[job.environment].judge(job, cancelled)

    def close(self) -> None:
        for slot in self._slots.values():
            slot.close()
