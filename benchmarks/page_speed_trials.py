"""Fills a store with made-up trials, for `page_speed.py` to time their pages."""

import random
import tempfile
from pathlib import Path
from urllib.parse import urlencode
from uuid import uuid4

from made_up import add, made_up

from judgefarm.catalog.catalog import Catalog
from judgefarm.model.batch import TRIAL
from judgefarm.model.case import Case
from judgefarm.model.verdict import Verdict
from judgefarm.store.store import Store
from judgefarm.trials.cases import Grid
from judgefarm.trials.drivers import BUILT_IN, DriverContext, find_driver

ATTEMPTS = 10_000
PASS_RATE = 0.9


def fill_trials(store: Store, repeats: int) -> dict[str, str]:
    """Adds trials until they have `ATTEMPTS`, and returns the pages to ask for.

    A trial has 24 attempts for each repeat, so 417 repeats make a single one.
    """
    catalog, draw = Catalog(), random.Random(0)
    sites = catalog.sites()
    solutions = {site.name: site.solution for site in sites if site.solution}
    context = DriverContext(solutions, store.folder, [])
    drivers = [find_driver(name, context) for name in BUILT_IN]
    grid = Grid(drivers, sites, catalog.conditions(), repeats, None)
    with tempfile.TemporaryDirectory() as scratch:
        submissions = grid.submissions(Path(scratch))
    for tree in {tree.digest: tree for each in submissions for tree in each.trees}.values():
        store.add_tree(tree)
    trials = range(0, ATTEMPTS, len(submissions))
    id = add(store, TRIAL, [[_attempt(each.case, draw) for each in submissions] for _ in trials])
    baseline, candidate = (f"{id}:{name}" for name in BUILT_IN)
    sides = urlencode({"baseline": baseline, "candidate": candidate})
    return {
        "trials": "/trials",
        "a comparison": f"/trials/compare?{sides}",
        "a comparison's cell": f"/trials/compare/cell?{sides}&site=checkout&condition=clean",
        "report on a trial": f"/batches/{id}/report",
    }


def _attempt(case: Case, draw: random.Random) -> tuple[Case, Verdict]:
    assert case.trial
    case = case.model_copy(update={"trial": case.trial.model_copy(update={"nonce": uuid4().hex})})
    return case, made_up(case, None if draw.random() < PASS_RATE else draw.choice(case.checkpoints))
