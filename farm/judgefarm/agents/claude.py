"""Runs Claude Code as an arm's agent."""

import json
import shlex
import time
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from uuid import uuid4

from judgefarm.agents.agent import MCP_CONFIG, TOOL_START_S, Agent, LogEvent, provider_fault
from judgefarm.agents.claude_log import read_claude_log
from judgefarm.agents.measures import Log
from judgefarm.agents.prompts import SERVER
from judgefarm.agents.retries import Wait
from judgefarm.model.experiment import AgentTable
from judgefarm.sandbox.channel import Program

HOME = "home/.claude"
LOGIN_VARIABLE = "CLAUDE_CODE_OAUTH_TOKEN"
ALLOWED = f"Bash,Read,Edit,Write,Skill,mcp__{SERVER}"
# They would be a second browser tool, and a way to a public task's solution.
DISALLOWED = "WebSearch,WebFetch"


class ClaudeCode(Agent):
    defaults = AgentTable(
        package="@anthropic-ai/claude-code@2.1.358",
        command=("claude",),
        key_env="ANTHROPIC_API_KEY",
        env={
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "5",
            # Left to itself, it would switch this on for the arm with the longer descriptions.
            "ENABLE_TOOL_SEARCH": "false",
            "MCP_TIMEOUT": str(TOOL_START_S * 1000),
        },
    )
    log_folder = f"{HOME}/projects"
    _session = ""
    _is_complete = False
    _retries: tuple[Wait, ...] = ()
    _totals: Mapping[int, LogEvent] = MappingProxyType({})

    async def prepare(self, tool: Sequence[str] | None, app_url: str) -> None:
        self._session = str(uuid4())
        self.env["CLAUDE_CONFIG_DIR"] = f"{self.sandbox.root}/{HOME}"
        if self.access.base_url:
            self.env["ANTHROPIC_BASE_URL"] = await self.sandbox.url_inside(self.access.base_url)
        if self.access.key:
            self.env[LOGIN_VARIABLE if self.table.login else "ANTHROPIC_API_KEY"] = self.access.key
        await self.write_mcp_config(tool)
        # Only a hook is told how long a call took.
        folder = shlex.quote(f"{self.sandbox.root}/{self.log_folder}")
        hook = {"type": "command", "command": f"(cat; echo) >>{folder}/call-$$.jsonl"}
        hooks = dict.fromkeys(("PostToolUse", "PostToolUseFailure"), ({"hooks": [hook]},))
        settings = json.dumps({"hooks": hooks}).encode()
        await self.sandbox.channel.write(
            {f"{HOME}/settings.json": settings, f"{self.log_folder}/.keep": b""}
        )

    async def start(self, prompt: str) -> Program:
        self._is_complete = False
        options = {
            "--output-format": "stream-json",
            "--model": self.table.model,
            "--effort": self.table.effort,
            "--mcp-config": f"{self.sandbox.root}/{MCP_CONFIG}",
            "--permission-mode": "dontAsk",
            "--allowedTools": ALLOWED,
            "--disallowedTools": DISALLOWED,
            "--resume" if self.round else "--session-id": self._session,
        }
        flags = [word for name, value in options.items() if value for word in (name, value)]
        command = [*self.command, "--print", "--verbose", "--strict-mcp-config", *flags]
        return self.spawn(command, self.env, prompt)

    def on_event(self, event: LogEvent) -> None:
        if event.get("type") == "result" and event.get("modelUsage"):
            self._totals = {**self._totals, self.round: event["modelUsage"]}
        match event:
            case {"subtype": "init", "mcp_servers": [{"status": status}]} if status != "connected":
                self.failure = "tool died", f"Claude Code says that the tool is {status}."
            case _ if self.failure:
                pass
            case {"subtype": "api_retry", "error_status": 429}:
                self.failure = "rate limit", "The model's API answered 429."
            case {"subtype": "api_retry", "retry_delay_ms": delay}:
                now = time.time()
                self._retries += (Wait(self.round, now, now + delay / 1000),)
            case {
                "type": "rate_limit_event",
                "rate_limit_info": {"status": "rejected", "isUsingOverage": False},
            }:
                self.failure = "rate limit", "The subscription's limit is reached."
            case {"type": "result", "is_error": True}:
                message = str(event.get("result") or event.get("errors"))
                if "prompt is too long" in message.lower():
                    self.failure = "context limit", message
                else:
                    is_own = event.get("subtype") == "error_during_execution"
                    fault = provider_fault(f"status {event.get('api_error_status')} {message}")
                    self.failure = fault or ("crashed" if is_own else "broke"), message
            case {"type": "result"}:
                self._is_complete = True

    def on_exit(self, program: Program) -> None:
        if not self.failure and (program.status or not self._is_complete):
            tail = program.output_tail if program.err else ""
            self.failure = "crashed", f"Claude Code exited with {program.status}.\n{tail}"

    def parsed_log(self) -> Log | None:
        return read_claude_log(self.events, self._totals)

    def retries(self) -> list[Wait]:
        return list(self._retries)
