"""As much of Anthropic's Messages API as an agent with tools needs."""

import json
from collections.abc import Iterator
from uuid import uuid4

from judgefarm.agents.prompts import SERVER
from judgefarm.agents.scripted.replies import Json, Reply, Say, Usage, Use, parts_of, text_of
from judgefarm.agents.scripted.tools import use_of
from judgefarm.model.experiment import BrowserCall


def conversation(request: Json) -> Iterator[tuple[bool, str]]:
    for message in request["messages"]:
        content = message["content"] if message["role"] == "user" else []
        for block in [{"text": content}] if isinstance(content, str) else content:
            is_result = block.get("type") == "tool_result"
            yield is_result, text_of(block.get("content", "") if is_result else [block])


def answer(request: Json, reply: Reply, usage: Usage) -> Json | list[Json]:
    id = uuid4().hex
    schemas = {tool["name"]: tool.get("input_schema", {}) for tool in request.get("tools") or ()}
    blocks = [_block(part, f"toolu_{id}{n}", schemas) for n, part in enumerate(parts_of(reply))]
    inputs = {
        "input_tokens": usage.input - usage.cached - usage.written,
        "cache_read_input_tokens": usage.cached,
        "cache_creation_input_tokens": usage.written,
    }
    thinking = {"thinking_tokens": usage.reasoning}
    outputs = {"output_tokens": usage.output, "output_tokens_details": thinking}
    head = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": request["model"]}
    end = {"stop_reason": "end_turn" if isinstance(reply, Say) else "tool_use"}
    if not request.get("stream"):
        return head | end | {"content": blocks, "usage": inputs | outputs}
    start = head | {"content": [], "usage": inputs | {"output_tokens": 1}}
    return [
        {"type": "message_start", "message": start},
        *(event for index, block in enumerate(blocks) for event in _events(block, index)),
        {"type": "message_delta", "delta": end, "usage": outputs},
        {"type": "message_stop"},
    ]


def _block(reply: Reply, id: str, schemas: dict[str, Json]) -> Json:
    if isinstance(reply, Say):
        return {"type": "text", "text": reply.text}
    if isinstance(reply, BrowserCall) and not any(name.endswith(reply.name) for name in schemas):
        # With tool search, Claude Code takes a call of a tool that it has not listed yet.
        reply = Use(f"mcp__{SERVER}__{reply.name}", reply.arguments)
    use = use_of(reply, schemas)
    return {"type": "tool_use", "id": id, "name": use.name, "input": use.arguments}


def _events(block: Json, index: int) -> list[Json]:
    if block["type"] == "text":
        empty, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
    else:
        empty = block | {"input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    return [
        {"type": "content_block_start", "index": index, "content_block": empty},
        {"type": "content_block_delta", "index": index, "delta": delta},
        {"type": "content_block_stop", "index": index},
    ]
