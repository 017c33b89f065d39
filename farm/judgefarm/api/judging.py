"""The operations that make cases and judge them."""

import logging
from collections.abc import Iterable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path

from pydantic import Field, InstanceOf, field_serializer

from judgefarm.api.harness import Harness, chosen_tasks, shard_of
from judgefarm.authoring.mutation.mutants import (
    app_mutants,
    mutants_of,
    stale_app_names,
    stale_names,
)
from judgefarm.authoring.mutation.results import MutantResult, MutantTally, findings, tally
from judgefarm.candidates.predictions import Prediction, read_predictions
from judgefarm.catalog.cases import (
    audit_cases,
    candidate_case,
    reference_case,
    refused_case,
    selftest_cases,
)
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.dispatch import rejudging
from judgefarm.dispatch.batch import BatchObserver
from judgefarm.dispatch.pool import usable_cores
from judgefarm.dispatch.rejudging import RejudgePlan, VerdictChange
from judgefarm.model.batch import JUDGE, MUTATE, REJUDGE, BadRow, BatchResult, CaseResult
from judgefarm.model.case import Policy, Submission
from judgefarm.model.errors import ExitStatus, InputError, SetupError
from judgefarm.model.text import read_input
from judgefarm.model.words import count
from judgefarm.store.experiments import batches_of
from judgefarm.store.store import require_store

log = logging.getLogger(__name__)

DEFAULT_MUTANTS = 300
MOST_BAD_ROWS_LOGGED = 50


class PredictionsResult(BatchResult):
    bad_rows: tuple[BadRow, ...]

    @property
    def exit_status(self) -> ExitStatus:
        return max(super().exit_status, ExitStatus.BAD_INPUT if self.bad_rows else ExitStatus.OK)

    @field_serializer("bad_rows")
    def _lines_and_problems(self, rows: tuple[BadRow, ...]) -> list[dict[str, object]]:
        return [row.model_dump(include={"line", "problem"}) for row in rows]


class SelftestBatch(BatchResult):
    builds: dict[str, list[str]] = Field(exclude_if=lambda builds: not builds)
    """For each Vite app whose build on a slot is not the app's own, how it differs."""

    @property
    def exit_status(self) -> ExitStatus:
        return ExitStatus.ERROR if self.builds else super().exit_status


class AuditBatch(BatchResult):
    unproven: dict[str, list[str]]
    """For each task, the checkpoints at which neither the seed nor a variant fails."""


class RejudgeResult(BatchResult):
    changes: tuple[VerdictChange, ...]
    outdated: dict[str, dict[str, int]]
    left_out: dict[str, int]
    compared: tuple[VerdictChange, ...] = Field(exclude=True)
    plan: InstanceOf[RejudgePlan] = Field(exclude=True)

    @property
    def exit_status(self) -> ExitStatus:
        return ExitStatus.OK if self.ok else ExitStatus.ERROR


class MutationResult(BatchResult):
    mutants: tuple[MutantResult, ...]
    total: MutantTally
    stale: dict[str, list[str]]
    """For each task or app, the names that are set aside but match no mutant."""
    problems: tuple[CaseResult, ...] = Field(exclude=True)
    """References that do not pass, and mutants that got no verdict."""

    @property
    def exit_status(self) -> ExitStatus:
        return ExitStatus.ERROR if self.errors else ExitStatus.OK if self.ok else ExitStatus.FAILED


def judge(
    harness: Harness,
    candidates: Iterable[tuple[str, Path | bytes | InputError, str]],
    policy: Policy | None = None,
    observer: BatchObserver | None = None,
    *,
    refuses_unreadable: bool = False,
) -> BatchResult:
    """Judges candidates, each given as its task's id, its path or content, and its name.

    An error in place of the content, and with `refuses_unreadable` a path that cannot be read,
    fails at `applies`.
    """
    submissions = []
    for id, source, name in candidates:
        if observer and observer.cancelled.is_set():
            raise CancelledError
        task = harness.catalog.task(id)
        if isinstance(source, InputError):
            submissions.append(refused_case(task, name, str(source)))
            continue
        try:
            submissions.append(candidate_case(task, source, name, harness.store.content.find))
        except InputError as error:
            if not refuses_unreadable:
                raise
            # This raises in turn if the task is at fault, and not the candidate.
            submissions.append(refused_case(task, name, str(error)))
    return harness.run(JUDGE, submissions, (), policy, observer)


def judge_predictions(
    harness: Harness, file: str, suite: str | None, shard: str | None
) -> PredictionsResult:
    """Judges each row of a SWE-bench predictions file. Bad rows are stored with the batch."""
    catalog, part = harness.catalog, shard_of(shard)
    rows, bad = read_predictions(read_input(Path(file)), set(catalog.task_ids))
    for bad_row in bad[:MOST_BAD_ROWS_LOGGED]:
        log.error("%s, line %d: %s", file, bad_row.line, bad_row.problem)
    if len(bad) > MOST_BAD_ROWS_LOGGED:
        log.error("And %s.", count(len(bad) - MOST_BAD_ROWS_LOGGED, "more bad row"))
    if not rows:
        raise InputError(f"{file} holds no prediction that can be judged.")
    if suite:
        chosen = {task.id for task in catalog.select(suite=suite)}
        rows = [row for row in rows if row.task in chosen]
        bad = [row for row in bad if row.counts_in(chosen)]
    tasks = {row.task: catalog.task(row.task) for row in rows}
    find_base = harness.store.content.find

    def submission(row: Prediction) -> Submission:
        name = f"{row.model} #{row.sample}" if row.sample > 1 else row.model
        labels = {"model": row.model, "sample": str(row.sample)}
        return candidate_case(tasks[row.task], row.patch, name, find_base, labels)

    # Each patch is applied by a git process.
    with ThreadPoolExecutor(usable_cores()) as threads:
        batch = harness.run(JUDGE, list(threads.map(submission, rows[part])), bad)
    ok = batch.ok and not bad
    return PredictionsResult(batch=batch.batch, ok=ok, cases=batch.cases, bad_rows=tuple(bad))


def selftest(
    harness: Harness, ids: Sequence[str], suite: str | None, shard: str | None
) -> SelftestBatch:
    """Checks that each task's seed fails and its reference passes, built as the app builds it."""
    part, tasks = shard_of(shard), chosen_tasks(harness.catalog, "selftest", ids, suite)
    batch = harness.run("selftest", [case for task in tasks for case in selftest_cases(task)][part])
    built = {case.task for case in batch.cases if case.verdict.status == "pass"}
    by_app = {t.app.name: t for t in tasks if t.id in built and not t.app.file.commands}
    builds = {app: found for app, task in by_app.items() if (found := _build_differences(task))}
    ok = batch.ok and not builds
    return SelftestBatch(batch=batch.batch, ok=ok, cases=batch.cases, builds=builds)


def _build_differences(task: TaskFolder) -> list[str]:
    # Importing the kit is slow, and few commands need it in this process.
    from judgefarm.authoring.own_build import build_differences

    try:
        return build_differences(task)
    except SetupError as error:
        return [str(error)]


def audit(harness: Harness, ids: Sequence[str], suite: str | None, shard: str | None) -> AuditBatch:
    """Checks that each variant passes, or fails where it says."""
    part, tasks = shard_of(shard), chosen_tasks(harness.catalog, "audit", ids, suite)
    batch = harness.run("audit", [case for task in tasks for case in audit_cases(task)][part])
    return AuditBatch(**dict(batch), unproven={t.id: list(t.unproven) for t in tasks if t.unproven})


def rejudge(
    harness: Harness, ids: Sequence[str], suite: str | None, *, everything: bool
) -> RejudgeResult:
    """Judges stored candidates with today's judges. `ids` name batches or experiments."""
    require_store(harness.store_folder)
    named = [batch for id in ids for batch in batches_of(harness.store, id)]
    plan = rejudging.plan(harness.store, harness.catalog, named, suite, everything)
    batch = harness.run(REJUDGE, plan.submissions)
    compared = rejudging.compare(plan, batch, harness.catalog)
    return RejudgeResult(
        batch=batch.batch,
        ok=all(each.is_settled for each in compared) and not plan.damaged,
        cases=batch.cases,
        changes=tuple(each for each in compared if each.is_change),
        outdated=rejudging.outdated_tasks(compared),
        left_out=plan.left_out,
        compared=tuple(compared),
        plan=plan,
    )


def mutate(
    harness: Harness,
    ids: Sequence[str],
    suite: str | None,
    shard: str | None,
    sample: tuple[int, int] | None = None,
) -> MutationResult:
    """Judges all mutants of the references, or a `sample` (count, seed) of the app's mutants."""
    part, tasks = shard_of(shard), chosen_tasks(harness.catalog, MUTATE, ids, suite)
    if sample:
        mutants = sorted(app_mutants(tasks, *sample)[part], key=lambda mutant: mutant.task.id)
        stale = stale_app_names(tasks)
    else:
        by_task = {task: mutants_of(task) for task in tasks}
        stale = {t.id: names for t, own in by_task.items() if (names := stale_names(t, own))}
        mutants = [mutant for own in by_task.values() for mutant in own][part]
    references = [reference_case(task) for task in dict.fromkeys(each.task for each in mutants)]
    batch = harness.run(MUTATE, [*references, *(each.submission() for each in mutants)])
    controls, results = batch.cases[: len(references)], batch.cases[len(references) :]
    found = findings(mutants, results, controls)
    problems = [case for case in controls if case.exit_status]
    problems += [case for case in results if case.exit_status == ExitStatus.ERROR]
    return MutationResult(
        batch=batch.batch,
        ok=not (problems or stale or any(each.diff for each in found)),
        cases=batch.cases,
        mutants=tuple(found),
        total=tally(found),
        stale=stale,
        problems=tuple(problems),
    )
