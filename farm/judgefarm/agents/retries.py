"""Takes the time that a provider's failed requests cost out of a run's log."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from judgefarm.agents.measures import Log
from judgefarm.agents.purposes import DELEGATE, purpose_of


class Wait(NamedTuple):
    round: int
    start: float
    end: float


def waits_in(log: Log, retries: Sequence[Wait]) -> list[Wait]:
    """Returns the lost spans, given each sleep before a retry. They include the failed request.

    A sleep while another request or a call was under way has cost no time.
    """
    spans = [(each.round, each.started_at, each.ended_at) for each in log.requests]
    calls = [c for c in log.calls if purpose_of(c.name) != DELEGATE]
    marks = [*log.starts.values(), *(each.ended_at for each in log.requests)]
    marks += (at for call in log.calls for at in (call.called_at, call.ended_at))
    times = sorted(filter(None, marks))
    ends: dict[tuple[int, float], float] = {}
    for number, failed_at, resumed_at in retries:
        requests = sum(_covers(span, number, failed_at) for span in spans)
        is_calling = any(
            _covers((c.round, c.called_at, c.ended_at), number, failed_at) for c in calls
        )
        if requests <= 1 and not is_calling and (after := bisect_right(times, failed_at)):
            key, end = (number, times[after - 1]), min([resumed_at, *times[after : after + 1]])
            ends[key] = max(end, ends.get(key, end))
    return [Wait(number, start, end) for (number, start), end in ends.items()]


def without(log: Log, waits: Sequence[Wait]) -> Log:
    """Returns the log with its clock stopped during the waits."""

    def moved(at: float) -> float:
        return at - sum(max(0, min(at, wait.end) - wait.start) for wait in waits)

    def if_known(at: float | None) -> float | None:
        return at and moved(at)

    return replace(
        log,
        starts={number: moved(at) for number, at in log.starts.items()},
        ends={number: moved(at) for number, at in log.ends.items()},
        requests=[
            replace(each, started_at=if_known(each.started_at), ended_at=if_known(each.ended_at))
            for each in log.requests
        ],
        calls=[
            replace(each, called_at=if_known(each.called_at), ended_at=if_known(each.ended_at))
            for each in log.calls
        ],
    )


def _covers(span: tuple[int, float | None, float | None], number: int, at: float) -> bool:
    own, start, end = span
    return own == number and start is not None and start <= at and (end is None or at < end)
