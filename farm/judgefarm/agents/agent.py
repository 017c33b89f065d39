"""What a run asks of its agent."""

import json
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar, Literal

from judgefarm.agents.prompts import SERVER
from judgefarm.agents.rpc import json_object
from judgefarm.model.experiment import AgentTable, fill_placeholders
from judgefarm.model.measures import Measures
from judgefarm.sandbox.channel import Program
from judgefarm.sandbox.sandbox import Sandbox

LogEvent = dict[str, Any]
LogEvents = Mapping[str, Sequence[tuple[int, LogEvent]]]
"""By file, each with the round in which it was written."""

TOOL_START_S = 60
MCP_CONFIG = "mcp.json"

TroubleKind = Literal["rate limit", "refused", "unanswered", "api", "context", "tool", "crash"]
# What the CLIs say when a model's provider is at fault. The first that matches counts.
PROVIDER_FAULTS: dict[TroubleKind, str] = {
    "refused": r"out of credits|spend cap|credit balance is too low|quota exceeded"
    r"|insufficient_quota|exceeded your current quota|billing_error|status:? 40[123]"
    r"|log (out|in)|sign in",
    "rate limit": r"status:? (429|529)|rate.limit|usage limit|at capacity|high demand"
    r"|capacity is unavailable|overloaded",
}


def provider_fault(words: str) -> TroubleKind | None:
    """`words` are a CLI's own about a failed request, and never the model's or a tool's."""
    found = (kind for kind, signs in PROVIDER_FAULTS.items() if re.search(signs, words, re.I))
    return next(found, None)


@dataclass(frozen=True)
class Trouble:
    """Why a round did not end well. Only `context`, `tool` and `crash` are the arm's own doing."""

    kind: TroubleKind
    words: str


@dataclass(frozen=True)
class Access:
    """How an agent reaches its model, and what else it is given of the user's variables."""

    key: str | None = None
    login: bytes | None = None
    base_url: str | None = None
    env: Mapping[str, str] | None = None


class Agent(ABC):
    """One conversation, in one sandbox."""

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
        self.trouble: Trouble | None = None
        self.files: dict[str, bytearray] = defaultdict(bytearray)
        self.rows: dict[str, list[tuple[int, LogEvent]]] = defaultdict(list)
        self._parsed: dict[str, int] = defaultdict(int)

    @abstractmethod
    async def prepare(self, tool: Sequence[str] | None, app_url: str) -> None:
        """`tool` starts the MCP server, if the arm has one."""

    @abstractmethod
    async def start(self, prompt: str) -> Program:
        """The round `self.round`."""

    @abstractmethod
    def hear(self, event: LogEvent) -> None:
        """A line of its output, which may be of `trouble`."""

    @abstractmethod
    def ended(self, program: Program) -> None:
        """Unless the round went well, there is `trouble` afterwards."""

    @abstractmethod
    def measures(self, clocked: Sequence[float], finished: int) -> Measures: ...

    async def try_out(self) -> str | None:
        """For the preflight. Gives its version."""
        return await self.sandbox.run([self.command[0], "--version"], self.env)

    def ask(self, command: Sequence[str], env: Mapping[str, str], prompt: str) -> Program:
        started = self.sandbox.channel.start(command, env)
        started.send(prompt.encode())
        started.send(None)
        return started

    async def write_mcp_config(self, tool: Sequence[str] | None) -> None:
        servers = {SERVER: {"command": tool[0], "args": tool[1:]}} if tool else {}
        await self.sandbox.channel.write({MCP_CONFIG: json.dumps({"mcpServers": servers}).encode()})

    async def read_log(self) -> None:
        """What has been added to it. Half a line waits for its rest."""
        while True:
            offsets = {name: len(content) for name, content in self.files.items()}
            read = await self.sandbox.channel.read(self.log_folder, offsets)
            if not (
                added := {n: data for n, data in read.items() if data and n.endswith(".jsonl")}
            ):
                return
            for name, data in added.items():
                self.add_to_log(name, data)

    def add_to_log(self, name: str, data: bytes) -> None:
        (content := self.files[name]).extend(data)
        start, self._parsed[name] = self._parsed[name], content.rfind(b"\n") + 1
        lines = bytes(content[start : self._parsed[name]]).split(b"\n")
        self.rows[name] += [(self.round, row) for row in map(json_object, lines) if row]


def time_of(row: LogEvent) -> float:
    return datetime.fromisoformat(row["timestamp"]).timestamp()
