"""The operations that look after stores: import, export, retract and gc."""

import math
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from pydantic import ByteSize, Field, TypeAdapter, ValidationError

from judgefarm.catalog.runs import file_of_runs, name_of, read_runs
from judgefarm.farm.discovery import find_farm
from judgefarm.model.errors import InputError
from judgefarm.model.gc import GcRequest
from judgefarm.model.record import Record
from judgefarm.model.text import read_input
from judgefarm.reports.exports.tables import Export, export_runs, export_verdicts
from judgefarm.store import retractions
from judgefarm.store.batches import list_batches
from judgefarm.store.experiments import add_experiment, record_of, set_source
from judgefarm.store.merge import merge
from judgefarm.store.naming import LATEST, find_stored, newest, only_experiment, widened
from judgefarm.store.store import Store

USUAL_DAYS = 14


class ImportedRuns(Record):
    experiment: str
    runs: int
    """How many were added: all, or none if the store had them."""
    total: int = Field(exclude=True)


class RetractResult(Record):
    attempts: tuple[str, ...]
    new: int
    farm: str | None = Field(exclude=True)
    """The address of the farm on which they were retracted too."""


def import_source(store: Store, source: Path, credit: str | None) -> ImportedRuns | dict[str, int]:
    """Adds a file of runs, or another store. For a store, returns how many rows each table got."""
    if not (file := file_of_runs(str(source))):
        return merge(store, source)
    records: list[str] = []
    runs = read_runs(read_input(file), str(file), lambda row: records.append(record_of(row)))
    credit = credit and _one_line(credit)
    experiment, is_new = add_experiment(store, credit or name_of(file), runs, records)
    if credit and not is_new:
        set_source(store, experiment, credit)
    return ImportedRuns(experiment=experiment.id, runs=len(runs) if is_new else 0, total=len(runs))


def export_stored(folder: Path, names: Sequence[str], *, of_runs: bool, full: bool) -> Export:
    """Returns an experiment's runs, or the verdicts of batches, as a table."""
    with closing(Store.existing(folder)) as store:
        if list(names) == [LATEST]:
            found = newest(store, experiments=of_runs, batches=not of_runs)
        elif names:
            found = find_stored(store, names)
        else:
            found = only_experiment(store) if of_runs else list_batches(store)
        if of_runs:
            found = widened(store, found)
        if isinstance(found, list) == of_runs:
            raise InputError(
                "An experiment has runs, and a batch has verdicts. Give the other KIND."
            )
        if not isinstance(found, list):
            return export_runs(store, found, full=full)
        if not (table := export_verdicts(store, found, full=full)).rows:
            raise InputError("There is no verdict to export.")
        return table


def retract(
    folder: Path, ids: Sequence[str], why: str, farm: str | None, *, local: bool
) -> RetractResult:
    """Withdraws attempts, by their ids or their batches', in the store and on the farm."""
    if not (why := _one_line(why)):
        raise InputError("--why needs a reason.")
    with closing(Store.existing(folder)) as store:
        attempts = retractions.attempts_named(store, ids)
        new = retractions.retract(store, attempts, why)
    if connection := None if local else find_farm(farm):
        with closing(connection):
            connection.retract(attempts, why)
    return RetractResult(
        attempts=tuple(attempts), new=new, farm=connection.url if connection else None
    )


def gc_request(days: float | None, max_size: str | None, *, dry_run: bool) -> GcRequest:
    if days is not None and not math.isfinite(days):
        raise InputError(f"--older-than takes a number of days, not {days}.")
    if max_size is None:
        return GcRequest(days=USUAL_DAYS if days is None else days, max_bytes=None, dry_run=dry_run)
    return GcRequest(days=days, max_bytes=_bytes_of(max_size), dry_run=dry_run)


def _one_line(text: str) -> str:
    return " ".join(text.encode(errors="replace").decode().split())


def _bytes_of(size: str) -> int:
    try:
        # A bare number is more likely a slip than a wish for so few bytes.
        if not size.strip()[-1:].isdigit():
            return int(TypeAdapter(ByteSize).validate_python(size))
    except ValidationError:
        pass
    raise InputError(f"--max-size takes a size with its unit, such as 500MB or 10GB; not {size!r}.")
