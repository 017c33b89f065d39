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
from judgefarm.dispatch.batch import Batch, BatchObserver, deserves_another_try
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
        self._for_vite = vite_backend(self._toolchain)
        self._for_commands = bare_backend(self._toolchain) if bare else None
        self._is_bare = bare
        self._finding = threading.Lock()
        self._pool = Pool(partial(_Slot, self._backend_of), size)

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
        places = {
            app: self._command_backend(each.app_name).environment
            for app, each in apps.items()
            if runs_commands(each.tree(app))
        }
        here = self._toolchain.environment
        environment = here if len(places) < len(apps) else next(iter(places.values()), here)
        batch = Batch(command, submissions, self._store, policy, environment, places, bad_rows)
        with self._store.running(batch.id):
            return batch.collect(self._outcomes(batch, observer.cancelled), observer)

    def close(self) -> None:
        self._pool.close()

    def _command_backend(self, app: str) -> SlotBackend:
        with self._finding:
            if self._for_commands is None:
                if self._toolchain.headed:
                    raise InputError(f"{app} is a command app; --headed needs --bare for it.")
                try:
                    self._for_commands = container_backend()
                except SetupError as error:
                    raise SetupError(
                        f"{app} runs a candidate's own code, so its cases need containers. "
                        f"{error}\nIf you trust that code with this machine, add --bare."
                    ) from error
            return self._for_commands

    def _backend_of(self, environment: Environment) -> SlotBackend:
        commands = self._for_commands
        return commands if commands and commands.environment == environment else self._for_vite

    def _outcomes(self, batch: Batch, cancelled: threading.Event) -> Generator[RoundResult]:
        """Each verdict is stored as it comes, so that an interrupted batch loses none."""
        finished: queue.SimpleQueue[tuple[int, int, Future[Verdict]]] = queue.SimpleQueue()
        install = cache(self._install)

        def start(lead: int, tries: int) -> None:
            future = self._start(batch.new_job(lead), install, cancelled)
            future.add_done_callback(lambda done: finished.put((lead, tries, done)))

        stored = self._store.standings(batch.keys) if batch.policy.reuses else {}
        reused, to_judge = [], []
        for lead in batch.leads:
            if stored and (verdict := stored[batch.keys[lead]].reusable):
                reused.append(RoundResult(position=lead, verdict=verdict, attempts=0))
            else:
                to_judge.append(lead)
        self._store.end_cases(batch.id, (each.verdict for each in reused))
        yield from reused
        try:
            # Round by round, so that one case's repeats meet different slots and loads.
            for lead in to_judge * batch.policy.repeat:
                start(lead, 1)
            left = len(to_judge) * batch.policy.repeat
            while left:
                lead, tries, future = finished.get()
                if future.cancelled():
                    raise CancelledError
                verdict = future.result()
                self._store.add_attempts(batch.id, [(lead, verdict)])
                if verdict.fault == "setup":
                    self._store.content.forget_checks()
                if deserves_another_try(verdict, tries):
                    start(lead, tries + 1)
                else:
                    left -= 1
                    self._store.end_cases(batch.id, [verdict])
                    yield RoundResult(position=lead, verdict=verdict, attempts=tries)
        except BaseException:
            cancelled.set()
            unheard = [finished.get() for _ in range(finished.qsize())]
            with suppress(SetupError):
                made = [(lead, each.result()) for lead, _, each in unheard if not each.cancelled()]
                self._store.add_attempts(batch.id, made)
            raise

    def _start(
        self,
        job: Job,
        install: Callable[[str, Environment], Path | SetupError],
        cancelled: threading.Event,
    ) -> Future[Verdict]:
        known: Future[Verdict] = Future()
        if verdict := job.verdict_without_slot():
            known.set_result(verdict)
        elif isinstance(installed := install(job.case.app, job.environment), SetupError):
            known.set_result(job.error("setup", str(installed)))
        else:
            evidence = self._store.evidence.folder_of(job.attempt)
            return self._pool.submit(
                job.at(self._store.content.folder, evidence, installed), cancelled
            )
        return known

    def _install(self, app: str, environment: Environment) -> Path | SetupError:
        backend = self._backend_of(environment)
        if self._toolchain.problem and (backend is self._for_vite or self._is_bare):
            return SetupError(self._toolchain.problem)
        try:
            return backend.install(self._store.content.tree(app))
        except SetupError as error:
            return error


class _Slot:
    """One of the pool's, for cases of either kind of app."""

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
