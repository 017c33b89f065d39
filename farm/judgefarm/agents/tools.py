"""Makes a browser tool available in a sandbox, as an MCP server whose calls are logged."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from judgefarm.model.experiment import fill_placeholders
from judgefarm.sandbox.sandbox import LOGS, WORKSPACE, Sandbox

TAP = Path(__file__).with_name("tap.mjs")
CHROME_FLAGS = (
    *("--headless", "--remote-debugging-port=0", "--no-first-run", "--window-size=1280,800"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
)


async def install_tool(
    sandbox: Sandbox, command: Sequence[str], env: Mapping[str, str]
) -> list[str]:
    """Returns the command by which an agent, or the preflight, starts this MCP server."""
    spec, root = sandbox.spec, sandbox.root
    values = {"here": spec.tool, "chrome": spec.chrome, "output": f"{root}/output"}
    if any("{cdp}" in each for each in (*command, *env.values())):
        values["cdp"] = await _start_chrome(sandbox)
    settings = {
        "command": fill_placeholders(list(command), values),
        "env": sandbox.env_with(spec.tool, fill_placeholders(dict(env), values)),
        "cwd": f"{root}/{WORKSPACE}",
        "logs": f"{root}/{LOGS}",
    }
    files = {"tap.mjs": TAP.read_bytes(), "tap.json": json.dumps(settings).encode()}
    await sandbox.channel.write(files)
    return ["node", f"{root}/tap.mjs", f"{root}/tap.json"]


async def _start_chrome(sandbox: Sandbox) -> str:
    profile = f"--user-data-dir={sandbox.root}/chrome"
    chrome = [sandbox.spec.chrome, *CHROME_FLAGS, profile, "about:blank"]
    command = ["sh", "-c", 'exec "$@" 2>&1', "sh", *chrome]
    ready = "DevTools listening on ws://([^/]+)"
    return f"http://{await sandbox.start_server(command, 'browser', ready)}"
