"""Turns an agent's log into a run's timeline, and into the totals that reports compare."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from judgefarm.agents.context import MODEL, PROMPTS, Source, TokenAccount, add_conversation
from judgefarm.agents.measures import Log, ModelRequest, ToolCall
from judgefarm.agents.prompts import SERVER
from judgefarm.agents.purposes import DELEGATE, RUN_COMMAND, purpose_of
from judgefarm.model.run import RunPart
from judgefarm.model.timeline import Timeline, TimelineStep


class Activity(NamedTuple):
    timeline: Timeline
    breakdown: tuple[RunPart, ...]


class _Clock:
    """Places the log's times on a clock that runs only during the rounds."""

    def __init__(self, log: Log, durations: Sequence[float]) -> None:
        self._durations = durations
        self._starts = {r.round: r.started_at for r in reversed(log.requests)} | log.starts

    def span(self, number: int, start: float | None, end: float | None) -> tuple[float, float]:
        """Returns a step's start and length. One without an end lasts until its round ends."""
        length, origin = self._durations[number], self._starts.get(number) or start or 0
        first = min(max((start or origin) - origin, 0), length)
        last = length if end is None else min(max(end - origin, first), length)
        return round(sum(self._durations[:number]) + first, 3), round(last - first, 3)


def activity_of(log: Log | None, durations: Sequence[float]) -> Activity | None:
    """Returns what a run did, given its rounds' times, or None if its log has no request."""
    if log is None or not log.requests:
        return None
    calls: dict[object, list[ToolCall]] = defaultdict(list)
    for call in log.calls:
        calls[call.request].append(call)
    threads: dict[str, list[ModelRequest]] = {"": []}
    for request in sorted(log.requests, key=lambda each: (each.round, each.started_at or 0)):
        threads.setdefault(request.thread, []).append(request)
    account, clock = TokenAccount(), _Clock(log, durations)
    steps: list[TimelineStep] = []
    for subagent, requests in enumerate(threads.values()):
        exchanges = [(each, _innermost(calls.pop(each.id, []))) for each in requests]
        add_conversation(account, exchanges)
        for request, own in exchanges:
            steps.append(_request_step(request, subagent, clock))
            steps += (_call_step(call, subagent, clock, account) for call in own)
    # The run ended before the log had the usage of the request that made these calls.
    steps += (_call_step(c, 0, clock, account) for own in calls.values() for c in _innermost(own))
    steps.sort(key=lambda step: (step.round, step.start_s))
    timeline = Timeline(seconds=round(sum(durations), 3), steps=tuple(steps))
    has_usage = all(request.input is not None for request in log.requests)
    return Activity(timeline, tuple(_breakdown(steps, account, has_usage=has_usage)))


def _innermost(calls: Sequence[ToolCall]) -> list[ToolCall]:
    """Leaves out a piece of the model's code in favour of the calls that it made, if any."""
    has_inner = any(call.is_from_code for call in calls)
    return [call for call in calls if not (has_inner and call.is_code)]


def _request_step(request: ModelRequest, subagent: int, clock: _Clock) -> TimelineStep:
    start_s, seconds = clock.span(request.round, request.started_at, request.ended_at)
    return TimelineStep(
        kind="request",
        round=request.round + 1,
        subagent=subagent,
        start_s=start_s,
        seconds=seconds,
        input_tokens=request.input,
        output_tokens=request.output,
    )


def _call_step(call: ToolCall, subagent: int, clock: _Clock, account: TokenAccount) -> TimelineStep:
    began = call.called_at
    if call.ended_at is not None and call.seconds is not None:
        # A call may have waited for its turn since the model asked for it.
        began = max(began or 0, call.ended_at - call.seconds)
    start_s, seconds = clock.span(call.round, began, call.ended_at)
    added = account.added.get(call)
    return TimelineStep(
        kind="call",
        tool=call.name,
        round=call.round + 1,
        subagent=subagent,
        start_s=start_s,
        seconds=seconds,
        failed=bool(call.failed),
        unfinished=call.ended_at is None,
        added_tokens=added.tokens if added else None,
        estimated=bool(added and added.estimated),
    )


def _breakdown(
    steps: Sequence[TimelineStep], account: TokenAccount, *, has_usage: bool
) -> Iterator[RunPart]:
    seconds = _seconds_by_source(steps)
    calls: list[Source] = [("call", name) for name in sorted({s.tool for s in steps if s.tool})]
    for source in (PROMPTS, MODEL, *calls):
        kind, tool = source
        yield RunPart(
            kind=kind,
            tool=tool,
            purpose=purpose_of(tool) if tool else None,
            count=sum(_source_of(step) == source for step in steps),
            seconds=round(seconds[source], 3),
            input_tokens=account.paid[source] if has_usage else None,
            estimated=source in account.estimated,
        )


def _seconds_by_source(steps: Sequence[TimelineStep]) -> dict[Source, float]:
    """Shares each moment equally among the steps under way, so that none counts twice."""
    edges = [(step.start_s, number) for number, step in enumerate(steps)]
    edges += [(step.start_s + step.seconds, number) for number, step in enumerate(steps)]
    seconds: dict[Source, float] = defaultdict(float)
    under_way: set[int] = set()
    for (moment, number), (following, _) in pairwise(sorted(edges)):
        under_way ^= {number}
        active = [steps[each] for each in under_way]
        # A call that waits for a sub-agent leaves the time to what the sub-agent does.
        working = [step for step in active if purpose_of(step.tool or "") != DELEGATE] or active
        # So does a shell command that waits for the browser tool.
        if any((step.tool or "").startswith(f"{SERVER}.") for step in working):
            working = [step for step in working if purpose_of(step.tool or "") != RUN_COMMAND]
        for step in working:
            seconds[_source_of(step)] += (following - moment) / len(working)
    return seconds


def _source_of(step: TimelineStep) -> Source:
    return MODEL if step.kind == "request" else ("call", step.tool)
