"""Launches a pair or a single run until it is kept, within the experiment's budget."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from judgefarm.agents.prepared import PreparedArm
from judgefarm.experiments.launch import ActiveRun, NotReady, is_discarded, launch
from judgefarm.experiments.plan import ExperimentPlan, PlannedPair
from judgefarm.experiments.results import LaunchContext, RunResult, result_of
from judgefarm.experiments.waves import Waves
from judgefarm.model.run_record import PROVIDER_ENDINGS
from judgefarm.sandbox.secrets import Secrets
from judgefarm.store import launches
from judgefarm.store.store import Store

log = logging.getLogger(__name__)

LONGEST_WAIT_S = 3600


@dataclass(frozen=True)
class StopReason:
    message: str
    is_fault: bool = True


@dataclass(frozen=True)
class Launcher:
    """Several coroutines may share one."""

    plan: ExperimentPlan
    experiment: str
    store: Store
    prepared_arms: dict[str, PreparedArm]
    secrets: Secrets
    scratch: Path
    waves: Waves | None
    """None for unpaired runs, which do not wait for each other."""
    _spends: dict[str, float] = field(default_factory=dict)
    """What each launch of this command has spent so far."""
    _under_way: set[str] = field(default_factory=set)

    @property
    def launched(self) -> list[launches.PairLaunch]:
        return self.plan.own(launches.list_launches(self.store, self.experiment))

    async def complete(self, pair: PlannedPair) -> list[RunResult] | StopReason:
        """Returns the runs of the launch that was kept, or of the last that was given up."""
        limits, unit = self.plan.file.limits, self.plan.command
        results: list[RunResult] = []
        for number in range(limits.relaunches + 1):
            is_last = number == limits.relaunches
            if not self._can_afford_another():
                return self._out_of_money(f"leaves too little for another {unit}")
            if number:
                await self._wait(number, results)
            await self._meet_the_wave()
            try:
                runs, context = await self._launch(pair)
            except NotReady as error:
                await self._meet_the_wave()
                problem = self.secrets.redact_text(f"{pair.task.id}: {error}")
                if is_last:
                    return StopReason(problem)
                log.warning("%s", problem)
                continue
            is_kept = not is_discarded(runs)
            is_cut = not is_kept and not any(run.ending in PROVIDER_ENDINGS for run in runs)
            outcome: launches.LaunchOutcome = (
                "kept" if is_kept else "given up" if is_last and not is_cut else "discarded"
            )
            # A thread goes on after Ctrl-C, so what has been paid for is stored.
            results = await asyncio.to_thread(self._store_launch, runs, context, outcome)
            await self._meet_the_wave()
            if is_kept:
                break
            if is_cut:
                return self._out_of_money(f"was reached within a {unit}, which is discarded")
        return results

    async def _meet_the_wave(self) -> None:
        if self.waves:
            await self.waves.meet()

    def _can_afford_another(self) -> bool:
        """Returns whether an average launch fits the budget. One that is cut off is money lost."""
        limit, launched = self.plan.budget, self.launched
        kept = [each.spend for each in launched if each.outcome == "kept"]
        average = sum(kept) / len(kept) if kept else 0
        spent = (max(e.spend, average) if e.id in self._under_way else e.spend for e in launched)
        return limit is None or sum(spent) + average < limit

    async def _wait(self, relaunch: int, results: Sequence[RunResult]) -> None:
        first = self.plan.file.limits.relaunch_wait_seconds
        is_refused = any(each.run.ending == "refused" for each in results)
        wait = 0 if is_refused else min(first * 2 ** (relaunch - 1), max(LONGEST_WAIT_S, first))
        log.warning("The %s is discarded, and starts again in %g s.", self.plan.command, wait)
        await asyncio.sleep(wait)

    async def _launch(self, pair: PlannedPair) -> tuple[list[ActiveRun], LaunchContext]:
        plan, launched, limits = self.plan, self.launched, self.plan.file.limits
        arms, spends = self.prepared_arms, self._spends
        runs = [ActiveRun(arms[a.name], pair.task, limits, plan.price_for(a)) for a in pair.arms]
        id = launches.begin_launch(self.store, self.experiment, *pair.place)
        spent_before = sum(each.spend for each in launched if each.id not in spends)
        spends[id] = 0

        def in_budget() -> bool:
            """Also stores the spend so far, so that it counts even if this process is killed."""
            if (spend := sum(run.spend or 0 for run in runs)) > spends[id]:
                spends[id] = spend
                launches.record_spend(self.store, id, spend)
            limit = plan.budget
            return limit is None or spent_before + sum(spends.values()) < limit

        self._under_way.add(id)
        try:
            await launch(runs, self.scratch, in_budget, self.waves)
        finally:
            self._under_way.discard(id)
        earlier = sum(each.place == pair.place for each in launched)
        return runs, LaunchContext(self.experiment, id, pair, earlier, plan.is_synthetic)

    def _store_launch(
        self, runs: Sequence[ActiveRun], context: LaunchContext, outcome: launches.LaunchOutcome
    ) -> list[RunResult]:
        results = [result_of(run, context, self.secrets, is_kept=outcome == "kept") for run in runs]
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
        return results

    def _out_of_money(self, what: str) -> StopReason:
        share = "This shard's share of " if self.plan.shard else ""
        return StopReason(f"{share}`total_spend`, {self.plan.budget:g}, {what}.", is_fault=False)
