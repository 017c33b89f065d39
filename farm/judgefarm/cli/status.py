"""The commands that look after running batches: status and cancel."""

from collections.abc import Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from judgefarm.api import farm as farm_api
from judgefarm.cli import options as o
from judgefarm.cli.output import out, plain, print_json, print_table
from judgefarm.farm.discovery import find_farm
from judgefarm.farm.protocol import BatchStatus, FarmStatus
from judgefarm.model.app import COMMAND_APPS
from judgefarm.model.errors import ExitStatus, InputError
from judgefarm.model.run import Experiment
from judgefarm.model.words import short_path


def status(
    as_json: o.AsJson = False,
    local: o.Local = False,
    farm: o.Farm = None,
    store: o.StoreFolder = o.DEFAULT_STORE,
) -> None:
    """Show the farm's workers and batches, or else the local store's latest batches."""
    if local or not (connection := find_farm(farm)):
        _local_status(store, as_json, asked=local)
        return
    with closing(connection):
        found = connection.status()
    if as_json:
        print_json({"farm": connection.url, **found.model_dump(mode="json")})
    else:
        _print_farm(connection.url, found)
    raise Exit(ExitStatus.ERROR if found.problem else ExitStatus.OK)


def cancel(
    batches: Annotated[list[str] | None, Argument(metavar="[BATCH]...", help="Batch ids.")] = None,
    everything: Annotated[bool, Option("--all", help="Every running batch.")] = False,
    farm: o.Farm = None,
) -> None:
    """End batches on the farm. Their verdicts so far are kept."""
    if bool(batches) == everything:
        raise InputError("Name batches, or give --all. `judgefarm status` lists them.")
    cancelled = farm_api.cancel(farm, batches or ())
    for each in cancelled:
        out.print(f"{each.batch}: {each.state}, {each.done} of {each.total} done")
    if not cancelled:
        out.print("No batch is running.")


def _local_status(folder: Path, as_json: bool, *, asked: bool) -> None:
    found = farm_api.store_status(folder)
    if as_json:
        print_json(found)
        return
    batches, experiments = found.batches, found.experiments
    holds = "latest batches:" if batches else "has no batch."
    out.print(
        "No farm is up. " * (not asked)
        + f"The store {short_path(folder)}{', ' if batches else ' '}{holds}"
    )
    print_table(
        ("BATCH", "COMMAND", "STARTED", "CASES", "STATE"),
        [
            (
                b.batch,
                b.command,
                _when(b.created_at),
                b.cases,
                "finished" if b.finished else "unfinished",
            )
            for b in batches
        ],
    )
    print_table(
        ("EXPERIMENT", "ADDED", "RUNS", "SOURCE"),
        [(each.id, _when(each.created_at), each.runs, _source(each)) for each in experiments],
    )


def _print_farm(url: str, farm: FarmStatus) -> None:
    slots = sum(worker.slots for worker in farm.workers)
    out.print(f"Farm {url}, judgefarm {farm.release}, slots: {slots}", style="bold")
    if farm.problem:
        out.print(plain(farm.problem), style="red")
    print_table(
        ("WORKER", "BUSY", "IMAGE", "BROWSER", ""),
        [
            (
                worker.name,
                f"{len(worker.attempts)}/{worker.slots}",
                (worker.environment.image or f"none ({worker.environment.architecture})")
                + " (command apps)" * (worker.dependencies == COMMAND_APPS),
                worker.environment.browser,
                worker.problem or "",
            )
            for worker in farm.workers
        ],
    )
    print_table(
        ("BATCH", "COMMAND", "STARTED", "DONE", "PASS", "FAIL", "ERROR", "STATE"),
        [_row(batch) for batch in farm.batches],
    )


def _row(batch: BatchStatus) -> Sequence[object]:
    state = "waits for a worker" if batch.unserved else batch.state
    counts = (f"{batch.done}/{batch.total}", batch.passed, batch.failed, batch.errors)
    return (batch.batch, batch.command, _when(batch.created_at), *counts, state)


def _source(experiment: Experiment) -> str:
    return experiment.source + " (synthetic)" * experiment.synthetic


def _when(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"
