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
from judgefarm.experiments.launch import ActiveRun, NotReady, is_discarded, launch
from judgefarm.experiments.plan import ExperimentPlan, PlannedPair
from judgefarm.experiments.readiness import prepare_arms
from judgefarm.experiments.results import LaunchContext, RunResult, result_of
from judgefarm.experiments.resuming import resumed_experiment
from judgefarm.model.batch import PAIR
from judgefarm.model.case import Case, Policy, Submission
from judgefarm.model.run import Experiment
from judgefarm.model.run_record import PROVIDER_ENDINGS, RunRecord
from judgefarm.model.words import count
from judgefarm.sandbox.secrets import Secrets
from judgefarm.store import launches
from judgefarm.store.experiments import run_records
from judgefarm.store.store import Store

log = logging.getLogger(__name__)

MOST_LOST_IN_A_ROW = 3
LONGEST_WAIT_S = 3600
# Only these versions begin a new experiment. A browser or a Node updates itself for all arms alike.
FIXED_VERSIONS = ("agent_version", "tool_version")

OnPair = Callable[[int, Sequence[RunRecord]], None]
"""Is called with the number of the schedule's pairs that are done, and the latest one's runs."""


@dataclass(frozen=True)
class StopReason:
    message: str
    is_fault: bool = True


def run_experiment(
    plan: ExperimentPlan, store: Store, runner: Runner, on_pair: OnPair, *, fresh: bool
) -> tuple[Experiment, StopReason | None]:
    design = plan.design
    with launches.experiment_lock(store, design), ExitStack() as stack:
        secrets = Secrets(task.base for task in plan.tasks)
        prepared_arms = prepare_arms(plan, secrets, stack)
        setups = {
            name: setup | {part: prepared_arms[name].setup[part] for part in FIXED_VERSIONS}
            for name, setup in design.setups.items()
        }
        design = design.model_copy(update={"setups": setups})
        earlier = None if fresh else resumed_experiment(store, design, plan.is_synthetic)

        experiment = stack.enter_context(
            launches.running(store, earlier, design, plan.is_synthetic)
        )
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="judgefarm-pair-")))
        loop = _PairLoop(plan, experiment, store, runner, prepared_arms, secrets, scratch)
        stop = loop.run(on_pair)
        return launches.end_experiment(store, experiment, "stopped" if stop else "finished"), stop


def remaining_pairs(
    plan: ExperimentPlan, launched: Sequence[launches.PairLaunch]
) -> list[PlannedPair]:
    done = {(each.task, each.rep) for each in launched if each.outcome == "kept"}
    return [pair for pair in plan.schedule if (pair.task.id, pair.rep) not in done]


@dataclass(frozen=True)
class _PairLoop:
    """Runs the pairs of an experiment that no earlier command has completed."""

    plan: ExperimentPlan
    experiment: Experiment
    store: Store
    runner: Runner
    prepared_arms: dict[str, PreparedArm]
    secrets: Secrets
    scratch: Path

    @property
    def launched(self) -> list[launches.PairLaunch]:
        return launches.list_launches(self.store, self.experiment.id)

    def run(self, on_pair: OnPair) -> StopReason | None:
        planned, todo = len(list(self.plan.schedule)), remaining_pairs(self.plan, self.launched)
        log.info("%s: %s of %s to run.", self.experiment.id, len(todo), count(planned, "pair"))
        unjudged = {run.id for run in run_records(self.store, self.experiment) if not run.judged}
        cases = launches.kept_cases(self.store, self.experiment.id)
        if stop := self._judge([case for case in cases if case.labels["run"] in unjudged]):
            return stop
        lost = 0
        for pair in todo:
            if isinstance(results := self._run_pair(pair), StopReason):
                return results
            stop = self._judge([each.submission.case for each in results if each.submission])
            ids = {each.run.id for each in results}
            done = planned - len(remaining_pairs(self.plan, self.launched))
            records = run_records(self.store, self.experiment)
            on_pair(done, [run for run in records if run.id in ids])
            endings = {each.run.ending for each in results}
            lost = lost + 1 if endings & {*PROVIDER_ENDINGS, "broke", "crashed"} else 0
            if stop := stop or self._reason_to_stop(results, lost):
                return stop
        return None

    def _run_pair(self, pair: PlannedPair) -> list[RunResult] | StopReason:
        limits = self.plan.file.limits
        results: list[RunResult] = []
        for number in range(limits.relaunches + 1):
            is_last = number == limits.relaunches
            if not self._can_afford_pair():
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
            is_kept = not is_discarded(runs)
            results = [result_of(run, context, self.secrets, is_kept=is_kept) for run in runs]
            if is_kept:
                self._store_launch(context, results, "kept")
                break
            if not any(run.ending in PROVIDER_ENDINGS for run in runs):
                self._store_launch(context, results, "discarded")
                return self._out_of_money("was reached within a pair, which is discarded")
            self._store_launch(context, results, "given up" if is_last else "discarded")
        return results

    def _can_afford_pair(self) -> bool:
        """Returns whether an average pair fits the budget. One that is cut off is money lost."""
        limit, launched = self.plan.file.limits.total_spend, self.launched
        kept = [each.spend for each in launched if each.outcome == "kept"]
        average = sum(kept) / len(kept) if kept else 0
        return limit is None or sum(each.spend for each in launched) + average < limit

    def _wait(self, relaunch: int, results: Sequence[RunResult]) -> None:
        first = self.plan.file.limits.relaunch_wait_seconds
        is_refused = any(each.run.ending == "refused" for each in results)
        wait = 0 if is_refused else min(first * 2 ** (relaunch - 1), max(LONGEST_WAIT_S, first))
        log.warning("The pair is discarded, and starts again in %g s.", wait)
        time.sleep(wait)

    def _launch(self, pair: PlannedPair) -> tuple[list[ActiveRun], LaunchContext]:
        plan, launched, limits = self.plan, self.launched, self.plan.file.limits
        arms = self.prepared_arms
        runs = [ActiveRun(arms[a.name], pair.task, limits, plan.price_for(a)) for a in pair.arms]
        id = launches.begin_launch(self.store, self.experiment.id, pair.task.id, pair.rep)
        budget = limits.total_spend and limits.total_spend - sum(each.spend for each in launched)
        stored_spend = 0.0

        def in_budget() -> bool:
            """Also stores the spend so far, so that it counts even if this process is killed."""
            nonlocal stored_spend
            if (spend := sum(run.spend or 0 for run in runs)) > stored_spend:
                launches.record_spend(self.store, id, stored_spend := spend)
            return budget is None or stored_spend < budget

        asyncio.run(launch(runs, self.scratch, in_budget))
        earlier = sum((each.task, each.rep) == (pair.task.id, pair.rep) for each in launched)
        return runs, LaunchContext(self.experiment.id, id, pair, earlier, plan.is_synthetic)

    def _store_launch(
        self, context: LaunchContext, results: Sequence[RunResult], outcome: launches.LaunchOutcome
    ) -> None:
        submissions = [each.submission for each in results if each.submission]
        records, cases = [each.run for each in results], [each.case for each in submissions]
        timelines = {each.run.id: each.timeline for each in results if each.timeline}
        with self.store.content_lock():
            for tree in (tree for each in submissions for tree in each.trees):
                self.store.add_tree(tree)
            launches.end_launch(self.store, context.launch, outcome, records, cases, timelines)
        for each in results:
            run = each.run
            with self.store.translating_errors():
                self.store.evidence.add(run.id, each.logs)
            if run.ending not in ("finished", "stopped"):
                which = f"{run.task}, {run.arm}, rep {run.rep}"
                logs = self.store.evidence.folder_of(run.id)
                log.warning("%s: %s %s\nIts logs: %s", which, run.reason, each.cause, logs)

    def _judge(self, cases: Sequence[Case]) -> StopReason | None:
        """Judges the cases. This happens between pairs, so that it takes no time from a run."""
        if not cases:
            return None
        apps = {task.configuration.digest: task.app.name for task in self.plan.tasks}
        read = self.store.content.tree
        work = [Submission(c, tuple(map(read, c.trees)), apps.get(c.app, "app")) for c in cases]
        batch = self.runner.run(PAIR, work, Policy(), BatchObserver())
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
            return StopReason(f"{lost} pairs in a row ended in an error or a crash.")
        return None

    def _out_of_money(self, what: str) -> StopReason:
        limit = self.plan.file.limits.total_spend
        return StopReason(f"`total_spend`, {limit:g}, {what}.", is_fault=False)
