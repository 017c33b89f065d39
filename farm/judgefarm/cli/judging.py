"""The commands that make cases and run them: judge, selftest, audit and rejudge."""

import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from judgefarm.api import judging
from judgefarm.api.harness import Harness
from judgefarm.candidates.changes import INPUT_LIMIT
from judgefarm.cli import options as o
from judgefarm.cli.batches import OPTIONS, WITHOUT_WATCHING, batch_command
from judgefarm.cli.output import (
    err,
    finish,
    out,
    plain,
    print_batch,
    print_cases,
    print_json,
    print_problems,
    print_verdict,
    took,
)
from judgefarm.model.errors import ExitStatus, InputError
from judgefarm.model.words import count
from judgefarm.reports.rendering.changes import changes_report


@batch_command(*OPTIONS)
def judge(
    harness: Harness,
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
    as_json: o.AsJson = False,
) -> None:
    """Judge a candidate, and name the first checkpoint that fails."""
    if predictions is not None:
        if task is not None:
            raise InputError("Give TASK and CANDIDATE, or --predictions, not both.")
        began = time.monotonic()
        judged = judging.judge_predictions(harness, predictions, suite, shard)
        finish(judged, as_json, lambda: _print_predictions(judged, time.monotonic() - began))
    if task is None or candidate is None:
        raise InputError("Give TASK and CANDIDATE, or --predictions FILE.")
    if suite or shard:
        raise InputError("--suite and --shard choose among --predictions.")
    if not candidate:
        raise InputError("CANDIDATE is empty. Give a file, a folder or -.")
    source = sys.stdin.buffer.read(INPUT_LIMIT + 1) if candidate == "-" else Path(candidate)
    name = candidate.encode(errors="replace").decode()
    (case,) = judging.judge(harness, [(task, source, name)]).cases
    if as_json:
        print_json(case.verdict)
    else:
        print_verdict(case)
    raise Exit(case.exit_status)


def _print_predictions(batch: judging.PredictionsResult, seconds: float) -> None:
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
    out.print(f"{cases} in batch {batch.batch} ({took(batch, seconds)}){skipped}", style="bold")


@batch_command(*OPTIONS)
def selftest(
    harness: Harness,
    tasks: o.TaskIds = None,
    suite: o.Suite = None,
    shard: o.Shard = None,
    as_json: o.AsJson = False,
) -> None:
    """Check that each task's seed fails and its reference passes."""
    began = time.monotonic()
    batch = judging.selftest(harness, tasks or (), suite, shard)
    finish(batch, as_json, lambda: print_batch(batch, time.monotonic() - began))


@batch_command(*OPTIONS)
def audit(
    harness: Harness,
    tasks: o.TaskIds = None,
    suite: o.Suite = None,
    shard: o.Shard = None,
    as_json: o.AsJson = False,
) -> None:
    """Check that each variant passes, or fails where it says."""
    began = time.monotonic()
    batch = judging.audit(harness, tasks or (), suite, shard)
    finish(batch, as_json, lambda: print_batch(batch, time.monotonic() - began, batch.unproven))


@batch_command(*WITHOUT_WATCHING)
def rejudge(
    harness: Harness,
    batches: Annotated[
        list[str] | None,
        Argument(metavar="[BATCH]...", help="Ids of batches or experiments; by default all."),
    ] = None,
    everything: Annotated[
        bool, Option("--all", help="Every candidate, as after a new engine or browser.")
    ] = False,
    suite: o.Suite = None,
    as_json: o.AsJson = False,
) -> None:
    """Judge stored candidates with today's judges, and list what changed."""
    result = judging.rejudge(harness, batches or (), suite, everything=everything)
    for problem in result.plan.damaged:
        err.print(plain(f"Not rejudged. {problem}"), style="red")

    def print_changes() -> None:
        print(plain(changes_report(result.plan, result.compared, result.batch)))
        print_problems(result.errors, err)

    finish(result, as_json, print_changes)
