"""Codex CLI."""

import json
from collections.abc import Iterator, Mapping, Sequence

from judgefarm.agents.agent import TOOL_START_S, Agent, LogEvent, Trouble, provider_fault
from judgefarm.agents.codex_log import read_codex_log
from judgefarm.agents.measures import measures_of
from judgefarm.agents.prompts import SERVER
from judgefarm.model.experiment import AgentTable
from judgefarm.model.measures import Measures
from judgefarm.sandbox.channel import Program

HOME = "home/.codex"
KEY = "MODEL_API_KEY"
OPENAI = "https://api.openai.com/v1"
SETTINGS = {
    "approval_policy": "never",
    "check_for_update_on_startup": False,
    "cli_auth_credentials_store": "file",
    "web_search": "disabled",
    "analytics": {"enabled": False},
    "feedback": {"enabled": False},
    "features": dict.fromkeys(
        # Its own browser would be a second tool, and a refused connection would be tried for ever.
        (
            "apps",
            "browser_use",
            "computer_use",
            "in_app_browser",
            "plugins",
            "unbounded_connection_retries",
        ),
        False,
    ),
}


class Codex(Agent):
    defaults = AgentTable(
        package="@openai/codex@0.177.3", command=("codex",), key_env="OPENAI_API_KEY"
    )
    log_folder = f"{HOME}/sessions"
    _thread = ""
    _is_complete = False

    async def prepare(self, tool: Sequence[str] | None, app_url: str) -> None:
        settings = SETTINGS | {
            "model": self.table.model,
            "model_reasoning_effort": self.table.effort,
            "sandbox_mode": "danger-full-access" if self.sandbox.spec.image else "workspace-write",
            "sandbox_workspace_write": {"network_access": True},
            "shell_environment_policy": {"exclude": [KEY]},
            **await self._provider(),
        }
        if tool:
            server = {
                "command": tool[0],
                "args": tool[1:],
                "env": {"RUN_FOLDER": self.sandbox.root},
                "required": True,
                "startup_timeout_sec": TOOL_START_S,
                "default_tools_approval_mode": "approve",
            }
            settings["mcp_servers"] = {SERVER: server}
        files = {f"{HOME}/config.toml": "".join(_toml(settings)).encode()}
        if self.access.login:
            files[f"{HOME}/auth.json"] = self.access.login
        await self.sandbox.channel.write(files)

    async def start(self, prompt: str) -> Program:
        self._is_complete = False
        resume = ["resume", self._thread] if self.round else []
        program, *options = self.command
        command = [program, *options, "exec", *resume, "--json", "--skip-git-repo-check", "-"]
        key = {KEY: self.access.key} if self.access.key else {}
        return self.ask(command, self.env | key, prompt)

    def hear(self, event: LogEvent) -> None:
        match event:
            case {"type": "thread.started", "thread_id": str(thread)}:
                self._thread = thread
            case {"type": "turn.completed"}:
                self._is_complete = True
            case {"type": "error", "message": str(words)} if provider_fault(words) == "rate limit":
                self.trouble = Trouble("rate limit", words)
            case {"type": "turn.failed", "error": {"message": str(words)}} if not self.trouble:
                if "context window" in words or "context_length_exceeded" in words:
                    self.trouble = Trouble("context", words)
                else:
                    self.trouble = Trouble(provider_fault(words) or "api", words)

    def ended(self, program: Program) -> None:
        if not self.trouble and (program.status or not self._is_complete):
            words = f"Codex exited with {program.status}.\n{program.last_words}"
            self.trouble = Trouble(
                "tool" if b"required MCP server" in program.err else "crash", words
            )

    def measures(self, clocked: Sequence[float], finished: int) -> Measures:
        return measures_of(read_codex_log(self.rows), clocked, finished)

    async def try_out(self) -> str | None:
        if not self.sandbox.spec.image:
            # Where its sandbox cannot start, it would answer every prompt and edit nothing.
            await self.sandbox.channel.write(
                {f"{HOME}/config.toml": "".join(_toml(SETTINGS)).encode()}
            )
            await self.sandbox.run([self.command[0], "sandbox", "--", "true"], self.env)
        return await super().try_out()

    async def _provider(self) -> dict[str, object]:
        if self.access.login and not self.access.base_url:
            return {}
        url = await self.sandbox.reach(self.access.base_url or OPENAI)
        provider = {"name": "api", "base_url": url, "wire_api": "responses"}
        if self.access.login:
            own = {"model_providers": {"api": provider | {"requires_openai_auth": True}}}
            return {"model_provider": "api", "chatgpt_base_url": url, **own}
        return {"model_provider": "api", "model_providers": {"api": provider | {"env_key": KEY}}}


def _toml(table: Mapping[str, object], prefix: str = "") -> Iterator[str]:
    """With dotted keys, JSON's values are TOML's."""
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _toml(value, f"{prefix}{name}.")
        elif value is not None:
            yield f"{prefix}{name} = {json.dumps(value, ensure_ascii=False)}\n"
