"""The operations that maintain stores: import, export, retract and gc."""

import math
from collections.abc import Container, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from pydantic import ByteSize, Field, TypeAdapter, ValidationError

from judgefarm.api.farm import prune_images
from judgefarm.api.harness import chosen_tasks
from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.runs import file_of_runs, name_of, read_runs
from judgefarm.farm.discovery import find_farm
from judgefarm.model.errors import InputError
from judgefarm.model.gc import GcRequest, GcResult
from judgefarm.model.record import Record
from judgefarm.model.text import read_input
from judgefarm.model.words import short_path
from judgefarm.reports.exports.tables import Export, export_runs, export_verdicts
from judgefarm.sandbox.images import default_base_image
from judgefarm.store import retractions
from judgefarm.store.batches import list_batches
from judgefarm.store.experiments import add_experiment, record_of, set_source
from judgefarm.store.gc import collect
from judgefarm.store.merge import merge
from judgefarm.store.naming import (
    LATEST,
    experiment_or_batches,
    find_stored,
    newest,
    only_experiment,
)
from judgefarm.store.store import DATABASE, Store

DEFAULT_DAYS = 14


class ImportedRuns(Record):
    experiment: str
    runs: int
    """How many runs were added: all, or none if the store already had them."""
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


def export_harbor(
    ids: Sequence[str],
    suite: str | None,
    catalogs: Sequence[Path],
    out: Path,
    *,
    base_image: str | None,
    images: str | None,
    single_step: bool,
) -> int:
    """Writes tasks in Harbor's format. Returns how many it wrote."""
    from judgefarm.reports.harbor import export

    tasks = chosen_tasks(Catalog(catalogs), "export harbor", ids, suite)
    options = export.ExportOptions(base_image or default_base_image(), images, single_step)
    export.export_harbor(tasks, out, options)
    return len(tasks)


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
            found = experiment_or_batches(store, found)
        if isinstance(found, list) == of_runs:
            raise InputError("An experiment has runs and a batch has verdicts. Use the other KIND.")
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
    url = connection.url if connection else None
    return RetractResult(attempts=tuple(attempts), new=new, farm=url)


def gc_request(days: float | None, max_size: str | None, *, dry_run: bool) -> GcRequest:
    if days is not None and not math.isfinite(days):
        raise InputError(f"--older-than takes a number of days, not {days}.")
    if max_size is None and days is None:
        days = DEFAULT_DAYS
    max_bytes = None if max_size is None else _bytes_of(max_size)
    return GcRequest(days=days, max_bytes=max_bytes, dry_run=dry_run)


def gc(
    request: GcRequest,
    store: Path,
    farm: str | None,
    catalogs: Sequence[Path],
    named: Container[str],
    *,
    local: bool,
) -> Iterator[tuple[str, GcResult] | str]:
    """Yields each place that was cleaned with its result, and then each removed image's tag.

    If `named` has "store" or "farm", only that is cleaned. A size alone means the local store.
    """
    on_farm = "farm" in named and not local
    in_store = "store" in named or (request.max_bytes is not None and not on_farm)
    everywhere = not in_store and not on_farm
    if in_store or (everywhere and (store / DATABASE).exists()):
        yield f"in {short_path(store)}", collect(store, request)
    if (on_farm or (everywhere and not local)) and (connection := find_farm(farm)):
        with closing(connection):
            yield f"on {connection.url}", connection.collect(request)
    if everywhere and request.days is not None:
        yield from prune_images(Catalog(catalogs), request.days, dry_run=request.dry_run)


def _one_line(text: str) -> str:
    return " ".join(text.encode(errors="replace").decode().split())


def _bytes_of(size: str) -> int:
    with suppress(ValidationError):
        # A number without a unit is more likely a mistake than a size in bytes.
        if not size.strip()[-1:].isdigit():
            return int(TypeAdapter(ByteSize).validate_python(size))
    raise InputError(f"--max-size takes a size with its unit, such as 500MB or 10GB; not {size!r}.")
