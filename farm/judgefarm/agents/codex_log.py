"""Reads Codex's rollout files: one for the agent, and one for each of its subagents."""

from dataclasses import replace

from judgefarm.agents.agent import LogEvent, LogEvents, time_of
from judgefarm.agents.context import size_of
from judgefarm.agents.measures import Log, ModelRequest, ToolCall

CALLS = ("function_call", "custom_tool_call", "tool_search_call")
CODE = "exec"
ITEMS = {"CommandExecution": "exec_command", "FileChange": "apply_patch", "McpToolCall": None}


def read_codex_log(files: LogEvents) -> Log | None:
    if not any(files.values()):
        return None
    log = Log()
    for name, events in files.items():
        if not events:
            continue
        header = events[0][1].get("payload", {})
        # A child's file begins with a copy of its parent's.
        first = header.get("subagent_history_start_ordinal", 0)
        rollout = _Rollout(log, thread=name if "parent_thread_id" in header else "")
        for number, event in events:
            if event.get("ordinal", first) >= first:
                rollout.read(number, event)
        log.calls += rollout.calls.values()
    return log


class _Rollout:
    """Adds one file's events to a log."""

    def __init__(self, log: Log, thread: str) -> None:
        self.log, self.thread = log, thread
        self.calls: dict[str, ToolCall] = {}
        self._request: object = None
        self._next_request = object()
        # No event marks a request's start, which follows the last prompt or result.
        self._ready_at: float | None = None
        self._is_answering = False

    def read(self, number: int, event: LogEvent) -> None:
        log, payload = self.log, event.get("payload", {})
        at = time_of(event) if "timestamp" in event else None
        match event.get("type"), payload.get("type"):
            case "token_usage_record", _:
                self._add_request(number, payload["usage"], at)
            case "response_item", kind if kind in CALLS:
                log.requested_calls += 1
                self._request, self._is_answering = self._next_request, True
                name = _name(payload)
                call = ToolCall(name, self._request, number, called_at=at, is_code=name == CODE)
                self.calls.setdefault(payload["call_id"], call)
            case "response_item", _ if payload.get("call_id") in self.calls:
                self._add_result(payload, time_of(event))
            case "response_item", "message" if payload.get("role") == "user":
                self._ready_at = at
            case "event_msg", "item_completed" if payload["item"]["type"] in ITEMS:
                self._add_item(number, payload["item"], at)
            case "event_msg", "task_started":
                self._ready_at, self._is_answering = at, False
                if not self.thread:
                    log.starts.setdefault(number, time_of(event))
            case "event_msg", "task_complete" if not self.thread:
                log.ends[number] = time_of(event)
            case "turn_context", _ if not self.thread:
                log.models.append(payload.get("model"))
                log.efforts.append(payload.get("effort"))

    def _add_request(self, number: int, usage: LogEvent, at: float | None) -> None:
        request = ModelRequest(
            round=number,
            input=usage.get("input_tokens"),
            cached=usage.get("cached_input_tokens"),
            written=usage.get("cache_write_input_tokens"),
            output=usage.get("output_tokens"),
            reasoning=usage.get("reasoning_output_tokens"),
            id=self._next_request,
            thread=self.thread,
            started_at=self._ready_at,
            ended_at=at,
        )
        self.log.requests.append(request)
        self._next_request, self._ready_at, self._is_answering = object(), at, False

    def _add_result(self, result: LogEvent, at: float) -> None:
        size = size_of(result.get("output") or result.get("tools"))
        call = replace(self.calls[result["call_id"]], size=size)
        # Only some calls have an item that says how long they took.
        if call.seconds is None:
            call = replace(call, seconds=max(0, at - (call.called_at or at)), ended_at=at)
        self.calls[result["call_id"]] = call
        if not self._is_answering:
            self._ready_at = at

    def _add_item(self, number: int, item: LogEvent, at: float | None) -> None:
        name, duration = (
            ITEMS[item["type"]] or f"{item['server']}.{item['tool']}",
            item.get("duration"),
        )
        size = size_of(item.get("result") or item.get("aggregated_output"))
        # A call from within the model's code has an id of its own.
        inner = ToolCall(name, self._request, number, size=size, is_from_code=True)
        self.calls[item["id"]] = replace(
            self.calls.get(item["id"], inner),
            name=name,
            failed=item["status"] != "completed" if "status" in item else None,
            seconds=duration["secs"] + duration["nanos"] / 1e9 if duration else None,
            ended_at=at,
        )


def _name(call: LogEvent) -> str:
    parts = (call.get("namespace") or "").removeprefix("mcp__"), call.get("name", "tool_search")
    return ".".join(filter(None, parts))
