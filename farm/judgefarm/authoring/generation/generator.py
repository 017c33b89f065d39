"""Tries faults, and keeps those that make a task: the base fails, and the reference passes.

Faults are kept or dropped in the pool's order, so the tasks do not depend on how they are judged.
"""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from judgefarm.authoring.generation.faults import rank
from judgefarm.authoring.generation.pool import Fault, Target, faults_of
from judgefarm.authoring.generation.tickets import Symptom, symptom_of, ticket_of, title_of
from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.cases import base_case, fault_case
from judgefarm.catalog.generated import GeneratedTask
from judgefarm.model.case import Submission
from judgefarm.model.errors import SetupError
from judgefarm.model.generated import GeneratedRow
from judgefarm.model.regression import PREFIX
from judgefarm.model.specs import is_spec
from judgefarm.model.steps import read_steps
from judgefarm.model.task import BUILT_IN
from judgefarm.model.text import read_text
from judgefarm.model.verdict import Verdict

log = logging.getLogger(__name__)

Reason = Literal[
    "does not build",
    "fails no check",
    "gets no verdict",
    "fails otherwise as a task",
    "makes no usable report",
    "repeats a report",
]
Judge = Callable[[Sequence[Submission]], list[Verdict]]

# Different faults may show alike. More of them than this would teach a model only to guess.
MOST_ALIKE = 3
SMALLEST_BATCH, LARGEST_BATCH = 8, 120
SIZES = (2, 2, 3)
SHUFFLES = 5


@dataclass(frozen=True)
class Finding:
    fault: Fault
    symptom: Symptom


Group = tuple[Finding, ...]
"""The faults of one task."""


class Generator:
    def __init__(self, targets: Sequence[Target], seed: int, judge: Judge) -> None:
        self.dropped = Counter[Reason]()
        self._pool, self._seed, self._judge_batch = faults_of(targets, seed), seed, judge
        self._found: list[Finding] = []
        self._alike = Counter[Symptom]()

    def rows(self, count: int, combined: int) -> list[GeneratedRow]:
        """Returns up to `count` tasks, of which up to `combined` have several faults."""
        groups = self._combine(self._singles(count - combined), combined)
        singles = [(each,) for each in self._singles(count - len(groups))]
        return [_row(group) for group in (*singles, *groups)]

    def _singles(self, count: int) -> list[Finding]:
        while (lacking := count - len(self._found)) > 0:
            size = min(LARGEST_BATCH, max(SMALLEST_BATCH, lacking * 3 // 2))
            if not (faults := list(islice(self._pool, size))):
                break
            self._keep(self._caught(faults))
            log.info("%d of %d faults found.", min(count, len(self._found)), count)
        return self._found[:count]

    def _caught(self, faults: Sequence[Fault]) -> list[tuple[Fault, str]]:
        """Returns the faults that build and fail a check, each with the first that it fails."""
        whole = {target: target.draft() for target in {fault.target for fault in faults}}
        cases = [fault_case(whole[f.target], f"fault {f.place.id}", f.file) for f in faults]
        caught = []
        for fault, verdict in zip(faults, self._judge(cases), strict=True):
            if verdict.status == "error":
                self.dropped["gets no verdict"] += 1
            elif not verdict.first_failed or verdict.first_failed in BUILT_IN:
                self.dropped["does not build" if verdict.first_failed else "fails no check"] += 1
            else:
                caught.append((fault, verdict.first_failed.removeprefix(PREFIX)))
        return caught

    def _keep(self, caught: Sequence[tuple[Fault, str]]) -> None:
        drafts = [(fault.target, _draft([fault], [check])) for fault, check in caught]
        symptoms = self._symptoms([task for _, task in drafts])
        healthy = self._pass_without_seed(drafts)
        for (fault, _), symptom, is_healthy in zip(caught, symptoms, healthy, strict=True):
            if not symptom or not is_healthy:
                self.dropped["fails otherwise as a task"] += 1
            elif not symptom.is_fit:
                self.dropped["makes no usable report"] += 1
            elif self._alike[symptom] == MOST_ALIKE:
                self.dropped["repeats a report"] += 1
            else:
                self._alike[symptom] += 1
                self._found.append(Finding(fault, symptom))

    def _combine(self, singles: Sequence[Finding], count: int) -> list[Group]:
        """Returns groups in which each fault shows just as it does alone, so the report is true."""
        kept: list[Group] = []
        drawn = _groups(singles, self._seed)
        while groups := list(islice(drawn, min(LARGEST_BATCH, count - len(kept)))):
            parts = [(group, each) for group in groups for each in group]
            alone = [
                _draft([f.fault for f in group], [each.symptom.check]) for group, each in parts
            ]
            shown = zip(parts, self._symptoms(alone), strict=True)
            masked = {id(group) for (group, each), symptom in shown if symptom != each.symptom}
            groups = [group for group in groups if id(group) not in masked]
            healthy = self._pass_without_seed([(g[0].fault.target, _draft_of(g)) for g in groups])
            kept += (group for group, is_healthy in zip(groups, healthy, strict=True) if is_healthy)
            log.info("%d of %d combinations found.", len(kept), count)
        return kept

    def _symptoms(self, drafts: Sequence[GeneratedTask]) -> list[Symptom | None]:
        """Returns how each task's base fails, if that is where it should."""
        verdicts = self._judge([base_case(task) for task in drafts])
        return [_symptom(task, verdict) for task, verdict in zip(drafts, verdicts, strict=True)]

    def _pass_without_seed(self, drafts: Sequence[tuple[Target, GeneratedTask]]) -> list[bool]:
        cases = [base_case(target.draft("", task.row.fails_at)) for target, task in drafts]
        return [verdict.status == "pass" for verdict in self._judge(cases)]

    def _judge(self, cases: Sequence[Submission]) -> list[Verdict]:
        verdicts = self._judge_batch(cases) if cases else []
        # To drop a fault for the machine's sake would give this seed other tasks than it should.
        for verdict in verdicts:
            if verdict.fault in ("setup", "killed", "deadline"):
                raise SetupError(
                    f"A fault in {verdict.task} got no verdict: {verdict.reason}\n"
                    "Repeat the command. It reuses the verdicts so far."
                )
        return verdicts


def _symptom(task: GeneratedTask, verdict: Verdict) -> Symptom | None:
    failure = next((each for each in verdict.checkpoints if each.status == "fail"), None)
    if not failure or failure.name != task.file.seed_fails_at:
        return None
    if "steps" not in verdict.evidence:
        raise SetupError("`gc` has removed the steps of an earlier verdict. Add --fresh.")
    console = read_text(path) if (path := verdict.evidence.get("console")) else ""
    with verdict.evidence["steps"].open(encoding="utf-8") as file:
        return symptom_of(failure, task.judge.checkpoints[failure.name], read_steps(file), console)


def _groups(singles: Sequence[Finding], seed: int) -> Iterator[Group]:
    """Yields distinct groups, each within one app and one split, and in different files."""
    pools: dict[tuple[Target, str], list[Finding]] = {}
    # A task's judge stops at its first failure, and a test's steps are in wall time.
    for each in singles:
        if not each.fault.target.task and not is_spec(each.symptom.check):
            pools.setdefault((each.fault.target, each.fault.place.split), []).append(each)
    seen: set[frozenset[str]] = set()
    for shuffle in range(SHUFFLES):
        groups = (group for pool in pools.values() for group in _dealt(pool, rank(seed, shuffle)))
        for group in sorted(groups, key=lambda g: rank(seed, g[0].fault.place.id, "order")):
            if (places := frozenset(each.fault.place.id for each in group)) not in seen:
                seen.add(places)
                yield group


def _dealt(pool: Sequence[Finding], seed: str) -> Iterator[Group]:
    group: list[Finding] = []
    for each in sorted(pool, key=lambda each: rank(seed, each.fault.place.id)):
        paths, checks = {f.fault.place.path for f in group}, {f.symptom.check for f in group}
        if each.fault.place.path not in paths and each.symptom.check not in checks:
            group.append(each)
        if len(group) == SIZES[int(rank(seed, group[0].fault.place.id), 16) % len(SIZES)]:
            yield tuple(group)
            group = []


def _draft(faults: Sequence[Fault], checks: Sequence[str]) -> GeneratedTask:
    source = broken = faults[0].target.origin.source
    for fault in faults:
        broken = broken.changed(fault.file)
    return faults[0].target.draft(make_patch(source, broken).decode(), checks)


def _draft_of(group: Group) -> GeneratedTask:
    return _draft([each.fault for each in group], [each.symptom.check for each in group])


def _row(group: Group) -> GeneratedRow:
    symptoms = [each.symptom for each in group]
    fields = {
        "split": group[0].fault.place.split,
        "title": title_of(symptoms),
        "faults": tuple(each.fault.place.id for each in group),
        "ticket": ticket_of(symptoms),
    }
    return _draft_of(group).row.model_copy(update=fields)
