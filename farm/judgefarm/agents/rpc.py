"""JSON-RPC with a program, as MCP servers and Codex's app server speak it."""

import itertools
import json
from contextlib import suppress
from typing import Any, Protocol

from judgefarm.model.errors import SetupError

PROTOCOL = "2025-06-18"


class Unanswered(SetupError):
    pass


class Peer(Protocol):
    def send(self, data: bytes) -> None: ...

    async def line(self) -> bytes | None: ...


class Rpc:
    """One request at a time."""

    def __init__(self, program: Peer) -> None:
        self._program = program
        self._ids = itertools.count(1)

    def notify(self, method: str) -> None:
        self._send(method=method)

    async def ask(self, method: str, **params: object) -> dict[str, Any]:
        self._send(id=(id := next(self._ids)), method=method, params=params)
        while (line := await self._program.line()) is not None:
            message = json_object(line)
            if "method" in message and "id" in message:
                self._send(id=message["id"], error={"code": -32601, "message": "Not offered"})
            elif message.get("id") == id and isinstance(message.get("result"), dict):
                return dict(message["result"])
            elif message.get("id") == id:
                raise Unanswered(f"it refused `{method}`: {message.get('error')}")
        raise Unanswered(f"it ended before it answered `{method}`")

    def _send(self, **message: object) -> None:
        self._program.send(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")


async def greet_tool(rpc: Rpc) -> dict[str, Any]:
    """Gives what an MCP server says of itself."""
    client = {"name": "client", "version": "1"}
    about = await rpc.ask(
        "initialize", protocolVersion=PROTOCOL, capabilities={}, clientInfo=client
    )
    rpc.notify("notifications/initialized")
    return about


def text_of(result: dict[str, Any]) -> str:
    """Of an MCP call."""
    return "\n".join(part.get("text", "") for part in result.get("content", ()))


def json_object(line: bytes) -> dict[str, Any]:
    """Empty, if the line holds none."""
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(line), dict):
            return value
    return {}
