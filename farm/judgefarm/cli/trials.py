"""The `trial` commands. Each imports its libraries when it runs, so that no other command waits."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from judgefarm.catalog.catalog import Catalog
from judgefarm.cli import options as o
from judgefarm.cli.batches import CliHarness, batch_command
from judgefarm.cli.output import err, out, plain, print_json, print_problems, print_table
from judgefarm.cli.reports import OutputOptions
from judgefarm.farm.compose import LOOPBACK
from judgefarm.model.errors import ExitStatus, InputError
from judgefarm.model.words import short_path
from judgefarm.reports.rendering.numbers import labelled

if TYPE_CHECKING:
    from judgefarm.trials.course.entering import CourseRunResult

trial = Typer(name="trial", no_args_is_help=True, help="Have drivers operate sites.")

DEFAULT_REPEATS = 3
COURSE_PORT = 8770
DRIVER_HELP = "reference, popup-blind, FILE.toml, FILE.py:FUNCTION or EXPERIMENT.toml:ARM."
SIDE_HELP = (
    "A driver's file, to run it now; a driver, for its latest trial; or a trial's id or JSON "
    "report, perhaps with :DRIVER."
)
GATE_HELP = "A gate on time, such as browser_tool_wall_s:+10% or duration_s:+10%. Repeatable."
Sites = Annotated[
    list[str] | None, Option("--site", metavar="NAME", help="By default all. Repeatable.")
]


@trial.command()
@batch_command(
    "junit", "jobs", "local", "farm", "headed", "store", "catalogs", headed=(o.Watched, False)
)
def run(
    harness: CliHarness,
    drivers: Annotated[list[str], Argument(metavar="DRIVER...", help=DRIVER_HELP)],
    sites: Sites = None,
    conditions: Annotated[
        list[str] | None, Option("--condition", metavar="NAME", help="By default all. Repeatable.")
    ] = None,
    repeats: Annotated[
        int, Option("--repeat", metavar="N", min=1, max=1000, help="Attempts in each cell.")
    ] = DEFAULT_REPEATS,
    seconds: o.TimeLimit = None,
    as_json: o.AsJson = False,
    as_markdown: o.Markdown = False,
    is_short: o.Short = False,
    files: o.Out = None,
) -> None:
    """Repeat drivers over sites and conditions."""
    from judgefarm.api import trials

    output = OutputOptions(as_json, as_markdown, is_short, files or ())
    batch, report = trials.run(harness, drivers, sites or (), conditions or (), repeats, seconds)
    print_problems(batch.errors, err)
    output.show(report)
    raise Exit(batch.exit_status)


@trial.command()
@batch_command("store", "catalogs")
def compare(
    harness: CliHarness,
    baseline: Annotated[str, Argument(metavar="BASELINE", help=SIDE_HELP)],
    candidate: Annotated[str, Argument(metavar="CANDIDATE", help="The same kinds as BASELINE.")],
    strict: Annotated[
        bool, Option("--strict", help="Count any lower rate as a regression.")
    ] = False,
    fail_if: Annotated[
        list[str] | None, Option("--fail-if", metavar="METRIC:LIMIT", help=GATE_HELP)
    ] = None,
    sites: Sites = None,
    conditions: Annotated[
        list[str] | None, Option("--condition", metavar="NAME", help="By default clean.")
    ] = None,
    repeats: Annotated[
        int | None, Option("--repeat", metavar="N", min=1, max=1000, help="By default 10.")
    ] = None,
    as_json: o.AsJson = False,
    as_markdown: o.Markdown = False,
    is_short: o.Short = False,
    files: o.Out = None,
) -> None:
    """Find where a driver regressed. Exits with 1 if it did."""
    from judgefarm.api import trials

    sources = [name for side in (baseline, candidate) for name in (side, side.rpartition(":")[0])]
    output = OutputOptions(as_json, as_markdown, is_short, files or (), sources)
    grid = sites or (), conditions or (), repeats
    sides = baseline, candidate
    report = trials.compare(harness, sides, *grid, strict=strict, fail_if=fail_if or ())
    output.show(report)
    raise Exit(report.exit_status)


@trial.command()
@batch_command("jobs", "local", "farm", "store")
def demo(harness: CliHarness, as_json: o.AsJson = False, files: o.Out = None) -> None:
    """Twelve attempts that need no key. Exits with 0 if the designed regression is found."""
    from judgefarm.api import trials

    output = OutputOptions(as_json, files=files or ())
    batch, report = trials.demo(harness)
    print_problems(batch.errors, err)
    output.show(report)
    found = [(cell.result, cell.baseline.rate) for cell in report.cells]
    is_found = found == [("same", 1), ("regression", 1)]
    outcome = "was found; `judgefarm view` shows it under Trials" if is_found else "was NOT found"
    err.print(f"The designed regression {outcome}.")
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


@trial.command()
def course(
    drivers: Annotated[list[str] | None, Argument(metavar="[DRIVER]...", help=DRIVER_HELP)] = None,
    host: Annotated[
        str | None, Option("--listen", metavar="ADDRESS", help="By default this machine only.")
    ] = None,
    port: Annotated[
        int | None, Option("--port", metavar="N", min=0, max=65535, help="By default 8770.")
    ] = None,
    repeats: Annotated[
        int | None, Option("--repeat", metavar="N", min=1, help="Runs for each driver.")
    ] = None,
    seed: Annotated[
        int | None,
        Option("--seed", metavar="N", min=0, max=2**53, help="The first seed; by default random."),
    ] = None,
    seconds: o.TimeLimit = None,
    headed: o.Watched = False,
    as_json: o.AsJson = False,
    store: o.StoreFolder = o.DEFAULT_STORE,
) -> None:
    """Serve the timed course and its hall of fame, or have drivers run it."""
    from judgefarm.api.course import run_course, serve_course

    if not drivers:
        if repeats or seed is not None or seconds or headed or as_json:
            raise InputError("--repeat, --seed, --seconds, --headed and --json need a DRIVER.")
        with suppress(KeyboardInterrupt):
            serve_course(store, host or LOOPBACK, COURSE_PORT if port is None else port, _announce)
        return
    if host or port is not None:
        raise InputError("A driver gets a server of its own; --listen and --port are for serving.")
    runs = []
    for run in run_course(store, drivers, repeats or 1, seed, seconds, headed=headed):
        runs.append(run)
        if not as_json:
            _print_run(run)
    status = max(run.exit_status for run in runs)
    if as_json:
        print_json({"ok": not status, "runs": runs})
    raise Exit(status)


def _announce(url: str, prompt: str) -> None:
    print(url, flush=True)
    err.print(f"The prompt for an agent:\n\n{prompt}\n\nCtrl-C ends it.")


def _print_run(run: "CourseRunResult") -> None:
    outcome, entry = "it never pressed Start", run.entry
    if entry:
        time = "and no Finish" if entry.seconds is None else f"in {entry.seconds:.2f} s"
        outcome = f"{entry.events} of 5 events {time} (seed {entry.seed})"
    out.print(plain(f"{labelled(run.driver, run.synthetic)}: {outcome}"), style="bold")
    if run.mishap:
        out.print(plain(run.mishap[0].upper() + run.mishap[1:]), style="red")
    splits = entry.splits if entry else ()
    rows = [(s.event, "pass" if s.passed else "fail", f"{s.seconds:.2f}") for s in splits]
    print_table(("EVENT", "RESULT", "SECONDS"), rows)
    parts = [
        (name, part["seconds"], _dollars(part.get("cost")))
        for name, part in run.reported.items()
        if isinstance(part, dict) and "seconds" in part
    ]
    print_table(("AS IT REPORTS", "SECONDS", "COST"), parts)
    logs = short_path(next(iter(run.evidence.values())).parent) if run.evidence else "none"
    out.print(f"\nLogs: {logs}\n", style="dim")


def _dollars(cost: object) -> str:
    return f"${cost:.4f}" if isinstance(cost, int | float) else "not known"
