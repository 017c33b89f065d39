"""Splits the difference between two arms among the calls that they made."""

from collections.abc import Iterable, Sequence
from typing import get_args

from judgefarm.model.reports.pairs import CallDifference, CallMetric, Contribution, PartTotal
from judgefarm.model.run import Run, RunPart
from judgefarm.reports.rows import group_by

RunPair = tuple[Run, Run]
"""The baseline's run, and then the treatment's."""
_Sided = tuple[int, RunPart]
"""A part of a run, after the index of its arm in the pair."""


def call_differences(pairs: Sequence[RunPair]) -> dict[CallMetric, CallDifference]:
    """Returns a split for each metric by which the runs of some pair are broken down."""
    return {
        metric: _difference(usable, metric)
        for metric in get_args(CallMetric)
        if (usable := [pair for pair in pairs if is_broken_down(pair, metric)])
    }


def is_broken_down(pair: RunPair, metric: str) -> bool:
    return all(
        run.call_breakdown
        and getattr(run, metric) is not None
        and all(_amount(part, metric) is not None for part in run.call_breakdown)
        for run in pair
    )


def _amount(part: RunPart, metric: str) -> float | None:
    return part.seconds if metric == "duration_s" else part.input_tokens


def _difference(pairs: Sequence[RunPair], metric: CallMetric) -> CallDifference:
    under, over = (sum(getattr(pair[side], metric) for pair in pairs) for side in (0, 1))
    parts = [
        (side, p) for pair in pairs for side in (0, 1) for p in pair[side].call_breakdown or ()
    ]
    by_kind = group_by(parts, lambda sided: sided[1].kind)
    calls = [_contribution(group, metric) for group in _matched(by_kind.pop("call", []))]
    calls.sort(key=lambda c: (-abs(c.difference), c.baseline.tools, c.treatment.tools))
    return CallDifference(
        pairs=len(pairs),
        baseline_total=round(under, 3),
        treatment_total=round(over, 3),
        calls=tuple(calls),
        model=_contribution(by_kind.get("model", []), metric),
        prompts=_contribution(by_kind.get("prompts", []), metric),
    )


def _matched(calls: Sequence[_Sided]) -> Iterable[list[_Sided]]:
    """Groups the calls that do the same job in both arms, or else a renamed tool would count twice.

    Calls are matched by name, and then by purpose. A tool of no known purpose may do any job, so
    it is set against all that the other arm has left from the same server.
    """
    rest = calls
    for key_of in (lambda sided: sided[1].tool, lambda sided: sided[1].purpose):
        groups = group_by(rest, key_of)
        rest = []
        for key, group in groups.items():
            if key and _has_both_arms(group):
                yield group
            else:
                rest += group
    for group in group_by(rest, lambda sided: (sided[1].tool or "").rpartition(".")[0]).values():
        if _has_both_arms(group) and not all(part.purpose for _, part in group):
            yield group
        else:
            yield from group_by(group, lambda sided: sided[1].tool).values()


def _has_both_arms(group: Sequence[_Sided]) -> bool:
    return len({side for side, _ in group}) > 1


def _contribution(group: Sequence[_Sided], metric: CallMetric) -> Contribution:
    baseline, treatment = (_total([p for s, p in group if s == side], metric) for side in (0, 1))
    return Contribution(
        difference=round(treatment.total - baseline.total, 3),
        estimated=metric == "input_tokens" and any(part.estimated for _, part in group),
        baseline=baseline,
        treatment=treatment,
    )


def _total(parts: Sequence[RunPart], metric: CallMetric) -> PartTotal:
    by_tool = {
        tool: round(sum(_amount(part, metric) or 0 for part in own), 3)
        for tool, own in group_by(parts, lambda part: part.tool or "").items()
    }
    return PartTotal(
        tools=tuple(sorted(filter(None, by_tool), key=lambda tool: (-by_tool[tool], tool))),
        count=sum(part.count for part in parts),
        total=round(sum(by_tool.values()), 3),
    )
