"""Makes a trial's cases: one for each driver, site, condition and repeat."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from uuid import uuid4

from judgefarm.catalog.sites import Condition, SiteFolder
from judgefarm.model.app import Limits
from judgefarm.model.case import Candidate, Case, Settings, Submission
from judgefarm.model.errors import InputError
from judgefarm.model.record import canonical
from judgefarm.model.tree import Tree
from judgefarm.model.trial import Trial
from judgefarm.trials.driver import Driver

log = logging.getLogger(__name__)

DEFAULT_SECONDS = 180
# The time for the browser to start and the checkpoints to run.
SPARE_S = 180


@dataclass(frozen=True)
class Grid:
    drivers: Sequence[Driver]
    sites: Sequence[SiteFolder]
    conditions: Sequence[Condition]
    repeats: int
    seconds: float | None

    def __post_init__(self) -> None:
        names = [driver.name for driver in self.drivers]
        for driver in self.drivers:
            if names.count(driver.name) > 1:
                raise InputError(f"Two drivers are named {driver.name!r}. Give one a `name`.")
            if unknown := [site.name for site in self.sites if not driver.knows(site.name)]:
                problem = f"{driver.name} has no solution.py or [[calls]] for {', '.join(unknown)}"
                if len(unknown) == len(self.sites):
                    raise InputError(f"{problem}.")
                log.warning("%s, which it leaves out.", problem)

    def submissions(self, scratch: Path) -> list[Submission]:
        """Returns the cases. `scratch` must last until they are judged.

        The drivers take turns, so that a model's or a machine's bad hour strikes them alike.
        """
        cells = product(self.sites, self.conditions, self.drivers)
        firsts = [self._submission(s, c, d, scratch) for s, c, d in cells if d.knows(s.name)]
        return [_repeated(first, rep) for rep in range(1, self.repeats + 1) for first in firsts]

    def _submission(
        self, site: SiteFolder, condition: Condition, driver: Driver, scratch: Path
    ) -> Submission:
        setup, folder = driver.setup_on(site.name), None
        files = driver.folder_for(site.name, portable=driver.is_offline)
        if not driver.is_offline:
            files.write(folder := scratch / driver.name / site.name)
            files = Tree()
        # So that the candidate's hash, and its history, are this driver's alone.
        files = files.changed(Tree({"setup.json": canonical(setup)}))
        pages, checkpoints = condition.apply_to(site.pages), tuple(site.judge.checkpoints)
        seconds = self.seconds or driver.seconds or DEFAULT_SECONDS
        case = Case(
            kind="trial",
            task=site.name,
            title=site.file.title,
            name=f"{driver.name}, {condition.name}",
            candidate=Candidate(base=pages.digest, changes=files.digest),
            judge=site.judge.tree.digest,
            app=Tree().digest,
            mock_api=site.mock_api.digest if site.mock_api else None,
            settings=Settings(
                limits=Limits(deadline_seconds=seconds + SPARE_S),
                checkpoints=checkpoints,
                scored_from=checkpoints[0],
            ),
            labels={"driver": driver.name, "condition": condition.name}
            | ({"synthetic": "true"} if driver.is_synthetic else {}),
            trial=Trial(
                goal=site.goal,
                condition=condition.name,
                rep=0,
                driver=driver.name,
                setup=setup | {"seconds": f"{seconds:g}"},
                synthetic=driver.is_synthetic,
                site_version=site.version,
                condition_version=condition.version,
                seconds=seconds,
                folder=str(folder) if folder else None,
                nonce="",
            ),
        )
        trees = (pages, files, site.judge.tree, Tree(), site.mock_api)
        return Submission(case, tuple(filter(None, trees)), "sites")


def _repeated(first: Submission, rep: int) -> Submission:
    case = first.case
    assert case.trial
    fields = {
        "name": f"{case.name}, rep {rep}" + (" (synthetic)" if case.trial.synthetic else ""),
        "labels": case.labels | {"rep": str(rep)},
        "trial": case.trial.model_copy(update={"rep": rep, "nonce": uuid4().hex}),
    }
    return replace(first, case=case.model_copy(update=fields))
