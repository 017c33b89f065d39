"""Works through an experiment's schedule, one pair at a time, until it ends or must stop."""

import asyncio
import logging
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from judgefarm.agents.prepared import PreparedArm
from judgefarm.dispatch.batch import BatchObserver, Runner
from judgefarm.experiments.budget import SpendMeter, affords_a_pair
from judgefarm.experiments.launch import VOID, NotReady, is_void, launch
from judgefarm.experiments.plan import ExperimentPlan, PlannedPair
from judgefarm.experiments.readiness import prepare_arms
from judgefarm.experiments.results import LaunchContext, RunResult, result_of
from judgefarm.experiments.resuming import OF_THE_BUILD, resumed_experiment
from judgefarm.experiments.run import ActiveRun
from judgefarm.model.batch import PAIR
from judgefarm.model.case import Case, Policy, Submission
from judgefarm.model.run import Experiment
from judgefarm.model.run_record import RunRecord
from judgefarm.model.words import count
from judgefarm.sandbox.secrets import Secrets
from judgefarm.store import launches
from judgefarm.store.experiments import made_runs
from judgefarm.store.store import Store

log = logging.getLogger(__name__)

MOST_LOST_IN_A_ROW = 3
LONGEST_WAIT_S = 3600

OnPair = Callable[[int, Sequence[RunRecord]], None]
"""Hears how many of the schedule's pairs are done, and the records of the latest."""


@dataclass(frozen=True)
class StopReason:
    message: str
    is_fault: bool = True


def run_experiment(
    plan: ExperimentPlan, store: Store, runner: Runner, on_pair: OnPair, *, fresh: bool
) -> tuple[Experiment, StopReason | None]:
    design = plan.design
    with launches.holding(store, design), ExitStack() as stack:
        secrets = Secrets(task.base for task in plan.tasks)
        prepared_arms = prepare_arms(plan, secrets, stack)
        setups = {
            name: setup
            | {part: prepared_arms[name].versions[part.split("_")[0]] for part in OF_THE_BUILD}
            for name, setup in design.setups.items()
        }
        design = design.model_copy(update={"setups": setups})
        earlier = None if fresh else resumed_experiment(store, design, plan.is_synthetic)

        experiment = launches.save_experiment(store, earlier, design, plan.is_synthetic)
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="judgefarm-pair-")))
        experiment_runner = _ExperimentRunner(
            plan, experiment, store, runner, prepared_arms, secrets, scratch
        )
        return experiment, experiment_runner.work(on_pair)


def pairs_left(plan: ExperimentPlan, made: Sequence[launches.PairLaunch]) -> list[PlannedPair]:
    done = {(each.task, each.rep) for each in made if each.outcome == "kept"}
    return [pair for pair in plan.schedule if (pair.task.id, pair.rep) not in done]


@dataclass(frozen=True)
class _ExperimentRunner:
    """One command's share of an experiment."""

    plan: ExperimentPlan
    experiment: Experiment
    store: Store
    runner: Runner
    prepared_arms: dict[str, PreparedArm]
    secrets: Secrets
    scratch: Path

    @property
    def made(self) -> list[launches.PairLaunch]:
        return launches.list_launches(self.store, self.experiment.id)

    def work(self, on_pair: OnPair) -> StopReason | None:
        planned, left = len(list(self.plan.schedule)), pairs_left(self.plan, self.made)
        log.info("%s: %s of %s to run.", self.experiment.id, len(left), count(planned, "pair"))
        unjudged = {run.id for run in made_runs(self.store, self.experiment) if not run.judged}
        cases = launches.kept_cases(self.store, self.experiment.id)
        if stop := self._judge([case for case in cases if case.labels["run"] in unjudged]):
            return stop
        lost = 0
        for pair in left:
            if isinstance(results := self._pair(pair), StopReason):
                return results
            stop = self._judge([each.submission.case for each in results if each.submission])
            ids = {each.run.id for each in results}
            done = planned - len(pairs_left(self.plan, self.made))
            records = made_runs(self.store, self.experiment)
            on_pair(done, [run for run in records if run.id in ids])
            endings = {each.run.ending for each in results}
            lost = lost + 1 if endings.intersection((*VOID, "broke", "crashed")) else 0
            if stop := stop or self._reason_to_stop(results, lost):
                return stop
        return None

    def _pair(self, pair: PlannedPair) -> list[RunResult] | StopReason:
        limits = self.plan.file.limits
        results: list[RunResult] = []
        for number in range(limits.relaunches + 1):
            is_last = number == limits.relaunches
            if not affords_a_pair(limits.total_spend, self.made):
                return self._out_of_money("leaves too little for another pair")
            if number:
                self._wait(number, results)
            try:
                runs, context = self._launch(pair)
            except NotReady as error:
                problem = self.secrets.redact_text(f"{pair.task.id}: {error}")
                if is_last:
                    return StopReason(problem)
                log.warning("%s", problem)
                continue
            is_kept = not is_void(runs)
            results = [result_of(run, context, self.secrets, is_kept=is_kept) for run in runs]
            if is_kept:
                self._keep(context, results, "kept")
                break
            if not any(run.ending in VOID for run in runs):
                self._keep(context, results, "discarded")
                return self._out_of_money("was reached within a pair, which is discarded")
            self._keep(context, results, "given up" if is_last else "discarded")
        return results

    def _wait(self, relaunch: int, results: Sequence[RunResult]) -> None:
        first = self.plan.file.limits.relaunch_wait_seconds
        is_refused = any(each.run.ending == "refused" for each in results)
        wait = 0 if is_refused else min(first * 2 ** (relaunch - 1), max(LONGEST_WAIT_S, first))
        log.warning("The pair is discarded, and starts again in %g s.", wait)
        time.sleep(wait)

    def _launch(self, pair: PlannedPair) -> tuple[list[ActiveRun], LaunchContext]:
        plan, made, limits = self.plan, self.made, self.plan.file.limits
        runs = [
            ActiveRun(self.prepared_arms[a.name], pair.task, limits, plan.price_for(a))
            for a in pair.arms
        ]
        id = launches.begin_launch(self.store, self.experiment.id, pair.task.id, pair.rep)
        left = limits.total_spend and limits.total_spend - sum(each.spend for each in made)
        asyncio.run(launch(runs, self.scratch, SpendMeter(self.store, id, runs, left).may_go_on))
        earlier = sum((each.task, each.rep) == (pair.task.id, pair.rep) for each in made)
        return runs, LaunchContext(
            self.experiment.id, id, pair.rep, pair.order, earlier, plan.is_synthetic
        )

    def _keep(
        self, context: LaunchContext, results: Sequence[RunResult], outcome: launches.LaunchOutcome
    ) -> None:
        submissions = [each.submission for each in results if each.submission]
        records, cases = [each.run for each in results], [each.case for each in submissions]
        with self.store.content_lock():
            for tree in (tree for each in submissions for tree in each.trees):
                self.store.add_tree(tree)
            launches.end_launch(self.store, context.launch, outcome, records, cases)
        for each in results:
            run = each.run
            with self.store.explaining():
                self.store.evidence.add(run.id, each.logs)
            if run.ending not in ("finished", "stopped"):
                which = f"{run.task}, {run.arm}, rep {run.rep}"
                logs = self.store.evidence.folder_of(run.id)
                log.warning("%s: %s %s\nIts logs: %s", which, run.reason, each.cause, logs)

    def _judge(self, cases: Sequence[Case]) -> StopReason | None:
        """Between pairs, so that it takes no time from a run."""
        if not cases:
            return None
        apps = {task.configuration.digest: task.app.name for task in self.plan.tasks}
        submissions = [
            Submission(
                case, tuple(map(self.store.content.tree, case.trees)), apps.get(case.app, "app")
            )
            for case in cases
        ]
        batch = self.runner.run(PAIR, submissions, Policy(), BatchObserver())
        for verdict in (case.verdict for case in batch.cases):
            if verdict.fault == "setup":
                return StopReason(f"Nothing can be judged: {verdict.reason}")
            if verdict.status == "error":
                log.warning("%s could not be judged: %s", verdict.task, verdict.reason)
        return None

    def _reason_to_stop(self, results: Sequence[RunResult], lost: int) -> StopReason | None:
        limits = self.plan.file.limits
        for run in (each.run for each in results):
            if run.ending == "refused":
                return StopReason(
                    f"The key or login of the arm {run.arm!r} was refused, or its account "
                    "is out of money."
                )
            is_unknown = run.ending == "finished" and run.spend is None
            if is_unknown and (limits.total_spend or limits.run_spend):
                return StopReason(
                    f"The agent of {run.arm!r} gave no counts of input, cached and output "
                    "tokens, so the limit on spend cannot be kept."
                )
        if lost >= MOST_LOST_IN_A_ROW:
            return StopReason(f"{lost} pairs in a run ended in an error or a crash.")
        return None

    def _out_of_money(self, what: str) -> StopReason:
        limit = self.plan.file.limits.total_spend
        return StopReason(f"`total_spend`, {limit:g}, {what}.", is_fault=False)
