"""Reads Claude Code's transcripts, its children's too, and what its hooks were told."""

from judgefarm.agents.agent import LogEvent, LogEvents, time_of
from judgefarm.agents.measures import Log, ModelRequest, ToolCall

CACHE = ("cache_read_input_tokens", "cache_creation_input_tokens")


def read_claude_log(files: LogEvents) -> Log | None:
    rows = [each for own in files.values() for each in own]
    if not rows:
        return None
    log = Log()
    requests: dict[str, ModelRequest] = {}
    asked: dict[str, tuple[str, str, float]] = {}
    results: dict[str, tuple[bool, float]] = {}
    seconds: dict[str, float] = {}
    for number, row in rows:
        is_own = not row.get("isSidechain")
        match row:
            case {"hook_event_name": _, "tool_use_id": id, "duration_ms": duration}:
                seconds[id] = duration / 1000
            case {"type": "assistant", "message": {"model": "<synthetic>"}}:
                # An error that it shows as if the model had said it.
                pass
            case {"type": "assistant", "message": message}:
                # Each block of an answer has its own row, and the last has the final counts.
                first = requests.get(message["id"])
                requests[message["id"]] = _request(
                    first.round if first else number, message["usage"]
                )
                for block in _blocks(message, "tool_use"):
                    asked[block["id"]] = _name(block["name"]), message["id"], time_of(row)
                if is_own:
                    log.ends[number] = time_of(row)
                    log.models.append(message.get("model"))
                    log.efforts.append(row.get("effort"))
            case {"type": "user", "message": message}:
                if is_own and "turnPosition" in row:
                    log.starts.setdefault(number, time_of(row))
                for block in _blocks(message, "tool_result"):
                    results[block["tool_use_id"]] = bool(block.get("is_error")), time_of(row)
    log.requests, log.asked_calls = list(requests.values()), len(asked)
    for id, (name, request, asked_at) in asked.items():
        failed, ended_at = results.get(id, (None, None))
        # No hook hears of a call that was refused before it began.
        took = seconds.get(id, ended_at and max(0, ended_at - asked_at))
        log.calls.append(ToolCall(name, request, failed, took, ended_at))
    return log


def _request(number: int, usage: LogEvent) -> ModelRequest:
    """Its input leaves out what was read from the cache and written to it."""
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
    content = message.get("content")
    return (
        [block for block in content if block.get("type") == kind]
        if isinstance(content, list)
        else []
    )


def _name(name: str) -> str:
    return name.removeprefix("mcp__").replace("__", ".", 1)
