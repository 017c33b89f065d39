"""Reads Claude Code's transcripts, those of its subagents, and what its hooks recorded."""

from judgefarm.agents.agent import LogEvent, LogEvents, time_of
from judgefarm.agents.measures import Log, ModelRequest, ToolCall

CACHE = ("cache_read_input_tokens", "cache_creation_input_tokens")


def read_claude_log(files: LogEvents) -> Log | None:
    events = [each for own in files.values() for each in own]
    if not events:
        return None
    log = Log()
    requests: dict[str, ModelRequest] = {}
    calls: dict[str, tuple[str, str, float]] = {}
    results: dict[str, tuple[bool, float]] = {}
    seconds: dict[str, float] = {}
    for number, event in events:
        is_own = not event.get("isSidechain")
        match event:
            case {"hook_event_name": _, "tool_use_id": id, "duration_ms": duration}:
                seconds[id] = duration / 1000
            case {"type": "assistant", "message": {"model": "<synthetic>"}}:
                # An error that it shows as if the model had said it.
                pass
            case {"type": "assistant", "message": message}:
                # Each block of an answer has its own event, and the last has the final counts.
                started_in = first.round if (first := requests.get(message["id"])) else number
                requests[message["id"]] = _request(started_in, message["usage"])
                for block in _blocks(message, "tool_use"):
                    name = block["name"].removeprefix("mcp__").replace("__", ".", 1)
                    calls[block["id"]] = name, message["id"], time_of(event)
                if is_own:
                    log.ends[number] = time_of(event)
                    log.models.append(message.get("model"))
                    log.efforts.append(event.get("effort"))
            case {"type": "user", "message": message}:
                if is_own and "turnPosition" in event:
                    log.starts.setdefault(number, time_of(event))
                for block in _blocks(message, "tool_result"):
                    results[block["tool_use_id"]] = bool(block.get("is_error")), time_of(event)
    log.requests, log.requested_calls = list(requests.values()), len(calls)
    for id, (name, request, called_at) in calls.items():
        failed, ended_at = results.get(id, (None, None))
        # No hook runs for a call that was refused before it began.
        duration_s = seconds.get(id, ended_at and max(0, ended_at - called_at))
        log.calls.append(ToolCall(name, request, failed, duration_s, ended_at))
    return log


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
