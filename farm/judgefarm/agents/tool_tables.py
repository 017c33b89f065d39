"""Checks that a tool's table describes one kind of tool, and finds the files that it names."""

from dataclasses import replace
from pathlib import PurePosixPath

from judgefarm.model.errors import InputError
from judgefarm.model.experiment import BrowserCall, ToolTable
from judgefarm.sandbox.software import Origin, Software, software_of

INTERPRETERS = ("bash", "bun", "env", "node", "npx", "python", "python3", "sh", "uv", "uvx")
OPEN = BrowserCall(name="open", args=("{url}",))


def checked(tool: ToolTable) -> ToolTable:
    """Returns the table, with a command's defaults filled in."""
    if not tool.command and not tool.url:
        raise InputError("it needs a `preset`, a `command` or a `url`.")
    if tool.url and tool.skill:
        raise InputError("`url` is for an MCP server, and `skill` for a command. Give only one.")
    if tool.headers and not tool.url:
        raise InputError("`headers` are for a `url`, and there is none.")
    if tool.url and ("{port}" in tool.url) != bool(tool.command):
        raise InputError(
            "each run starts its own server with `command`, so `url` then needs {port}. "
            "For a server that runs already, give `url` alone, with no `preset`."
        )
    if tool.is_outside and (tool.package or tool.files or tool.install or tool.args):
        raise InputError("a server that runs already has nothing to install or to start.")
    if tool.name and not tool.skill:
        raise InputError("`name` is for a command with a `skill`.")
    if tool.open:
        check_call(tool, tool.open)
    if not tool.skill or not tool.command:
        return tool
    name = tool.name or PurePosixPath(tool.command[0]).name
    if name in INTERPRETERS:
        raise InputError(f"it needs a `name` for the agent to call it by, other than {name!r}.")
    return tool.model_copy(update={"name": name, "open": tool.open or OPEN})


def check_call(tool: ToolTable, call: BrowserCall) -> None:
    if tool.skill and call.arguments:
        raise InputError(f"the call `{call.name}` goes to a command, which takes a list, `args`.")
    if not tool.skill and call.args:
        raise InputError(f"the call `{call.name}` goes to an MCP server, which takes `arguments`.")


def with_software(tool: ToolTable, origin: Origin) -> tuple[ToolTable, Software]:
    """Returns the tool's software, and its table with a local skill's path in that copy."""
    if not tool.skill or tool.skill.startswith("{here}"):
        return tool, software_of(tool, origin)
    if not (path := origin.folder / tool.skill).exists():
        raise InputError(f"`skill`: there is no {path}.")
    named = {"files": (*tool.files, str(path)), "args": (*tool.args, str(path))}
    software = software_of(tool.model_copy(update=named), origin)
    *command, skill = software.command
    return tool.model_copy(update={"skill": skill}), replace(software, command=tuple(command))
