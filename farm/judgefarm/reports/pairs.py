"""Computes the report that compares two arms' runs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter

import numpy as np

from judgefarm.model.errors import InputError
from judgefarm.model.reports.pairs import (
    AllPairs,
    FailureCount,
    FinishedFirst,
    PairReport,
    PairSettings,
    RejudgedRun,
    RejudgeSummary,
)
from judgefarm.model.run import Run, by_name
from judgefarm.reports import selection
from judgefarm.reports.calls import call_differences
from judgefarm.reports.gates import decide_gates
from judgefarm.reports.rows import digest_of_rows, group_by
from judgefarm.reports.totals import EVERY_TASK, Pair, Pairs, Totals

INCIDENTS = ("relaunches", "tool_died", "crashed", "off_model", "busy")


def pair_report(runs: Iterable[Run], settings: PairSettings, source: str) -> PairReport:
    arms = settings.arms
    rows = sorted((run for run in runs if run.arm in arms), key=lambda run: run.place)
    pairs = _pairs(rows, *arms)
    paired = [run for pair in pairs for run in pair]
    by_arm = {arm: [run for run in paired if run.arm == arm] for arm in arms}
    table = Pairs(pairs, settings)
    same_model = np.array(list(map(selection.has_same_model, pairs)))
    compare, passed = table.comparer(), table.overall.passed

    def total(value: Callable[[Run], int | None]) -> dict[str, int]:
        return {arm: sum(filter(None, map(value, own))) for arm, own in by_arm.items()}

    errors = total(lambda run: run.status == "error")
    judged = {arm: len(pairs) - errors[arm] for arm in arms}
    incidents = {kind: total(attrgetter(kind)) for kind in INCIDENTS}
    tools = {arm: by_name(u for run in by_arm[arm] for u in run.by_tool or ()) for arm in arms}
    return PairReport(
        **dict(table.overall),
        source=source,
        digest=digest_of_rows(rows),
        settings=settings,
        synthetic=any(run.synthetic for run in rows),
        baseline=settings.baseline,
        treatment=settings.treatment,
        unpaired=len(rows) - len(paired),
        errors=errors,
        limits=total(lambda run: run.status == "limit"),
        pass_rate={arm: passed[arm] / n if n else None for arm, n in judged.items()},
        pass_rate_with_missing={arm: passed[arm] / len(pairs) for arm in arms},
        pass_difference=table.pass_rates.difference,
        sooner=_finished_first(arms, table.usable),
        all_pairs=AllPairs(
            pairs=len(table.usable), metrics=Totals(table, table.without_error).changes()
        ),
        same_model=table.comparer(same_model)(EVERY_TASK),
        by={
            facet: {name: compare(tasks) for name, tasks in _slices(pairs, table, names_of)}
            for facet, names_of in selection.FACETS.items()
        },
        failures=_failures(arms, paired),
        rejudging=RejudgeSummary(
            passed_before=total(lambda run: run.passed_at_first),
            changed=tuple(
                RejudgedRun(task=run.task, rep=run.rep, arm=run.arm, passed=bool(run.passed))
                for run in paired
                if run.passed_at_first != bool(run.passed)
            ),
        ),
        gates=decide_gates(table, rows),
        setups=_setups(by_arm),
        by_tool={arm: uses for arm, uses in tools.items() if uses},
        incidents={kind: counts for kind, counts in incidents.items() if any(counts.values())},
        call_differences=call_differences(list(filter(selection.both_passed, pairs))),
        rows=tuple(rows),
    )


def _setups(by_arm: dict[str, list[Run]]) -> dict[str, dict[str, tuple[str | None, ...]]]:
    setups = {arm: [run.setup for run in own if run.setup] for arm, own in by_arm.items()}
    parts = {part for own in setups.values() for setup in own for part in setup}
    return {
        part: {
            arm: tuple(sorted({setup.get(part) for setup in own}, key=repr)) or (None,)
            for arm, own in setups.items()
        }
        for part in sorted(parts)
    }


def _pairs(rows: Sequence[Run], baseline: str, treatment: str) -> list[Pair]:
    pairs = [Pair(*runs) for runs in selection.paired(rows, baseline, treatment)]
    if not pairs:
        raise InputError(f"No task and rep has a run of both {baseline!r} and {treatment!r}.")
    return pairs


def _slices(
    pairs: Sequence[Pair], table: Pairs, names_of: Callable[[Run], Iterable[str | None]]
) -> list[tuple[str, list[int]]]:
    """Returns each value of a facet, with the indices of the tasks that have it."""
    run_of = {pair.baseline.task: pair.baseline for pair in pairs}
    tasks = defaultdict(list)
    for index, task in enumerate(table.tasks):
        for name in filter(None, names_of(run_of[task])):
            tasks[name].append(index)
    return sorted(tasks.items())


def _finished_first(arms: Sequence[str], pairs: Sequence[Pair]) -> FinishedFirst:
    winners = list(filter(None, map(selection.sooner_of, pairs)))
    return FinishedFirst(arms=_count_by_arm(arms, winners), neither=len(pairs) - len(winners))


def _failures(arms: Sequence[str], runs: Iterable[Run]) -> tuple[FailureCount, ...]:
    failed = (run for run in runs if run.status == "fail")
    groups = group_by(failed, lambda run: (run.task, selection.failure_of(run)))
    return tuple(
        FailureCount(task=task, at=at, runs=_count_by_arm(arms, groups[task, at]))
        for task, at in sorted(groups, key=lambda where: (-len(groups[where]), where))
    )


def _count_by_arm(arms: Sequence[str], runs: Sequence[Run]) -> dict[str, int]:
    return {arm: sum(run.arm == arm for run in runs) for arm in arms}
