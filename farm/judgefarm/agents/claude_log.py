"""Reads Claude Code's transcripts, those of its subagents, and what its hooks recorded."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from judgefarm.agents.agent import LogEvent, LogEvents, time_of
from judgefarm.agents.context import size_of
from judgefarm.agents.measures import Log, ModelRequest, ToolCall

CACHE = ("cache_read_input_tokens", "cache_creation_input_tokens")
THINKING = "thinkingTokens"


def read_claude_log(files: LogEvents, totals: Mapping[int, LogEvent]) -> Log | None:
    """Reads the log. `totals` has the `modelUsage` that each round's result gave."""
    events = [(name, *each) for name, own in files.items() for each in own]
    if not events:
        return None
    log = Log()
    requests: dict[str, ModelRequest] = {}
    calls: dict[str, ToolCall] = {}
    results: dict[str, tuple[LogEvent, float]] = {}
    seconds: dict[str, float] = {}
    # A request starts after the last prompt, result or answer of its conversation.
    ready_at: dict[str, float] = {}
    for file, number, event in events:
        thread = file if event.get("isSidechain") else ""
        match event:
            case {"hook_event_name": _, "tool_use_id": id, "duration_ms": duration}:
                seconds[id] = duration / 1000
            case {"type": "assistant", "message": {"model": "<synthetic>"}}:
                # An error that it shows as if the model had said it.
                pass
            case {"type": "assistant", "message": message}:
                # Each block of an answer has its own event, and the last has the final counts.
                id, at = message["id"], time_of(event)
                first = requests.get(id)
                requests[id] = replace(
                    _request(first.round if first else number, message["usage"]),
                    id=id,
                    thread=thread,
                    started_at=first.started_at if first else ready_at.get(thread, at),
                    ended_at=at,
                )
                ready_at[thread] = max(at, ready_at.get(thread, at))
                for block in _blocks(message, "tool_use"):
                    name = block["name"].removeprefix("mcp__").replace("__", ".", 1)
                    calls[block["id"]] = ToolCall(name, id, number, called_at=at)
                if not thread:
                    log.ends[number] = at
                    log.models.append(message.get("model"))
                    log.efforts.append(event.get("effort"))
            case {"type": "user", "message": message, "timestamp": _}:
                ready_at[thread] = at = time_of(event)
                if not thread and "turnPosition" in event:
                    log.starts.setdefault(number, at)
                for block in _blocks(message, "tool_result"):
                    results[block["tool_use_id"]] = block, at
    log.requests, log.requested_calls = list(requests.values()), len(calls)
    for id, call in calls.items():
        timed = replace(call, seconds=seconds.get(id))
        log.calls.append(_answered(timed, *results[id]) if id in results else timed)
    for number, models in totals.items():
        log.unlogged.append(_unlogged(log, number, models.values()))
        if any(THINKING in usage for usage in models.values()):
            # A placeholder has no count of these, and the totals now stand for it.
            log.requests = [
                replace(each, reasoning=each.reasoning or 0) if each.round <= number else each
                for each in log.requests
            ]
    return log


def _unlogged(log: Log, number: int, models: Collection[LogEvent]) -> ModelRequest:
    """Returns what the totals up to this round hold beyond the log.

    A sub-agent's row may keep a placeholder for its output, and a compaction has no row at all.
    """
    known = [each for each in (*log.requests, *log.unlogged) if each.round <= number]

    def missing(field: str, *names: str) -> int:
        reported = sum(usage.get(name) or 0 for usage in models for name in names)
        return max(0, reported - sum(getattr(each, field) or 0 for each in known))

    cached, written = "cacheReadInputTokens", "cacheCreationInputTokens"
    return ModelRequest(
        round=number,
        input=missing("input", "inputTokens", cached, written),
        cached=missing("cached", cached),
        written=missing("written", written),
        output=missing("output", "outputTokens"),
        reasoning=missing("reasoning", THINKING),
    )


def _answered(call: ToolCall, result: LogEvent, at: float) -> ToolCall:
    # No hook runs for a call that was refused before it began.
    seconds = max(0, at - (call.called_at or at)) if call.seconds is None else call.seconds
    failed, size = bool(result.get("is_error")), size_of(result.get("content"))
    return replace(call, failed=failed, seconds=seconds, ended_at=at, size=size)


def _request(number: int, usage: LogEvent) -> ModelRequest:
    """Converts Anthropic's usage, whose input leaves out cache reads and writes."""
    cached, written = map(usage.get, CACHE)
    uncached = usage.get("input_tokens")
    return ModelRequest(
        round=number,
        input=None if uncached is None else uncached + (cached or 0) + (written or 0),
        cached=cached,
        written=written,
        output=usage.get("output_tokens"),
        reasoning=(usage.get("output_tokens_details") or {}).get("thinking_tokens"),
    )


def _blocks(message: LogEvent, kind: str) -> list[LogEvent]:
    blocks = content if isinstance(content := message.get("content"), list) else []
    return [block for block in blocks if block.get("type") == kind]
