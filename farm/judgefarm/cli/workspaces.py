"""The commands that work with a workspace: checkout, serve and new."""

import shlex
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from judgefarm.authoring.checkout import check_out
from judgefarm.authoring.new import (
    check_name,
    record_reference,
    record_seed,
    record_variant,
    start_task,
)
from judgefarm.catalog.catalog import BUNDLED, Catalog
from judgefarm.cli import options as o
from judgefarm.cli.output import err, near, out
from judgefarm.model.errors import InputError
from judgefarm.store.store import Store

Folder = Annotated[Path, Argument(metavar="DIR", help="The workspace's folder.")]


def checkout(
    task: o.TaskId,
    folder: Folder,
    reference: Annotated[bool, Option("--reference", help="Lay the reference on top.")] = False,
    variant: Annotated[
        str | None, Option("--variant", metavar="NAME", help="Lay this variant on top.")
    ] = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Make a git workspace whose only commit is the task's base."""
    if reference and variant is not None:
        raise InputError("Give --reference or --variant, not both.")
    found = Catalog(catalogs or ()).task(task)
    solution = found.solution(variant) if reference or variant is not None else None
    with closing(Store(store)) as opened:
        check_out(found, folder, opened, solution)
    out.print(f"Checked out {task} into {folder}")
    rest = shlex.join([task, str(folder), *_catalog_flags(catalogs)])
    err.print(f"Run it with `judgefarm serve {rest}`; judge it with `judgefarm judge {rest}`.")


def serve(
    task: o.TaskId,
    folder: Folder,
    port: Annotated[
        int | None, Option("--port", metavar="N", min=0, max=65535, help="5173 if it is free.")
    ] = None,
    scenario: Annotated[
        str | None,
        Option("--scenario", metavar="NAME", help="The mock API's, in place of the task's."),
    ] = None,
    catalogs: o.Catalogs = None,
) -> None:
    """Run a workspace's dev server with its mock API, until Ctrl-C."""
    # It imports a web server and Playwright, which no other command needs in this process.
    from judgefarm.authoring.serve import serve as run

    found = Catalog(catalogs or ()).task(task)
    with suppress(KeyboardInterrupt):
        run(found, folder, scenario or found.file.agent_scenario, port, out.print)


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
    catalogs: o.Catalogs = None,
) -> None:
    """Start a working task, or record a workspace in one.

    The task lies in the last --catalog, or else in ./tasks.
    """
    check_name(task)
    if (at or why) and not variant:
        raise InputError("--at and --why describe a variant; add --variant NAME DIR.")
    *others, home = catalogs or [Path()]
    folder = home / "tasks" / task
    roots = [*others, home]
    if not (folder / "task.toml").exists():
        catalog = Catalog(roots if (home / "apps").is_dir() else others)
        if app is None and len(catalog.app_names) > 1:
            raise InputError(f"Name the task's app with --app: {', '.join(catalog.app_names)}.")
        start_task(folder, catalog.app(app or catalog.app_names[0]))
        out.print(f"Wrote {near(folder)}")
    elif app or not (seed or reference or variant):
        raise InputError(f"{folder} exists. Add to it with --seed, --reference or --variant.")
    # Each step changes the task that the next one reads.
    if seed:
        out.print(f"Wrote {near(record_seed(Catalog(roots).task(task), seed))}")
    if reference:
        out.print(f"Wrote {near(record_reference(Catalog(roots).task(task), reference))}")
    if variant:
        written = record_variant(Catalog(roots).task(task), variant[1], variant[0], at, why)
        out.print(f"Wrote {near(written)}")
    flags = _catalog_flags([root for root in roots if root.resolve() != BUNDLED])
    command = "audit" if variant else "selftest"
    err.print(f"Try it with `judgefarm {shlex.join([command, task, *flags])}`.")


def _catalog_flags(catalogs: list[Path] | None) -> list[str]:
    return [word for folder in catalogs or () for word in ("--catalog", str(folder))]
