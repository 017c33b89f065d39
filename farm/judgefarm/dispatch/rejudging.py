"""Which stored candidates to judge again, and what that changed."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from judgefarm.catalog.cases import reference_case, renewed_case
from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.tasks import BrokenTask, TaskFolder
from judgefarm.model.batch import GENERATE, MUTATE, REJUDGE, TRIAL, BadRow, BatchResult, CaseResult
from judgefarm.model.case import Before, Case, Submission
from judgefarm.model.errors import InputError
from judgefarm.model.record import Record
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import Status, Verdict
from judgefarm.store.batches import find_batches, list_batches
from judgefarm.store.cases import JudgedCase, judged_cases
from judgefarm.store.content import DamagedContent
from judgefarm.store.samples import Sample, distinct_bad_rows, distinct_samples
from judgefarm.store.store import Store


class VerdictSummary(Record):
    status: Status
    first_failed: str | None
    key: str


class VerdictChange(Record):
    task: str
    candidate: str
    labels: dict[str, str]
    digest: str
    """The candidate's hash, which tells apart two with one name."""
    before: VerdictSummary
    after: VerdictSummary
    unstable: bool
    parts: tuple[str, ...]
    """The inputs that differ, and `environment` if that does."""
    outdated: tuple[str, ...]
    """`base` and `ticket`, where the candidate's are no longer today's."""

    @property
    def is_settled(self) -> bool:
        """Whether the new verdict counts. If it does not, the earlier one stands."""
        return self.after.status != "error" and not self.unstable

    @property
    def is_change(self) -> bool:
        before, after = ((each.status, each.first_failed) for each in (self.before, self.after))
        return self.is_settled and before != after


@dataclass(frozen=True)
class RejudgePlan:
    taken: list[JudgedCase]
    submissions: list[Submission]
    untouched: list[JudgedCase]
    """The candidates whose task has not changed."""
    left_out: dict[str, int]
    """How many candidates there are for each task that the catalog lacks."""
    bad_rows: list[BadRow]
    """The bad rows of the candidates' batches."""
    damaged: list[str]
    """A message for each candidate that cannot be judged again, since the store has lost a file."""


def plan(
    store: Store, catalog: Catalog, batches: Sequence[str], suite: str | None, everything: bool
) -> RejudgePlan:
    """Chooses the candidates to rejudge, by their task alone: never by verdict, model or arm."""
    known = set(catalog.task_ids)
    wanted = {task.id for task in catalog.select(suite=suite)} if suite else None
    stored = cache(store.content.tree)
    damaged = []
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
        try:
            renewed = _renew(task, judged, store, stored)
        except DamagedContent as error:
            damaged.append(f"{case.task} {case.name}: {error}")
            untouched.append(judged)
            continue
        if everything or judged.is_retracted or renewed.case.inputs("") != case.inputs(""):
            taken.append(judged)
            submissions.append(renewed)
        else:
            untouched.append(judged)
    origins = find_batches(store, batches) if batches else list_batches(store)
    bad = distinct_bad_rows(store, [each for each in origins if each.command != REJUDGE])
    bad = [row for row in bad if wanted is None or row.counts_in(wanted)]
    return RejudgePlan(taken, submissions, untouched, dict(left_out), bad, damaged)


def compare(planned: RejudgePlan, batch: BatchResult, catalog: Catalog) -> list[VerdictChange]:
    return [
        _comparison(before, after, catalog.task(after.task))
        for before, after in zip(planned.taken, batch.cases, strict=True)
    ]


def outdated_tasks(compared: Sequence[VerdictChange]) -> dict[str, dict[str, int]]:
    """Counts by task the candidates that were made for an earlier `base`, or `ticket`."""
    return {
        part: dict(Counter(each.task for each in compared if part in each.outdated))
        for part in ("base", "ticket")
    }


def _latest(store: Store, ids: Sequence[str]) -> list[JudgedCase]:
    """Returns each candidate once, as it was last judged.

    An interrupted rejudge does not count, so that repeating it lists all of its changes. An error
    does not either, so that a rejudge which ended in one is tried again.
    """
    stored = (each for each in list_batches(store) if each.command not in (MUTATE, GENERATE))
    batches = [each for each in stored if each.finished or each.command != REJUDGE]
    latest: dict[Sample, JudgedCase] = {}
    submitted: list[list[Sample]] = []
    for batch in find_batches(store, ids) if ids else batches:
        if batch.command == TRIAL:
            if ids:
                raise InputError(f"{batch.batch} is a trial, which leaves nothing to judge again.")
            continue
        submitted.append([])
        for judged in judged_cases(store, batch.batch, with_retracted=True):
            case = judged.case
            sample = Sample.of_case(case)
            if batch.command != REJUDGE:
                submitted[-1].append(sample)
            counts = judged.verdict.status != "error" or judged.is_retracted or sample not in latest
            if counts and not case.probe and not case.broken:
                latest[sample] = judged
    distinct = distinct_samples(submitted)
    counted = {sample for copies in distinct.values() for sample in copies}
    return [j for each, j in latest.items() if each in counted or each.identity not in distinct]


def _renew(
    task: TaskFolder, judged: JudgedCase, store: Store, stored: Callable[[str], Tree]
) -> Submission:
    """Returns the case for today's task, whose files may replace any that the store has lost."""
    with suppress(DamagedContent):
        return renewed_case(task, judged.case, _before(judged), stored)
    for tree in reference_case(task).trees:
        store.add_tree(tree)
    return renewed_case(task, judged.case, _before(judged), stored)


def _before(judged: JudgedCase) -> Before:
    earlier, verdict = judged.case.before, judged.verdict
    return Before(
        batch=earlier.batch if earlier else judged.batch,
        status=verdict.status,
        first_failed=verdict.first_failed,
        inputs=verdict.inputs,
    )


def _comparison(before: JudgedCase, after: CaseResult, task: TaskFolder) -> VerdictChange:
    old, new = before.verdict, after.verdict
    return VerdictChange(
        task=after.task,
        candidate=after.candidate,
        labels=after.labels,
        digest=new.inputs.candidate,
        before=_summary(old),
        after=_summary(new),
        unstable=after.unstable,
        parts=(
            # The candidate is the same. Its stored hash may still cover the ignored files.
            *(part for part in old.inputs.differences(new.inputs) if part != "candidate"),
            *(
                ["candidate"]
                if before.case.submitted and old.inputs.candidate != new.inputs.candidate
                else []
            ),
            *(["environment"] if old.environment != new.environment else []),
        ),
        outdated=_outdated(before.case, task),
    )


def _summary(verdict: Verdict) -> VerdictSummary:
    return VerdictSummary(status=verdict.status, first_failed=verdict.first_failed, key=verdict.key)


def _outdated(case: Case, task: TaskFolder) -> tuple[str, ...]:
    try:
        old_base = case.candidate.base != task.base.digest
    except BrokenTask:
        old_base = True
    old_ticket = case.ticket not in (None, task.ticket_digest)
    return tuple(part for part, is_old in (("base", old_base), ("ticket", old_ticket)) if is_old)
