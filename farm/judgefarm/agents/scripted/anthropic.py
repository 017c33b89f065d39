"""As much of Anthropic's Messages API as Claude Code needs."""

import json
from collections.abc import Iterator
from uuid import uuid4

from judgefarm.agents.prompts import SERVER
from judgefarm.agents.scripted.replies import Json, Reply, Say, Shell, Usage, Use, parts_of
from judgefarm.model.experiment import McpCall


def conversation(request: Json) -> Iterator[tuple[bool, str]]:
    for message in request["messages"]:
        for block in _blocks(message["content"]) if message["role"] == "user" else ():
            is_result = block["type"] == "tool_result"
            parts = _blocks(block.get("content", "")) if is_result else [block]
            yield is_result, "\n".join(part.get("text", "") for part in parts)


def answer(request: Json, reply: Reply, usage: Usage) -> list[Json]:
    id = uuid4().hex
    counts = {
        "input_tokens": usage.input - usage.cached - usage.written,
        "cache_read_input_tokens": usage.cached,
        "cache_creation_input_tokens": usage.written,
        "output_tokens": 1,
    }
    message: Json = {"id": f"msg_{id}", "type": "message", "role": "assistant", "content": []}
    thinking = {"thinking_tokens": usage.reasoning}
    message |= {"model": request["model"], "usage": counts}
    return [
        {"type": "message_start", "message": message},
        *(event for n, part in enumerate(parts_of(reply)) for event in _block(part, id, n)),
        {
            "type": "message_delta",
            "delta": {"stop_reason": "end_turn" if isinstance(reply, Say) else "tool_use"},
            "usage": {"output_tokens": usage.output, "output_tokens_details": thinking},
        },
        {"type": "message_stop"},
    ]


def _block(reply: Reply, id: str, index: int) -> list[Json]:
    if isinstance(reply, Say):
        block: Json = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": reply.text}
    else:
        use = _use(reply)
        block = {"type": "tool_use", "id": f"toolu_{id}{index}", "name": use.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(use.arguments)}
    return [
        {"type": "content_block_start", "index": index, "content_block": block},
        {"type": "content_block_delta", "index": index, "delta": delta},
        {"type": "content_block_stop", "index": index},
    ]


def _use(reply: Reply) -> Use:
    if isinstance(reply, Shell):
        return Use("Bash", {"command": reply.command})
    if isinstance(reply, McpCall):
        return Use(f"mcp__{SERVER}__{reply.name}", reply.arguments)
    assert isinstance(reply, Use)
    return reply


def _blocks(content: str | list[Json]) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content
