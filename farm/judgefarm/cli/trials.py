"""`trial`: drivers on sites. Each command imports what only it needs."""

from dataclasses import replace
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from judgefarm.api.harness import Harness
from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.batches import batch_command
from judgefarm.cli.course import course
from judgefarm.cli.output import err, out, plain, print_json, print_problems, print_table
from judgefarm.cli.report_output import OutputOptions
from judgefarm.model.errors import ExitStatus

trial = Typer(name="trial", no_args_is_help=True, help="Have drivers operate sites.")

USUAL_REPEATS = 3
SIDE = "A driver, for its latest trial; or a trial's id or JSON report, perhaps with :DRIVER."


@trial.command()
@batch_command("junit", "jobs", "local", "farm", "store", "catalogs")
def run(
    harness: Harness,
    drivers: Annotated[list[str], Argument(metavar="DRIVER...", help=o.DRIVER_HELP)],
    sites: Annotated[
        list[str] | None, Option("--site", metavar="NAME", help="By default all. Repeatable.")
    ] = None,
    conditions: Annotated[
        list[str] | None, Option("--condition", metavar="NAME", help="By default all. Repeatable.")
    ] = None,
    repeats: Annotated[
        int, Option("--repeat", metavar="N", min=1, max=1000, help="Attempts in each cell.")
    ] = USUAL_REPEATS,
    seconds: o.TimeLimit = None,
    as_json: o.AsJson = False,
    as_markdown: o.Markdown = False,
    files: o.Out = None,
    headed: o.Watched = False,
) -> None:
    """Repeat drivers over sites and conditions."""
    from judgefarm.api import trials
    from judgefarm.reports.rendering.renderer import ReportRenderer

    output = OutputOptions(as_json, as_markdown, files or ())
    harness.options = replace(harness.options, headed=headed)
    grid = trials.trial_grid(harness, drivers, sites or (), conditions or (), repeats, seconds)
    batch, report = trials.run_trial(harness, grid)
    print_problems(batch.errors, err)
    output.show(ReportRenderer(report))
    raise Exit(batch.exit_status)


@trial.command()
def compare(
    baseline: Annotated[str, Argument(metavar="BASELINE", help=SIDE)],
    candidate: Annotated[str, Argument(metavar="CANDIDATE", help="Likewise.")],
    strict: Annotated[
        bool, Option("--strict", help="Take any lower rate for a regression.")
    ] = False,
    as_json: o.AsJson = False,
    as_markdown: o.Markdown = False,
    files: o.Out = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
) -> None:
    """Find where a driver regressed. Exits with 1 if it did."""
    from judgefarm.reports import sides
    from judgefarm.reports.rendering.renderer import ReportRenderer

    sources = [name for side in (baseline, candidate) for name in (side, side.rpartition(":")[0])]
    shown = OutputOptions(as_json, as_markdown, files or (), sources)
    report = sides.compare(baseline, candidate, store, strict=strict)
    shown.show(ReportRenderer(report))
    raise Exit(report.exit_status)


@trial.command()
@batch_command("jobs", "local", "farm", "store")
def demo(harness: Harness, as_json: o.AsJson = False, files: o.Out = None) -> None:
    """Twelve attempts that need no key. Exits with 0 if the designed regression is found."""
    from judgefarm.api import trials
    from judgefarm.reports.rendering.renderer import ReportRenderer

    output = OutputOptions(as_json, False, files or ())
    batch, report = trials.demo(harness)
    print_problems(batch.errors, err)
    output.show(ReportRenderer(report))
    found = [(cell.result, cell.baseline.rate) for cell in report.cells]
    is_found = found == [("same", 1), ("regression", 1)]
    said = "was found; `judgefarm view` shows it under Trials" if is_found else "was NOT found"
    err.print(f"The designed regression {said}.")
    if report.exit_status == ExitStatus.ERROR:
        raise Exit(ExitStatus.ERROR)
    raise Exit(ExitStatus.OK if is_found else ExitStatus.FAILED)


@trial.command("sites")
def list_sites(as_json: o.AsJson = False, catalogs: o.Catalogs = None) -> None:
    """List the sites and the conditions."""
    catalog = Catalog(catalogs or ())
    sites = [
        {
            "name": site.name,
            "title": site.file.title,
            "version": site.version,
            "goal": site.goal,
            "checkpoints": list(site.judge.checkpoints),
        }
        for site in catalog.sites()
    ]
    conditions = [
        {"name": each.name, "version": each.version, "summary": each.summary}
        for each in catalog.conditions()
    ]
    if as_json:
        print_json({"sites": sites, "conditions": conditions})
        return
    for site in sites:
        out.print(plain(f"{site['name']}: {site['title']} ({site['version']})"), style="bold")
        out.print(plain(f"  {site['goal']}\n  Checkpoints: {', '.join(site['checkpoints'])}"))
    print_table(("CONDITION", "VERSION", "WHAT IT DOES"), [[*c.values()] for c in conditions])


trial.command()(course)
