"""The commands that show results: report, verify and view.

Each imports its libraries when it runs, so that no other command waits for them.
"""

import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from judgefarm.api import attempts
from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.output import err, out, plain, print_json, write_file
from judgefarm.model.batch import Part
from judgefarm.model.errors import ExitStatus, InputError
from judgefarm.model.reports import AnyReport
from judgefarm.model.words import count, short_path
from judgefarm.reports.settings import PairOptions
from judgefarm.store.store import Store

PIPED_WIDTH = 160
SUFFIXES = (".html", ".md", ".json")

Sources = Annotated[
    list[str] | None,
    Argument(
        metavar="[SOURCE]...",
        help="A runs.jsonl file, batch ids, an experiment's id, or `latest`. Without one: every "
        "prediction in the store.",
    ),
]


@dataclass(frozen=True)
class OutputOptions:
    """How to print and save a report. Commands make it first, so that a bad option fails early."""

    as_json: bool = False
    as_markdown: bool = False
    is_short: bool = False
    files: Sequence[Path] = ()
    sources: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.as_json and (self.as_markdown or self.is_short):
            other = "--markdown" if self.as_markdown else "--short"
            raise InputError(f"Give --json or {other}. --out FILE writes other formats.")
        for file in self.files:
            if file.suffix.lower() not in SUFFIXES:
                endings = ", ".join(SUFFIXES)
                raise InputError(f"--out takes a file that ends in {endings}; not {file}.")
            if any(file.resolve() == Path(source).resolve() for source in self.sources):
                raise InputError(f"{file} is the source of the report, and would be lost.")

    def show(self, report: AnyReport) -> None:
        from judgefarm.reports.rendering.renderer import ReportRenderer

        renderer, written = ReportRenderer(report), []
        for file in self.files:
            for path, text in renderer.files(file).items():
                content = plain(text) if path.suffix.lower() == ".md" else text
                write_file(path, content.encode(errors="replace"))
                written.append(short_path(path))
        if self.as_json:
            text = renderer.json()
        elif self.is_short:
            text = plain(renderer.short_markdown())
        else:
            width = out.width if sys.stdout.isatty() else PIPED_WIDTH
            text = plain(renderer.markdown() if self.as_markdown else renderer.text(width))
        print(text, end="", flush=True)
        if written:
            err.print(plain(f"Wrote {', '.join(written)}."))


def report(
    sources: Sources = None,
    baseline: Annotated[
        str | None, Option("--baseline", metavar="ARM", help="The arm to compare against.")
    ] = None,
    treatment: Annotated[
        str | None, Option("--treatment", metavar="ARM", help="The arm under test.")
    ] = None,
    interval: Annotated[
        str | None,
        Option("--interval", metavar="METHOD", help="jackknife, the default, or bootstrap."),
    ] = None,
    prices: Annotated[
        list[str] | None,
        Option(
            "--price",
            metavar="PRICES",
            help="For a million tokens: input=1.25,cached=0.125,output=10[,cache_write=1.5]"
            "[,model=NAME].",
        ),
    ] = None,
    fail_if: Annotated[
        list[str] | None,
        Option(
            "--fail-if",
            metavar="METRIC:LIMIT",
            help="Exit 1 if the change is worse than this, such as duration_s:+10%, and 3 if "
            "the runs cannot tell.",
        ),
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Exit 1 on an undecided gate too.")] = False,
    suite: o.Suite = None,
    part: Annotated[
        Part | None,
        Option("--part", help="The kind of a rejudge's candidates to report on."),
    ] = None,
    as_json: o.AsJson = False,
    as_markdown: o.Markdown = False,
    is_short: o.Short = False,
    files: o.Out = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Compare two arms' runs, or sum up predictions, an audit or a trial."""
    from judgefarm.api import reports
    from judgefarm.reports.rendering.pairs import describe_gate

    if strict and not fail_if:
        raise InputError("--strict is about gates. Give one with --fail-if.")
    output = OutputOptions(as_json, as_markdown, is_short, files or (), sources or ())
    options = PairOptions(baseline, treatment, interval, tuple(prices or ()), tuple(fail_if or ()))
    result = reports.report(sources or (), store, options, suite, Catalog(catalogs or ()), part)
    output.show(result)
    if result.kind == "pairs":
        if not baseline and not treatment:
            err.print(plain(f"The baseline is {result.baseline}; --baseline picks the other arm."))
        statuses = reports.gate_statuses(result, strict=strict)
        for gate, status in zip(result.gates, statuses, strict=True):
            err.print(plain(describe_gate(gate, result)), style="red" if status else "")
        raise Exit(max(statuses, default=ExitStatus.OK))


def verify(
    file: Annotated[str, Argument(metavar="FILE", help="A JSON report, or - for standard input.")],
    as_json: o.AsJson = False,
) -> None:
    """Compute a JSON report again from its rows. This shows consistency, not authenticity."""
    from judgefarm.api import reports

    result = reports.verify(file)
    if as_json:
        print_json(result)
    elif result.difference:
        out.print(plain(f"{file} is not consistent. {result.difference}"), style="red")
    else:
        rows = count(result.rows, "row")
        out.print(plain(f"{file} is consistent with its {rows}, digest {result.digest}."))
    raise Exit(ExitStatus.OK if result.ok else ExitStatus.FAILED)


def view(
    port: Annotated[
        int | None,
        Option("--port", metavar="N", min=0, max=65535, help="By default 8760, if it is free."),
    ] = None,
    opens: Annotated[
        bool, Option("--open/--no-open", help="Open a browser, where there is a desktop.")
    ] = True,
    local: o.Local = False,
    farm: o.Farm = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Serve web pages on the store, to this machine only."""
    from judgefarm.web.viewer import open_browser, serve_pages

    def announce(address: str) -> None:
        print(address, flush=True)
        err.print(plain(f"Showing {short_path(store)}. Ctrl-C ends it."))
        if opens and sys.stdout.isatty():
            open_browser(address)

    def replay(attempt: str) -> None:
        attempts.replay(attempt, store, Catalog(catalogs or ()), None, local=True)

    with closing(Store.existing(store)) as opened, suppress(KeyboardInterrupt):
        serve_pages(opened, port, announce, replay, farm, local=local)
