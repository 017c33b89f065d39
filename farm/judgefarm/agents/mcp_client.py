"""Connects to an MCP server with the official SDK, which takes a second to import."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any

import anyio
from mcp import ClientSession, ConnectionClosedError, MCPError, types
from mcp.client import MCPMessage, SendNext
from mcp.shared.memory import create_client_server_memory_streams
from mcp.shared.message import SessionMessage

from judgefarm.model.errors import SetupError
from judgefarm.model.json_rows import json_object

PROTOCOL = "2025-06-18"


class ToolError(SetupError):
    """An MCP server ended, refused a request, or did not do what it was asked."""


@asynccontextmanager
async def connect(
    send: Callable[[bytes], None], read_line: Callable[[], Awaitable[bytes | None]]
) -> AsyncIterator[ClientSession]:
    """Yields an initialized session over a running server's standard input and output."""

    async def read() -> None:
        async with incoming:
            while (line := await read_line()) is not None:
                with suppress(ValueError, anyio.BrokenResourceError):
                    await incoming.send(_parse(line))

    async def write() -> None:
        async for each in outgoing:
            assert isinstance(each, SessionMessage)
            fields = each.message.model_dump(by_alias=True, mode="json", exclude_unset=True)
            send(json.dumps(fields).encode() + b"\n")

    try:
        async with (
            create_client_server_memory_streams() as (streams, (outgoing, incoming)),
            anyio.create_task_group() as tasks,
            ClientSession(*streams, middleware=[_request], validate_tool_results=False) as session,
        ):
            tasks.start_soon(read)
            tasks.start_soon(write)
            await session.initialize()
            yield session
            tasks.cancel_scope.cancel()
    except ExceptionGroup as group:
        error: Exception = group
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        raise error from None


def text_of(result: types.CallToolResult) -> str:
    return "\n".join(part.text for part in result.content if part.type == "text")


def _parse(line: bytes) -> SessionMessage:
    """Parses a line, or raises `ValueError`. A reply without a result counts as a refusal."""
    fields = json_object(line) | {"jsonrpc": "2.0"}
    if "method" in fields:
        return SessionMessage(types.JSONRPCRequest.model_validate(fields))
    if isinstance(fields.get("result"), dict):
        return SessionMessage(types.JSONRPCResponse.model_validate(fields))
    error = {"code": types.INTERNAL_ERROR, "message": str(fields.get("error"))}
    return SessionMessage(types.JSONRPCError.model_validate(fields | {"error": error}))


async def _request(request: MCPMessage[ClientSession], send: SendNext) -> dict[str, Any]:
    """Sends a request, and keeps only what we read of its result.

    The SDK would reject a result that departs from the specification in any field.
    """
    if request.method == "initialize":
        request = replace(request, params={**request.params, "protocolVersion": PROTOCOL})
    try:
        result = await send(request)
    except ConnectionClosedError as error:
        raise ToolError(f"it ended before it answered `{request.method}`") from error
    except MCPError as error:
        raise ToolError(f"it refused `{request.method}`: {error}") from error
    match request.method:
        case "initialize":
            server = {"name": "", "version": str(result.get("serverInfo", {}).get("version") or "")}
            return {"protocolVersion": PROTOCOL, "capabilities": {}, "serverInfo": server}
        case "tools/list":
            tools = ((t["name"], t.get("inputSchema", {})) for t in result.get("tools", ()))
            return {"tools": [{"name": n, "inputSchema": s | {"type": "object"}} for n, s in tools]}
        case "tools/call":
            parts = [{"type": "text", "text": p.get("text", "")} for p in result.get("content", ())]
            return {"content": parts, "isError": bool(result.get("isError"))}
    return result
