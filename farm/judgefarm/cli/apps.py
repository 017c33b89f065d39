"""The commands that set up an app: init and pin."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from judgefarm.api import authoring
from judgefarm.authoring.pin import PinResult
from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.options import command_line
from judgefarm.cli.output import err, out, plain, print_verdict
from judgefarm.model.errors import ExitStatus
from judgefarm.model.task import BUILT_IN
from judgefarm.model.verdict import Verdict
from judgefarm.model.words import short_path

DEFAULT_CATALOG = Path("judgefarm-catalog")

Block = Annotated[
    list[str] | None, Option("--block", metavar="URL", help="Judge the app without this CDN file.")
]


def init(
    project: Annotated[Path, Argument(metavar="[DIR]", help="The app's repository.")] = Path(),
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="The folder's name by default.")
    ] = None,
    block: Block = None,
    bare: o.Bare = False,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Write an app.toml for the app in a repository, and check that the app opens.

    It goes into the last --catalog, or else ./judgefarm-catalog. If it exists, it is only checked.
    """
    roots = catalogs or [DEFAULT_CATALOG]
    app = authoring.init(project, roots[-1], name)
    name = app.toml.parent.name
    out.print(f"{'Wrote' if app.is_new else 'Checking'} {short_path(app.toml)}")
    for remark in app.remarks:
        err.print(plain(remark))
    _report_pins(authoring.pin(Catalog(roots), name, (), block or ()), roots, name)
    opened = authoring.check_opens(roots, name, store, bare=bare)
    if opened.exit_status:
        print_verdict(opened)
        err.print(plain(f"The app does not open. {_advice(opened.verdict, short_path(app.toml))}"))
        raise Exit(opened.exit_status)
    out.print("The app opens.")
    err.print(f"Start a task with `{command_line(roots, 'new', 'TASK', '--from-commit', 'REV')}`.")


def pin(
    app: Annotated[str, Argument(metavar="APP", help="An app's name.")],
    addresses: Annotated[
        list[str] | None, Argument(metavar="[URL]...", help="Files that only its scripts name.")
    ] = None,
    block: Block = None,
    catalogs: o.Catalogs = None,
) -> None:
    """Fetch the files that an app takes from a CDN, and pin them by their hashes."""
    result = authoring.pin(Catalog(catalogs or ()), app, addresses or (), block or ())
    _report_pins(result, catalogs or [], app)
    out.print(f"{app} has all the files that its pages name.")


def _advice(verdict: Verdict, toml: str) -> str:
    if verdict.first_failed not in (None, *BUILT_IN):
        return f"If its page needs variables or an API, set `env` or `mock_api` in {toml}."
    return (
        "Check that its own install and build work in a clean clone. After a fix, update `commit` "
        f'in {toml}. If only a slot cannot build it, set builder = "commands" there, and give the '
        "app's own commands: see docs/guides/command-app.md."
    )


def _report_pins(result: PinResult, roots: list[Path], app: str) -> None:
    for url in result.pinned:
        out.print(plain(f"Pinned {url}"))
    for url, reason in result.failed.items():
        err.print(plain(f"Could not fetch {url}: {reason}"))
    if not result.is_enough:
        command = command_line(roots, "pin", app, "--block", "URL")
        err.print(f"Try again, or do without a file: `{command}`.", style="red")
        raise Exit(ExitStatus.ERROR)
