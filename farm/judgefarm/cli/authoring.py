"""The commands that write to a task's folder: new and rebase."""

import shlex
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from judgefarm.authoring import rebase as rebasing
from judgefarm.authoring.new import (
    check_name,
    record_reference,
    record_seed,
    record_variant,
    start_task,
)
from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.cli import options as o
from judgefarm.cli.output import err, out, plain
from judgefarm.model.errors import ExitStatus, InputError
from judgefarm.model.words import count, short_path
from judgefarm.toolchain.sources import BUNDLED


def new(
    task: o.TaskId,
    app: Annotated[
        str | None, Option("--app", metavar="NAME", help="The app, if there are several.")
    ] = None,
    seed: Annotated[
        Path | None, Option("--seed", metavar="DIR", help="Record this workspace as the seed.")
    ] = None,
    reference: Annotated[
        Path | None, Option("--reference", metavar="DIR", help="Record it as the reference.")
    ] = None,
    variant: Annotated[
        tuple[str, Path] | None,
        Option("--variant", metavar="NAME DIR", help="Record it as a variant."),
    ] = None,
    at: Annotated[
        str | None, Option("--at", metavar="CHECKPOINT", help="Where a wrong variant must fail.")
    ] = None,
    why: Annotated[
        str | None, Option("--why", metavar="TEXT", help="What the variant does.")
    ] = None,
    from_ticket: Annotated[
        bool, Option("--from-ticket", help="Its author saw neither judge nor reference.")
    ] = False,
    catalogs: o.Catalogs = None,
) -> None:
    """Start a working task, or record a workspace in one.

    The task lies in the last --catalog, or else in ./tasks.
    """
    check_name(task)
    if (at or why or from_ticket) and not variant:
        raise InputError(
            "--at, --why and --from-ticket describe a variant; add --variant NAME DIR."
        )
    *others, home = catalogs or [Path()]
    folder = home / "tasks" / task
    roots = [*others, home]
    if not (folder / "task.toml").exists():
        catalog = Catalog(roots if (home / "apps").is_dir() else others)
        usual = [name for name in catalog.app_names if not catalog.app(name).file.packages]
        if app is None and len(usual) != 1:
            raise InputError(f"Name the task's app with --app: {', '.join(usual)}.")
        is_solved = start_task(folder, catalog.app(app or usual[0]))
        out.print(f"Wrote {short_path(folder)}")
        if not is_solved and not reference:
            err.print("Its reference is empty. Solve a `checkout`, and record it with --reference.")
    elif app or not (seed or reference or variant):
        raise InputError(f"{folder} exists. Add to it with --seed, --reference or --variant.")
    # Each step changes the task that the next one reads.
    if seed:
        out.print(f"Wrote {short_path(record_seed(Catalog(roots).task(task), seed))}")
    if reference:
        out.print(f"Wrote {short_path(record_reference(Catalog(roots).task(task), reference))}")
    if variant:
        name, workspace = variant
        found = Catalog(roots).task(task)
        written = record_variant(found, workspace, name, at, why, from_ticket=from_ticket)
        out.print(f"Wrote {short_path(written)}")
    command = "audit" if variant else "selftest"
    err.print(f"Try it with `judgefarm {shlex.join([command, task, *_flags(roots)])}`.")


def rebase(
    tasks: o.TaskIds = None,
    source: Annotated[
        str,
        Option(
            "--from",
            metavar="REVISION|DIR",
            help="The catalog before the change: a git revision, or a copy.",
        ),
    ] = "HEAD",
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Carry seeds, references and variants over a change to their app.

    The tasks lie in the last --catalog, or else in ./tasks.
    """
    roots = catalogs or [Path()]
    catalog = Catalog(roots)
    home = roots[-1] / "tasks"
    own = [id for id in catalog.task_ids if catalog.folder_of(id).parent == home]
    chosen = [catalog.task(id) for id in tasks or own]
    if foreign := [task.id for task in chosen if task.id not in own]:
        raise InputError(f"The task {foreign[0]!r} is not in {home}; name its --catalog last.")
    outcomes = Counter[str]()
    with rebasing.earlier_catalog(roots, source) as earlier:
        for task in chosen:
            for step in rebasing.rebase(task, earlier):
                outcomes[step.outcome] += 1
                if step.outcome != "unchanged":
                    problem = f": {step.problem}" * bool(step.problem)
                    out.print(plain(f"{step.outcome:<10}{short_path(step.path)}{problem}"))
                if step.outcome == "conflict" and step.tree:
                    _hand_over(task, step, store / "conflicts", roots)
    tally = ", ".join(f"{number} {outcome}" for outcome, number in outcomes.items())
    out.print(f"{count(outcomes.total(), 'patch', 'patches')}: {tally or 'nothing to carry'}")
    if outcomes["conflict"]:
        err.print("Record what conflicts anew, and then run this command again.")
    raise Exit(ExitStatus.FAILED if outcomes["conflict"] else ExitStatus.OK)


def _hand_over(
    task: TaskFolder, step: rebasing.RebaseStep, folder: Path, roots: list[Path]
) -> None:
    """Leave a workspace to settle the conflict in. One from an earlier run may hold work."""
    assert step.tree
    name = step.path.stem
    workspace = folder / f"{task.id}-{name}-{step.tree.digest[:8]}"
    if not workspace.exists():
        step.tree.write(workspace)
    role = [f"--{name}"] if step.path.parent == task.folder else ["--variant", name]
    command = shlex.join(["new", task.id, *role, short_path(workspace), *_flags(roots)])
    out.print(plain(f"{'':<10}Settle it in that folder, then: judgefarm {command}"))


def _flags(roots: list[Path]) -> list[str]:
    return o.catalog_flags([root for root in roots if root.resolve() != BUNDLED])
