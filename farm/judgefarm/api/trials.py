"""The operations on trials, in which drivers operate sites. They load NumPy and SciPy."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from judgefarm.api.harness import Harness
from judgefarm.catalog.sites import SiteFolder
from judgefarm.model.batch import TRIAL, BatchResult
from judgefarm.model.errors import InputError
from judgefarm.model.reports.trials import TrialComparison, TrialReport
from judgefarm.model.trial import CLEAN
from judgefarm.reports.settings import gate_of
from judgefarm.reports.sides import comparison_of, find_side, stored_side
from judgefarm.reports.trial_times import METRICS
from judgefarm.reports.trials import trial_report, trial_rows
from judgefarm.trials.cases import Grid
from judgefarm.trials.driver import Driver
from judgefarm.trials.drivers import BUILT_IN, DriverContext, find_driver, is_driver_file

DEMO_SITE, DEMO_CONDITION, DEMO_REPEATS = "checkout", "pop-up", 3
TIMED_REPEATS = 10


def run(
    harness: Harness,
    driver_names: Sequence[str],
    site_names: Sequence[str],
    condition_names: Sequence[str],
    repeats: int,
    seconds: float | None = None,
) -> tuple[BatchResult, TrialReport]:
    """Runs each driver on each site under each condition. An empty list of names means all."""
    conditions = harness.catalog.conditions(condition_names)
    sites, drivers = _sites_and_drivers(harness, site_names, driver_names)
    batch = _run(harness, Grid(drivers, sites, conditions, repeats, seconds))
    return batch, trial_report(trial_rows(harness.store, batch.batch), f"batch {batch.batch}")


def compare(
    harness: Harness,
    sides: tuple[str, str],
    site_names: Sequence[str] = (),
    condition_names: Sequence[str] = (),
    repeats: int | None = None,
    *,
    strict: bool = False,
    fail_if: Sequence[str] = (),
) -> TrialComparison:
    """Compares two sides, each named by a driver, a trial's id or a JSON report.

    Two drivers' files are run first, in turns and one attempt at a time, so that times compare.
    """
    gates = [gate_of(text, METRICS) for text in fail_if]
    if all(map(is_driver_file, sides)):
        harness.local, harness.jobs = True, 1
        sites, (old, new) = _sites_and_drivers(harness, site_names, sides)
        new = replace(new, name=f"{new.name}.2") if new.name == old.name else new
        conditions = harness.catalog.conditions(condition_names or [CLEAN])
        batch = _run(harness, Grid([old, new], sites, conditions, repeats or TIMED_REPEATS, None))
        sides = f"{batch.batch}:{old.name}", f"{batch.batch}:{new.name}"
    elif any(map(is_driver_file, sides)):
        raise InputError("Give two drivers' files, to run both now, or two earlier results.")
    elif site_names or condition_names or repeats:
        raise InputError("--site, --condition and --repeat are for two drivers' files.")
    found = (find_side(side, harness.store_folder) for side in sides)
    return comparison_of(*found, strict=strict, gates=gates)


def demo(harness: Harness) -> tuple[BatchResult, TrialComparison]:
    """Compares the two built-in drivers, of which one overlooks a pop-up."""
    batch, _ = run(harness, BUILT_IN, [DEMO_SITE], [CLEAN, DEMO_CONDITION], DEMO_REPEATS)
    sides = (stored_side(harness.store, f"{batch.batch}:{name}") for name in BUILT_IN)
    return batch, comparison_of(*sides)


def _sites_and_drivers(
    harness: Harness, site_names: Sequence[str], driver_names: Sequence[str]
) -> tuple[list[SiteFolder], list[Driver]]:
    sites = harness.catalog.sites(site_names)
    solutions = {site.name: solution for site in sites if (solution := site.solution)}
    context = DriverContext(solutions, harness.store_folder, [s.folder.resolve() for s in sites])
    return sites, [find_driver(name, context) for name in driver_names]


def _run(harness: Harness, grid: Grid) -> BatchResult:
    # One driver that needs the network keeps the whole trial on this machine.
    online = [driver.name for driver in grid.drivers if not driver.is_offline]
    if online and not harness.local:
        if harness.farm:
            raise InputError(
                f"{online[0]} runs on this machine alone; add --local. If it needs no network, "
                "say `offline = true` in its file."
            )
        harness.local = True
    with tempfile.TemporaryDirectory(prefix="judgefarm-drivers-") as scratch:
        return harness.run(TRIAL, grid.submissions(Path(scratch)))
