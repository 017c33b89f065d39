"""What a run measured, under the names of DevBrowse Bench's `runs` table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from judgefarm.agents.prompts import SERVER
from judgefarm.model.measures import Measures, Turn
from judgefarm.model.run import ToolUse, by_name, total

BROWSER = f"{SERVER}."


@dataclass(frozen=True)
class ModelRequest:
    round: int
    input: int | None
    """With the two after it."""
    cached: int | None
    written: int | None
    output: int | None
    reasoning: int | None


@dataclass(frozen=True)
class ToolCall:
    name: str
    request: object = None
    """Whatever tells apart the requests that asked for calls."""
    failed: bool | None = None
    seconds: float | None = None
    ended_at: float | None = None


@dataclass
class Log:
    """What an agent's log says, in the same terms for every agent."""

    starts: dict[int, float] = field(default_factory=dict)
    ends: dict[int, float] = field(default_factory=dict)
    requests: list[ModelRequest] = field(default_factory=list)
    calls: list[ToolCall] = field(default_factory=list)
    """Those made from within the model's code too."""
    asked_calls: int = 0
    models: list[str | None] = field(default_factory=list)
    """Like the efforts, those of the agent itself and not of its children."""
    efforts: list[str | None] = field(default_factory=list)


def measures_of(log: Log | None, clocked: Sequence[float], finished: int) -> Measures:
    """`clocked` has our own time for each round that began.

    That stands for a round that did not finish, whose log ends where the agent began to hang.
    """
    # No round finishes without a request, so such a log is of a kind that we cannot read.
    if log is None or (finished and not log.requests):
        turns = tuple(Turn(duration_s=round(seconds, 3)) for seconds in clocked)
        return Measures(duration_s=total(each.duration_s for each in turns), turns=turns)
    turns = tuple(_turn(log, n, seconds, n < finished) for n, seconds in enumerate(clocked))
    requests = log.requests
    browser = [call for call in log.calls if call.name.startswith(BROWSER)]
    spans = [
        (c.ended_at - c.seconds, c.ended_at)
        for c in browser
        if c.ended_at and c.seconds is not None
    ]
    return Measures(
        duration_s=total(each.duration_s for each in turns),
        turns=turns,
        model_requests=len(requests),
        input_tokens=total(each.input for each in requests),
        cached_input_tokens=total(each.cached for each in requests),
        cache_write_input_tokens=total(each.written for each in requests),
        output_tokens=total(each.output for each in requests),
        reasoning_output_tokens=total(each.reasoning for each in requests),
        tool_calls=log.asked_calls,
        browser_calls=len(browser),
        browser_turns=len({call.request for call in browser}),
        browser_span_s=round(max(map(max, spans)) - min(map(min, spans)), 3) if spans else None,
        browser_tool_wall_s=total(call.seconds for call in browser),
        max_context_tokens=max(filter(None, (each.input for each in requests)), default=None),
        model=joined(log.models),
        reasoning_effort=joined(log.efforts),
        by_tool=by_name(
            ToolUse(
                name=c.name,
                calls=1,
                failures=None if c.failed is None else int(c.failed),
                seconds=c.seconds,
            )
            for c in log.calls
        ),
    )


def joined(names: Iterable[str | None]) -> str | None:
    """A run that changed its model names each."""
    return " + ".join(dict.fromkeys(filter(None, names))) or None


def _turn(log: Log, number: int, clocked: float, is_finished: bool) -> Turn:
    is_logged = is_finished and number in log.starts and number in log.ends
    requests = [each for each in log.requests if each.round == number]
    return Turn(
        duration_s=round(
            max(0, log.ends[number] - log.starts[number]) if is_logged else clocked, 3
        ),
        model_requests=len(requests),
        input_tokens=total(each.input for each in requests),
        output_tokens=total(each.output for each in requests),
    )
