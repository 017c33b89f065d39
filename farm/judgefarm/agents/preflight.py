"""Shows, before any money is spent, that an arm's app, agent and tool all start."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from judgefarm.agents.prepared import PreparedArm
from judgefarm.agents.rpc import Rpc, Unanswered, greet_tool, text_of
from judgefarm.agents.workspace import start_workspace
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.errors import SetupError
from judgefarm.model.experiment import McpCall, fill_placeholders
from judgefarm.sandbox.sandbox import LOGS, Sandbox
from judgefarm.sandbox.specs import SandboxSpec

PATIENCE_S = 90
OPENS = re.compile("navigate|open|new.?(page|tab)|go.?to|visit", re.IGNORECASE)
MISSING = re.compile("MODULE_NOT_FOUND|ModuleNotFoundError")
# An answer to the call proves nothing. A request from the page's script does.
PAGE = b"<!doctype html><title>Preflight</title><h1>Preflight</h1><script>fetch('/seen')</script>"
HEAD = (
    b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\nContent-Length: %d\r\n\r\n"
)


@dataclass(frozen=True)
class PreflightResult:
    versions: dict[str, str | None]
    """`agent`, `tool`, `browser` and `node`, as each says itself."""
    opening: McpCall | None
    """The call that opened the page `{url}`."""


async def preflight(
    prepared: PreparedArm, spec: SandboxSpec, task: TaskFolder | None
) -> PreflightResult:
    async with Sandbox.open(spec) as sandbox:
        if task:
            await start_workspace(sandbox, task, None)
        versions = {
            "agent": _number(await prepared.agent_in(sandbox).try_out()),
            "tool": None,
            "browser": _number(await sandbox.run([sandbox.spec.chrome, "--version"])),
            "node": sandbox.channel.node,
        }
        if not (command := await prepared.tool_in(sandbox)):
            return PreflightResult(versions, None)
        rpc = Rpc(sandbox.channel.start(command, sandbox.env))
        try:
            async with asyncio.timeout(PATIENCE_S):
                assert prepared.arm.tool
                versions["tool"], opening = await _try_tool(rpc, sandbox, prepared.arm.tool.open)
        except (Unanswered, TimeoutError) as error:
            logs = await sandbox.channel.read(LOGS)
            said = b"".join(filter(None, logs.values())).decode(errors="replace").splitlines()[-12:]
            if any(MISSING.search(line) for line in said):
                said.append("Only what `files` names is copied. Does it name all of the build?")
            problem = str(error) or f"it opened no page in {PATIENCE_S} s"
            raise SetupError(
                "\n".join([f"The browser tool does not work: {problem}", *said])
            ) from error
        return PreflightResult(versions, opening)


async def _try_tool(
    rpc: Rpc, sandbox: Sandbox, opening: McpCall | None
) -> tuple[str | None, McpCall]:
    about = await greet_tool(rpc)
    offered = (await rpc.ask("tools/list")).get("tools", [])
    opening = opening or _guess_opening(offered)
    seen = asyncio.Event()

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, asyncio.CancelledError):
            if (await reader.readuntil(b"\r\n\r\n")).startswith(b"GET /seen "):
                seen.set()
            writer.write(HEAD % len(PAGE) + PAGE)
        writer.close()

    server = await asyncio.start_server(answer, "127.0.0.1", 0)
    try:
        url = await sandbox.reach(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/")
        arguments = fill_placeholders(opening.arguments, {"url": url})
        result = await rpc.ask("tools/call", name=opening.name, arguments=arguments)
        with suppress(TimeoutError):
            await asyncio.wait_for(seen.wait(), 0.1 if result.get("isError") else 10)
    finally:
        server.close()
    if not seen.is_set():
        said = text_of(result)[:600]
        raise Unanswered(f"`{opening.name}` opened no page in a browser. It said: {said}")
    version = about.get("serverInfo", {}).get("version")
    return version and str(version), opening


def _guess_opening(offered: list[dict[str, Any]]) -> McpCall:
    for tool in offered:
        schema = tool.get("inputSchema", {})
        takes_url = "url" in schema.get("properties", {}) and {*schema.get("required", ())} <= {
            "url"
        }
        if takes_url and OPENS.search(tool["name"]):
            return McpCall(name=tool["name"], arguments={"url": "{url}"})
    names = ", ".join(tool["name"] for tool in offered) or "nothing"
    raise Unanswered(
        f"it offers {names}, and none plainly opens a page. Say how, in the tool's table: "
        'open = { name = "NAME", arguments = { address = "{url}" } }'
    )


def _number(said: str | None) -> str | None:
    found = re.search(r"\d+\.\d+\S*", said or "")
    return found[0] if found else said
