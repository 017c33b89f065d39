"""Runs the Codex CLI as an arm's agent."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from urllib.parse import urlsplit

import tomlkit

from judgefarm.agents.agent import RATE_LIMIT, TOOL_START_S, Agent, LogEvent, provider_fault
from judgefarm.agents.codex_log import read_codex_log
from judgefarm.agents.codex_retries import RETRY_TRACING, TRACED, Retries
from judgefarm.agents.measures import Log
from judgefarm.agents.prompts import SERVER
from judgefarm.agents.retries import Wait
from judgefarm.model.errors import SetupError
from judgefarm.model.experiment import AgentTable
from judgefarm.sandbox.channel import Program, last_lines

HOME = "home/.codex"
KEY, OPENAI_KEY = "MODEL_API_KEY", "CODEX_API_KEY"
OPENAI = "api.openai.com"
REROUTED = re.compile(r"model rerouted: \S+ -> (\S+)")
NO_NAMESPACES = (
    "Codex's sandbox needs user namespaces, which this machine refuses. On Ubuntu 24.04, GitHub's "
    "runners included, `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0` allows them. "
    'Or use place = "container".'
)
# Its own browser would be a second tool, and a refused connection would be retried for ever.
BROWSER_FEATURES = ("browser_use", "computer_use", "in_app_browser")
DISABLED_FEATURES = ("apps", *BROWSER_FEATURES, "plugins", "unbounded_connection_retries")
SETTINGS = {
    "approval_policy": "never",
    "check_for_update_on_startup": False,
    "cli_auth_credentials_store": "file",
    "sandbox_mode": "workspace-write",
    # Sandboxes that share /tmp remove each other's mount points, and then a command fails.
    "sandbox_workspace_write": {"network_access": True, "exclude_slash_tmp": True},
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
    _models: tuple[str, ...] = ()
    _is_complete = False

    async def prepare(self, tool: Sequence[str] | None, app_url: str) -> None:
        is_open = bool(self.sandbox.spec.image)
        # A script needs no sandbox, so a rehearsal goes without one where it cannot start.
        is_open = is_open or (self.access.is_scripted and bool(await self._sandbox_fault()))
        settings = SETTINGS | {
            "model": self.table.model,
            "model_reasoning_effort": self.table.effort,
            **({"sandbox_mode": "danger-full-access"} if is_open else {}),
            "shell_environment_policy": {"exclude": [KEY, OPENAI_KEY, "RUST_LOG"]},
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
        env = self.env | {"RUST_LOG": f"{self.env.get('RUST_LOG', 'error')},{RETRY_TRACING}"}
        if self.access.key:
            env[OPENAI_KEY if self._is_openai else KEY] = self.access.key
        return self.spawn(command, env, prompt)

    def on_event(self, event: LogEvent) -> None:
        match event:
            case {"type": "thread.started", "thread_id": str(thread)}:
                self._thread = thread
            case {"type": "turn.completed"}:
                self._is_complete = True
            case {"item": {"type": "error", "message": str(text)}} if found := REROUTED.match(text):
                self._models += (found[1],)
            case {"type": "error", "message": str(text)} if re.search(RATE_LIMIT, text, re.I):
                self.failure = "rate limit", text
            case {"type": "turn.failed", "error": {"message": str(text)}} if not self.failure:
                if "context window" in text or "context_length_exceeded" in text:
                    self.failure = "context limit", text
                else:
                    self.failure = provider_fault(text) or "broke", text

    def on_exit(self, program: Program) -> None:
        if not self.failure and (program.status or not self._is_complete):
            said = last_lines(TRACED.sub(b"", program.err))
            message = f"Codex exited with {program.status}.\n{said}"
            is_tool = b"required MCP server" in program.err
            self.failure = "tool died" if is_tool else "crashed", message

    def parsed_log(self) -> Log | None:
        log = read_codex_log(self.events)
        # The log names the model that was asked for, also when another one answered.
        return log and replace(log, models=[*log.models, *self._models])

    def retries(self) -> list[Wait]:
        for number, program in enumerate(self.programs):
            self._retries.read(program.err, number)
        return list(self._retries.found)

    @cached_property
    def _retries(self) -> Retries:
        return Retries()

    async def check(self) -> str | None:
        is_needed = not self.sandbox.spec.image and not self.access.is_scripted
        # Where its sandbox cannot start, it would answer every prompt and edit nothing.
        if is_needed and (fault := await self._sandbox_fault()):
            raise SetupError(f"{fault}\n{NO_NAMESPACES}" if "bwrap:" in fault else fault)
        return await super().check()

    @property
    def _is_openai(self) -> bool:
        """Whether the arm's model is at OpenAI, which a rehearsal then stands in for."""
        host = urlsplit(self.table.base_url or f"//{OPENAI}").hostname
        return f".{host}".endswith(f".{OPENAI}")

    async def _sandbox_fault(self) -> str | None:
        await self._write_config(SETTINGS)
        try:
            await self.sandbox.run([self.command[0], "sandbox", "--", "true"], self.env)
        except SetupError as error:
            return str(error)
        return None

    async def _write_config(self, settings: Mapping[str, object]) -> None:
        text = tomlkit.dumps({name: value for name, value in settings.items() if value is not None})
        await self.sandbox.channel.write({f"{HOME}/config.toml": text.encode()})

    async def _provider(self) -> dict[str, object]:
        """Keeps Codex's own provider for OpenAI: no other has WebSockets or remote compaction."""
        if not self.access.base_url:
            return {}
        url = await self.sandbox.url_inside(self.access.base_url)
        if self._is_openai and not self.access.login:
            return {"openai_base_url": url}
        provider = {"name": "api", "base_url": url, "wire_api": "responses"}
        if self.access.login:
            own = {"model_providers": {"api": provider | {"requires_openai_auth": True}}}
            return {"model_provider": "api", "chatgpt_base_url": url, **own}
        return {"model_provider": "api", "model_providers": {"api": provider | {"env_key": KEY}}}
