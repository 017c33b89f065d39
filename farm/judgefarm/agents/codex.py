"""Runs the Codex CLI as an arm's agent."""

from collections.abc import Mapping, Sequence

import tomlkit

from judgefarm.agents.agent import TOOL_START_S, Agent, LogEvent, provider_fault
from judgefarm.agents.codex_log import read_codex_log
from judgefarm.agents.measures import Log
from judgefarm.agents.prompts import SERVER
from judgefarm.model.experiment import AgentTable
from judgefarm.sandbox.channel import Program

HOME = "home/.codex"
KEY = "MODEL_API_KEY"
OPENAI = "https://api.openai.com/v1"
# Its own browser would be a second tool, and a refused connection would be retried for ever.
BROWSER_FEATURES = ("browser_use", "computer_use", "in_app_browser")
DISABLED_FEATURES = ("apps", *BROWSER_FEATURES, "plugins", "unbounded_connection_retries")
SETTINGS = {
    "approval_policy": "never",
    "check_for_update_on_startup": False,
    "cli_auth_credentials_store": "file",
    "web_search": "disabled",
    "analytics": {"enabled": False},
    "feedback": {"enabled": False},
    "features": dict.fromkeys(DISABLED_FEATURES, False),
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
            # Sandboxes that share /tmp remove each other's mount points, and then a command fails.
            "sandbox_workspace_write": {"network_access": True, "exclude_slash_tmp": True},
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
        await self._write_config(settings)
        if self.access.login:
            await self.sandbox.channel.write({f"{HOME}/auth.json": self.access.login})

    async def start(self, prompt: str) -> Program:
        self._is_complete = False
        resume = ["resume", self._thread] if self.round else []
        command = [*self.command, "exec", *resume, "--json", "--skip-git-repo-check", "-"]
        key = {KEY: self.access.key} if self.access.key else {}
        return self.spawn(command, self.env | key, prompt)

    def on_event(self, event: LogEvent) -> None:
        match event:
            case {"type": "thread.started", "thread_id": str(thread)}:
                self._thread = thread
            case {"type": "turn.completed"}:
                self._is_complete = True
            case {"type": "error", "message": str(text)} if provider_fault(text) == "rate limit":
                self.failure = "rate limit", text
            case {"type": "turn.failed", "error": {"message": str(text)}} if not self.failure:
                if "context window" in text or "context_length_exceeded" in text:
                    self.failure = "context limit", text
                else:
                    self.failure = provider_fault(text) or "broke", text

    def on_exit(self, program: Program) -> None:
        if not self.failure and (program.status or not self._is_complete):
            message = f"Codex exited with {program.status}.\n{program.output_tail}"
            is_tool = b"required MCP server" in program.err
            self.failure = "tool died" if is_tool else "crashed", message

    def parsed_log(self) -> Log | None:
        return read_codex_log(self.events)

    async def check(self) -> str | None:
        if not self.sandbox.spec.image:
            # Where its sandbox cannot start, it would answer every prompt and edit nothing.
            await self._write_config(SETTINGS)
            await self.sandbox.run([self.command[0], "sandbox", "--", "true"], self.env)
        return await super().check()

    async def _write_config(self, settings: Mapping[str, object]) -> None:
        text = tomlkit.dumps({name: value for name, value in settings.items() if value is not None})
        await self.sandbox.channel.write({f"{HOME}/config.toml": text.encode()})

    async def _provider(self) -> dict[str, object]:
        if self.access.login and not self.access.base_url:
            return {}
        url = await self.sandbox.url_inside(self.access.base_url or OPENAI)
        provider = {"name": "api", "base_url": url, "wire_api": "responses"}
        if self.access.login:
            own = {"model_providers": {"api": provider | {"requires_openai_auth": True}}}
            return {"model_provider": "api", "chatgpt_base_url": url, **own}
        return {"model_provider": "api", "model_providers": {"api": provider | {"env_key": KEY}}}
