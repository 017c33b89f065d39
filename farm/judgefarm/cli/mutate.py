"""`mutate`."""

import json
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from itertools import groupby
from typing import Annotated

from typer import Exit, Option

from judgefarm.analysis.mutation import Finding, Tally, findings, tally
from judgefarm.authoring.mutation.app_mutants import app_mutants, stale_app_names
from judgefarm.authoring.mutation.mutants import mutants_of, stale_names
from judgefarm.catalog.cases import reference_case
from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.output import out, plain, print_json, print_problems, print_table, took
from judgefarm.cli.running import How, chosen_tasks, shard_of
from judgefarm.model.batch import MUTATE
from judgefarm.model.errors import InputError
from judgefarm.model.regression import PREFIX
from judgefarm.model.words import count
from judgefarm.store.store import Store

COUNTS = [name for name in Tally.model_fields if not name.startswith("share")]
COLOURS = {"+": "green", "-": "red"}
USUAL_COUNT = 300


def mutate(
    tasks: o.TaskIds = None,
    of_app: Annotated[
        bool, Option("--app", help="Break the rest of the app, to test the regression checks.")
    ] = False,
    number: Annotated[
        int | None,
        Option(
            "--count", metavar="N", min=1, help=f"With --app: how many; {USUAL_COUNT} if unset."
        ),
    ] = None,
    seed: Annotated[
        int | None, Option("--seed", metavar="N", help="With --app: draws another sample.")
    ] = None,
    suite: o.Suite = None,
    shard: o.Shard = None,
    as_json: o.Json = False,
    junit: o.Junit = None,
    jobs: o.Jobs = None,
    repeat: o.Repeat = None,
    fresh: o.Fresh = False,
    cold: o.Cold = False,
    local: o.Local = False,
    farm: o.Farm = None,
    bare: o.Bare = False,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Put small faults into each reference, and list those that its judge lets through."""
    began = time.monotonic()
    how = How(jobs, local, farm, junit, repeat, fresh, cold, bare)
    part = shard_of(shard)
    folders = chosen_tasks(Catalog(catalogs or ()), MUTATE, tasks or (), suite)
    if of_app:
        drawn = app_mutants(folders, number or USUAL_COUNT, seed or 0)
        mutants = sorted(drawn[part], key=lambda mutant: mutant.task.id)
        stale = stale_app_names(folders)
    elif number is None and seed is None:
        by_task = {task: mutants_of(task) for task in folders}
        stale = {t.id: names for t, own in by_task.items() if (names := stale_names(t, own))}
        mutants = [mutant for own in by_task.values() for mutant in own][part]
    else:
        raise InputError("--count and --seed go with --app; without it, every mutant is judged.")
    references = [reference_case(task) for task in dict.fromkeys(m.task for m in mutants)]
    with closing(Store(store)) as opened:
        batch = how.run(MUTATE, [*references, *(m.submission() for m in mutants)], opened)
    controls, results = batch.cases[: len(references)], batch.cases[len(references) :]
    found = findings(mutants, results, controls)
    is_open = any(each.diff for each in found) or any(case.exit_status for case in controls)
    status = 3 if batch.exit_status == 3 else int(is_open or bool(stale))
    if as_json:
        print_json(
            batch.model_dump(mode="json")
            | {
                "ok": not status,
                "mutants": [each.model_dump() for each in found],
                "total": tally(found).model_dump(),
                "stale": stale,
            }
        )
    else:
        _print_open_questions(found, stale)
        problems = [case for case in controls if case.exit_status]
        print_problems(problems + [case for case in results if case.exit_status == 3], out)
        _print_tallies(found, took(batch, time.monotonic() - began))
    raise Exit(status)


def _print_open_questions(found: Sequence[Finding], stale: Mapping[str, Sequence[str]]) -> None:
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


def _print_tallies(found: Sequence[Finding], time_taken: str) -> None:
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
