"""The commands `run` and `pair`. They import their libraries late, so that no other waits."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn

from rich.text import Text
from typer import Argument, Exit, Option

from judgefarm.api.harness import shard_of
from judgefarm.cli import options as o
from judgefarm.cli.batches import CliHarness, batch_command
from judgefarm.cli.output import COLOURS, err, out, plain, print_json, print_table
from judgefarm.cli.reports import OutputOptions
from judgefarm.model.batch import outcome_words
from judgefarm.model.errors import InputError
from judgefarm.model.run_record import RunRecord
from judgefarm.model.words import count

if TYPE_CHECKING:
    from judgefarm.api.experiments import DryRun, PairResult
    from judgefarm.experiments.plan import ExperimentPlan
    from judgefarm.reports.forecast import Forecast

DEFAULT_JOBS = 4

File = Annotated[
    Path, Argument(metavar="EXPERIMENT.toml", help="See docs/reference/experiments.md.")
]
Tasks = Annotated[
    list[str] | None, Argument(metavar="[TASK]...", help="Overrides the file's tasks.")
]
Repeat = Annotated[
    int | None, Option("--repeat", metavar="N", min=1, help="Overrides the file's `repeats`.")
]
IsDryRun = Annotated[
    bool, Option("--dry-run", help="Show the arms, the schedule and the prompts, and run nothing.")
]
Scripted = Annotated[
    bool,
    Option("--scripted", help="Rehearse against a scripted model: no key, no cost, synthetic."),
]
Like = Annotated[
    str | None,
    Option(metavar="RUNS", help="With --dry-run: plan by this experiment or file of runs."),
]
Fresh = Annotated[bool, Option("--fresh", help="Start over, and pay for every run again.")]


@batch_command("as_json", "local", "farm", "bare", "store", "catalogs")
def run(
    harness: CliHarness,
    file: File,
    tasks: Tasks = None,
    suite: o.Suite = None,
    repeat: Repeat = None,
    dry_run: IsDryRun = False,
    scripted: Scripted = False,
    fresh: Fresh = False,
    like: Like = None,
    shard: o.Shard = None,
    jobs: Annotated[
        int, Option("--jobs", "-j", metavar="N", min=1, max=256, help="Runs at a time.")
    ] = DEFAULT_JOBS,
) -> None:
    """Run one or more agents on tasks, and print their pass rates. Repeat it to resume."""
    from judgefarm.api import experiments

    _check_options(like, shard, dry_run=dry_run, fresh=fresh)
    plan = _plan(harness, "run", file, _overrides(tasks, suite, repeat), shard, scripted=scripted)
    if dry_run:
        _show_dry_run(harness, plan, like, jobs, fresh=fresh)
    with _resumable(fresh=fresh):
        on_run = partial(_print_pair, len(plan.schedule))
        result = experiments.run(harness, plan, on_run, jobs, fresh=fresh)
    _finish(harness, plan, result, [None])


@batch_command("as_json", "jobs", "local", "farm", "bare", "store", "catalogs")
def pair(
    harness: CliHarness,
    file: File,
    tasks: Tasks = None,
    suite: o.Suite = None,
    repeat: Repeat = None,
    dry_run: IsDryRun = False,
    scripted: Scripted = False,
    fresh: Fresh = False,
    like: Like = None,
    shard: o.Shard = None,
    parallel: Annotated[
        int, Option("--parallel", metavar="N", min=1, max=128, help="Pairs at a time.")
    ] = 1,
) -> None:
    """Run an experiment's arms side by side, and judge what they leave. Repeat it to resume."""
    from judgefarm.api import experiments

    _check_options(like, shard, dry_run=dry_run, fresh=fresh)
    plan = _plan(harness, "pair", file, _overrides(tasks, suite, repeat), shard, scripted=scripted)
    if dry_run:
        _show_dry_run(harness, plan, like, parallel, fresh=fresh)
    with _resumable(fresh=fresh):
        on_pair = partial(_print_pair, len(plan.schedule))
        result = experiments.pair(harness, plan, on_pair, parallel, fresh=fresh)
    _finish(harness, plan, result, [arm.name for arm in plan.arms[1:]])


def _check_options(like: str | None, shard: str | None, *, dry_run: bool, fresh: bool) -> None:
    if like is not None and not dry_run:
        raise InputError("--like goes with --dry-run.")
    if shard is not None and fresh:
        raise InputError(
            "Shards find each other by the experiment's name, so they take no --fresh. To start "
            "over, change `name` in its file."
        )


def _overrides(tasks: list[str] | None, suite: str | None, repeat: int | None) -> dict[str, object]:
    overrides: dict[str, object] = {"repeats": repeat} if repeat else {}
    if tasks or suite is not None:
        overrides |= {"tasks": tuple(tasks or ()), "suite": suite}
    return overrides


def _plan(
    harness: CliHarness,
    command: Literal["pair", "run"],
    file: Path,
    overrides: dict[str, object],
    shard: str | None,
    *,
    scripted: bool,
) -> "ExperimentPlan":
    from judgefarm.experiments.plan import read_plan

    return read_plan(
        file,
        harness.catalog,
        harness.store_folder,
        scripted=scripted,
        command=command,
        shard=None if shard is None else shard_of(shard),
        **overrides,
    )


def _show_dry_run(
    harness: CliHarness, plan: "ExperimentPlan", like: str | None, at_once: int, *, fresh: bool
) -> NoReturn:
    from judgefarm.api import experiments

    found = experiments.dry_run(plan, harness.store_folder, like, at_once, fresh=fresh)
    if harness.as_json:
        print_json(found)
    else:
        _print_dry_run(found, plan.command)
    raise Exit


@contextmanager
def _resumable(*, fresh: bool) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        err.print(f"Interrupted. The same command{', without --fresh,' if fresh else ''} resumes.")
        raise


def _finish(
    harness: CliHarness,
    plan: "ExperimentPlan",
    result: "PairResult",
    treatments: Sequence[str | None],
) -> NoReturn:
    """Prints a report for each treatment, where None stands for all arms unpaired, and exits."""
    from judgefarm.api import experiments

    if harness.as_json:
        print_json(result)
    elif result.runs:
        for arm in treatments:
            OutputOptions().show(experiments.arm_report(harness.store, result.experiment, arm))
            out.print()
    spent = "" if result.spend is None else f" for {result.spend:.2f}"
    spent += " (synthetic)" if spent and result.synthetic else ""
    done = f"{result.planned - result.left} of {count(result.planned, plan.command)} done"
    err.print(f"{result.experiment}: {done}{spent}.", style="bold")
    if result.stopped:
        style = "red" if result.stopped_by_fault else ""
        err.print(plain(f"Stopped. {result.stopped}"), style=style)
    if result.left or any(run.candidate and not run.judged for run in result.runs):
        err.print("Run the same command again to resume.")
    raise Exit(result.exit_status)


def _print_pair(planned: int, done: int, runs: Sequence[RunRecord]) -> None:
    line = Text(f"[{done}/{planned}] {runs[0].task}, rep {runs[0].rep}:")
    for run in runs:
        outcome = outcome_words(run.status, run.first_failed)
        line.append(f"  {run.arm} ").append(outcome, COLOURS.get(run.status, "red"))
        spend = "" if run.spend is None else f", spend {run.spend:.2f}"
        model = ", another model" if run.off_model else ""
        line.append(f" ({run.measures.duration_s:.1f} s{spend}{model})")
    err.print(line.append("  synthetic" if runs[0].synthetic else "", "dim"))


def _print_dry_run(plan: "DryRun", unit: str) -> None:
    for task, by_arm in plan.prompts.items():
        for number, texts in enumerate(zip(*by_arm.values(), strict=True), 1):
            out.print(f"{task}, round {number}\n", style="bold")
            # The arms' prompts differ only in their last paragraph.
            out.print(plain(texts[0].rpartition("\n\n")[0]), end="\n\n")
            for name, text in zip(by_arm, texts, strict=True):
                own = plain(text.rpartition("\n\n")[2])
                out.print(Text.assemble((f"[{name}] ", "dim"), own), end="\n\n")
    setups = list(plan.arms.values())
    parts = [part for part in setups[0] if part != "identity" and any(s[part] for s in setups)]
    print_table(("ARM", *plan.arms), [(p, *(s[p] or "none" for s in setups)) for p in parts])
    rows = [
        (number, each.task, each.rep, each.pair_order, "done" if each.done else "")
        for number, each in enumerate(plan.schedule, 1)
    ]
    print_table((unit.upper(), "TASK", "REP", "ORDER" if unit == "pair" else "ARM", ""), rows)
    left = sum(not each.done for each in plan.schedule)
    resumes = f", resuming {plan.experiment}" if plan.experiment else ""
    out.print(f"\n{left} of {count(len(rows), unit)} to run{resumes}.", style="bold")
    if plan.plan:
        out.print(plain("\n".join(_describe_forecast(plan.plan))))
    else:
        out.print("For a plan of its cost and time, name earlier runs with --like.", style="dim")


def _describe_forecast(plan: "Forecast") -> Iterator[str]:
    from judgefarm.reports.measures import TITLES

    yield f"If its runs are like those of {plan.like}{' (synthetic)' if plan.synthetic else ''}:"
    spend = "unknown, without `prices` and earlier counts of tokens"
    yield f"  Cost: {spend if plan.spend is None else f'about {plan.spend:,.2f}'}."
    if plan.seconds is not None:
        hours, minutes = divmod(max(round(plan.seconds / 60), bool(plan.seconds)), 60)
        time = f"{hours} h {minutes} min" if hours else f"{minutes} min"
        yield f"  Time: about {time}, not counting preparing and judging."
    rises = [
        f"{TITLES[name].lower()} {each:+.0%}" for name, each in plan.detectable.items() if each
    ]
    if rises:
        yield f"  The smallest change that it finds four times in five: {', '.join(rises)}."
    elif plan.detectable:
        yield "  What it can detect is unknown. That takes two or more tasks, then and now."
