"""As much of OpenAI's Chat Completions API as an agent with tools needs."""

import json
import time
from collections.abc import Iterator
from uuid import uuid4

from judgefarm.agents.scripted.replies import Json, Reply, Say, Usage, parts_of, text_of
from judgefarm.agents.scripted.tools import use_of


def conversation(request: Json) -> Iterator[tuple[bool, str]]:
    for message in request["messages"]:
        if message["role"] in ("user", "tool"):
            yield message["role"] == "tool", text_of(message["content"])


def answer(request: Json, reply: Reply, usage: Usage) -> Json | list[Json]:
    id = uuid4().hex
    if isinstance(reply, Say):
        message: Json = {"role": "assistant", "content": reply.text}
    else:
        tools = (tool["function"] for tool in request.get("tools") or ())
        schemas = {tool["name"]: tool.get("parameters", {}) for tool in tools}
        uses = (use_of(part, schemas) for part in parts_of(reply))
        functions = ({"name": use.name, "arguments": json.dumps(use.arguments)} for use in uses)
        calls = [
            {"index": n, "id": f"call_{id}{n}", "type": "function", "function": function}
            for n, function in enumerate(functions)
        ]
        message = {"role": "assistant", "content": None, "tool_calls": calls}
    counts = {
        "prompt_tokens": usage.input,
        "prompt_tokens_details": {"cached_tokens": usage.cached},
        "completion_tokens": usage.output,
        "completion_tokens_details": {"reasoning_tokens": usage.reasoning},
        "total_tokens": usage.input + usage.output,
    }
    head = {"id": f"chatcmpl-{id}", "created": int(time.time()), "model": request["model"]}
    end = {"index": 0, "finish_reason": "stop" if isinstance(reply, Say) else "tool_calls"}
    if not request.get("stream"):
        choices = [end | {"message": message}]
        return head | {"object": "chat.completion", "choices": choices, "usage": counts}
    head["object"] = "chat.completion.chunk"
    return [
        head | {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        head | {"choices": [end | {"delta": {}}], "usage": counts},
    ]
