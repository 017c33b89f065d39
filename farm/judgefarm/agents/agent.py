"""The interface that every kind of agent implements."""

import json
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar

from judgefarm.agents.measures import Log, measures_of
from judgefarm.agents.prompts import SERVER
from judgefarm.model.experiment import AgentTable, fill_placeholders
from judgefarm.model.measures import Measures
from judgefarm.model.run_record import Ending
from judgefarm.sandbox.channel import Program
from judgefarm.sandbox.sandbox import Sandbox

LogEvent = dict[str, Any]
LogEvents = Mapping[str, Sequence[tuple[int, LogEvent]]]
"""Each log file's events, with the round in which they were written."""

TOOL_START_S = 60
MCP_CONFIG = "mcp.json"

# What the CLIs print when a model's provider is at fault. The first that matches counts.
PROVIDER_FAULTS: dict[Ending, str] = {
    "refused": r"out of credits|spend cap|credit balance is too low|quota exceeded"
    r"|insufficient_quota|exceeded your current quota|billing_error|status:? 40[123]"
    r"|log (out|in)|sign in",
    "rate limit": r"status:? (429|529)|rate.limit|usage limit|at capacity|high demand"
    r"|capacity is unavailable|overloaded",
}


def provider_fault(message: str) -> Ending | None:
    """Classifies a CLI's own message about a failed request. Never pass a model's or a tool's."""
    found = (kind for kind, signs in PROVIDER_FAULTS.items() if re.search(signs, message, re.I))
    return next(found, None)


@dataclass(frozen=True)
class Access:
    """How an agent reaches its model, and which of the user's variables it is given."""

    key: str | None = None
    login: bytes | None = None
    base_url: str | None = None
    env: Mapping[str, str] | None = None
    is_scripted: bool = False


class Agent(ABC):
    """A program that answers one run's prompts, in one sandbox."""

    defaults: ClassVar[AgentTable] = AgentTable()
    log_folder: ClassVar[str]

    def __init__(
        self, table: AgentTable, command: Sequence[str], access: Access, sandbox: Sandbox
    ) -> None:
        self.table, self.access, self.sandbox = table, access, sandbox
        here = {"here": sandbox.spec.agent}
        self.command: list[str] = fill_placeholders(list(command), here)
        self.env = sandbox.env_with(
            sandbox.spec.agent, fill_placeholders(table.env, here) | dict(access.env or {})
        )
        self.round = 0
        self.failure: tuple[Ending, str] | None = None
        """How the round went wrong, with the agent's own message."""
        self.log_files: dict[str, bytearray] = defaultdict(bytearray)
        self.events: dict[str, list[tuple[int, LogEvent]]] = defaultdict(list)

    @abstractmethod
    async def prepare(self, tool: Sequence[str] | None, app_url: str) -> None:
        """Writes the agent's configuration. `tool` starts the arm's MCP server, if it has one."""

    @abstractmethod
    async def start(self, prompt: str) -> Program:
        """Starts the program for the round `self.round`."""

    @abstractmethod
    def on_event(self, event: LogEvent) -> None:
        """Takes a line of the program's output, and sets `failure` if it reports one."""

    @abstractmethod
    def on_exit(self, program: Program) -> None:
        """Sets `failure`, unless the round went well."""

    def parsed_log(self) -> Log | None:
        """Returns the requests and calls so far, if the agent keeps a log of them."""
        return None

    def measures(self, durations: Sequence[float], finished: int) -> Measures:
        return measures_of(self.parsed_log(), durations, finished)

    async def check(self) -> str | None:
        """Checks that the agent can start, and returns what it prints as its version."""
        return await self.sandbox.run([self.command[0], "--version"], self.env)

    def spawn(self, command: Sequence[str], env: Mapping[str, str], prompt: str) -> Program:
        program = self.sandbox.channel.start(command, env)
        program.send(prompt.encode())
        program.send(None)
        return program

    async def write_mcp_config(self, tool: Sequence[str] | None) -> None:
        servers = {SERVER: {"command": tool[0], "args": tool[1:]}} if tool else {}
        await self.sandbox.channel.write({MCP_CONFIG: json.dumps({"mcpServers": servers}).encode()})

    async def read_log(self) -> None:
        """Reads what has been added to the agent's log."""
        while True:
            offsets = {name: len(content) for name, content in self.log_files.items()}
            read = await self.sandbox.channel.read(self.log_folder, offsets)
            added = {name: data for name, data in read.items() if data and name.endswith(".jsonl")}
            if not added:
                return
            for name, data in added.items():
                self.add_to_log(name, data)

    def add_to_log(self, name: str, data: bytes) -> None:
        """Appends to a log file, and parses the lines that this completes."""
        content = self.log_files[name]
        start = content.rfind(b"\n") + 1
        content.extend(data)
        lines = bytes(content[start:]).split(b"\n")[:-1]
        self.events[name] += [(self.round, event) for event in map(json_object, lines) if event]


def json_object(line: bytes) -> dict[str, Any]:
    """Returns the JSON object on a line, or an empty one if the line holds none."""
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(line), dict):
            return value
    return {}


def time_of(event: LogEvent) -> float:
    return datetime.fromisoformat(event["timestamp"]).timestamp()
