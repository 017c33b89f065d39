"""An arm, with its presets filled in and its local files read."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from judgefarm.agents.agent import Agent
from judgefarm.agents.claude import ClaudeCode
from judgefarm.agents.codex import Codex
from judgefarm.agents.command import CommandAgent
from judgefarm.agents.presets import NO_TOOL, PRESETS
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
UNTITLED = "the browser tool"


@dataclass(frozen=True)
class Arm:
    name: str
    place: Place
    agent: AgentTable
    agent_software: Software
    tool: ToolTable | None
    tool_software: Software

    @property
    def tool_title(self) -> str | None:
        return (self.tool.title or UNTITLED) if self.tool else None

    @cached_property
    def setup(self) -> dict[str, str | None]:
        """All that is known before anything runs. A build is the hash of what has no word here."""
        agent, tool = self.agent, self.tool
        agent_build = self._build(self.agent_software, agent, _host(agent.base_url), agent.login)
        return {
            "agent": self.agent_software.package or agent.cli or "a command",
            "agent_build": agent_build,
            "model": agent.model,
            "effort": agent.effort,
            "tool_search": agent.env.get("ENABLE_TOOL_SEARCH"),
            "tool": (self.tool_software.package or tool.title or "a command") if tool else None,
            "tool_build": self._build(self.tool_software, tool, self.tool_title) if tool else None,
            "place": self.place,
        }

    @property
    def identity(self) -> str:
        return digest_of(canonical(self.setup))[:16]

    def _build(self, software: Software, table: ProgramTable, *more: object) -> str:
        programs = digest_of_programs(software.command) if self.place == "bare" else []
        parts = [software.digest, software.command, table.env, sorted(table.pass_env), programs]
        return digest_of(canonical([*parts, *more]))[:12]


def arm_of(name: str, file: ExperimentFile, origin: Origin) -> Arm:
    table = file.arms[name]
    with _within(f"the agent of the arm {name!r}"):
        agent = _agent(file.agent, table.agent)
        agent_software = software_of(agent, origin)
    with _within(f"`arms.{name}.tool`"):
        tool = tool_of(table.tool)
        tool_software = software_of(tool, origin) if tool else Software(())
    return Arm(name, file.place, agent, agent_software, tool, tool_software)


def _agent(shared: AgentTable, own: AgentTable) -> AgentTable:
    """An arm with another kind of agent takes nothing from `[agent]`."""
    is_other = (own.cli or own.command) and own.cli != shared.cli
    given = own if is_other else _laid_over(shared, own)
    if not given.cli and not given.command:
        raise InputError('it needs `cli`, "codex" or "claude-code", or a `command`.')
    if given.cli and not given.model:
        raise InputError("it needs a `model`, since an agent's default changes between releases.")
    if given.login and not given.cli:
        raise InputError("`login` is for Codex and Claude Code. Give a command `key_env`.")
    return _over_preset(AGENTS[given.cli].defaults, given)


def tool_of(given: ToolTable) -> ToolTable | None:
    if given.preset == NO_TOOL:
        if others := given.model_fields_set - {"preset"}:
            raise InputError(f"`{min(others)}` has no use without a tool.")
        return None
    if given.preset is None:
        if not given.command:
            raise InputError("it needs a `preset` or a `command`.")
        return given
    if given.preset not in PRESETS:
        hint = suggest(given.preset, (*PRESETS, NO_TOOL))
        raise InputError(f"there is no preset {given.preset!r}. {hint}")
    return _over_preset(PRESETS[given.preset], given)


def _over_preset(preset: T, given: T) -> T:
    is_local_build = given.command and given.files
    return _laid_over(
        preset.model_copy(update={"package": None}) if is_local_build else preset, given
    )


def _laid_over(under: T, over: T) -> T:
    fields = {name: getattr(over, name) for name in over.model_fields_set}
    return under.model_copy(update=fields | {"env": under.env | over.env})


def _host(url: str | None) -> str | None:
    """A server on this machine is the same one on another port."""
    if not url:
        return None
    parts = urlsplit(url)
    return parts.path if is_loopback(parts.hostname or "") else f"{parts.hostname}{parts.path}"


def digest_of_programs(command: Sequence[str]) -> list[str | None]:
    """On the bare machine, a command can start a program that is no part of the copy."""
    return [_digest_of_file(Path(word)) for word in command if word.startswith("/")]


def _digest_of_file(path: Path) -> str | None:
    try:
        return digest_of(path.read_bytes()) if path.is_file() and os.access(path, os.X_OK) else None
    except OSError:
        return None


@contextmanager
def _within(where: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from error
