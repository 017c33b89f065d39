"""A batch as its command sees it: cases go into the store, and outcomes become results."""

import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Protocol
from uuid import uuid4

from judgefarm.judging.engine import engine_digest
from judgefarm.judging.job import Job
from judgefarm.judging.steps import end_steps
from judgefarm.model.batch import BadRow, BatchResult, CaseResult, RoundResult
from judgefarm.model.case import Case, Policy, Submission
from judgefarm.model.verdict import Environment, Fault, Verdict, key_of
from judgefarm.store.store import Store

# How often a case is tried when its attempt ends in each kind of error. The others would recur.
TRIES: dict[Fault | None, int] = {"killed": 3}


def should_retry(verdict: Verdict, tries: int) -> bool:
    return tries < TRIES.get(verdict.fault, 1)


@dataclass(frozen=True)
class BatchObserver:
    """Follows a batch, and may end it."""

    cancelled: threading.Event = field(default_factory=threading.Event)
    on_result: Callable[[CaseResult], None] = lambda _: None
    on_attempt: Callable[[int], None] = lambda _: None
    """Called with the number of rounds of cases that have just finished."""


class Runner(Protocol):
    """This machine's slots, or a farm. Several threads may run batches on one."""

    def run(
        self,
        command: str,
        submissions: Sequence[Submission],
        policy: Policy,
        observer: BatchObserver,
        bad_rows: Sequence[BadRow] = (),
    ) -> BatchResult: ...

    def close(self) -> None: ...


class Batch:
    def __init__(
        self,
        command: str,
        submissions: Sequence[Submission],
        store: Store,
        policy: Policy,
        environment: Environment,
        by_app: Mapping[str, Environment],
        bad_rows: Sequence[BadRow],
    ) -> None:
        """Stores a new batch. `by_app` overrides `environment` for the apps that it names."""
        self.cases = [each.case for each in submissions]
        self.policy = policy
        self.bad_rows = tuple(bad_rows)
        self._store = store
        self._by_app = {case.app: by_app.get(case.app, environment) for case in self.cases}
        self.keys = [key_of(c.inputs(engine_digest()), self._by_app[c.app]) for c in self.cases]
        self.id = store.add_batch(command, environment, submissions, self.keys, bad_rows)
        groups: dict[tuple[str, str | None], list[int]] = {}
        for position, (key, case) in enumerate(zip(self.keys, self.cases, strict=True)):
            groups.setdefault((key, case.broken), []).append(position)
        self.groups = {positions[0]: positions for positions in groups.values()}
        """The positions of cases that share a key, under the first, which alone is judged."""

    def new_job(self, position: int) -> Job:
        """Returns the job for a new attempt at the case in that position."""
        case = self.cases[position]
        return Job.of(case, uuid4().hex, self._by_app[case.app], self.policy.trace)

    def collect(self, outcomes: Generator[RoundResult], observer: BatchObserver) -> BatchResult:
        """Returns the result, given a stored outcome for each round of each distinct case."""
        rounds: dict[int, list[RoundResult]] = {}
        results: dict[int, CaseResult] = {}
        with closing(outcomes):
            for outcome in outcomes:
                first = outcome.position
                rounds.setdefault(first, []).append(outcome)
                observer.on_attempt(len(self.groups[first]))
                if len(rounds[first]) == self.policy.repeat:
                    attempts = sum(each.attempts for each in rounds[first])
                    verdict = self._combine([each.verdict for each in rounds.pop(first)], attempts)
                    for position in self.groups[first]:
                        results[position] = _result(self.cases[position], verdict, attempts)
                        observer.on_result(results[position])
        ordered = tuple(results[position] for position in range(len(self.cases)))
        return BatchResult(batch=self.id, ok=not any(r.exit_status for r in ordered), cases=ordered)

    def _combine(self, verdicts: Sequence[Verdict], attempts: int) -> Verdict:
        verdict = next((each for each in verdicts if each.status == "error"), verdicts[0])
        evidence = self._store.evidence
        # No slot has seen a candidate that was refused, or a task that is broken.
        if attempts and verdict.status != "pass" and "steps" not in evidence.paths(verdict.attempt):
            end_steps(evidence.folder_of(verdict.attempt), verdict)
        return verdict.model_copy(
            update={
                "cached": attempts == 0,
                "unstable": self._store.standing(verdict.key).unstable,
                "evidence": evidence.paths(verdict.attempt),
            }
        )


def _result(case: Case, verdict: Verdict, attempts: int) -> CaseResult:
    expected = case.expected
    return CaseResult(
        task=case.task,
        candidate=case.name,
        labels=case.labels,
        expected=expected.status if expected else None,
        expected_at=expected.at if expected else None,
        as_expected=expected.is_met(verdict.status, verdict.first_failed) if expected else None,
        attempts=attempts,
        unstable=verdict.unstable,
        verdict=verdict.model_copy(update={"task": case.task, "ignored": case.candidate.ignored}),
    )
