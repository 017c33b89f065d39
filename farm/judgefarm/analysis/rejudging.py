"""Which stored candidates to judge again, and what that changed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from judgefarm.catalog.cases import renewed_case
from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.tasks import BrokenTask, TaskFolder
from judgefarm.model.batch import MUTATE, BatchResult, CaseResult
from judgefarm.model.case import Before, Case, Submission
from judgefarm.model.errors import InputError
from judgefarm.model.record import Record
from judgefarm.model.trial import COMMAND as TRIAL
from judgefarm.model.verdict import Status, Verdict
from judgefarm.store.history import Judged, find_batches, judged_cases, list_batches
from judgefarm.store.store import Store

COMMAND = "rejudge"


class Side(Record):
    status: Status
    first_failed: str | None
    key: str


class Comparison(Record):
    task: str
    candidate: str
    labels: dict[str, str]
    digest: str
    """The candidate's hash, which tells apart two with one name."""
    before: Side
    after: Side
    unstable: bool
    parts: tuple[str, ...]
    """The inputs that differ, and `environment` if that does."""
    outdated: tuple[str, ...]
    """`base` and `ticket`, where the candidate's are no longer today's."""

    @property
    def is_settled(self) -> bool:
        """If it is not, the earlier verdict stands."""
        return self.after.status != "error" and not self.unstable

    @property
    def is_change(self) -> bool:
        before, after = ((each.status, each.first_failed) for each in (self.before, self.after))
        return self.is_settled and before != after


@dataclass(frozen=True)
class Plan:
    taken: list[Judged]
    submissions: list[Submission]
    untouched: list[Judged]
    """Those whose task has not changed."""
    left_out: dict[str, int]
    """How many candidates there are for each task that the catalog lacks."""


def plan(
    store: Store, catalog: Catalog, batches: Sequence[str], suite: str | None, everything: bool
) -> Plan:
    """Only the task decides whether a candidate is taken: never its verdict, model or arm."""
    known = set(catalog.task_ids)
    wanted = {task.id for task in catalog.select(suite=suite)} if suite else None
    stored = cache(store.content.tree)
    taken, submissions, untouched = [], [], []
    left_out = Counter[str]()
    for judged in _latest(store, batches):
        case = judged.case
        if wanted is not None and case.task not in wanted:
            continue
        if case.task not in known:
            left_out[case.task] += 1
            continue
        task = catalog.task(case.task)
        renewed = renewed_case(task, case, _before(judged), stored)
        if everything or judged.is_retracted or renewed.case.inputs("") != case.inputs(""):
            taken.append(judged)
            submissions.append(renewed)
        else:
            untouched.append(judged)
    return Plan(taken, submissions, untouched, dict(left_out))


def compare(planned: Plan, batch: BatchResult, catalog: Catalog) -> list[Comparison]:
    return [
        _comparison(before, after, catalog.task(after.task))
        for before, after in zip(planned.taken, batch.cases, strict=True)
    ]


def outdated_tasks(compared: Sequence[Comparison]) -> dict[str, dict[str, int]]:
    """For `base` and `ticket`: by task, how many candidates were made for an earlier one."""
    return {
        part: dict(Counter(each.task for each in compared if part in each.outdated))
        for part in ("base", "ticket")
    }


def _latest(store: Store, ids: Sequence[str]) -> list[Judged]:
    """Each candidate once, as it was last judged.

    An interrupted rejudge does not count, so that repeating it lists all of its changes. An error
    does not either, so that a rejudge which ended in one is tried again.
    """
    stored = (each for each in list_batches(store) if each.command != MUTATE)
    batches = [each for each in stored if each.finished or each.command != COMMAND]
    latest: dict[object, Judged] = {}
    for batch in find_batches(store, ids) if ids else batches:
        if batch.command == TRIAL:
            if ids:
                raise InputError(f"{batch.batch} is a trial, which leaves nothing to judge again.")
            continue
        for judged in judged_cases(store, batch.batch, with_retracted=True):
            case = judged.case
            which = (case.task, case.name, frozenset(case.labels.items()), case.candidate)
            is_news = judged.verdict.status != "error" or judged.is_retracted or which not in latest
            if is_news and not case.probe and not case.broken:
                latest[which] = judged
    return list(latest.values())


def _before(judged: Judged) -> Before:
    earlier, verdict = judged.case.before, judged.verdict
    return Before(
        batch=earlier.batch if earlier else judged.batch,
        status=verdict.status,
        first_failed=verdict.first_failed,
        inputs=verdict.inputs,
    )


def _comparison(before: Judged, after: CaseResult, task: TaskFolder) -> Comparison:
    old, new = before.verdict, after.verdict
    return Comparison(
        task=after.task,
        candidate=after.candidate,
        labels=after.labels,
        digest=new.inputs.candidate,
        before=_side(old),
        after=_side(new),
        unstable=after.unstable,
        parts=(
            *old.inputs.differences(new.inputs),
            *["environment"] * (old.environment != new.environment),
        ),
        outdated=_outdated(before.case, task),
    )


def _side(verdict: Verdict) -> Side:
    return Side(status=verdict.status, first_failed=verdict.first_failed, key=verdict.key)


def _outdated(case: Case, task: TaskFolder) -> tuple[str, ...]:
    try:
        old_base = case.candidate.base != task.base.digest
    except BrokenTask:
        old_base = True
    old_ticket = case.ticket not in (None, task.ticket_digest)
    return ("base",) * old_base + ("ticket",) * old_ticket
