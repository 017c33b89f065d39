"""The options that several commands share."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from judgefarm.cli import options as o
from judgefarm.sandbox.images import DEFAULT_BASE
from judgefarm.store import store
from judgefarm.toolchain.sources import BUNDLED

DEFAULT_STORE = store.DEFAULT_STORE

TaskId = Annotated[str, Argument(metavar="TASK", help="A task's id.")]
TaskIds = Annotated[
    list[str] | None, Argument(metavar="[TASK]...", help="Task ids; all if none is given.")
]
Catalogs = Annotated[
    list[Path] | None,
    Option(
        "--catalog",
        metavar="DIR",
        envvar="JUDGEFARM_CATALOG",
        help="A folder with your own tasks/ and apps/. May be repeated.",
    ),
]
StoreFolder = Annotated[
    Path,
    Option("--store", metavar="DIR", envvar="JUDGEFARM_STORE", help="Where verdicts are kept."),
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON document.")]
Markdown = Annotated[bool, Option("--markdown", help="Print Markdown.")]
Short = Annotated[
    bool, Option("--short", help="Print a few lines of Markdown, for a pull request's comment.")
]
Out = Annotated[
    list[Path] | None,
    Option("--out", "-o", metavar="FILE", help="Also write .html, .md or .json. Repeatable."),
]
Junit = Annotated[Path | None, Option("--junit", metavar="FILE", help="Also write JUnit XML.")]
Jobs = Annotated[
    int | None,
    Option("--jobs", "-j", metavar="N", min=1, help="Slots; by default five for every four cores."),
]
Suite = Annotated[str | None, Option("--suite", metavar="NAME", help="The tasks of this suite.")]
Shard = Annotated[
    str | None, Option("--shard", metavar="I/N", help="Only the I-th of N parts, from 1.")
]
Repeat = Annotated[
    int | None,
    Option("--repeat", metavar="N", min=1, help="Judge N times anew, to find unstable verdicts."),
]
Fresh = Annotated[bool, Option("--fresh", help="Judge anew, whatever the store holds.")]
Cold = Annotated[
    bool, Option("--cold", help="Start a bundler, API process and browser for each case.")
]
Local = Annotated[bool, Option("--local", help="Use no farm, even if one is up or named.")]
Farm = Annotated[
    str | None,
    Option(
        "--farm",
        metavar="URL",
        envvar="JUDGEFARM_FARM",
        help="Go through this farm, with the token in JUDGEFARM_TOKEN.",
    ),
]
Bare = Annotated[
    bool, Option("--bare", help="Run a command app's code on this machine, not in containers.")
]
BaseImage = Annotated[
    str | None,
    Option(
        "--base-image",
        metavar="IMAGE",
        envvar="JUDGEFARM_BASE_IMAGE",
        help=f"The Debian image to build on: that of the last `up`, or {DEFAULT_BASE}.",
    ),
]
TimeLimit = Annotated[
    float | None,
    Option("--seconds", metavar="N", min=1, max=10**6, help="A driver's time for one attempt."),
]
Watched = Annotated[bool, Option("--headed", help="In a browser that you can watch.")]
KeepTrace = Annotated[bool, Option("--trace", help="Judge anew and keep a Playwright trace.")]
Headed = Annotated[bool, Option("--headed", help="Judge anew in a browser that you can watch.")]


def catalog_flags(catalogs: list[Path] | None) -> list[str]:
    """Returns the --catalog options for a command that is printed for the user to run."""
    return [word for folder in catalogs or () for word in ("--catalog", str(folder))]


def command_line(roots: list[Path], *arguments: str) -> str:
    flags = o.catalog_flags([root for root in roots if root.resolve() != BUNDLED])
    return shlex.join(["judgefarm", *arguments, *flags])
