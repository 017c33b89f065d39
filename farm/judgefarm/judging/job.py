"""The unit of work, from the batch to the slot, and how its results become a verdict."""

import threading
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Protocol, Self

from judgefarm.judging.engine import engine_digest
from judgefarm.judging.inspection import Findings, Inspection
from judgefarm.model.case import Case, Inputs
from judgefarm.model.record import Record
from judgefarm.model.specs import SPEC_SECONDS, is_spec
from judgefarm.model.verdict import CheckpointResult, Environment, Fault, Verdict, key_of

LONGEST_TEXT = 2000
# With less room than this for its scratch folder, a slot trusts nothing that it finds.
MIN_FREE_BYTES = 32 * 2**20


def passed(name: str) -> CheckpointResult:
    return CheckpointResult(name=name, status="pass")


def skipped(name: str) -> CheckpointResult:
    return CheckpointResult(name=name, status="skipped")


def failed(name: str, expected: str, observed: str) -> CheckpointResult:
    return CheckpointResult(
        name=name, status="fail", expected=_truncate(expected), observed=_truncate(observed)
    )


def _truncate(text: str) -> str:
    """Returns text that can be stored. A page's can be of any length, with half characters."""
    text = text.encode(errors="replace").decode()
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…"


class Job(Record):
    """One attempt at a case, wherever it is made."""

    case: Case
    attempt: str
    inputs: Inputs
    environment: Environment
    trace: bool
    inspection: Inspection = Inspection(runs_checkpoints=True)
    # The machine that takes the job fills these in, with `at`.
    content: Path = Path()
    evidence: Path = Path()
    installed: Path = Path()
    """A Vite app's `node_modules`, or the workspace in which a command app was installed."""

    @classmethod
    def of(cls, case: Case, attempt: str, environment: Environment, trace: bool) -> Self:
        inputs = case.inputs(engine_digest())
        return cls(case=case, attempt=attempt, inputs=inputs, environment=environment, trace=trace)

    @property
    def key(self) -> str:
        return key_of(self.inputs, self.environment)

    @property
    def inspects_candidate(self) -> bool:
        return self.inspection.tree is None

    @property
    def checkpoints(self) -> tuple[str, ...]:
        """The judge's checkpoints that its inspection runs."""
        inspection, every = self.inspection, self.case.settings.checkpoints
        return (inspection.only or every) if inspection.runs_checkpoints else ()

    @property
    def deadline_seconds(self) -> float:
        """The app's limit, and the time in which each spec of the inspection may fail."""
        specs = [*filter(is_spec, self.checkpoints), *self.inspection.specs]
        return self.case.settings.limits.deadline_seconds + SPEC_SECONDS * len(specs)

    @property
    def trees(self) -> list[str]:
        """The trees that its inspection reads. A candidate's container never gets the reference."""
        return [*self.case.candidate_trees, *filter(None, [self.inspection.tree])]

    def verdict_without_slot(self) -> Verdict | None:
        """Returns the verdict of a broken task or a refused candidate, which needs no slot."""
        if self.case.broken:
            return self.error("task", self.case.broken)
        if refusal := self.case.candidate.refusal:
            expected = "a candidate that applies to the base"
            return self.conclude([failed("applies", expected, refusal)])
        return None

    def at(self, content: Path, evidence: Path, installed: Path) -> Self:
        """Returns the job with the folders that a slot on this machine needs for it."""
        folders = {"content": content, "evidence": evidence, "installed": installed}
        return self.model_copy(update=folders)

    def conclude(self, results: Sequence[CheckpointResult]) -> Verdict:
        """Returns the verdict for these results. Those after the first failure do not count.

        A trial also keeps its last, which says whether the driver crashed or hung.
        """
        before = list(takewhile(lambda result: result.status != "fail", results))
        failure = results[len(before)] if len(before) < len(results) else None
        return self._verdict(results if self.case.trial else results[: len(before) + 1]).model_copy(
            update={
                "status": "fail" if failure else "pass",
                "score": self._score_at(failure.name) if failure else 1.0,
                "first_failed": failure and failure.name,
                "reason": failure and f"expected {failure.expected}; observed {failure.observed}",
            }
        )

    def error(self, fault: Fault, reason: str, results: Sequence[CheckpointResult] = ()) -> Verdict:
        met = [result for result in results if result.status == "pass"]
        return self._verdict(met).model_copy(update={"fault": fault, "reason": _truncate(reason)})

    def _score_at(self, failure: str) -> float:
        """Returns the share of the scored checkpoints that come before the one that failed."""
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


class Inspector(Protocol):
    """Something that inspects trees: a slot's process, or throwaway containers."""

    def inspect(self, job: Job, cancelled: threading.Event) -> Findings: ...

    def close(self) -> None: ...


class SlotHandle(Protocol):
    """A slot, as those who hand it jobs see it."""

    def judge(self, job: Job, cancelled: threading.Event) -> Verdict: ...

    def close(self) -> None: ...
