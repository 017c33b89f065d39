"""The commands that make cases and judge them: judge, selftest, audit, rejudge and mutate."""

import json
import sys
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from judgefarm.api import judging
from judgefarm.api.judging import DEFAULT_MUTANTS, MutationResult, PredictionsResult, SelftestBatch
from judgefarm.authoring.mutation.results import MutantTally, tally
from judgefarm.candidates.changes import INPUT_LIMIT
from judgefarm.cli import options as o
from judgefarm.cli import output
from judgefarm.cli.batches import (
    OPTIONS,
    OPTIONS_EXCEPT_TRACE_AND_HEADED,
    CliHarness,
    batch_command,
)
from judgefarm.cli.output import err, out, plain, print_cases, print_problems, print_table
from judgefarm.model.batch import BatchResult
from judgefarm.model.errors import ExitStatus, InputError
from judgefarm.model.regression import PREFIX
from judgefarm.model.words import count
from judgefarm.reports.rendering.changes import changes_report

MUTANT_COUNTS = [name for name in MutantTally.model_fields if not name.startswith("share")]
DIFF_COLOURS = {"+": "green", "-": "red"}


@batch_command(*OPTIONS)
def judge(
    harness: CliHarness,
    task: Annotated[str | None, Argument(metavar="[TASK]", help="A task's id.")] = None,
    candidate: Annotated[
        str | None,
        Argument(
            metavar="[CANDIDATE]", help="A patch, a workspace, a report, or - for standard input."
        ),
    ] = None,
    predictions: Annotated[
        str | None,
        Option("--predictions", metavar="FILE", help="Judge each row of this SWE-bench file."),
    ] = None,
    suite: o.Suite = None,
    shard: o.Shard = None,
) -> None:
    """Judge a candidate, and name the first checkpoint that fails."""
    if predictions is not None:
        if task is not None:
            raise InputError("Give TASK and CANDIDATE, or --predictions, not both.")
        batch = judging.judge_predictions(harness, predictions, suite, shard)
        harness.finish(batch, _print_predictions)
    if task is None or candidate is None:
        raise InputError("Give TASK and CANDIDATE, or --predictions FILE.")
    if suite or shard:
        raise InputError("--suite and --shard need --predictions.")
    # An unknown task must be reported before the command waits for standard input.
    harness.catalog.task(task)
    if not candidate:
        raise InputError("CANDIDATE is empty. Give a file, a folder or -.")
    source = sys.stdin.buffer.read(INPUT_LIMIT + 1) if candidate == "-" else Path(candidate)
    name = candidate.encode(errors="replace").decode()
    (case,) = judging.judge(harness, [(task, source, name)]).cases
    if harness.as_json:
        output.print_json(case.verdict)
    else:
        output.print_verdict(case)
    raise Exit(case.exit_status)


def _print_predictions(batch: PredictionsResult, time_taken: str) -> None:
    print_cases(batch.cases)
    print_problems(batch.errors, out)
    by_model: dict[str, Counter[ExitStatus]] = defaultdict(Counter)
    for case in batch.cases:
        by_model[case.labels["model"]][case.exit_status] += 1
    for model in (model for row in batch.bad_rows for model in row.models):
        by_model[model][ExitStatus.BAD_INPUT] += 1
    out.print()
    for model, statuses in by_model.items():
        parts = [f"{model}: {statuses[ExitStatus.OK]} of {statuses.total()} passed"]
        if bad := statuses[ExitStatus.BAD_INPUT]:
            parts.append(f"{count(bad, 'bad row')} not judged")
        if errors := statuses[ExitStatus.ERROR]:
            parts.append(f"{errors} with an error, or unstable")
        out.print(plain("; ".join(parts)))
    skipped = f"; {count(len(batch.bad_rows), 'bad row')} not judged" if batch.bad_rows else ""
    cases = count(len(batch.cases), "case")
    out.print(f"{cases} in batch {batch.batch} ({time_taken}){skipped}", style="bold")


@batch_command(*OPTIONS)
def selftest(
    harness: CliHarness, tasks: o.TaskIds = None, suite: o.Suite = None, shard: o.Shard = None
) -> None:
    """Check that each task's seed fails and its reference passes."""
    harness.finish(judging.selftest(harness, tasks or (), suite, shard), _print_selftest)


def _print_selftest(batch: SelftestBatch, time_taken: str) -> None:
    _print_batch(batch, time_taken)
    for app, differences in batch.builds.items():
        out.print(f"A slot's build of {app} is not what its own `vite build` makes:", style="red")
        out.print(plain("\n".join(f"  {each}" for each in differences)))
    if batch.builds:
        out.print('Its verdicts cannot be trusted. Judge it with `builder = "commands"`.')


@batch_command(*OPTIONS)
def audit(
    harness: CliHarness, tasks: o.TaskIds = None, suite: o.Suite = None, shard: o.Shard = None
) -> None:
    """Check that each variant passes, or fails where it says."""
    harness.finish(judging.audit(harness, tasks or (), suite, shard), _print_batch)


def _print_batch(batch: BatchResult, time_taken: str) -> None:
    print_cases(batch.cases)
    if isinstance(batch, judging.AuditBatch):
        rows = [(task, ", ".join(names)) for task, names in batch.unproven.items()]
        print_table(("TASK", "CHECKPOINTS AT WHICH NEITHER THE SEED NOR A VARIANT FAILS"), rows)
    print_problems([case for case in batch.cases if case.exit_status], out)
    counts = {
        "as expected": sum(case.exit_status == ExitStatus.OK for case in batch.cases),
        "not as expected": sum(case.exit_status == ExitStatus.FAILED for case in batch.cases),
        "with an error": sum(case.verdict.status == "error" for case in batch.cases),
        "unstable": sum(case.unstable for case in batch.cases),
    }
    _print_summary(count(len(batch.cases), "case"), counts, time_taken)


def _print_summary(total: str, counts: dict[str, int], time_taken: str) -> None:
    parts = ", ".join(f"{number} {label}" for label, number in counts.items() if number)
    out.print(f"\n{total}: {parts or 'nothing to judge'} ({time_taken})", style="bold")


@batch_command(*OPTIONS_EXCEPT_TRACE_AND_HEADED)
def rejudge(
    harness: CliHarness,
    batches: Annotated[
        list[str] | None,
        Argument(metavar="[BATCH]...", help="Ids of batches or experiments; by default all."),
    ] = None,
    everything: Annotated[
        bool, Option("--all", help="Every candidate, as after a new engine or browser.")
    ] = False,
    suite: o.Suite = None,
) -> None:
    """Judge stored candidates with today's judges, and list what changed."""
    result = judging.rejudge(harness, batches or (), suite, everything=everything)
    for problem in result.plan.damaged:
        err.print(plain(f"Not rejudged. {problem}"), style="red")
    harness.finish(result, _print_changes)


def _print_changes(result: judging.RejudgeResult, _: str) -> None:
    print(plain(changes_report(result.plan, result.compared, result.batch)))
    print_problems(result.errors, err)


@batch_command(*OPTIONS_EXCEPT_TRACE_AND_HEADED)
def mutate(
    harness: CliHarness,
    tasks: o.TaskIds = None,
    of_app: Annotated[
        bool, Option("--app", help="Break the rest of the app, to test the regression checks.")
    ] = False,
    number: Annotated[
        int | None,
        Option("--count", metavar="N", min=1, help=f"With --app; by default {DEFAULT_MUTANTS}."),
    ] = None,
    seed: Annotated[
        int | None, Option("--seed", metavar="N", help="With --app: draws another sample.")
    ] = None,
    suite: o.Suite = None,
    shard: o.Shard = None,
) -> None:
    """Put small faults into each reference, and list those that its judge lets through."""
    if not of_app and (number is not None or seed is not None):
        raise InputError("--count and --seed go with --app; without it, every mutant is judged.")
    sample = (number or DEFAULT_MUTANTS, seed or 0) if of_app else None
    harness.finish(judging.mutate(harness, tasks or (), suite, shard, sample), _print_mutation)


def _print_mutation(result: MutationResult, time_taken: str) -> None:
    for each in result.mutants:
        if each.diff:
            # The name is quoted as task.toml needs it.
            name = json.dumps(each.name, ensure_ascii=False)
            what = "was caught, though it is set aside" if each.why else "survived"
            out.print(plain(f"\n{each.task}: {name} {what}"), style="bold")
            hunks = each.diff[each.diff.index("\n@@") :].strip("\n").splitlines()
            for line in (each.path, *hunks):
                out.print(plain(f"  {line}"), style=DIFF_COLOURS.get(line[:1]))
    rows = [(task, name) for task, names in result.stale.items() for name in names]
    print_table(("TASK OR APP", "SET ASIDE, BUT NO MUTANT HAS THIS NAME"), rows)
    print_problems(result.problems, out)
    _print_tallies(result, time_taken)


def _print_tallies(result: MutationResult, time_taken: str) -> None:
    total, mutants = result.total, result.mutants
    labels = {name: name.replace("_", " ") for name in MUTANT_COUNTS if getattr(total, name)}
    tallies = {task: tally(own) for task, own in groupby(mutants, lambda each: each.task)}
    rows = [(task, *(getattr(own, name) for name in labels)) for task, own in tallies.items()]
    print_table(("TASK", *map(str.upper, labels.values())), rows)
    counts = {label: getattr(total, name) for name, label in labels.items()}
    _print_summary(count(len(mutants), "mutant"), counts, time_taken)
    if total.share_of_all is not None:
        without = total.share_of_faults if total.set_aside or total.wrongly_caught else None
        more = "" if without is None else f", or {without:.1%} without those set aside"
        out.print(f"Caught: {total.share_of_all:.1%} of those that build{more}.")
    caught = [each.caught_at or "" for each in mutants if each.outcome == "caught"]
    if by_checks := sum(name.startswith(PREFIX) for name in caught):
        out.print(
            f"The judges caught {len(caught) - by_checks}, the regression checks {by_checks}."
        )
