"""As much of OpenAI's Responses API as Codex needs."""

import json
from collections.abc import Iterator
from uuid import uuid4

from judgefarm.agents.prompts import SERVER
from judgefarm.agents.scripted.replies import (
    Json,
    Reply,
    Say,
    ScriptInput,
    Shell,
    Usage,
    Use,
    parts_of,
    text_of,
)
from judgefarm.model.experiment import BrowserCall

# After this long, Codex hands back a call that is still running.
WAIT_MS = 30_000


def conversation(request: Json) -> Iterator[tuple[bool, str]]:
    for item in request["input"]:
        if item.get("type", "").endswith("_call_output"):
            yield True, text_of(item["output"])
        elif item.get("type") == "compaction":
            yield from ((True, result) for result in json.loads(item["encrypted_content"]))
        elif item.get("role") == "user":
            yield False, text_of(item["content"])


def is_compaction(request: Json) -> bool:
    return any(item.get("type") == "compaction_trigger" for item in request["input"])


def answer(request: Json, reply: Reply, usage: Usage) -> list[Json]:
    id = uuid4().hex
    in_code = any(item.get("type") == "additional_tools" for item in request["input"])
    cache = {"cached_tokens": usage.cached, "cache_write_tokens": usage.written}
    counts = {
        "input_tokens": usage.input,
        "input_tokens_details": cache,
        "output_tokens": usage.output,
        "output_tokens_details": {"reasoning_tokens": usage.reasoning},
        "total_tokens": usage.input + usage.output,
    }
    if is_compaction(request):
        # The script finds its place by the results so far, so the summary keeps their number.
        results = ["" for _ in ScriptInput.of("", conversation(request)).results]
        items = [{"type": "compaction", "encrypted_content": json.dumps(results)}]
    else:
        items = [_item(s, f"call_{id}{n}", in_code=in_code) for n, s in enumerate(parts_of(reply))]
    return [
        {"type": "response.created", "response": {"id": f"resp_{id}"}},
        *({"type": "response.output_item.done", "item": item} for item in items),
        {"type": "response.completed", "response": {"id": f"resp_{id}", "usage": counts}},
    ]


def _item(reply: Reply, id: str, *, in_code: bool) -> Json:
    """Returns a reply as an output item. With `in_code`, it calls its tool from JavaScript."""
    if isinstance(reply, Say):
        content = [{"type": "output_text", "text": reply.text}]
        return {"type": "message", "role": "assistant", "content": content}
    if isinstance(reply, Shell):
        use = Use("exec_command", {"cmd": reply.command, "login": False, "yield_time_ms": WAIT_MS})
    elif isinstance(reply, BrowserCall):
        use = Use(reply.name, reply.arguments, f"mcp__{SERVER}")
    else:
        assert isinstance(reply, Use)
        use, in_code = reply, False
    arguments = json.dumps(use.arguments)
    if in_code:
        name = "__".join(filter(None, (use.namespace, use.name))).replace("-", "_")
        code = f"text(await tools.{name}({arguments}));"
        return {"type": "custom_tool_call", "call_id": id, "name": "exec", "input": code}
    named = {"name": use.name, "namespace": use.namespace, "arguments": arguments}
    return {"type": "function_call", "call_id": id, **named}
