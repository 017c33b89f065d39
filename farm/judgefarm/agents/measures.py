"""Computes a run's measures from its agent's log."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from judgefarm.model.measures import Measures, Turn
from judgefarm.model.run import ToolUse, by_name, total


@dataclass(frozen=True)
class ModelRequest:
    round: int
    input: int | None
    """Includes cache reads and writes."""
    cached: int | None
    written: int | None
    output: int | None
    reasoning: int | None
    id: object = None
    """Any value that identifies the request."""
    thread: str = ""
    """The name of the subagent that made it, if one did."""
    started_at: float | None = None
    ended_at: float | None = None


@dataclass(frozen=True, eq=False)
class ToolCall:
    name: str
    request: object
    """The `id` of the model request in which the call was made."""
    round: int
    called_at: float | None = None
    failed: bool | None = None
    seconds: float | None = None
    ended_at: float | None = None
    size: int = 0
    """An estimate of its result's tokens."""
    is_code: bool = False
    """Whether it runs the model's code, which may make calls of its own."""
    is_from_code: bool = False
    reached_tool: bool = False
    """Whether the browser tool's host has logged it."""


@dataclass
class Log:
    """What an agent's log says, in the same terms for every agent."""

    starts: dict[int, float] = field(default_factory=dict)
    ends: dict[int, float] = field(default_factory=dict)
    requests: list[ModelRequest] = field(default_factory=list)
    calls: list[ToolCall] = field(default_factory=list)
    """Includes calls made from within the model's code."""
    unlogged: list[ModelRequest] = field(default_factory=list)
    """For each round, the tokens in the agent's own totals that no logged request holds."""
    requested_calls: int = 0
    models: list[str | None] = field(default_factory=list)
    """The models of the agent itself and not of its subagents, as with `efforts`."""
    efforts: list[str | None] = field(default_factory=list)


def measures_of(log: Log | None, durations: Sequence[float], finished: int) -> Measures:
    """Returns a run's measures. `durations` holds our own timing of each round that began.

    That is used for a round that did not finish, whose log ends where the agent began to hang.
    """
    # No round finishes without a request, so such a log is of a kind that we cannot read.
    if log is None or (finished and not log.requests):
        turns = tuple(Turn(duration_s=round(seconds, 3)) for seconds in durations)
        return Measures(duration_s=total(each.duration_s for each in turns), turns=turns)
    turns = tuple(_turn(log, n, seconds, n < finished) for n, seconds in enumerate(durations))
    paid = [*log.requests, *log.unlogged]
    browser = [call for call in log.calls if call.reached_tool]
    return Measures(
        duration_s=total(each.duration_s for each in turns),
        turns=turns,
        model_requests=len(log.requests),
        input_tokens=total(each.input for each in paid),
        cached_input_tokens=total(each.cached for each in paid),
        cache_write_input_tokens=total(each.written for each in paid),
        output_tokens=total(each.output for each in paid),
        reasoning_output_tokens=total(each.reasoning for each in paid),
        tool_calls=log.requested_calls,
        browser_turns=len({call.request for call in browser}),
        max_context_tokens=max(filter(None, (each.input for each in log.requests)), default=None),
        model=joined(log.models),
        reasoning_effort=joined(log.efforts),
        by_tool=by_name(map(tool_use, log.calls)),
        **browser_measures(browser),
    )


def browser_measures(calls: Sequence[ToolCall]) -> dict[str, Any]:
    """Returns the measures that need only the calls that reached the browser tool."""
    times = [at for call in calls for at in (call.called_at, call.ended_at) if at]
    return {
        "browser_calls": len(calls),
        "browser_span_s": round(max(times) - min(times), 3) if times else None,
        "browser_tool_wall_s": total(call.seconds for call in calls),
    }


def joined(names: Iterable[str | None]) -> str | None:
    """Joins the distinct names, since a run may change its model or effort."""
    return " + ".join(dict.fromkeys(filter(None, names))) or None


def tool_use(call: ToolCall) -> ToolUse:
    failures = None if call.failed is None else int(call.failed)
    return ToolUse(name=call.name, calls=1, failures=failures, seconds=call.seconds)


def _turn(log: Log, number: int, seconds: float, is_finished: bool) -> Turn:
    if is_finished and number in log.starts and number in log.ends:
        seconds = max(0, log.ends[number] - log.starts[number])
    requests = [each for each in log.requests if each.round == number]
    paid = [*requests, *(each for each in log.unlogged if each.round == number)]
    return Turn(
        duration_s=round(seconds, 3),
        model_requests=len(requests),
        input_tokens=total(each.input for each in paid),
        output_tokens=total(each.output for each in paid),
    )
