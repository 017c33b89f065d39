"""Reads and checks an experiment's file, and schedules the runs that it asks for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from judgefarm.agents.arms import Arm, arm_of, prefix_errors
from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.catalog.toml import read_toml
from judgefarm.model.errors import InputError, suggest
from judgefarm.model.experiment import ExperimentFile
from judgefarm.model.record import canonical, digest_of
from judgefarm.model.run import Design, Price, price_of
from judgefarm.sandbox.software import Origin
from judgefarm.store.launches import PairLaunch


@dataclass(frozen=True)
class PlannedPair:
    """Runs that are launched together: one of each arm, or under `run`, a single one."""

    task: TaskFolder
    rep: int
    arms: tuple[Arm, ...]
    """The arms, in the order in which they start."""

    @property
    def place(self) -> tuple[str, int, str | None]:
        """The task, the repeat, and the arm if it runs alone."""
        return self.task.id, self.rep, None if self.arms[1:] else self.arms[0].name

    @property
    def order(self) -> str:
        return ">".join(arm.name for arm in self.arms)


@dataclass(frozen=True)
class ExperimentPlan:
    name: str
    file: ExperimentFile
    tasks: tuple[TaskFolder, ...]
    arms: tuple[Arm, ...]
    """The baseline comes first."""
    is_scripted: bool
    command: Literal["pair", "run"] = "pair"
    """It is also the word for what is launched, and kept or discarded, as a whole."""
    shard: slice | None = None
    """The part of the schedule that this command works through, if others do the rest."""

    @property
    def is_synthetic(self) -> bool:
        return self.is_scripted or self.file.synthetic

    @cached_property
    def schedule(self) -> list[PlannedPair]:
        return self.whole_schedule[self.shard or slice(None)]

    @property
    def budget(self) -> float | None:
        """`total_spend`, or a shard's share of it, since shards cannot see each other's spend."""
        limit, share = self.file.limits.total_spend, len(self.schedule) / len(self.whole_schedule)
        return limit and limit * share

    def own(self, launches: Iterable[PairLaunch]) -> list[PairLaunch]:
        """Returns an experiment's launches, without those of other shards."""
        if not self.shard:
            return list(launches)
        places = {pair.place for pair in self.schedule}
        return [each for each in launches if each.place in places]

    @cached_property
    def whole_schedule(self) -> list[PlannedPair]:
        return list(self._pairs())

    def _pairs(self) -> Iterator[PlannedPair]:
        """Yields the pairs by repeat, so that an early end leaves the tasks about equally run."""
        repeats = [self.file.repeats or task.file.runs_per_side for task in self.tasks]
        for rep in range(1, max(repeats) + 1):
            for number, task in enumerate(self.tasks):
                if rep <= repeats[number] and self.command == "run":
                    yield from (PlannedPair(task, rep, (arm,)) for arm in self.arms)
                elif rep <= repeats[number]:
                    first = (number + rep - 1) % len(self.arms)
                    yield PlannedPair(task, rep, self.arms[first:] + self.arms[:first])

    @property
    def design(self) -> Design:
        """What is stored of the plan. Its identity omits what all arms share, such as the tasks."""
        identities = {arm.name: arm.identity for arm in self.arms}
        parts = [self.name, identities, self.is_scripted, self.is_synthetic]
        parts += [] if self.command == "pair" else [self.command]
        return Design(
            name=self.name,
            identity=digest_of(canonical(parts))[:16],
            command=self.command,
            tasks=tuple(task.id for task in self.tasks),
            sharded=len(self.whole_schedule) if self.shard else None,
            baseline=self.arms[0].name,
            prices=self.file.prices,
            setups={arm.name: arm.setup for arm in self.arms},
        )

    def price_for(self, arm: Arm) -> Price | None:
        return price_of([arm.agent.model], self.file.prices)


def read_plan(
    path: Path,
    catalog: Catalog,
    store: Path,
    *,
    scripted: bool,
    command: Literal["pair", "run"] = "pair",
    shard: slice | None = None,
    **overrides: object,
) -> ExperimentPlan:
    """Reads an experiment's file. `overrides` holds fields that the command's options replace."""
    file = read_toml(path, ExperimentFile).model_copy(update=overrides)
    with prefix_errors(path):
        if command == "pair":
            _check_can_pair(file)
        if file.baseline is not None and file.baseline not in file.arms:
            hint = suggest(file.baseline, file.arms)
            raise InputError(f"`baseline`: there is no arm {file.baseline!r}. {hint}")
        tasks = catalog.select(file.tasks, file.suite)
        answers = {folder.resolve() for task in tasks for folder in (task.folder, task.app.folder)}
        origin = Origin(path.resolve().parent, (path.resolve(), store.resolve()), sorted(answers))
        names = dict.fromkeys(filter(None, (file.baseline, *file.arms)))
        name = file.name or "-".join(re.findall(r"[A-Za-z0-9]+", path.stem))[:60] or "experiment"
        arms = tuple(arm_of(each, file, origin) for each in names)
        _check(plan := ExperimentPlan(name, file, tuple(tasks), arms, scripted, command, shard))
    return plan


def _check_can_pair(file: ExperimentFile) -> None:
    if len(file.arms) < 2:
        raise InputError("it needs two or more [arms.NAME] tables. For one, use `judgefarm run`.")
    if file.baseline is None:
        raise InputError(
            "`baseline` is missing. It names the arm that the others are compared with."
        )
    if lacking := [name for name, arm in file.arms.items() if not arm.tool]:
        raise InputError(
            f'`arms.{lacking[0]}.tool` is missing. For an arm without one, give "none".'
        )


def _check(plan: ExperimentPlan) -> None:
    prices, limits = plan.file.prices, plan.file.limits
    if len({price.model for price in prices}) < len(prices):
        raise InputError("`prices`: there are two for one model.")
    for arm in plan.arms:
        if (prices or limits.run_spend or limits.total_spend) and not plan.price_for(arm):
            need = "" if prices else "a limit on spend needs them, and "
            raise InputError(
                f"`prices`: {need}there is none for the model of the arm {arm.name!r}."
            )
