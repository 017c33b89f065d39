"""The command that makes tasks by machine."""

import time
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from judgefarm.cli import options as o
from judgefarm.cli.batches import CliHarness, batch_command
from judgefarm.cli.output import out, plain, print_json, print_table
from judgefarm.model.words import count

MOST_TASKS = 100_000
TASKS_HELP = "Break these tasks' references first, and then their apps. By default, the apps."


@batch_command("as_json", "jobs", "local", "farm", "fresh", "bare", "store", "catalogs")
def generate(
    harness: CliHarness,
    folder: Annotated[Path, Option("--out", metavar="DIR", help="The new catalog.")],
    tasks: Annotated[list[str] | None, Argument(metavar="[TASK]...", help=TASKS_HELP)] = None,
    apps: Annotated[
        list[str] | None, Option("--app", metavar="NAME", help="An app to break. Repeatable.")
    ] = None,
    suite: o.Suite = None,
    number: Annotated[
        int, Option("--count", metavar="N", min=1, max=MOST_TASKS, help="How many tasks.")
    ] = 20,
    seed: Annotated[int, Option("--seed", metavar="N", help="Draws other faults.")] = 0,
    combined: Annotated[
        float,
        Option("--combined", metavar="SHARE", min=0, max=0.75, help="Tasks with several faults."),
    ] = 0.25,
) -> None:
    """Break an app by machine, and write a catalog of checked bug reports."""
    from judgefarm.api import generation

    began = time.monotonic()
    named = harness.catalog.select(tasks or (), suite) if tasks or suite is not None else []
    result = generation.generate(
        harness, named, apps or (), folder, count=number, seed=seed, combined_share=combined
    )
    if harness.as_json:
        print_json(result)
        raise Exit(result.exit_status)
    kinds = Counter((task.app, task.split, len(task.fails_at)) for task in result.tasks)
    print_table(("APP", "SPLIT", "FAULTS", "TASKS"), [(*k, n) for k, n in sorted(kinds.items())])
    print_table(("DROPPED: THE FAULT", "FAULTS"), sorted(result.dropped.items()))
    made, seconds = count(len(result.tasks), "task"), time.monotonic() - began
    if not result.ok:
        out.print(f"There are too few faults for {number} tasks. More checks would catch more.")
    if result.tasks:
        out.print(
            plain(f"{made} in {seconds:.0f} s. Use them with --catalog {folder} --suite generated")
        )
    raise Exit(result.exit_status)
