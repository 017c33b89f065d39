"""The operations on trials, in which drivers operate sites."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from judgefarm.api.harness import Harness
from judgefarm.model.batch import TRIAL, BatchResult
from judgefarm.model.errors import InputError
from judgefarm.model.report import TrialComparison, TrialReport
from judgefarm.model.trial import CLEAN
from judgefarm.reports import sides
from judgefarm.reports.trials import trial_report, trial_rows
from judgefarm.store.store import Store
from judgefarm.toolchain.toolchain import find_toolchain
from judgefarm.trials.cases import Grid
from judgefarm.trials.course.entering import SITE, SOLUTION, Entered, enter
from judgefarm.trials.drivers import BUILT_IN, Surroundings, find_driver

DEMO_SITE, DEMO_CONDITION, DEMO_REPEATS = "checkout", "pop-up", 3


def trial_grid(
    harness: Harness,
    drivers: Sequence[str],
    sites: Sequence[str],
    conditions: Sequence[str],
    repeats: int,
    seconds: float | None,
) -> Grid:
    """Finds the drivers, sites and conditions by name. An empty list stands for all."""
    chosen, under = harness.catalog.sites(sites), harness.catalog.conditions(conditions)
    solutions = {site.name: solution for site in chosen if (solution := site.solution)}
    folders = [site.folder.resolve() for site in chosen]
    around = Surroundings(solutions, harness.store_folder, folders)
    return Grid([find_driver(name, around) for name in drivers], chosen, under, repeats, seconds)


def run_trial(harness: Harness, grid: Grid) -> tuple[BatchResult, TrialReport]:
    """Makes the grid's attempts. One driver that needs the network keeps all on this machine."""
    online = [driver.name for driver in grid.drivers if not driver.is_offline]
    if online and not harness.options.local:
        if harness.options.farm:
            raise InputError(
                f"{online[0]} runs on this machine alone; add --local. If it needs no network, "
                "say `offline = true` in its file."
            )
        harness.options = replace(harness.options, local=True)
    with tempfile.TemporaryDirectory(prefix="judgefarm-drivers-") as scratch:
        batch = harness.run(TRIAL, grid.submissions(Path(scratch)))
    return batch, trial_report(trial_rows(harness.store, batch.batch), f"batch {batch.batch}")


def demo(harness: Harness) -> tuple[BatchResult, TrialComparison]:
    """Compares the two built-in drivers, of which one overlooks a pop-up."""
    conditions = (CLEAN, DEMO_CONDITION)
    grid = trial_grid(harness, BUILT_IN, [DEMO_SITE], conditions, DEMO_REPEATS, None)
    batch, _ = run_trial(harness, grid)
    both = (sides.stored_side(harness.store, f"{batch.batch}:{name}") for name in BUILT_IN)
    return batch, sides.comparison_of(*both)


def run_course(
    folder: Path,
    names: Sequence[str],
    repeats: int,
    seed: int | None,
    seconds: float | None,
    *,
    headed: bool,
) -> Iterator[Entered]:
    """Has each driver run the course, in turns, and yields each run as it ends."""
    around = Surroundings({SITE: SOLUTION.read_bytes()}, folder, [SOLUTION.parent])
    drivers = [find_driver(name, around) for name in names]
    if lacking := [driver.name for driver in drivers if not driver.knows(SITE)]:
        raise InputError(f"{lacking[0]} has no [[calls.{SITE}]].")
    toolchain = find_toolchain(headed=headed)
    with closing(Store(folder)) as store:
        for repeat in range(repeats):
            for driver in drivers:
                yield enter(
                    driver, store, toolchain, None if seed is None else seed + repeat, seconds
                )
