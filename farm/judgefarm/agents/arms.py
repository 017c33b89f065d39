"""An arm, with its presets filled in and its local files read."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from judgefarm.agents.agent import Agent
from judgefarm.agents.claude import ClaudeCode
from judgefarm.agents.codex import Codex
from judgefarm.agents.command import CommandAgent
from judgefarm.agents.presets import NO_TOOL, PRESETS
from judgefarm.agents.prompts import UNTITLED
from judgefarm.agents.tool_tables import checked, with_software
from judgefarm.model.errors import InputError, suggest
from judgefarm.model.experiment import AgentTable, ExperimentFile, ProgramTable, ToolTable
from judgefarm.model.record import canonical, digest_of
from judgefarm.model.run import Place
from judgefarm.sandbox.sandbox import is_loopback
from judgefarm.sandbox.software import Origin, Software, software_of

T = TypeVar("T", bound=ProgramTable)
AGENTS: dict[str | None, type[Agent]] = {
    "codex": Codex,
    "claude-code": ClaudeCode,
    None: CommandAgent,
}


@dataclass(frozen=True)
class Arm:
    name: str
    place: Place
    agent: AgentTable
    agent_software: Software
    tool: ToolTable | None
    tool_software: Software

    @cached_property
    def setup(self) -> dict[str, str | None]:
        """Describes the arm before anything runs. A build hashes what no other entry shows."""
        agent, tool, build = self.agent, self.tool, partial(build_digest, self.place)
        return {
            "agent": self.agent_software.package or agent.cli or "a command",
            "agent_build": build(self.agent_software, agent, _host(agent.base_url), agent.login),
            "model": agent.model,
            "effort": agent.effort,
            "tool_search": agent.env.get("ENABLE_TOOL_SEARCH"),
            "tool": (self.tool_software.package or tool.title or _kind(tool)) if tool else None,
            "tool_build": build(self.tool_software, tool, *traits_of(tool)) if tool else None,
            "place": self.place,
        }

    @property
    def identity(self) -> str:
        return digest_of(canonical(self.setup))[:16]


def build_digest(place: Place, software: Software, table: ProgramTable, *more: object) -> str:
    """Hashes a program. On the bare machine, it may start executables outside its own copy."""
    paths = (word for word in software.command if place == "bare" and word.startswith("/"))
    parts = [software.digest, software.command, table.env, sorted(table.pass_env)]
    programs = [_digest_of_executable(Path(path)) for path in paths]
    return digest_of(canonical([*parts, programs, *more]))[:12]


def arm_of(name: str, file: ExperimentFile, origin: Origin) -> Arm:
    table = file.arms[name]
    with prefix_errors(f"the agent of the arm {name!r}"):
        agent = _agent(file.agent, table.agent)
        agent_software = software_of(agent, origin)
    with prefix_errors(f"`arms.{name}.tool`"):
        tool = tool_of(table.tool) if table.tool else None
        tool, tool_software = with_software(tool, origin) if tool else (None, Software(()))
    return Arm(name, file.place, agent, agent_software, tool, tool_software)


def _agent(shared: AgentTable, own: AgentTable) -> AgentTable:
    """Merges an arm's agent with `[agent]`, unless it is of another kind, and with its defaults."""
    is_other = (own.cli or own.command) and own.cli != shared.cli
    given = own if is_other else _merge(shared, own)
    if not given.cli and not given.command:
        raise InputError('it needs `cli`, "codex" or "claude-code", or a `command`.')
    if given.cli and not given.model:
        raise InputError("it needs a `model`, since an agent's default changes between releases.")
    if given.login and not given.cli:
        raise InputError("`login` is for Codex and Claude Code. Give a command `key_env`.")
    return _with_preset(AGENTS[given.cli].defaults, given)


def tool_of(given: ToolTable) -> ToolTable | None:
    """Returns a tool's table with its preset filled in, or None for an arm without a tool."""
    if given.preset == NO_TOOL:
        if others := given.model_fields_set - {"preset"}:
            raise InputError(f"`{min(others)}` has no use without a tool.")
        return None
    if given.preset is not None and given.preset not in PRESETS:
        hint = suggest(given.preset, (*PRESETS, NO_TOOL))
        raise InputError(f"there is no preset {given.preset!r}. {hint}")
    return checked(_with_preset(PRESETS[given.preset], given) if given.preset else given)


def _with_preset(preset: T, given: T) -> T:
    if given.command and given.files:
        # A local build replaces the preset's package.
        preset = preset.model_copy(update={"package": None})
    return _merge(preset, given)


def _merge(under: T, over: T) -> T:
    fields = {name: getattr(over, name) for name in over.model_fields_set}
    return under.model_copy(update=fields | {"env": under.env | over.env})


def traits_of(tool: ToolTable) -> list[object]:
    """Returns what tells two tools apart, besides their software and variables."""
    title = tool.title or UNTITLED
    if tool.url:
        return [title, _host(tool.url), sorted(tool.headers)]
    return [title, tool.name, tool.skill] if tool.skill else [title]


def _kind(tool: ToolTable) -> str:
    return "a server" if tool.is_outside else "a command"


def _host(url: str | None) -> str | None:
    """Identifies a model's server. One on this machine stays the same on another port."""
    if not url:
        return None
    parts = urlsplit(url)
    return parts.path if is_loopback(parts.hostname or "") else f"{parts.hostname}{parts.path}"


def _digest_of_executable(path: Path) -> str | None:
    try:
        return digest_of(path.read_bytes()) if path.is_file() and os.access(path, os.X_OK) else None
    except OSError:
        return None


@contextmanager
def prefix_errors(where: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from error
