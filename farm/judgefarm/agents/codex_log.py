"""Reads Codex's rollout files: one for the agent, and one for each of its subagents."""

from dataclasses import replace

from judgefarm.agents.agent import LogEvent, LogEvents, time_of
from judgefarm.agents.measures import Log, ModelRequest, ToolCall

CALLS = ("function_call", "custom_tool_call", "tool_search_call")
ITEMS = {"CommandExecution": "exec_command", "FileChange": "apply_patch", "McpToolCall": None}
TOKENS = ("input", "cached_input", "cache_write_input", "output", "reasoning_output")


def read_codex_log(files: LogEvents) -> Log | None:
    if not any(files.values()):
        return None
    log = Log()
    for events in filter(None, files.values()):
        header = events[0][1].get("payload", {})
        is_child = "parent_thread_id" in header
        # A child's file begins with a copy of its parent's.
        first = header.get("subagent_history_start_ordinal", 0)
        calls: dict[str, ToolCall] = {}
        called_at: dict[str, float] = {}
        request: object = None
        next_request: object = object()
        for number, event in events:
            if event.get("ordinal", first) < first:
                continue
            payload = event.get("payload", {})
            match event.get("type"), payload.get("type"):
                case "token_usage_record", _:
                    counts = (payload["usage"].get(f"{kind}_tokens") for kind in TOKENS)
                    log.requests.append(ModelRequest(number, *counts))
                    next_request = object()
                case "response_item", kind if kind in CALLS:
                    log.requested_calls += 1
                    request = next_request
                    calls.setdefault(payload["call_id"], ToolCall(_name(payload), request))
                    called_at[payload["call_id"]] = time_of(event)
                case "response_item", _ if (id := payload.get("call_id")) in called_at:
                    # The call's result. Only some calls have an item that says how long they took.
                    if calls[id].seconds is None:
                        seconds = max(0, time_of(event) - called_at[id])
                        calls[id] = replace(calls[id], seconds=seconds, ended_at=time_of(event))
                case "event_msg", "item_completed" if payload["item"]["type"] in ITEMS:
                    # A call from within the model's code has an id of its own.
                    item = payload["item"]
                    calls[item["id"]] = _completed(item, request, time_of(event))
                case "event_msg", "task_started" if not is_child:
                    log.starts.setdefault(number, time_of(event))
                case "event_msg", "task_complete" if not is_child:
                    log.ends[number] = time_of(event)
                case "turn_context", _ if not is_child:
                    log.models.append(payload.get("model"))
                    log.efforts.append(payload.get("effort"))
        log.calls += calls.values()
    return log


def _name(call: LogEvent) -> str:
    parts = (call.get("namespace") or "").removeprefix("mcp__"), call.get("name", "tool_search")
    return ".".join(filter(None, parts))


def _completed(item: LogEvent, request: object, at: float) -> ToolCall:
    duration = item.get("duration")
    return ToolCall(
        name=ITEMS[item["type"]] or f"{item['server']}.{item['tool']}",
        request=request,
        failed=item["status"] != "completed" if "status" in item else None,
        seconds=duration["secs"] + duration["nanos"] / 1e9 if duration else None,
        ended_at=at,
    )
