"""Reads the calls that the tool's host has logged, and finds their places in the agent's log.

An MCP server and a command are thus counted and timed alike, under every agent.
"""

import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace

from judgefarm.agents.context import CHARACTERS_PER_TOKEN, share
from judgefarm.agents.measures import Log, ToolCall
from judgefarm.agents.prompts import SERVER
from judgefarm.model.json_rows import json_object

LONGEST_NAME = 80
# Logs round their times, and an agent may stamp a result before the host does.
SLACK_S = 0.02


def read_browser_calls(content: bytes) -> list[ToolCall]:
    """Returns the calls in the order in which they began. Their requests and rounds are unset."""
    calls: dict[int, ToolCall] = {}
    for event in map(json_object, content.splitlines()):
        match event:
            case {"id": int(id), "name": str(name), "at": float(at) | int(at)}:
                name = f"{SERVER}.{_plain(name, keep='.-')[:LONGEST_NAME]}"
                calls[id] = ToolCall(name, None, 0, called_at=at, reached_tool=True)
            case {"id": int(id), "failed": bool(failed), "at": float(at) | int(at)} if id in calls:
                characters = event.get("characters")
                size = -(-characters // CHARACTERS_PER_TOKEN) if isinstance(characters, int) else 0
                seconds = max(0, at - (calls[id].called_at or at))
                calls[id] = replace(
                    calls[id], failed=failed, seconds=seconds, ended_at=at, size=size
                )
    return list(calls.values())


def with_browser_calls(log: Log, seen: Sequence[ToolCall]) -> Log:
    """Gives the agent's MCP calls the host's times, and adds the calls that its commands made."""
    calls = {call: call for call in log.calls}
    waiting: dict[str, deque[ToolCall]] = defaultdict(deque)
    for call in sorted(log.calls, key=_start):
        waiting[_plain(call.name)].append(call)
    others = sorted((c for c in log.calls if not c.name.startswith(f"{SERVER}.")), key=_start)
    within: dict[ToolCall | None, list[ToolCall]] = defaultdict(list)
    for call in seen:
        if own := _next_unanswered(waiting[_plain(call.name)], _start(call)):
            calls[own] = replace(
                call,
                request=own.request,
                round=own.round,
                size=own.size,
                is_from_code=own.is_from_code,
            )
        else:
            within[_under_way(others, _start(call))].append(call)
    for outer, inner in within.items():
        sizes = [call.size for call in inner]
        if outer:
            # The model saw only as much of their output as the command passed on.
            sizes = share(min(outer.size, sum(sizes)), sizes)
            calls[outer] = replace(outer, size=outer.size - sum(sizes))
        request, number = (outer.request, outer.round) if outer else (None, 0)
        for call, size in zip(inner, sizes, strict=True):
            calls[call] = replace(call, request=request, round=number, size=size)
    return replace(log, calls=list(calls.values()))


def _next_unanswered(calls: deque[ToolCall], at: float) -> ToolCall | None:
    """Takes the first call that had no result by then. Earlier ones never reached the tool."""
    while calls and _start(calls[0]) <= at + SLACK_S:
        if _lasts_until(call := calls.popleft(), at):
            return call
    return None


def _under_way(calls: Sequence[ToolCall], at: float) -> ToolCall | None:
    """Returns the latest call that was under way, or else the latest: it left a background job."""
    begun = calls[: bisect_right(calls, at + SLACK_S, key=_start)][::-1]
    same_round = (call for call in begun if call.round == begun[0].round)
    return next((call for call in same_round if _lasts_until(call, at)), next(iter(begun), None))


def _start(call: ToolCall) -> float:
    return call.called_at or (call.ended_at or 0) - (call.seconds or 0)


def _lasts_until(call: ToolCall, at: float) -> bool:
    return call.ended_at is None or call.ended_at >= at


def _plain(name: str, keep: str = "") -> str:
    """Replaces other characters than a word's, as agents do in the names of MCP tools."""
    return re.sub(rf"[^\w{keep}]", "_", name, flags=re.ASCII)
