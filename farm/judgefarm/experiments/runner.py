"""Works through an experiment's schedule, until it ends or must stop."""

import asyncio
import logging
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from judgefarm.dispatch.batch import BatchObserver, Runner
from judgefarm.experiments.launcher import Launcher, StopReason
from judgefarm.experiments.plan import ExperimentPlan, PlannedPair
from judgefarm.experiments.readiness import prepare_arms
from judgefarm.experiments.results import RunResult
from judgefarm.experiments.resuming import resumed_experiment
from judgefarm.experiments.waves import Waves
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
# A launch that waits for its verdict holds a thread, and the others need some for their sandboxes.
THREADS_PER_JOB = 8
# Only these versions begin a new experiment. A browser or a Node updates itself for all arms alike.
FIXED_VERSIONS = ("agent_version", "tool_version")

OnPair = Callable[[int, Sequence[RunRecord]], None]
"""Is called with the number of the schedule's pairs that are done, and the latest one's runs."""


def run_experiment(
    plan: ExperimentPlan,
    store: Store,
    runner: Runner,
    on_pair: OnPair,
    *,
    fresh: bool,
    jobs: int = 1,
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
        waves = Waves(jobs) if plan.command == "pair" else None
        launcher = Launcher(plan, experiment.id, store, prepared_arms, secrets, scratch, waves)
        stop = asyncio.run(_Loop(launcher, experiment, runner, on_pair).run(jobs))
        return launches.end_experiment(store, experiment, "stopped" if stop else "finished"), stop


def remaining_pairs(
    plan: ExperimentPlan, launched: Sequence[launches.PairLaunch]
) -> list[PlannedPair]:
    done = {each.place for each in launched if each.outcome == "kept"}
    return [pair for pair in plan.schedule if pair.place not in done]


class _Loop:
    """Runs and judges what no earlier command of the experiment has completed."""

    def __init__(
        self, launcher: Launcher, experiment: Experiment, runner: Runner, on_pair: OnPair
    ) -> None:
        self._launcher, self._plan, self._store = launcher, launcher.plan, launcher.store
        self._experiment, self._runner, self._on_pair = experiment, runner, on_pair
        self._planned = len(self._plan.schedule)
        self._stop: StopReason | None = None
        self._lost = 0

    async def run(self, jobs: int) -> StopReason | None:
        """After a reason to stop, nothing more is launched, and what is under way ends as usual."""
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(jobs * THREADS_PER_JOB))
        id, todo = self._experiment.id, remaining_pairs(self._plan, self._launcher.launched)
        log.info("%s: %s of %s to run.", id, len(todo), count(self._planned, self._plan.command))
        unjudged = {run.id for run in run_records(self._store, self._experiment) if not run.judged}
        cases = launches.kept_cases(self._store, id)
        self._stop = await self._judge([case for case in cases if case.labels["run"] in unjudged])
        waiting = iter(todo)
        workers = [asyncio.create_task(self._work(waiting)) for _ in range(jobs)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                # Cancelling one again would break off its cleaning up.
                if not worker.cancelling():
                    worker.cancel()
            await asyncio.wait(workers)
        return self._stop

    async def _work(self, waiting: Iterator[PlannedPair]) -> None:
        while not self._stop and (pair := next(waiting, None)):
            results = await self._launcher.complete(pair)
            stop = results if isinstance(results, StopReason) else await self._conclude(results)
            if stop and not (self._stop and self._stop.is_fault):
                self._stop = stop
        if self._launcher.waves:
            self._launcher.waves.leave()

    async def _conclude(self, results: Sequence[RunResult]) -> StopReason | None:
        stop = await self._judge([each.submission.case for each in results if each.submission])
        ids = {each.run.id for each in results}
        records = await asyncio.to_thread(run_records, self._store, self._experiment)
        done = self._planned - len(remaining_pairs(self._plan, self._launcher.launched))
        self._on_pair(done, [run for run in records if run.id in ids])
        endings = {each.run.ending for each in results}
        self._lost = self._lost + 1 if endings & {*PROVIDER_ENDINGS, "broke", "crashed"} else 0
        return stop or self._reason_to_stop(results)

    async def _judge(self, cases: Sequence[Case]) -> StopReason | None:
        """Judges the cases. The job launches nothing meanwhile, so it takes no time from a pair."""
        if not cases:
            return None
        apps = {task.configuration.digest: task.app.name for task in self._plan.tasks}
        read = self._store.content.tree
        work = [Submission(c, tuple(map(read, c.trees)), apps.get(c.app, "app")) for c in cases]
        observer = BatchObserver()
        try:
            batch = await asyncio.to_thread(self._runner.run, PAIR, work, Policy(), observer)
        finally:
            observer.cancelled.set()
        for verdict in (case.verdict for case in batch.cases):
            if verdict.fault == "setup":
                return StopReason(f"Nothing can be judged: {verdict.reason}")
            if verdict.status == "error":
                log.warning("%s could not be judged: %s", verdict.task, verdict.reason)
        return None

    def _reason_to_stop(self, results: Sequence[RunResult]) -> StopReason | None:
        limits = self._plan.file.limits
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
        if self._lost >= MOST_LOST_IN_A_ROW:
            lost = count(self._lost, self._plan.command)
            return StopReason(f"{lost} in a row ended in an error or a crash.")
        return None
