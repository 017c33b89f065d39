"""Selects the runs behind each count of the pair report, by the rules that the report counts by."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from judgefarm.model.errors import InputError, suggest
from judgefarm.model.record import digest_of
from judgefarm.model.reports.pairs import CallMetric
from judgefarm.model.run import Price, Run, RunStatus
from judgefarm.reports.calls import RunPair, is_broken_down
from judgefarm.reports.measures import TITLES, measures
from judgefarm.reports.privacy import without_paths

NO_REASON = "(no reason given)"
FACETS: dict[str, Callable[[Run], Iterable[str | None]]] = {
    "part": lambda run: [run.part],
    "group": lambda run: [run.group],
    "action": lambda run: set(run.actions or ()),
    "task": lambda run: [run.task],
}
PairKind = Literal["all", "passed", "no_error", "error", "same_model", "other_model", "none"]
Trait = Literal[
    "sooner", "relaunches", "tool_died", "crashed", "off_model", "busy", "passed_before", "rejudged"
]


def paired(runs: Iterable[Run], baseline: str, treatment: str) -> list[RunPair]:
    rows = sorted(runs, key=lambda run: run.place)
    partners = {(run.task, run.rep): run for run in rows if run.arm == treatment}
    baselines = (run for run in rows if run.arm == baseline)
    return [(run, other) for run in baselines if (other := partners.get((run.task, run.rep)))]


def both_passed(pair: RunPair) -> bool:
    return all(run.passed for run in pair)


def has_same_model(pair: RunPair) -> bool:
    return len({(run.model, run.reasoning_effort) for run in pair}) == 1


def has_error(pair: RunPair) -> bool:
    return any(run.status == "error" for run in pair)


def sooner_of(pair: RunPair) -> Run | None:
    # A run that was stopped at a limit, or crashed, never finished, however early that was.
    first, second = (math.inf if r.status == "limit" or r.crashed else r.duration_s for r in pair)
    if has_error(pair) or first is None or second is None or first == second:
        return None
    return pair[0] if first < second else pair[1]


def failure_of(run: Run) -> str:
    return run.first_failed or run.verdict or NO_REASON


def failure_id(failure: str) -> str:
    """Returns a short name for a failure, whose own text may be too long for an address."""
    return digest_of(failure.encode(errors="replace"))[:12]


PAIR_KINDS: dict[PairKind, Callable[[RunPair], bool]] = {
    "all": lambda _: True,
    "passed": both_passed,
    "no_error": lambda pair: not has_error(pair),
    "error": has_error,
    "same_model": lambda pair: both_passed(pair) and has_same_model(pair),
    "other_model": lambda pair: not has_same_model(pair),
}
# The conditions that only a run with a partner can meet.
OF_PAIRS = {"pairs", "part", "group", "action", "metric", "breakdown", "only"}
PAIR_WORDS: dict[PairKind, str] = {
    "all": "in pairs of {} and {}",
    "passed": "in pairs of {} and {} in which both passed",
    "no_error": "in pairs of {} and {} without an error",
    "error": "in pairs of {} and {} with an error",
    "same_model": "in pairs of {} and {} in which both passed, with the same model and effort",
    "other_model": "in pairs of {} and {} that differ in model or effort",
    "none": "of {} or {}, with no matching run of the other",
}
TRAIT_WORDS: dict[Trait, str] = {
    "sooner": "that finished sooner",
    "relaunches": "that were launched again",
    "tool_died": "whose browser tool died",
    "crashed": "whose agent crashed",
    "off_model": "without the model or effort that was asked for",
    "busy": "on a machine that was too busy",
    "passed_before": "that passed before rejudging",
    "rejudged": "whose verdict a rejudge changed",
}
FIELD_WORDS = {
    "arm": "of the arm {}",
    "task": "of the task {}",
    "rep": "of rep {}",
    "part": "of the part {}",
    "group": "of the group {}",
    "action": "of tasks with the action {}",
    "status": "with the status {}",
    "judged": "without an error",
    "failure": "that failed at the same point",
    "tool": "that called {}",
    "failed_tool": "in which a call of {} failed",
    "metric": "with {} known for both runs",
    "breakdown": "with the calls of both runs recorded",
}


@dataclass(frozen=True)
class RunFilter:
    """The conditions that a run must meet. The report's cells name them in `Cell.where`."""

    task: str | None = None
    arm: str | None = None
    rep: int | None = None
    status: RunStatus | None = None
    judged: Literal["true"] | None = None
    """Leaves out the runs that ended in an error."""
    failure: str | None = None
    """The `failure_id` of the checkpoint or reason."""
    tool: str | None = None
    failed_tool: str | None = None
    pairs: PairKind | None = None
    """Which pairs of the two compared arms. With `none`, their runs that have no partner."""
    part: str | None = None
    group: str | None = None
    action: str | None = None
    metric: str | None = None
    """A metric that both runs of the pair have."""
    breakdown: CallMetric | None = None
    """A metric by which both runs of the pair are broken down."""
    only: Trait | None = None

    def __post_init__(self) -> None:
        if self.metric and self.metric not in TITLES:
            raise InputError(f"There is no metric {self.metric!r}. {suggest(self.metric, TITLES)}")

    @property
    def given(self) -> dict[str, str]:
        return {name: str(value) for name, value in vars(self).items() if value not in (None, "")}

    def describe(self, arms: tuple[str, str]) -> str:
        """Returns the conditions in words that follow "runs"."""
        given = self.given
        words = [text.format(given[name]) for name, text in FIELD_WORDS.items() if name in given]
        words += [TRAIT_WORDS[self.only]] if self.only else []
        words += [PAIR_WORDS[self.pairs].format(*arms)] if self.pairs else []
        return ", ".join(words)

    def select(
        self, runs: Sequence[Run], arms: tuple[str, str], prices: Sequence[Price]
    ) -> list[int]:
        """Returns the indices of the runs that meet every condition."""
        if self.pairs == "none":
            places = {run.place for run in runs if run.arm in arms}
            places -= {run.place for pair in paired(runs, *arms) for run in pair}
        elif self.given.keys() & OF_PAIRS:
            pairs = self._pairs_of(paired(runs, *arms), prices)
            places = {run.place for pair in pairs for run in pair if self._has_trait(run, pair)}
        else:
            places = {run.place for run in runs}
        return [n for n, run in enumerate(runs) if run.place in places and self._admits(run)]

    def _pairs_of(self, pairs: Sequence[RunPair], prices: Sequence[Price]) -> list[RunPair]:
        of_task = {baseline.task: baseline for baseline, _ in pairs}
        facets = [(FACETS[name], value) for name, value in self.given.items() if name in FACETS]
        metrics = [self.metric] if self.metric else []
        return [
            pair
            for pair in pairs
            if PAIR_KINDS[self.pairs or "all"](pair)
            and all(value in names_of(of_task[pair[0].task]) for names_of, value in facets)
            and not (metrics and any(None in measures(run, metrics, prices) for run in pair))
            and (not self.breakdown or is_broken_down(pair, self.breakdown))
        ]

    def _has_trait(self, run: Run, pair: RunPair) -> bool:
        match self.only:
            case None:
                return True
            case "sooner":
                return sooner_of(pair) is run
            case "passed_before":
                return run.passed_at_first
            case "rejudged":
                return run.passed_at_first != bool(run.passed)
            case incident:
                return bool(getattr(run, incident))

    def _admits(self, run: Run) -> bool:
        uses = run.by_tool or ()
        return (
            self.task in (None, "", run.task)
            and self.arm in (None, "", run.arm)
            and self.rep in (None, run.rep)
            and self.status in (None, run.status)
            and (not self.judged or run.status != "error")
            and (not self.failure or self.failure == _published_failure_id(run))
            and (not self.tool or any(use.name == self.tool and use.calls for use in uses))
            and (
                not self.failed_tool or any(u.name == self.failed_tool and u.failures for u in uses)
            )
        )


def _published_failure_id(run: Run) -> str:
    """A report has a run's reason without its local paths."""
    return failure_id(run.first_failed or without_paths(failure_of(run)))
