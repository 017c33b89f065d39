"""Turns the verdicts on mutants into findings about the judges."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from judgefarm.authoring.mutation.mutants import Mutant
from judgefarm.authoring.mutation.operators import Operator
from judgefarm.model.batch import CaseResult
from judgefarm.model.errors import ExitStatus
from judgefarm.model.record import Record
from judgefarm.model.regression import PREFIX
from judgefarm.model.task import BUILT_IN

MutantOutcome = Literal[
    "caught", "survived", "set_aside", "wrongly_caught", "not_built", "no_verdict"
]


class MutantResult(Record):
    task: str
    name: str
    operator: Operator
    path: str
    line: int
    outcome: MutantOutcome
    caught_at: str | None
    why: str | None
    diff: str | None
    """The fault as a patch, if the mutant survived or was wrongly caught."""


class MutantTally(Record):
    caught: int = 0
    survived: int = 0
    set_aside: int = 0
    wrongly_caught: int = 0
    not_built: int = 0
    no_verdict: int = 0
    share_of_all: float | None
    """The share that was caught, of the mutants that build."""
    share_of_faults: float | None
    """The share that was caught, of the mutants that build and are not set aside."""


def findings(
    mutants: Sequence[Mutant], results: Sequence[CaseResult], references: Iterable[CaseResult]
) -> list[MutantResult]:
    """Returns each mutant's result, which is `no_verdict` unless its task's reference passes."""
    # A judge that fails its own reference would seem to catch every mutant.
    passing = {case.task for case in references if case.exit_status == ExitStatus.OK}
    return [_finding(*each, passing) for each in zip(mutants, results, strict=True)]


def tally(found: Iterable[MutantResult]) -> MutantTally:
    counts = Counter[str](each.outcome for each in found)
    faults = counts["caught"] + counts["survived"]
    built = faults + counts["set_aside"] + counts["wrongly_caught"]
    return MutantTally(
        **counts,
        share_of_all=counts["caught"] / built if built else None,
        share_of_faults=counts["caught"] / faults if faults else None,
    )


def _outcome(mutant: Mutant, case: CaseResult) -> MutantOutcome:
    if case.exit_status == ExitStatus.ERROR:
        return "no_verdict"
    if case.verdict.first_failed in BUILT_IN:
        return "not_built"
    if case.expected == "pass":
        # What the app leaves open, one task's ticket may still ask for.
        if mutant.is_of_app and not (case.verdict.first_failed or PREFIX).startswith(PREFIX):
            return "caught"
        return "set_aside" if case.as_expected else "wrongly_caught"
    return "caught" if case.as_expected else "survived"


def _finding(mutant: Mutant, case: CaseResult, passing: set[str]) -> MutantResult:
    outcome = _outcome(mutant, case) if case.task in passing else "no_verdict"
    return MutantResult(
        task=mutant.task.id,
        name=mutant.name,
        operator=mutant.fault.operator,
        path=mutant.path,
        line=mutant.fault.line,
        outcome=outcome,
        caught_at=case.verdict.first_failed,
        why=mutant.why_set_aside,
        diff=mutant.diff() if outcome in ("survived", "wrongly_caught") else None,
    )
