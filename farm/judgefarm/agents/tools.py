"""Starts an arm's browser tool in a sandbox, behind a host that keeps it and logs its calls."""

import asyncio
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from judgefarm.agents.prompts import SKILL_FOLDERS
from judgefarm.model.errors import SetupError
from judgefarm.model.experiment import ToolTable, fill_placeholders
from judgefarm.model.tree import Tree
from judgefarm.sandbox.channel import TIMEOUT_S, Program, SandboxLost
from judgefarm.sandbox.sandbox import BIN, LOGS, WORKSPACE, Sandbox

HOST = "host"
CALLS, ERRORS = "tool-calls.jsonl", "tool.txt"
CLOSE_S = 3
CHROME_FLAGS = (
    *("--headless", "--remote-debugging-port=0", "--no-first-run", "--window-size=1280,800"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
)


@dataclass(frozen=True)
class HostedTool:
    """A browser tool that is running, as an MCP server or as a command on the agent's PATH."""

    mcp_command: list[str] | None
    """The command by which a client connects, if the tool is an MCP server."""
    host: Program
    ending: asyncio.Task[None]
    is_outside: bool

    @property
    def death(self) -> str | None:
        """How the tool ended, if it did so unasked."""
        if not self.ending.done() or not self.host.status:
            return None
        return self.host.output_tail or f"was ended with {self.host.status}"

    async def close(self) -> None:
        self.host.send(None)
        await asyncio.wait([self.ending], timeout=CLOSE_S)
        self.ending.cancel()

    async def release(self) -> None:
        """Ends the session with a server outside the sandbox. Any other tool ends with that."""
        if self.is_outside:
            await self.close()


def host_files() -> Tree:
    scripts = Path(__file__).with_name(HOST).glob("*.mjs")
    return Tree({path.name: path.read_bytes() for path in scripts}).under(HOST)


def server_command(tool: ToolTable, command: Sequence[str], folder: str) -> list[str]:
    """Returns the command for a tool. One with a `url` needs the `host_files` in `folder`."""
    if not tool.url:
        return list(command)
    return ["node", f"{folder}/{HOST}/http.mjs", tool.url, json.dumps(tool.headers), *command]


async def host_tool(
    sandbox: Sandbox, tool: ToolTable, command: Sequence[str], env: Mapping[str, str]
) -> HostedTool:
    spec, root = sandbox.spec, sandbox.root
    values = {"here": spec.tool, "chrome": spec.chrome, "output": f"{root}/output"}
    if any("{cdp}" in each for each in (*command, *env.values())):
        values["cdp"] = await _start_chrome(sandbox)
    if tool.url and tool.is_outside:
        tool = tool.model_copy(update={"url": await sandbox.url_inside(tool.url)})
    socket = f"{root}/{HOST}/socket"
    settings = {
        "command": fill_placeholders(server_command(tool, command, root), values),
        "env": sandbox.env_with(spec.tool, fill_placeholders(dict(env), values)),
        "cwd": f"{root}/{WORKSPACE}",
        "socket": socket,
        "calls": f"{root}/{LOGS}/{CALLS}",
        "errors": f"{root}/{LOGS}/{ERRORS}",
        "name": tool.name,
        "skill": fill_placeholders(tool.skill, values),
        "skillFolders": [f"{root}/home/{folder}/{tool.name}" for folder in SKILL_FOLDERS],
        "bin": f"{root}/{BIN}",
    }
    file = f"{HOST}/settings.json"
    await sandbox.channel.write({**host_files().files, file: json.dumps(settings).encode()})
    host = sandbox.channel.start(["node", f"{root}/{HOST}/main.mjs", f"{root}/{file}"], sandbox.env)
    with suppress(TimeoutError):
        if await asyncio.wait_for(host.line(), TIMEOUT_S):
            client = None if tool.skill else ["node", f"{root}/{HOST}/mcp-client.mjs", socket]
            return HostedTool(client, host, asyncio.create_task(_await_end(host)), tool.is_outside)
    raise SetupError(f"The browser tool {host.output_tail or 'did not start'}.")


async def _await_end(host: Program) -> None:
    with suppress(SandboxLost):
        await host.wait()


async def _start_chrome(sandbox: Sandbox) -> str:
    profile = f"--user-data-dir={sandbox.root}/chrome"
    chrome = [sandbox.spec.chrome, *CHROME_FLAGS, profile, "about:blank"]
    command = ["sh", "-c", 'exec "$@" 2>&1', "sh", *chrome]
    ready = "DevTools listening on ws://([^/]+)"
    return f"http://{await sandbox.start_server(command, 'browser', ready)}"
