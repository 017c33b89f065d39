"""The operations `pair` and `run`, which show an experiment's schedule or work through it."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from pydantic import Field, PlainSerializer

from judgefarm.agents.prompts import prompts_for
from judgefarm.api.harness import Harness
from judgefarm.catalog.runs import file_of_runs, name_of, read_runs
from judgefarm.experiments.plan import ExperimentPlan
from judgefarm.experiments.resuming import resumed_experiment
from judgefarm.experiments.runner import OnPair, remaining_pairs, run_experiment
from judgefarm.model.errors import ExitStatus, InputError
from judgefarm.model.record import Record
from judgefarm.model.reports import AnyReport
from judgefarm.model.reports.rates import ArmResult
from judgefarm.model.run import Experiment, Run
from judgefarm.model.run_record import RunRecord
from judgefarm.model.text import read_input
from judgefarm.reports.forecast import Forecast, forecast
from judgefarm.reports.settings import PairOptions
from judgefarm.reports.sources import experiment_report
from judgefarm.store.devbrowse import to_row
from judgefarm.store.experiments import list_experiments, run_records, runs_of
from judgefarm.store.launches import list_launches
from judgefarm.store.naming import LATEST, find_stored, newest
from judgefarm.store.store import DATABASE, Store

EXAMPLE_URL = "http://localhost:5173/"
EXIT_STATUS = {"pass": ExitStatus.OK, "error": ExitStatus.ERROR}


class ScheduledPair(Record):
    task: str
    rep: int
    pair_order: str
    done: bool


class DryRun(Record):
    experiment: str | None
    """The id of the stored experiment that the plan would resume."""
    arms: dict[str, dict[str, str | None]]
    schedule: tuple[ScheduledPair, ...]
    prompts: dict[str, dict[str, list[str]]]
    """Each round's prompt, by task and arm."""
    plan: Forecast | None
    """None without earlier runs to go by."""


class PairResult(Record):
    experiment: str
    ok: bool
    synthetic: bool
    planned: int
    left: int
    stopped: str | None
    spend: float | None
    runs: tuple[Annotated[RunRecord, PlainSerializer(to_row)], ...]
    exit_status: ExitStatus = Field(exclude=True)
    stopped_by_fault: bool = Field(exclude=True)


class RunsResult(PairResult):
    arms: dict[str, ArmResult]


def dry_run(
    plan: ExperimentPlan, folder: Path, like: str | None, at_once: int, *, fresh: bool
) -> DryRun:
    """Returns what the command would do, and runs nothing. `like` names earlier runs."""
    earlier, launches = None, []
    if (folder / DATABASE).exists() and not fresh:
        with closing(Store(folder)) as store:
            earlier = resumed_experiment(store, plan.design, plan.is_synthetic)
            launches = list_launches(store, earlier.id) if earlier else []
    remaining = remaining_pairs(plan, launches)
    left, expected = {each.place for each in remaining}, None
    if found := _latest_runs(plan, folder) if like is None else _named_runs(like, folder):
        to_launch = [(each.task.id, list(map(plan.price_for, each.arms))) for each in remaining]
        compared = [each.task.id for each in plan.whole_schedule if plan.command == "pair"]
        expected = forecast(*found, to_launch, compared, at_once)
    return DryRun(
        experiment=earlier.id if earlier else None,
        arms={arm.name: {"identity": arm.identity, **arm.setup} for arm in plan.arms},
        schedule=tuple(
            ScheduledPair(task=p.task.id, rep=p.rep, pair_order=p.order, done=p.place not in left)
            for p in plan.schedule
        ),
        prompts={
            task.id: {arm.name: prompts_for(task, arm.tool, EXAMPLE_URL) for arm in plan.arms}
            for task in plan.tasks
        },
        plan=expected,
    )


def _named_runs(name: str, folder: Path) -> tuple[list[Run], str]:
    """Returns the runs of a file or of a stored experiment, and what to call them."""
    if file := file_of_runs(name):
        return read_runs(read_input(file), str(file)), name_of(file)
    if not (folder / DATABASE).exists():
        raise InputError(f"--like: there is no file {name}, and no store in {folder} to look in.")
    with closing(Store(folder)) as store:
        named = newest(store, batches=False) if name == LATEST else find_stored(store, [name])
        if not isinstance(named, Experiment):
            raise InputError(f"--like takes an experiment or a file of runs; {name} is a batch.")
        return runs_of(store, named), named.id


def _latest_runs(plan: ExperimentPlan, folder: Path) -> tuple[list[Run], str] | None:
    """Returns the runs and the id of the newest usable experiment with the plan's name."""
    if not (folder / DATABASE).exists():
        return None
    with closing(Store(folder)) as store:
        for each in reversed(list_experiments(store)):
            if (
                each.design
                and each.design.name == plan.name
                and each.synthetic == plan.is_synthetic
            ):
                runs = runs_of(store, each)
                if any(run.status != "error" for run in runs):
                    return runs, each.id
    return None


def pair(
    harness: Harness, plan: ExperimentPlan, on_pair: OnPair, parallel: int, *, fresh: bool
) -> PairResult:
    """Runs the plan's remaining pairs, `parallel` at a time, and judges the agents' changes."""
    return _work_through(harness, plan, on_pair, parallel, fresh=fresh)


def run(
    harness: Harness, plan: ExperimentPlan, on_run: OnPair, jobs: int, *, fresh: bool
) -> RunsResult:
    """Makes the plan's remaining runs, `jobs` at a time, and judges the agents' changes."""
    result = _work_through(harness, plan, on_run, jobs, fresh=fresh)
    report = arm_report(harness.store, result.experiment, None) if result.runs else None
    return RunsResult(**dict(result), arms=report.arms if report and report.kind == "runs" else {})


def _work_through(
    harness: Harness, plan: ExperimentPlan, on_pair: OnPair, jobs: int, *, fresh: bool
) -> PairResult:
    experiment, stop = run_experiment(
        plan, harness.store, harness.runner, on_pair, fresh=fresh, jobs=jobs
    )
    runs = run_records(harness.store, experiment)
    launches = plan.own(list_launches(harness.store, experiment.id))
    statuses = [EXIT_STATUS.get(run.status, ExitStatus.FAILED) for run in runs]
    is_fault = bool(stop and stop.is_fault)
    status = ExitStatus.ERROR if is_fault else max(statuses, default=ExitStatus.OK)
    return PairResult(
        experiment=experiment.id,
        ok=not status,
        synthetic=experiment.synthetic,
        planned=len(plan.schedule),
        left=len(remaining_pairs(plan, launches)),
        stopped=stop.message if stop else None,
        spend=sum(each.spend for each in launches) if plan.file.prices else None,
        runs=tuple(runs),
        exit_status=status,
        stopped_by_fault=is_fault,
    )


def arm_report(store: Store, experiment: str, arm: str | None) -> AnyReport:
    """Returns the report that compares one arm with the baseline, or that on unpaired runs."""
    (stored,) = list_experiments(store, id=experiment)
    return experiment_report(store, stored, PairOptions(treatment=arm))
