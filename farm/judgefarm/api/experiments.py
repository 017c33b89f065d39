"""The operations `pair` and `run`, which show an experiment's schedule or work through it."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from pydantic import Field, PlainSerializer

from judgefarm.agents.prompts import prompts_for
from judgefarm.api.harness import Harness
from judgefarm.experiments.plan import ExperimentPlan
from judgefarm.experiments.resuming import resumed_experiment
from judgefarm.experiments.runner import OnPair, remaining_pairs, run_experiment
from judgefarm.model.errors import ExitStatus
from judgefarm.model.record import Record
from judgefarm.model.reports import AnyReport
from judgefarm.model.reports.rates import ArmResult
from judgefarm.model.run_record import RunRecord
from judgefarm.reports.settings import PairOptions
from judgefarm.reports.sources import experiment_report
from judgefarm.store.devbrowse import to_row
from judgefarm.store.experiments import list_experiments, run_records
from judgefarm.store.launches import list_launches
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


def dry_run(plan: ExperimentPlan, folder: Path, *, fresh: bool) -> DryRun:
    """Returns what the command would do, and runs nothing."""
    earlier, launches = None, []
    if (folder / DATABASE).exists() and not fresh:
        with closing(Store(folder)) as store:
            earlier = resumed_experiment(store, plan.design, plan.is_synthetic)
            launches = list_launches(store, earlier.id) if earlier else []
    left = {each.place for each in remaining_pairs(plan, launches)}
    return DryRun(
        experiment=earlier.id if earlier else None,
        arms={arm.name: {"identity": arm.identity, **arm.setup} for arm in plan.arms},
        schedule=tuple(
            ScheduledPair(task=p.task.id, rep=p.rep, pair_order=p.order, done=p.place not in left)
            for p in plan.schedule
        ),
        prompts={
            task.id: {arm.name: prompts_for(task, arm.tool_title, EXAMPLE_URL) for arm in plan.arms}
            for task in plan.tasks
        },
    )


def pair(harness: Harness, plan: ExperimentPlan, on_pair: OnPair, *, fresh: bool) -> PairResult:
    """Runs the plan's remaining pairs, one at a time, and judges the agents' changes."""
    return _work_through(harness, plan, on_pair, 1, fresh=fresh)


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
    launches = list_launches(harness.store, experiment.id)
    statuses = [EXIT_STATUS.get(run.status, ExitStatus.FAILED) for run in runs]
    is_fault = bool(stop and stop.is_fault)
    status = ExitStatus.ERROR if is_fault else max(statuses, default=ExitStatus.OK)
    return PairResult(
        experiment=experiment.id,
        ok=not status,
        synthetic=experiment.synthetic,
        planned=len(list(plan.schedule)),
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
