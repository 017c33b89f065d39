"""A batch as its command sees it: cases go into the store, and outcomes become results."""

import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Protocol
from uuid import uuid4

from judgefarm.judging.job import Order, engine_digest
from judgefarm.model.batch import BadRow, BatchResult, CaseResult
from judgefarm.model.case import Case, Policy, Submission
from judgefarm.model.farm import Outcome
from judgefarm.model.verdict import Environment, Fault, Verdict, key_of
from judgefarm.store.store import Store

# How often a case is tried when its attempt ends in each kind of error. The others would recur.
TRIES: dict[Fault | None, int] = {"killed": 3}


def deserves_another_try(verdict: Verdict, tries: int) -> bool:
    return tries < TRIES.get(verdict.fault, 1)


@dataclass(frozen=True)
class Watcher:
    """Follows a batch, and may end it."""

    cancelled: threading.Event = field(default_factory=threading.Event)
    on_result: Callable[[CaseResult], None] = lambda _: None
    on_attempt: Callable[[int], None] = lambda _: None
    """Hears how many of the cases-times-repeats have just been dealt with."""


class Runner(Protocol):
    """This machine's slots, or a farm. Several threads may run batches on one."""

    def run(
        self,
        command: str,
        submissions: Sequence[Submission],
        policy: Policy,
        watcher: Watcher,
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
        places: Mapping[str, Environment],
        bad_rows: Sequence[BadRow],
    ) -> None:
        """`places` tells by `Case.app` which cases run in an image."""
        self.cases = [each.case for each in submissions]
        self.policy = policy
        self.bad_rows = tuple(bad_rows)
        self._store = store
        self._places = {case.app: places.get(case.app, environment) for case in self.cases}
        self.keys = [key_of(c.inputs(engine_digest()), self._places[c.app]) for c in self.cases]
        self.id = store.add_batch(command, environment, submissions, self.keys, bad_rows)
        twins: dict[tuple[str, str | None], list[int]] = {}
        for position, (key, case) in enumerate(zip(self.keys, self.cases, strict=True)):
            twins.setdefault((key, case.broken), []).append(position)
        # Cases with one key share their attempts, which are made for the first of them.
        self.leads = {positions[0]: positions for positions in twins.values()}

    def order(self, position: int) -> Order:
        """For a new attempt."""
        case = self.cases[position]
        return Order.of(case, uuid4().hex, self._places[case.app], self.policy.trace)

    def collect(self, outcomes: Generator[Outcome], watcher: Watcher) -> BatchResult:
        """There is one outcome for each lead and round, and its verdict is already stored."""
        rounds: dict[int, list[Outcome]] = {}
        results: dict[int, CaseResult] = {}
        with closing(outcomes):
            for outcome in outcomes:
                lead = outcome.position
                rounds.setdefault(lead, []).append(outcome)
                watcher.on_attempt(len(self.leads[lead]))
                if len(rounds[lead]) == self.policy.repeat:
                    attempts = sum(each.attempts for each in rounds[lead])
                    verdict = self._shown([each.verdict for each in rounds.pop(lead)], attempts)
                    for position in self.leads[lead]:
                        results[position] = _result(self.cases[position], verdict, attempts)
                        watcher.on_result(results[position])
        ordered = tuple(results[position] for position in range(len(self.cases)))
        return BatchResult(batch=self.id, ok=not any(r.exit_status for r in ordered), cases=ordered)

    def _shown(self, verdicts: Sequence[Verdict], attempts: int) -> Verdict:
        verdict = next((each for each in verdicts if each.status == "error"), verdicts[0])
        return verdict.model_copy(
            update={
                "cached": attempts == 0,
                "unstable": self._store.standing(verdict.key).unstable,
                "evidence": self._store.evidence.paths(verdict.attempt),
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
