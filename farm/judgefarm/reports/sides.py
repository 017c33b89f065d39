"""Finds the attempts that each side of `trial compare` names, in a file or in the store."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from judgefarm.catalog.runs import name_of
from judgefarm.model.errors import InputError, suggest
from judgefarm.model.reports.pairs import Gate
from judgefarm.model.reports.trials import (
    ComparisonRow,
    ComparisonSettings,
    TrialComparison,
    TrialRow,
)
from judgefarm.model.text import read_bytes
from judgefarm.reports.comparison import comparison_report
from judgefarm.reports.trials import rows_by_position
from judgefarm.reports.verify import first_difference, read_report
from judgefarm.store.store import DATABASE, Store
from judgefarm.store.trials import TrialSide, trial_sides

Side = tuple[str, list[TrialRow]]
"""A side's name in the report, and its attempts."""


def comparison_of(
    baseline: Side, candidate: Side, *, strict: bool = False, gates: Sequence[Gate] = ()
) -> TrialComparison:
    if baseline == candidate:
        raise InputError(
            f"Both sides are {baseline[0]}. Name an earlier trial by its id, which "
            "`judgefarm status --local` lists."
        )
    rows = [ComparisonRow(**dict(row), side="baseline") for row in baseline[1]]
    rows += [ComparisonRow(**dict(row), side="candidate") for row in candidate[1]]
    source = f"{baseline[0]} against {candidate[0]}"
    return comparison_report(rows, ComparisonSettings(strict=strict, gates=tuple(gates)), source)


def stored_side(store: Store, named: str) -> Side:
    (side,) = named_sides(store, [named])
    return side.name, list(rows_by_position(store, side.batch, side.driver).values())


def named_sides(store: Store, names: Sequence[str]) -> list[TrialSide]:
    """Finds sides given as BATCH or BATCH:DRIVER, or as DRIVER for its latest trial."""
    batches = {name.partition(":")[0] for name in names}
    known = trial_sides(store, batches)
    if {each.batch for each in known} != batches:
        known = trial_sides(store)
    return [_named_side(known, name) for name in names]


def _named_side(known: Sequence[TrialSide], named: str) -> TrialSide:
    batch, _, driver = named.partition(":")
    if of_batch := {each.driver: each for each in known if each.batch == batch}:
        return of_batch[_one_driver(batch, driver, of_batch)]
    if not (latest := next((each for each in known if each.driver == named), None)):
        names = {name for each in known for name in (each.batch, each.driver)}
        raise InputError(f"There is no file, trial or driver {named!r}. {suggest(batch, names)}")
    return latest


def find_side(named: str, store: Path) -> Side:
    path, _, driver = named.rpartition(":")
    if Path(named).is_file() or not Path(path).is_file():
        path, driver = named, ""
    if Path(path).is_file():
        rows = _rows_in(Path(path))
        driver = _one_driver(path, driver, (row.driver for row in rows))
        return f"{name_of(Path(path))}:{driver}", [row for row in rows if row.driver == driver]
    if not (store / DATABASE).is_file():
        raise InputError(f"There is no file {named}, and no store in {store} to look in.")
    with closing(Store.existing(store)) as opened:
        return stored_side(opened, named)


def _rows_in(file: Path) -> list[TrialRow]:
    document = read_report(read_bytes(file), str(file))
    if document["kind"] != "trials":
        raise InputError(f"{file} is a report of the kind {document['kind']}, not of `trial run`.")
    if difference := first_difference(document):
        raise InputError(f"{file} is not consistent. {difference}")
    return [TrialRow.model_validate(row) for row in document["rows"]]


def _one_driver(given: str, driver: str, names: Iterable[str]) -> str:
    """Returns the driver that is named, or else the only one of a trial or a file."""
    drivers = sorted(set(names))
    if not driver and len(drivers) != 1:
        choices = " or ".join(f"{given}:{each}" for each in drivers)
        raise InputError(f"{given} holds {len(drivers)} drivers. Name one: {choices}")
    if (driver := driver or drivers[0]) not in drivers:
        raise InputError(f"{given} has no driver {driver!r}. {suggest(driver, drivers)}")
    return driver
