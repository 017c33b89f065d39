"""The report on two arms' runs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from judgefarm.model.errors import InputError
from judgefarm.model.report import (
    AllPairs,
    Comparison,
    Failure,
    Flip,
    PairReport,
    PairSettings,
    Rejudging,
    Sooner,
)
from judgefarm.model.run import Run, by_name
from judgefarm.reports.digest import digest_of_rows
from judgefarm.reports.gates import decide_gates, pass_difference
from judgefarm.reports.totals import EVERY_TASK, Pair, Pairs, Tasks, Totals

UNNAMED_FAILURE = "(no reason given)"
FACETS: dict[str, Callable[[Run], Iterable[str | None]]] = {
    "part": lambda run: [run.part],
    "group": lambda run: [run.group],
    "action": lambda run: set(run.actions or ()),
    "task": lambda run: [run.task],
}


def pair_report(runs: Iterable[Run], settings: PairSettings, source: str) -> PairReport:
    arms = (settings.baseline, settings.treatment)
    rows = sorted((run for run in runs if run.arm in arms), key=lambda run: run.place)
    pairs = _pairs(rows, *arms)
    paired = [run for pair in pairs for run in pair]
    table = Pairs(pairs, settings)
    is_sound = np.array([all(run.status != "error" for run in pair) for pair in pairs])
    is_alike = np.array([len({(r.model, r.reasoning_effort) for r in p}) == 1 for p in pairs])
    compare = _comparer(table, np.ones(len(pairs), dtype=bool))

    def by_arm(counts: Callable[[Run], bool]) -> dict[str, int]:
        return _by_arm(arms, filter(counts, paired))

    overall = compare(EVERY_TASK)
    errors = by_arm(lambda run: run.status == "error")
    judged = {arm: len(pairs) - errors[arm] for arm in arms}
    sound = [pair for pair, has_no_error in zip(pairs, is_sound, strict=True) if has_no_error]
    return PairReport(
        **dict(overall),
        source=source,
        digest=digest_of_rows(rows),
        settings=settings,
        synthetic=any(run.synthetic for run in rows),
        baseline=settings.baseline,
        treatment=settings.treatment,
        unpaired=len(rows) - len(paired),
        errors=errors,
        limits=by_arm(lambda run: run.status == "limit"),
        pass_rate={arm: overall.passed[arm] / n if n else None for arm, n in judged.items()},
        pass_rate_with_missing={arm: overall.passed[arm] / len(pairs) for arm in arms},
        pass_difference=pass_difference(
            [(a.task, bool(a.passed), bool(b.passed)) for a, b in sound]
        ),
        sooner=_sooner(arms, sound),
        all_pairs=AllPairs(pairs=int(is_sound.sum()), metrics=Totals(table, is_sound).changes()),
        same_model=_comparer(table, is_alike)(EVERY_TASK),
        by={
            facet: {name: compare(tasks) for name, tasks in _slices(pairs, table, names_of)}
            for facet, names_of in FACETS.items()
        },
        failures=_failures(arms, paired),
        rejudging=Rejudging(
            passed_before=by_arm(lambda run: run.passed_at_first),
            changed=tuple(
                Flip(task=run.task, rep=run.rep, arm=run.arm, passed=bool(run.passed))
                for run in paired
                if run.passed_at_first != bool(run.passed)
            ),
        ),
        gates=decide_gates(table, rows),
        setups=_setups(arms, paired),
        by_tool={
            arm: uses
            for arm in arms
            if (uses := by_name(u for run in paired if run.arm == arm for u in run.by_tool or ()))
        },
        incidents=_incidents(arms, paired),
        rows=tuple(rows),
    )


def _setups(
    arms: Sequence[str], runs: Sequence[Run]
) -> dict[str, dict[str, tuple[str | None, ...]]]:
    setups = {arm: [run.setup for run in runs if run.arm == arm and run.setup] for arm in arms}
    parts = {part for own in setups.values() for setup in own for part in setup}
    return {
        part: {
            arm: tuple(sorted({setup.get(part) for setup in own}, key=repr)) or (None,)
            for arm, own in setups.items()
        }
        for part in sorted(parts)
    }


def _incidents(arms: Sequence[str], runs: Sequence[Run]) -> dict[str, dict[str, int]]:
    counts = {
        kind: {arm: sum(getattr(r, kind) or 0 for r in runs if r.arm == arm) for arm in arms}
        for kind in ("relaunches", "tool_died", "crashed", "off_model")
    }
    return {kind: by_arm for kind, by_arm in counts.items() if any(by_arm.values())}


def _pairs(rows: Sequence[Run], baseline: str, treatment: str) -> list[Pair]:
    at = {run.place: run for run in rows}
    pairs = [
        Pair(run, partner)
        for run in rows
        if run.arm == baseline and (partner := at.get((run.task, run.rep, treatment)))
    ]
    if not pairs:
        raise InputError(f"No task and rep has a run of both {baseline!r} and {treatment!r}.")
    return pairs


def _comparer(table: Pairs, chosen: NDArray[np.bool_]) -> Callable[[Tasks], Comparison]:
    arms = (table.settings.baseline, table.settings.treatment)
    both = chosen & table.passed.all(axis=1)
    totals = Totals(table, both)
    counts = table.by_task(np.column_stack([chosen, both, table.passed & chosen[:, None]]))

    def compare(tasks: Tasks) -> Comparison:
        pairs, both_passed, *passed = map(int, counts[tasks].sum(axis=0))
        return Comparison(
            tasks=int(np.count_nonzero(counts[tasks, 0])),
            pairs=pairs,
            both_passed=both_passed,
            passed=dict(zip(arms, passed, strict=True)),
            metrics=totals.changes(tasks),
        )

    return compare


def _slices(
    pairs: Sequence[Pair], table: Pairs, names_of: Callable[[Run], Iterable[str | None]]
) -> list[tuple[str, list[int]]]:
    a_run_of = {pair.baseline.task: pair.baseline for pair in pairs}
    tasks = defaultdict(list)
    for place, task in enumerate(table.tasks):
        for name in filter(None, names_of(a_run_of[task])):
            tasks[name].append(place)
    return sorted(tasks.items())


def _sooner(arms: Sequence[str], pairs: Sequence[Pair]) -> Sooner:
    winners = []
    for pair in pairs:
        # A run that was stopped at a limit, or crashed, never finished, however early that was.
        first, second = (np.inf if r.status == "limit" or r.crashed else r.duration_s for r in pair)
        if first is not None and second is not None and first != second:
            winners.append(pair.baseline if first < second else pair.treatment)
    return Sooner(arms=_by_arm(arms, winners), neither=len(pairs) - len(winners))


def _failures(arms: Sequence[str], runs: Iterable[Run]) -> tuple[Failure, ...]:
    failed = defaultdict(list)
    for run in runs:
        if run.status == "fail":
            failed[run.task, run.first_failed or run.verdict or UNNAMED_FAILURE].append(run)
    return tuple(
        Failure(task=task, at=at, runs=_by_arm(arms, failed[task, at]))
        for task, at in sorted(failed, key=lambda where: (-len(failed[where]), where))
    )


def _by_arm(arms: Sequence[str], runs: Iterable[Run]) -> dict[str, int]:
    counts = Counter(run.arm for run in runs)
    return {arm: counts[arm] for arm in arms}
