"""An arm that is ready to run: installed, and with its keys."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import urlsplit

from judgefarm.agents.agent import Access, Agent
from judgefarm.agents.arms import AGENTS, Arm
from judgefarm.agents.claude import LOGIN_VARIABLE
from judgefarm.agents.codex import Codex
from judgefarm.agents.codex_login import CodexLogin
from judgefarm.agents.tools import HostedTool, host_tool
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.errors import SetupError
from judgefarm.model.experiment import AgentTable, fill_placeholders
from judgefarm.model.tree import Tree
from judgefarm.sandbox.sandbox import Sandbox, is_loopback
from judgefarm.sandbox.secrets import Secrets
from judgefarm.sandbox.specs import SandboxSpec, bare_spec, container_spec
from judgefarm.toolchain.dependencies import dependencies_digest


class PreparedArm:
    def __init__(self, arm: Arm, secrets: Secrets, scripted_url: str | None) -> None:
        """Takes the user's key or login, unless `scripted_url` names a scripted model."""
        self.arm, self.secrets = arm, secrets
        self.specs: dict[str, SandboxSpec] = {}
        """The sandbox for each task or site."""
        self.versions: dict[str, str | None] = {}
        self._tool_env = arm.tool.env | secrets.passed_to(arm.tool) if arm.tool else {}
        if arm.tool:
            secrets.add_password(arm.tool.url or "")
            secrets.add_headers(fill_placeholders(arm.tool.headers, self._tool_env))
        self._login, self._renewal = None, asyncio.Lock()
        if scripted_url:
            self._access = Access("scripted", base_url=scripted_url, is_scripted=True)
            return
        agent = arm.agent
        self._access = Access(_key(agent, secrets), None, agent.base_url, secrets.passed_to(agent))
        if agent.login and agent.cli == "codex":
            self._login = CodexLogin()
            self._take_login(self._login)

    @property
    def setup(self) -> dict[str, str | None]:
        """The arm's setup, with the versions that the preflight found."""
        return self.arm.setup | {f"{name}_version": each for name, each in self.versions.items()}

    def install(self, tasks: Iterable[TaskFolder]) -> None:
        by_dependencies: dict[str, SandboxSpec] = {}
        for task in tasks:
            if (digest := dependencies_digest(task.configuration)) not in by_dependencies:
                by_dependencies[digest] = self.spec_for(task.configuration)
            self.specs[task.id] = by_dependencies[digest]

    def spec_for(self, configuration: Tree) -> SandboxSpec:
        """Installs the arm beside an app's dependencies. An empty configuration means no app."""
        arm, url = self.arm, self._access.base_url
        make = container_spec if arm.place == "container" else bare_spec
        spec = make(arm.agent_software, arm.tool_software, configuration)
        is_remote = not is_loopback(urlsplit(url).hostname or "") if url else bool(arm.agent.cli)
        if is_remote and spec.is_offline:
            raise SetupError(
                "This Docker engine has no default network, so no agent could reach its model. "
                'Use another engine, a `base_url` on this machine, or place = "bare".'
            )
        return spec

    async def renew_login(self, seconds: float) -> None:
        """Renews Codex's login, if the arm has one and it would not last that long."""
        if not self._login:
            return
        async with self._renewal:
            if not self._login.is_valid_for(seconds):
                async with Sandbox.open(next(iter(self.specs.values()))) as sandbox:
                    codex = self.agent_in(sandbox)
                    assert isinstance(codex, Codex)
                    await self._login.renew(codex)
            self._take_login(self._login)

    def agent_in(self, sandbox: Sandbox) -> Agent:
        arm = self.arm
        return AGENTS[arm.agent.cli](arm.agent, arm.agent_software.command, self._access, sandbox)

    async def tool_in(self, sandbox: Sandbox) -> HostedTool | None:
        tool, command = self.arm.tool, self.arm.tool_software.command
        return await host_tool(sandbox, tool, command, self._tool_env) if tool else None

    def _take_login(self, login: CodexLogin) -> None:
        for secret in login.secrets:
            self.secrets.add(secret)
        self._access = replace(self._access, login=login.without_refresh_token())


def _key(agent: AgentTable, secrets: Secrets) -> str | None:
    secrets.add_password(agent.base_url or "")
    if agent.login and agent.cli == "claude-code":
        return secrets.take(LOGIN_VARIABLE, "what `claude setup-token` prints")
    if agent.key_env and not agent.login:
        return secrets.take(agent.key_env, "the agent's API key")
    return None
