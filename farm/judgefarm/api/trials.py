"""The operations on trials, in which drivers operate sites. They load NumPy and SciPy."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from judgefarm.api.harness import Harness
from judgefarm.model.batch import TRIAL, BatchResult
from judgefarm.model.errors import InputError
from judgefarm.model.reports.trials import TrialComparison, TrialReport
from judgefarm.model.trial import CLEAN
from judgefarm.reports.sides import comparison_of, find_side, stored_side
from judgefarm.reports.trials import trial_report, trial_rows
from judgefarm.trials.cases import Grid
from judgefarm.trials.drivers import BUILT_IN, DriverContext, find_driver

DEMO_SITE, DEMO_CONDITION, DEMO_REPEATS = "checkout", "pop-up", 3


def run(
    harness: Harness,
    driver_names: Sequence[str],
    site_names: Sequence[str],
    condition_names: Sequence[str],
    repeats: int,
    seconds: float | None = None,
) -> tuple[BatchResult, TrialReport]:
    """Runs each driver on each site under each condition. An empty list of names means all."""
    sites = harness.catalog.sites(site_names)
    conditions = harness.catalog.conditions(condition_names)
    solutions = {site.name: solution for site in sites if (solution := site.solution)}
    folders = [site.folder.resolve() for site in sites]
    surroundings = DriverContext(solutions, harness.store_folder, folders)
    drivers = [find_driver(name, surroundings) for name in driver_names]
    grid = Grid(drivers, sites, conditions, repeats, seconds)
    # One driver that needs the network keeps the whole trial on this machine.
    online = [driver.name for driver in drivers if not driver.is_offline]
    if online and not harness.local:
        if harness.farm:
            raise InputError(
                f"{online[0]} runs on this machine alone; add --local. If it needs no network, "
                "say `offline = true` in its file."
            )
        harness.local = True
    with tempfile.TemporaryDirectory(prefix="judgefarm-drivers-") as scratch:
        batch = harness.run(TRIAL, grid.submissions(Path(scratch)))
    return batch, trial_report(trial_rows(harness.store, batch.batch), f"batch {batch.batch}")


def compare(baseline: str, candidate: str, store: Path, *, strict: bool) -> TrialComparison:
    """Compares two sides, each named by a driver, a trial's id or a JSON report."""
    return comparison_of(find_side(baseline, store), find_side(candidate, store), strict=strict)


def demo(harness: Harness) -> tuple[BatchResult, TrialComparison]:
    """Compares the two built-in drivers, of which one overlooks a pop-up."""
    batch, _ = run(harness, BUILT_IN, [DEMO_SITE], [CLEAN, DEMO_CONDITION], DEMO_REPEATS)
    sides = (stored_side(harness.store, f"{batch.batch}:{name}") for name in BUILT_IN)
    return batch, comparison_of(*sides)
