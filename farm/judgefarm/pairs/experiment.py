"""Works through an experiment's schedule, one pair at a time, until it ends or must stop."""

import asyncio
import logging
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from judgefarm.dispatch.batch import Runner, Watcher
from judgefarm.judging.secrets import Secrets
from judgefarm.model.case import Case, Policy, Submission
from judgefarm.model.run import Experiment
from judgefarm.model.words import count
from judgefarm.pairs.budget import Meter, affords_a_pair
from judgefarm.pairs.launch import VOID, NotReady, is_void, launch
from judgefarm.pairs.outfit import Outfit
from judgefarm.pairs.plan import Plan, Planned
from judgefarm.pairs.readiness import ready_outfits
from judgefarm.pairs.results import Occasion, Result, result_of
from judgefarm.pairs.resuming import OF_THE_BUILD, continued
from judgefarm.pairs.run import Going
from judgefarm.store import launches
from judgefarm.store.experiments import COMMAND, rows_of
from judgefarm.store.made_runs import Row
from judgefarm.store.store import Store

log = logging.getLogger(__name__)

MOST_LOST_IN_A_ROW = 3
LONGEST_WAIT_S = 3600

OnPair = Callable[[int, Sequence[Row]], None]
"""Hears how many of the schedule's pairs are done, and the rows of the latest."""


@dataclass(frozen=True)
class Stop:
    words: str
    is_fault: bool = True


def run_experiment(
    plan: Plan, store: Store, runner: Runner, on_pair: OnPair, *, fresh: bool
) -> tuple[Experiment, Stop | None]:
    design = plan.design
    with launches.holding(store, design), ExitStack() as stack:
        secrets = Secrets(task.base for task in plan.tasks)
        outfits = ready_outfits(plan, secrets, stack)
        setups = {
            name: setup
            | {part: outfits[name].versions[part.split("_")[0]] for part in OF_THE_BUILD}
            for name, setup in design.setups.items()
        }
        design = design.model_copy(update={"setups": setups})
        earlier, notice = (None, None) if fresh else continued(store, design, plan.is_synthetic)
        if notice:
            log.warning("%s", notice)
        experiment = launches.save_experiment(store, earlier, design, plan.is_synthetic)
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="judgefarm-pair-")))
        sitting = _Sitting(plan, experiment, store, runner, outfits, secrets, scratch)
        return experiment, sitting.work(on_pair)


def pairs_left(plan: Plan, made: Sequence[launches.Launch]) -> list[Planned]:
    done = {(each.task, each.rep) for each in made if each.outcome == "kept"}
    return [pair for pair in plan.schedule if (pair.task.id, pair.rep) not in done]


@dataclass(frozen=True)
class _Sitting:
    """One command's share of an experiment."""

    plan: Plan
    experiment: Experiment
    store: Store
    runner: Runner
    outfits: dict[str, Outfit]
    secrets: Secrets
    scratch: Path

    @property
    def made(self) -> list[launches.Launch]:
        return launches.list_launches(self.store, self.experiment.id)

    def work(self, on_pair: OnPair) -> Stop | None:
        planned, left = len(list(self.plan.schedule)), pairs_left(self.plan, self.made)
        log.info("%s: %s of %s to run.", self.experiment.id, len(left), count(planned, "pair"))
        unjudged = {r["run"] for r in rows_of(self.store, self.experiment) if not r["judged"]}
        cases = launches.kept_cases(self.store, self.experiment.id)
        if stop := self._judge([case for case in cases if case.labels["run"] in unjudged]):
            return stop
        lost = 0
        for pair in left:
            if isinstance(results := self._pair(pair), Stop):
                return results
            stop = self._judge([each.submission.case for each in results if each.submission])
            ids = {each.row["run"] for each in results}
            done = planned - len(pairs_left(self.plan, self.made))
            rows = rows_of(self.store, self.experiment)
            on_pair(done, [row for row in rows if row["run"] in ids])
            endings = {each.row["ending"] for each in results}
            lost = lost + 1 if endings.intersection((*VOID, "broke", "crashed")) else 0
            if stop := stop or self._reason_to_stop(results, lost):
                return stop
        return None

    def _pair(self, pair: Planned) -> list[Result] | Stop:
        limits = self.plan.file.limits
        results: list[Result] = []
        for number in range(limits.relaunches + 1):
            is_last = number == limits.relaunches
            if not affords_a_pair(limits.total_spend, self.made):
                return self._out_of_money("leaves too little for another pair")
            if number:
                self._wait(number, results)
            try:
                runs, occasion = self._launch(pair)
            except NotReady as error:
                problem = self.secrets.redact_text(f"{pair.task.id}: {error}")
                if is_last:
                    return Stop(problem)
                log.warning("%s", problem)
                continue
            is_kept = not is_void(runs)
            results = [result_of(run, occasion, self.secrets, is_kept=is_kept) for run in runs]
            if is_kept:
                self._keep(occasion, results, "kept")
                break
            if not any(run.ending in VOID for run in runs):
                self._keep(occasion, results, "discarded")
                return self._out_of_money("was reached within a pair, which is discarded")
            self._keep(occasion, results, "given up" if is_last else "discarded")
        return results

    def _wait(self, relaunch: int, results: Sequence[Result]) -> None:
        first = self.plan.file.limits.relaunch_wait_seconds
        is_refused = any(each.row["ending"] == "refused" for each in results)
        wait = 0 if is_refused else min(first * 2 ** (relaunch - 1), max(LONGEST_WAIT_S, first))
        log.warning("The pair is discarded, and starts again in %g s.", wait)
        time.sleep(wait)

    def _launch(self, pair: Planned) -> tuple[list[Going], Occasion]:
        plan, made, limits = self.plan, self.made, self.plan.file.limits
        runs = [
            Going(self.outfits[a.name], pair.task, limits, plan.price_for(a)) for a in pair.arms
        ]
        id = launches.begin_launch(self.store, self.experiment.id, pair.task.id, pair.rep)
        left = limits.total_spend and limits.total_spend - sum(each.spend for each in made)
        asyncio.run(launch(runs, self.scratch, Meter(self.store, id, runs, left).may_go_on))
        earlier = sum((each.task, each.rep) == (pair.task.id, pair.rep) for each in made)
        return runs, Occasion(
            self.experiment.id, id, pair.rep, pair.order, earlier, plan.is_synthetic
        )

    def _keep(
        self, occasion: Occasion, results: Sequence[Result], outcome: launches.Outcome
    ) -> None:
        submissions = [each.submission for each in results if each.submission]
        rows, cases = [each.row for each in results], [each.case for each in submissions]
        with self.store.content_lock():
            for tree in (tree for each in submissions for tree in each.trees):
                self.store.add_tree(tree)
            launches.end_launch(self.store, occasion.launch, outcome, rows, cases)
        for each in results:
            row = each.row
            with self.store.explaining():
                self.store.evidence.add(row["run"], each.logs)
            if row["ending"] not in ("finished", "stopped"):
                which = f"{row['task']}, {row['arm']}, rep {row['rep']}"
                logs = self.store.evidence.folder_of(row["run"])
                log.warning("%s: %s %s\nIts logs: %s", which, row["verdict"], each.cause, logs)

    def _judge(self, cases: Sequence[Case]) -> Stop | None:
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
        batch = self.runner.run(COMMAND, submissions, Policy(), Watcher())
        for verdict in (case.verdict for case in batch.cases):
            if verdict.fault == "setup":
                return Stop(f"Nothing can be judged: {verdict.reason}")
            if verdict.status == "error":
                log.warning("%s could not be judged: %s", verdict.task, verdict.reason)
        return None

    def _reason_to_stop(self, results: Sequence[Result], lost: int) -> Stop | None:
        limits = self.plan.file.limits
        for row in (each.row for each in results):
            if row["ending"] == "refused":
                return Stop(
                    f"The key or login of the arm {row['arm']!r} was refused, or its account "
                    "is out of money."
                )
            is_unknown = row["ending"] == "finished" and row["spend"] is None
            if is_unknown and (limits.total_spend or limits.run_spend):
                return Stop(
                    f"The agent of {row['arm']!r} gave no counts of input, cached and output "
                    "tokens, so the limit on spend cannot be kept."
                )
        if lost >= MOST_LOST_IN_A_ROW:
            return Stop(f"{lost} pairs in a row ended in an error or a crash.")
        return None

    def _out_of_money(self, what: str) -> Stop:
        limit = self.plan.file.limits.total_spend
        return Stop(f"`total_spend`, {limit:g}, {what}.", is_fault=False)
