"""Reads Codex's rollout files: one for the agent, and one for each of its children."""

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
    for rows in filter(None, files.values()):
        about = rows[0][1].get("payload", {})
        is_child = "parent_thread_id" in about
        # A child's file begins with a copy of its parent's.
        first = about.get("subagent_history_start_ordinal", 0)
        calls: dict[str, ToolCall] = {}
        asked_at: dict[str, float] = {}
        request: object = None
        asking: object = object()
        for number, row in rows:
            if row.get("ordinal", first) < first:
                continue
            payload = row.get("payload", {})
            match row.get("type"), payload.get("type"):
                case "token_usage_record", _:
                    counts = (payload["usage"].get(f"{kind}_tokens") for kind in TOKENS)
                    log.requests.append(ModelRequest(number, *counts))
                    asking = object()
                case "response_item", kind if kind in CALLS:
                    log.asked_calls += 1
                    request = asking
                    calls.setdefault(payload["call_id"], ToolCall(_name(payload), request))
                    asked_at[payload["call_id"]] = time_of(row)
                case "response_item", _ if (id := payload.get("call_id")) in asked_at:
                    # Its answer. Only some calls have an item that says how long they took.
                    if calls[id].seconds is None:
                        seconds = max(0, time_of(row) - asked_at[id])
                        calls[id] = replace(calls[id], seconds=seconds, ended_at=time_of(row))
                case "event_msg", "item_completed" if payload["item"]["type"] in ITEMS:
                    # A call from within the model's code has an id of its own.
                    calls[payload["item"]["id"]] = _completed(
                        payload["item"], request, time_of(row)
                    )
                case "event_msg", "task_started" if not is_child:
                    log.starts.setdefault(number, time_of(row))
                case "event_msg", "task_complete" if not is_child:
                    log.ends[number] = time_of(row)
                case "turn_context", _ if not is_child:
                    log.models.append(payload.get("model"))
                    log.efforts.append(payload.get("effort"))
        log.calls += calls.values()
    return log


def _name(call: LogEvent) -> str:
    parts = (call.get("namespace") or "").removeprefix("mcp__"), call.get("name", "tool_search")
    return ".".join(filter(None, parts))


def _completed(item: LogEvent, request: object, at: float) -> ToolCall:
    took = item.get("duration")
    return ToolCall(
        name=ITEMS[item["type"]] or f"{item['server']}.{item['tool']}",
        request=request,
        failed=item["status"] != "completed" if "status" in item else None,
        seconds=took["secs"] + took["nanos"] / 1e9 if took else None,
        ended_at=at,
    )
