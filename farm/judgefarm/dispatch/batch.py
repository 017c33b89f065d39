"""Takes a batch to its results: from the store where it can, from slots where it must."""

import queue
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from judgefarm.judging.job import Job, engine_digest
from judgefarm.model.batch import BatchResult, CaseResult
from judgefarm.model.case import Case, Submission
from judgefarm.model.errors import SetupError
from judgefarm.model.verdict import Fault, Verdict, key_of
from judgefarm.store.store import Store
from judgefarm.toolchain.dependencies import install_dependencies
from judgefarm.toolchain.toolchain import Toolchain

Submit = Callable[[Job, threading.Event], Future[Verdict]]

# How often a case is tried when its attempt ends in each kind of error. The others would recur.
TRIES: dict[Fault | None, int] = {"killed": 3}


@dataclass(frozen=True)
class Policy:
    repeat: int = 1
    fresh: bool = False
    trace: bool = False

    @property
    def reuses(self) -> bool:
        return self.repeat == 1 and not self.fresh and not self.trace


@dataclass
class _Key:
    """The cases of a batch that share a key, and so their attempts."""

    positions: list[int] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    attempts: int = 0


class Batch:
    def __init__(
        self,
        command: str,
        submissions: Sequence[Submission],
        store: Store,
        toolchain: Toolchain,
        policy: Policy,
    ) -> None:
        self._cases = [each.case for each in submissions]
        self._store = store
        self._toolchain = toolchain
        self._policy = policy
        self._inputs = [case.inputs(engine_digest()) for case in self._cases]
        keys = [key_of(inputs, toolchain.environment) for inputs in self._inputs]
        self.id = store.add_batch(command, toolchain.environment, submissions, keys)
        self._keys: dict[tuple[str, str | None], _Key] = {}
        for position, (key, case) in enumerate(zip(keys, self._cases, strict=True)):
            self._keys.setdefault((key, case.broken), _Key()).positions.append(position)
        self._dependencies: dict[str, Path | SetupError] = {}
        self._finished: queue.SimpleQueue[tuple[_Key, int, Future[Verdict]]] = queue.SimpleQueue()
        self._results: dict[int, CaseResult] = {}

    def run(
        self,
        submit: Submit,
        cancelled: threading.Event,
        on_result: Callable[[CaseResult], None] = lambda _: None,
        on_attempt: Callable[[int], None] = lambda _: None,
    ) -> BatchResult:
        """Each verdict is stored as it comes, so that an interrupted batch loses none.

        `on_attempt` hears how many of the cases-times-repeats have just been dealt with.
        """

        def start(key: _Key, tries: int) -> None:
            future = self._start(key.positions[0], submit, cancelled)
            future.add_done_callback(lambda done: self._finished.put((key, tries, done)))

        def finish(key: _Key) -> None:
            for position in key.positions:
                self._results[position] = self._result(self._cases[position], key)
                on_result(self._results[position])

        try:
            to_judge = []
            for (digest, _), key in self._keys.items():
                standing = self._store.standing(digest)
                if self._policy.reuses and standing.verdict and not standing.unstable:
                    key.verdicts.append(standing.verdict)
                    on_attempt(len(key.positions))
                    finish(key)
                else:
                    to_judge.append(key)
            # Round by round, so that one case's repeats meet different slots and loads.
            for key in to_judge * self._policy.repeat:
                start(key, 1)
            while len(self._results) < len(self._cases):
                key, tries, future = self._finished.get()
                if future.cancelled():
                    raise CancelledError
                verdict = future.result()
                self._store.add_attempt(self.id, key.positions[0], verdict)
                key.attempts += 1
                if tries < TRIES.get(verdict.fault, 1):
                    start(key, tries + 1)
                    continue
                key.verdicts.append(verdict)
                on_attempt(len(key.positions))
                if len(key.verdicts) == self._policy.repeat:
                    finish(key)
        except BaseException:
            cancelled.set()
            raise
        results = tuple(self._results[position] for position in range(len(self._cases)))
        return BatchResult(batch=self.id, ok=not any(r.exit_status for r in results), cases=results)

    def _start(self, position: int, submit: Submit, cancelled: threading.Event) -> Future[Verdict]:
        case = self._cases[position]
        attempt = uuid4().hex
        job = Job(
            case=case,
            attempt=attempt,
            inputs=self._inputs[position],
            environment=self._toolchain.environment,
            content=self._store.content.folder,
            evidence=self._store.evidence_folder(attempt),
            node_modules=None,
            trace=self._policy.trace,
        )
        known: Future[Verdict] = Future()
        if case.broken:
            known.set_result(job.error("task", case.broken))
        elif case.candidate.refusal:
            known.set_result(job.refuse(case.candidate.refusal))
        elif self._toolchain.problem:
            known.set_result(job.error("setup", self._toolchain.problem))
        elif isinstance(installed := self._node_modules(case), SetupError):
            known.set_result(job.error("setup", str(installed)))
        else:
            return submit(job.model_copy(update={"node_modules": installed}), cancelled)
        return known

    def _node_modules(self, case: Case) -> Path | SetupError:
        if case.app not in self._dependencies:
            try:
                self._dependencies[case.app] = install_dependencies(
                    self._store.content.tree(case.app)
                )
            except SetupError as error:
                self._dependencies[case.app] = error
        return self._dependencies[case.app]

    def _result(self, case: Case, key: _Key) -> CaseResult:
        verdict = next((each for each in key.verdicts if each.status == "error"), key.verdicts[0])
        unstable = self._store.standing(verdict.key).unstable
        expected, outcome = case.expected, (verdict.status, verdict.first_failed)
        return CaseResult(
            task=case.task,
            candidate=case.name,
            expected=expected.status if expected else None,
            expected_at=expected.at if expected else None,
            as_expected=outcome == (expected.status, expected.at) if expected else None,
            attempts=key.attempts,
            unstable=unstable,
            verdict=verdict.model_copy(
                update={
                    "task": case.task,
                    "cached": key.attempts == 0,
                    "unstable": unstable,
                    "evidence": self._store.evidence(verdict.attempt),
                }
            ),
        )
