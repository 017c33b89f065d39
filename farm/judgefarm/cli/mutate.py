"""`mutate`."""

import json
import time
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Annotated

from typer import Option

from judgefarm.api import judging
from judgefarm.api.harness import Harness
from judgefarm.api.judging import USUAL_MUTANTS
from judgefarm.authoring.mutation.results import MutantResult, MutantTally, tally
from judgefarm.cli import options as o
from judgefarm.cli.batches import WITHOUT_WATCHING, batch_command
from judgefarm.cli.output import finish, out, plain, print_problems, print_table, took
from judgefarm.model.errors import InputError
from judgefarm.model.regression import PREFIX
from judgefarm.model.words import count

COUNTS = [name for name in MutantTally.model_fields if not name.startswith("share")]
COLOURS = {"+": "green", "-": "red"}


@batch_command(*WITHOUT_WATCHING)
def mutate(
    harness: Harness,
    tasks: o.TaskIds = None,
    of_app: Annotated[
        bool, Option("--app", help="Break the rest of the app, to test the regression checks.")
    ] = False,
    number: Annotated[
        int | None,
        Option(
            "--count", metavar="N", min=1, help=f"With --app: how many; {USUAL_MUTANTS} if unset."
        ),
    ] = None,
    seed: Annotated[
        int | None, Option("--seed", metavar="N", help="With --app: draws another sample.")
    ] = None,
    suite: o.Suite = None,
    shard: o.Shard = None,
    as_json: o.AsJson = False,
) -> None:
    """Put small faults into each reference, and list those that its judge lets through."""
    if not of_app and (number is not None or seed is not None):
        raise InputError("--count and --seed go with --app; without it, every mutant is judged.")
    began, sample = time.monotonic(), (number or USUAL_MUTANTS, seed or 0) if of_app else None
    result = judging.mutate(harness, tasks or (), suite, shard, sample)

    def print_result() -> None:
        _print_open_questions(result.mutants, result.stale)
        print_problems(result.problems, out)
        _print_tallies(result.mutants, took(result, time.monotonic() - began))

    finish(result, as_json, print_result)


def _print_open_questions(
    found: Sequence[MutantResult], stale: Mapping[str, Sequence[str]]
) -> None:
    for each in found:
        if each.diff:
            # As task.toml wants it.
            name = json.dumps(each.name, ensure_ascii=False)
            what = "was caught, though it is set aside" if each.why else "survived"
            out.print(plain(f"\n{each.task}: {name} {what}"), style="bold")
            hunks = each.diff[each.diff.index("\n@@") :].strip("\n").splitlines()
            for line in (each.path, *hunks):
                out.print(plain(f"  {line}"), style=COLOURS.get(line[:1]))
    rows = [(task, name) for task, names in stale.items() for name in names]
    print_table(("TASK OR APP", "SET ASIDE, BUT NO MUTANT HAS THIS NAME"), rows)


def _print_tallies(found: Sequence[MutantResult], time_taken: str) -> None:
    total = tally(found)
    shown = [name for name in COUNTS if getattr(total, name)]
    tallies = {task: tally(own) for task, own in groupby(found, lambda each: each.task)}
    print_table(
        ("TASK", *(name.replace("_", " ").upper() for name in shown)),
        [(task, *(getattr(own, name) for name in shown)) for task, own in tallies.items()],
    )
    parts = ", ".join(f"{getattr(total, name)} {name.replace('_', ' ')}" for name in shown)
    summary = f"{count(len(found), 'mutant')}: {parts or 'nothing to judge'} ({time_taken})"
    out.print(f"\n{summary}", style="bold")
    if total.share_of_all is not None:
        without = total.share_of_faults if total.set_aside or total.wrongly_caught else None
        more = "" if without is None else f", or {without:.1%} without those set aside"
        out.print(f"Caught: {total.share_of_all:.1%} of those that build{more}.")
    caught = [each.caught_at or "" for each in found if each.outcome == "caught"]
    if by_checks := sum(name.startswith(PREFIX) for name in caught):
        out.print(
            f"The judges caught {len(caught) - by_checks}, the regression checks {by_checks}."
        )
