"""What a slot is asked to do, and how its findings become a verdict."""

import threading
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path
from typing import Literal, Protocol, Self

from judgefarm.judging.regression.reach import Footprint
from judgefarm.judging.regression.survey import Survey, View
from judgefarm.model.case import Case, Inputs
from judgefarm.model.record import Record, canonical, digest_of
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import CheckpointResult, Environment, Fault, Verdict, key_of

LONGEST_TEXT = 2000
# With less room than this for its scratch folder, a slot trusts nothing that it finds.
LEAST_FREE_BYTES = 32 * 2**20


@cache
def engine_digest() -> str:
    """The hash of the kit and of this package."""
    kit = find_spec("judgefarm_kit")
    assert kit and kit.origin
    folders = (Path(kit.origin).parent, Path(__file__).parent)
    return digest_of(canonical([Tree.read(folder).digest for folder in folders]))


def passed(name: str) -> CheckpointResult:
    return CheckpointResult(name=name, status="pass")


def skipped(name: str) -> CheckpointResult:
    return CheckpointResult(name=name, status="skipped")


def failed(name: str, expected: str, observed: str) -> CheckpointResult:
    return CheckpointResult(
        name=name, status="fail", expected=_fit(expected), observed=_fit(observed)
    )


def _fit(text: str) -> str:
    """A page's text can be of any length, and can hold halves of characters."""
    text = text.encode(errors="replace").decode()
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…"


class Order(Record):
    """One attempt at a case, wherever it is made."""

    case: Case
    attempt: str
    inputs: Inputs
    environment: Environment
    trace: bool

    @classmethod
    def of(cls, case: Case, attempt: str, environment: Environment, trace: bool) -> Self:
        inputs = case.inputs(engine_digest())
        return cls(case=case, attempt=attempt, inputs=inputs, environment=environment, trace=trace)

    @property
    def key(self) -> str:
        return key_of(self.inputs, self.environment)

    def foregone(self) -> Verdict | None:
        """The verdict, if it takes no slot to reach it."""
        if self.case.broken:
            return self.error("task", self.case.broken)
        if refusal := self.case.candidate.refusal:
            expected = "a candidate that applies to the base"
            return self.conclude([failed("applies", expected, refusal)])
        return None

    def at(self, content: Path, evidence: Path, installed: Path) -> "Job":
        return Job(**dict(self), content=content, evidence=evidence, installed=installed)

    def conclude(self, results: Sequence[CheckpointResult]) -> Verdict:
        """The verdict for these results, of which those after the first failure do not count."""
        before = list(takewhile(lambda result: result.status != "fail", results))
        failure = results[len(before)] if len(before) < len(results) else None
        return self._verdict(results[: len(before) + 1]).model_copy(
            update={
                "status": "fail" if failure else "pass",
                "score": self._score_at(failure.name) if failure else 1.0,
                "first_failed": failure and failure.name,
                "reason": failure and f"expected {failure.expected}; observed {failure.observed}",
            }
        )

    def error(self, fault: Fault, reason: str, results: Sequence[CheckpointResult] = ()) -> Verdict:
        met = [result for result in results if result.status == "pass"]
        return self._verdict(met).model_copy(update={"fault": fault, "reason": _fit(reason)})

    def _score_at(self, failure: str) -> float:
        """The share of the scored checkpoints that come before the one that failed."""
        names, first = self.case.checkpoints, self.case.settings.scored_from
        scored = names[names.index(first) :] if first else ()
        return scored.index(failure) / len(scored) if failure in scored else 0.0

    def _verdict(self, results: Sequence[CheckpointResult]) -> Verdict:
        found = {result.name: result for result in results}
        return Verdict(
            task=self.case.task,
            status="error",
            score=None,
            first_failed=None,
            reason=None,
            checkpoints=tuple(
                found.get(name) or skipped(name)
                for name in (*self.case.checkpoints, *self.case.regression_checks)
            ),
            kind=self.case.kind,
            key=self.key,
            inputs=self.inputs,
            environment=self.environment,
            duration_s=0,
            attempt=self.attempt,
            ignored=self.case.candidate.ignored,
        )


class Inspection(Record):
    """What a slot is to do with one tree of a case."""

    tree: str | None = None
    """The base, the reference or the app's source, to build in place of the candidate."""
    runs_checkpoints: bool = False
    base_passes: frozenset[str] = frozenset()
    """The checkpoints at which a failure is known to score 0, so that nothing need follow it."""
    views: tuple[View, ...] = ()
    app_checks: tuple[str, ...] = ()
    """They run until one fails."""
    footprints: dict[str, Footprint] = {}
    """By app check. One whose footprint the build matches passes without being run."""
    is_traced: bool = False
    """Whether to find the app checks' footprints, instead of their results."""
    is_for_evidence: bool = False
    """Whether to keep a screenshot and the logs at the end, for a failure that is known already."""


Cause = Literal["build", "limit", "slowness", "crash", "exception"]


class Suspicion(Record):
    """Something that went wrong, and that may be the tree's doing or ours. See `doubt.py`."""

    result: CheckpointResult
    """The failure that it is, if the tree is to blame."""
    cause: Cause
    may_be_chance: bool
    """Whether the same tree might do well at a second try."""
    is_in_tour: bool


class Findings(Record):
    """What a slot found in an inspection."""

    verdict: Verdict
    """By the task's own checkpoints alone."""
    results: tuple[CheckpointResult, ...] = ()
    """Of all that ran, also after a failure."""
    surveys: tuple[Survey, ...] = ()
    footprints: dict[str, Footprint] = {}
    is_complete: bool = False
    suspicion: Suspicion | None = None
    """Where there is one, the verdict is an `error` until it is settled."""
    ran_away: bool = False
    """Whether the candidate is to blame for a limit or a crash, which the last result then says."""


class Job(Order):
    """An order, with the places on this machine that a slot needs for it."""

    content: Path
    evidence: Path
    installed: Path
    """A Vite app's `node_modules`, or the workspace in which a command app was installed."""
    inspection: Inspection = Inspection(runs_checkpoints=True)

    @property
    def is_of_candidate(self) -> bool:
        return self.inspection.tree is None

    @property
    def trees(self) -> list[str]:
        """Those that its inspection reads. The reference stays out of a candidate's container."""
        return [*self.case.trees_of_candidate, *filter(None, [self.inspection.tree])]


class Inspector(Protocol):
    """A slot's process or a throwaway container, from the outside."""

    def inspect(self, job: Job, cancelled: threading.Event) -> Findings: ...

    def close(self) -> None: ...


class SlotHandle(Protocol):
    """A slot, as those who hand it jobs see it."""

    def judge(self, job: Job, cancelled: threading.Event) -> Verdict: ...

    def close(self) -> None: ...
