"""The interface that every kind of agent implements."""

import json
import re
import shlex
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar

from judgefarm.agents.browser_calls import with_browser_calls
from judgefarm.agents.measures import Log, ToolCall, measures_of
from judgefarm.agents.prompts import SERVER
from judgefarm.agents.retries import Wait, waits_in, without
from judgefarm.agents.timeline import Activity, activity_of
from judgefarm.model.experiment import AgentTable, fill_placeholders
from judgefarm.model.json_rows import json_object
from judgefarm.model.measures import Measures
from judgefarm.model.run_record import Ending
from judgefarm.sandbox.channel import Program
from judgefarm.sandbox.sandbox import BIN, Sandbox

LogEvent = dict[str, Any]
LogEvents = Mapping[str, Sequence[tuple[int, LogEvent]]]
"""Each log file's events, with the round in which they were written."""

TOOL_START_S = 60
MCP_CONFIG = "mcp.json"

RATE_LIMIT = r"status:? 429|rate.limit|usage limit"
# What the CLIs print when a model's provider is at fault. The first that matches counts.
PROVIDER_FAULTS: dict[Ending, str] = {
    "refused": r"out of credits|spend cap|credit balance is too low|quota exceeded"
    r"|insufficient_quota|exceeded your current quota|billing_error|status:? 40[123]"
    r"|log (out|in)|sign in",
    "rate limit": rf"{RATE_LIMIT}|status:? 529|at capacity|high demand"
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
        self.env["PATH"] = f"{sandbox.root}/{BIN}:{self.env['PATH']}"
        self.round = 0
        self.programs: list[Program] = []
        """The program of each round so far."""
        self.browser_calls: list[ToolCall] | None = None
        """The calls that have reached the arm's browser tool, if it has one."""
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

    def retries(self) -> list[Wait]:
        """Returns each sleep so far between a failed request and its retry."""
        return []

    def measures(self, durations: Sequence[float], finished: int) -> Measures:
        log, waits = self._log_without_waits()
        if not log:
            return measures_of(None, durations, finished)
        now = time.time()
        lost = [0.0] * len(durations)
        for wait in waits:
            lost[wait.round] += max(0, min(wait.end, now) - wait.start)
        own = [max(0, whole - part) for whole, part in zip(durations, lost, strict=True)]
        retried = {"retries": len(self.retries()), "retry_wait_s": round(sum(lost), 3)}
        return measures_of(log, own, finished).model_copy(update=retried)

    def activity(self, durations: Sequence[float]) -> Activity | None:
        return activity_of(self._log_without_waits()[0], durations)

    def _log_without_waits(self) -> tuple[Log | None, list[Wait]]:
        if not (log := self.parsed_log()):
            return None, []
        log = with_browser_calls(log, self.browser_calls or ())
        waits = waits_in(log, self.retries())
        return without(log, waits), waits

    async def check(self) -> str | None:
        """Checks that the agent can start, and returns what it prints as its version."""
        return await self.sandbox.run([self.command[0], "--version"], self.env)

    def spawn(self, command: Sequence[str], env: Mapping[str, str], prompt: str) -> Program:
        program = self.sandbox.channel.start(command, env)
        program.send(prompt.encode())
        program.send(None)
        self.programs.append(program)
        return program

    async def write_profile(self) -> None:
        """Keeps the agent's PATH in a login shell, for which /etc/profile sets another."""
        profile = f"export PATH={shlex.quote(self.env['PATH'])}\n"
        await self.sandbox.channel.write({"home/.profile": profile.encode()})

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


def time_of(event: LogEvent) -> float:
    return datetime.fromisoformat(event["timestamp"]).timestamp()
