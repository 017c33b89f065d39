"""The command `pair`. It imports its libraries when it runs, so that no other command waits."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.text import Text
from typer import Argument, Exit, Option

from judgefarm.cli import options as o
from judgefarm.cli.batches import CliHarness, batch_command
from judgefarm.cli.output import COLOURS, err, out, plain, print_json, print_table
from judgefarm.cli.reports import OutputOptions
from judgefarm.model.batch import outcome_words
from judgefarm.model.run_record import RunRecord
from judgefarm.model.words import count

if TYPE_CHECKING:
    from judgefarm.api.experiments import DryRun


@batch_command("as_json", "jobs", "local", "farm", "bare", "store", "catalogs")
def pair(
    harness: CliHarness,
    file: Annotated[
        Path, Argument(metavar="EXPERIMENT.toml", help="See docs/reference/experiments.md.")
    ],
    tasks: Annotated[
        list[str] | None, Argument(metavar="[TASK]...", help="Overrides the file's tasks.")
    ] = None,
    suite: o.Suite = None,
    repeat: Annotated[
        int | None, Option("--repeat", metavar="N", min=1, help="Overrides the file's `repeats`.")
    ] = None,
    dry_run: Annotated[
        bool,
        Option("--dry-run", help="Show the arms, the schedule and the prompts, and run nothing."),
    ] = False,
    scripted: Annotated[
        bool,
        Option("--scripted", help="Rehearse against a scripted model: no key, no cost, synthetic."),
    ] = False,
    fresh: Annotated[
        bool, Option("--fresh", help="Start over, and pay for every pair again.")
    ] = False,
) -> None:
    """Run an experiment's arms side by side, and judge what they leave. Repeat it to resume."""
    from judgefarm.api import experiments
    from judgefarm.experiments.plan import read_plan

    overrides: dict[str, object] = {"repeats": repeat} if repeat else {}
    if tasks or suite is not None:
        overrides |= {"tasks": tuple(tasks or ()), "suite": suite}
    plan = read_plan(file, harness.catalog, harness.store_folder, scripted=scripted, **overrides)
    if dry_run:
        show = print_json if harness.as_json else _print_dry_run
        show(experiments.dry_run(plan, harness.store_folder, fresh=fresh))
        return
    try:
        on_pair = partial(_print_pair, len(list(plan.schedule)))
        result = experiments.pair(harness, plan, on_pair, fresh=fresh)
    except KeyboardInterrupt:
        err.print(f"Interrupted. The same command{', without --fresh,' if fresh else ''} resumes.")
        raise
    if harness.as_json:
        print_json(result)
    elif result.runs:
        for arm in plan.arms[1:]:
            OutputOptions().show(experiments.arm_report(harness.store, result.experiment, arm.name))
            out.print()
    spent = "" if result.spend is None else f" for {result.spend:.2f}"
    spent += " (synthetic)" if spent and result.synthetic else ""
    done = f"{result.planned - result.left} of {count(result.planned, 'pair')} done"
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


def _print_dry_run(plan: "DryRun") -> None:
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
    print_table(("PAIR", "TASK", "REP", "ORDER", ""), rows)
    left = sum(not each.done for each in plan.schedule)
    resumes = f", resuming {plan.experiment}" if plan.experiment else ""
    out.print(f"\n{left} of {count(len(rows), 'pair')} to run{resumes}.", style="bold")
