"""The commands that write tasks and workspaces: new, rebase, checkout and serve."""

import shlex
import sys
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from judgefarm.api import attempts, authoring
from judgefarm.authoring.new import NewVariant
from judgefarm.authoring.server_steps import ServerSteps
from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.options import command_line
from judgefarm.cli.output import err, out, plain
from judgefarm.model.batch import CaseResult
from judgefarm.model.errors import ExitStatus, InputError
from judgefarm.model.specs import is_spec
from judgefarm.model.words import count, short_path

Folder = Annotated[Path, Argument(metavar="DIR", help="The workspace's folder.")]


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
    from_commit: Annotated[
        str | None,
        Option(
            "--from-commit", metavar="REV", help="Make the task of this fix in the app's history."
        ),
    ] = None,
    bare: o.Bare = False,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Start a working task, or record a workspace in one.

    The task lies in the last --catalog, or else in ./tasks.
    """
    if (at or why or from_ticket) and not variant:
        raise InputError(
            "--at, --why and --from-ticket describe a variant; add --variant NAME DIR."
        )
    roots = catalogs or [Path()]
    if from_commit is not None:
        if seed or reference or variant:
            raise InputError("--from-commit gives the seed and the reference; record others later.")
        _report_new_task(
            *authoring.new_from_commit(roots, task, app, from_commit, store, bare=bare)
        )
        err.print(f"Try it with `{command_line(roots, 'selftest', task)}`.")
        return
    new_variant = NewVariant(*variant, at, why, from_ticket) if variant else None
    for written in authoring.new(roots, task, app, seed, reference, new_variant):
        out.print(f"Wrote {short_path(written.path)}")
        if written.needs_reference:
            err.print("Its reference is empty. Solve a `checkout`, and record it with --reference.")
    command = "audit" if variant else "selftest"
    err.print(f"Try it with `{command_line(roots, command, task)}`.")


def _report_new_task(folder: Path, base: CaseResult | None) -> None:
    out.print(f"Wrote {short_path(folder)}")
    if base is None:
        err.print("The commit has no Playwright test, so write the checkpoints in judge.py.")
    elif base.verdict.status == "pass":
        err.print(
            "The commit's tests also pass without its fix. Add a judge.py that tells them apart."
        )
    elif is_spec(base.verdict.first_failed or ""):
        err.print(f"The commit's tests are its judge. The base fails {base.verdict.first_failed}.")
    else:
        err.print(
            plain(f"The base could not be tested, so check `seed_fails_at`: {base.verdict.reason}")
        )
    err.print(
        "ticket.md holds the commit's message. Make it say what is wrong, and not how to fix it."
    )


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
    roots, outcomes = catalogs or [Path()], Counter[str]()
    for step in authoring.rebase(roots, tasks or (), source, store):
        outcomes[step.outcome] += 1
        if step.outcome != "unchanged":
            problem = f": {step.problem}" if step.problem else ""
            out.print(plain(f"{step.outcome:<10}{short_path(step.path)}{problem}"))
        if step.workspace:
            name = step.path.stem
            role = [f"--{name}"] if step.path.parent == step.task.folder else ["--variant", name]
            command = command_line(roots, "new", step.task.id, *role, short_path(step.workspace))
            out.print(plain(f"{'':<10}Resolve it in that folder, then: {command}"))
    tally = ", ".join(f"{number} {outcome}" for outcome, number in outcomes.items())
    out.print(f"{count(outcomes.total(), 'patch', 'patches')}: {tally or 'nothing to carry'}")
    if outcomes["conflict"]:
        err.print("Record what conflicts anew, and then run this command again.")
    raise Exit(ExitStatus.FAILED if outcomes["conflict"] else ExitStatus.OK)


def checkout(
    task: o.TaskId,
    folder: Folder,
    reference: Annotated[bool, Option("--reference", help="Lay the reference on top.")] = False,
    variant: Annotated[
        str | None, Option("--variant", metavar="NAME", help="Lay this variant on top.")
    ] = None,
    attempt: Annotated[
        str | None, Option("--attempt", metavar="ID", help="Lay this attempt's candidate on top.")
    ] = None,
    local: o.Local = False,
    farm: o.Farm = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Make a git workspace whose only commit is the task's base."""
    if sum((reference, variant is not None, attempt is not None)) > 1:
        raise InputError("Give only one of --reference, --variant and --attempt.")
    task_folder = Catalog(catalogs or ()).task(task)
    if attempt is None:
        authoring.checkout(task_folder, folder, store, variant, reference=reference)
    else:
        attempts.checkout(task_folder, folder, attempt, store, farm, local=local)
    out.print(f"Checked out {task} into {folder}")
    rest = shlex.join([task, str(folder), *o.catalog_flags(catalogs)])
    serving = f"{rest} --as-judged" if attempt else rest
    err.print(f"Run it with `judgefarm serve {serving}`; judge it with `judgefarm judge {rest}`.")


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
    as_judged: Annotated[
        bool,
        Option(
            "--as-judged",
            help="Start on the judge's date and scenario, and read the server's steps, such as "
            "`hold`, from standard input.",
        ),
    ] = False,
    bare: Annotated[
        bool, Option("--bare", help="Agree to run a command app's workspace on this machine.")
    ] = False,
    catalogs: o.Catalogs = None,
) -> None:
    """Run a workspace's dev server with its mock API, until Ctrl-C."""
    steps = ServerSteps(sys.stdin, lambda reply: err.print(plain(reply))) if as_judged else None
    server = authoring.serve(
        Catalog(catalogs or ()).task(task), folder, scenario, port, steps, bare=bare
    )
    with suppress(KeyboardInterrupt), closing(server):
        for address in server:
            out.print(address)
