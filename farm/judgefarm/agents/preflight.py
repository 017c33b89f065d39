"""Checks, before any money is spent, that an arm's app, agent and browser tool all start."""

import asyncio
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from judgefarm.agents.prepared import PreparedArm
from judgefarm.agents.tools import ERRORS, HostedTool
from judgefarm.agents.workspace import start_workspace
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.errors import SetupError
from judgefarm.model.experiment import BrowserCall, ToolTable
from judgefarm.sandbox.channel import last_lines
from judgefarm.sandbox.sandbox import BIN, LOGS, Sandbox
from judgefarm.sandbox.specs import SandboxSpec

TIMEOUT_S = 90
OPENS_A_PAGE = re.compile("navigate|open|new.?(page|tab)|go.?to|visit", re.IGNORECASE)
MISSING_MODULE = re.compile("MODULE_NOT_FOUND|ModuleNotFoundError")
# An answer to the call proves nothing. A request from the page's script does.
PAGE = b"<!doctype html><title>Preflight</title><h1>Preflight</h1><script>fetch('/seen')</script>"
HEAD = (
    b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\nContent-Length: %d\r\n\r\n"
)


class _Opened(NamedTuple):
    """What came of asking a tool to open a page."""

    call: BrowserCall
    output: str
    failed: bool
    version: str | None


async def preflight(
    prepared: PreparedArm, sandboxes: Iterable[tuple[SandboxSpec, TaskFolder | None]]
) -> BrowserCall | None:
    """Checks the arm in each sandbox, and sets its `versions` to those found in the first.

    Returns the call with which its tool opened the page `{url}`.
    """
    try:
        results = [await _check(prepared, spec, task) for spec, task in sandboxes]
    except SetupError as error:
        name, problem = prepared.arm.name, prepared.secrets.redact_text(str(error))
        message = f"The arm {name!r} failed its preflight; nothing was spent. {problem}"
        raise SetupError(message) from None
    prepared.versions, open_call = results[0]
    return open_call


async def _check(
    prepared: PreparedArm, spec: SandboxSpec, task: TaskFolder | None
) -> tuple[dict[str, str | None], BrowserCall | None]:
    async with Sandbox.open(spec) as sandbox:
        if task:
            await start_workspace(sandbox, task, None)
        open_call = None
        versions = {
            "agent": _version_in(await prepared.agent_in(sandbox).check()),
            "tool": None,
            "browser": _version_in(await sandbox.run([spec.chrome, "--version"])),
            "node": sandbox.channel.node,
        }
        if (table := prepared.arm.tool) and (tool := await prepared.tool_in(sandbox)):
            versions["tool"], open_call = await _check_tool(sandbox, table, tool)
        return versions, open_call


async def _check_tool(
    sandbox: Sandbox, table: ToolTable, tool: HostedTool
) -> tuple[str | None, BrowserCall]:
    """Has the tool open a page. Returns its version, and the call that did it."""
    from judgefarm.agents.mcp_client import ToolError

    seen = asyncio.Event()

    async def serve_page(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, asyncio.CancelledError):
            if (await reader.readuntil(b"\r\n\r\n")).startswith(b"GET /seen "):
                seen.set()
            writer.write(HEAD % len(PAGE) + PAGE)
        writer.close()

    server = await asyncio.start_server(serve_page, "127.0.0.1", 0)
    try:
        url = await sandbox.url_inside(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/")
        async with asyncio.timeout(TIMEOUT_S):
            if tool.mcp_command:
                opened = await _open_by_mcp(sandbox, tool.mcp_command, table.open, url)
            else:
                opened = await _open_by_command(sandbox, table, url)
        with suppress(TimeoutError):
            await asyncio.wait_for(seen.wait(), 0.1 if opened.failed else 10)
        if not seen.is_set():
            hint = " Its browser must run on this machine." if table.is_outside else ""
            raise ToolError(
                f"`{opened.call.name}` opened no page in a browser.{hint} "
                f"It said: {opened.output[:600]}"
            )
        return opened.version, opened.call
    except (ToolError, TimeoutError) as error:
        await tool.close()
        errors = (await sandbox.channel.read(LOGS)).get(ERRORS) or b""
        tail = last_lines(errors).splitlines()
        tail += [f"It {tool.death}."] if tool.death else []
        problem = str(error) or f"it opened no page in {TIMEOUT_S} s"
        if any(MISSING_MODULE.search(line) for line in (problem, *tail)):
            tail.append("Only what `files` names is copied. Does it name all of the build?")
        raise SetupError(
            "\n".join([f"The browser tool does not work: {problem}", *tail])
        ) from error
    finally:
        server.close()
        await tool.release()


async def _open_by_mcp(
    sandbox: Sandbox, command: list[str], call: BrowserCall | None, url: str
) -> _Opened:
    from judgefarm.agents.mcp_client import ToolError, connect, text_of

    program = sandbox.channel.start(command, sandbox.env)
    async with connect(program.send, program.line) as session:
        tools = {tool.name: tool.input_schema for tool in (await session.list_tools()).tools}
        if not (call := call or _guess_open_call(tools)):
            raise ToolError(
                f"it offers {', '.join(tools) or 'nothing'}, and none plainly opens a page. "
                "Say how, in the tool's table: "
                'open = { name = "NAME", arguments = { address = "{url}" } }'
            )
        result = await session.call_tool(call.name, call.filled({"url": url}).arguments)
    version = (session.server_info and session.server_info.version) or None
    return _Opened(call, text_of(result), bool(result.is_error), version)


async def _open_by_command(sandbox: Sandbox, table: ToolTable, url: str) -> _Opened:
    assert table.open
    command, version = f"{sandbox.root}/{BIN}/{table.name}", None
    with suppress(SetupError):
        version = _version_in(await sandbox.run([command, "--version"]))
    call = table.open.filled({"url": url})
    program = sandbox.channel.start([command, call.name, *call.args], sandbox.env)
    program.send(None)
    failed = bool(await program.wait())
    return _Opened(
        table.open, (program.err + program.out).decode(errors="replace"), failed, version
    )


def _guess_open_call(schemas: Mapping[str, Mapping[str, Any]]) -> BrowserCall | None:
    for name, schema in schemas.items():
        needs_no_more = {*schema.get("required", ())} <= {"url"}
        if "url" in schema.get("properties", {}) and needs_no_more and OPENS_A_PAGE.search(name):
            return BrowserCall(name=name, arguments={"url": "{url}"})
    return None


def _version_in(output: str | None) -> str | None:
    found = re.search(r"\d+\.\d+\S*", output or "")
    return found[0] if found else output
