"""The commands that show results: report, verify and view.

Each imports its libraries when it runs, so that no other command waits for them.
"""

import sys
from contextlib import closing, suppress
from typing import Annotated

from typer import Argument, Exit, Option

from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.output import err, out, plain, print_json
from judgefarm.cli.report_output import OutputOptions
from judgefarm.model.errors import ExitStatus, InputError
from judgefarm.model.words import count, short_path
from judgefarm.store.store import Store

Sources = Annotated[
    list[str] | None,
    Argument(
        metavar="[SOURCE]...",
        help="A runs.jsonl file, batch ids, an experiment's id, or `latest`. Without one: every "
        "prediction in the store.",
    ),
]


def report(
    sources: Sources = None,
    baseline: Annotated[
        str | None, Option("--baseline", metavar="ARM", help="The arm to compare against.")
    ] = None,
    treatment: Annotated[
        str | None, Option("--treatment", metavar="ARM", help="The other, if there are several.")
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
    as_json: o.AsJson = False,
    as_markdown: o.Markdown = False,
    files: o.Out = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
    catalogs: o.Catalogs = None,
) -> None:
    """Compare two arms' runs, or sum up predictions, an audit or a trial."""
    from judgefarm.api.reports import PairOptions, report_on
    from judgefarm.reports.rendering.pairs import gate_words
    from judgefarm.reports.rendering.renderer import ReportRenderer

    if strict and not fail_if:
        raise InputError("--strict is about gates. Give one with --fail-if.")
    shown = OutputOptions(as_json, as_markdown, files or (), sources or ())
    options = PairOptions(baseline, treatment, interval, tuple(prices or ()), tuple(fail_if or ()))
    forms = ReportRenderer(report_on(sources or (), store, options, suite, Catalog(catalogs or ())))
    shown.show(forms)
    if (made := forms.report).kind == "pairs":
        if not baseline and not treatment:
            err.print(plain(f"The baseline is {made.baseline}; --baseline picks the other arm."))
        statuses = [g.exit_status or int(strict and g.result == "undecided") for g in made.gates]
        for gate, status in zip(made.gates, statuses, strict=True):
            err.print(plain(gate_words(gate, made)), style="red" if status else "")
        raise Exit(max(statuses, default=0))


def verify(
    file: Annotated[str, Argument(metavar="FILE", help="A JSON report, or - for standard input.")],
    as_json: o.AsJson = False,
) -> None:
    """Compute a JSON report again from its rows. This shows consistency, not authenticity."""
    from judgefarm.api import reports

    found = reports.verify(file)
    if as_json:
        print_json(found)
    elif found.difference:
        out.print(plain(f"{file} is not consistent. {found.difference}"), style="red")
    else:
        rows = count(found.rows, "row")
        out.print(plain(f"{file} is consistent with its {rows}, digest {found.digest}."))
    raise Exit(ExitStatus.OK if found.ok else ExitStatus.FAILED)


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
) -> None:
    """Serve web pages on the store, to this machine only."""
    from judgefarm.web.viewer import open_browser, serve_pages

    def announce(address: str) -> None:
        print(address, flush=True)
        err.print(plain(f"Showing {short_path(store)}. Ctrl-C ends it."))
        if opens and sys.stdout.isatty():
            open_browser(address)

    with closing(Store.existing(store)) as opened, suppress(KeyboardInterrupt):
        serve_pages(opened, port, announce, farm, local=local)
