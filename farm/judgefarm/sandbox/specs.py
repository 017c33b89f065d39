"""Describes a sandbox, after installing what it needs into an image or into the cache."""

import logging
import os
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from judgefarm.model.app import runs_commands
from judgefarm.model.tree import Tree
from judgefarm.sandbox.containers import docker_run
from judgefarm.sandbox.docker import DockerEngine
from judgefarm.sandbox.images import default_base_image
from judgefarm.sandbox.layers import MANAGER, app_layer, sandbox_base_recipe, software_layer
from judgefarm.sandbox.software import Software
from judgefarm.toolchain.browser import find_browser
from judgefarm.toolchain.browser_sandbox import sandbox_flags
from judgefarm.toolchain.cache import cache_folder, install_once
from judgefarm.toolchain.commands import install_commands, path_for
from judgefarm.toolchain.dependencies import install_dependencies
from judgefarm.toolchain.managers import (
    QUIET,
    launchers,
    path_with,
    run_install_script,
)
from judgefarm.toolchain.node import NODE

log = logging.getLogger(__name__)

AGENT_UID = 10002
LABEL = "judgefarm.run"
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"


@dataclass(frozen=True)
class SandboxSpec:
    """How to start a sandbox, and where its programs are. Paths are those inside the sandbox."""

    node: tuple[str, ...]
    """The command that starts Node there."""
    agent: str
    tool: str
    installed: str
    """A folder of what the app's workspace needs besides its base."""
    chrome: str
    path: str
    image: str | None = None
    is_offline: bool = False


def container_spec(agent: Software, tool: Software, configuration: Tree) -> SandboxSpec:
    """Builds an image with only this arm's tool. What changes most often is the last layer."""
    with closing(DockerEngine()) as engine:
        base = sandbox_base_recipe(default_base_image(), engine.architecture)
        recipe = software_layer(base, "agent", agent)
        recipe = app_layer(recipe, configuration)
        recipe = software_layer(recipe, "tool", tool)
        engine.ensure(recipe)
        is_offline = not engine.has_bridge
    options = ["--shm-size=1g", *(["--network=none"] if is_offline else [])]
    return SandboxSpec(
        node=(*docker_run(LABEL, ("CHOWN", "DAC_OVERRIDE"), *options), recipe.tag, "node"),
        agent="/opt/agent",
        tool="/opt/tool",
        installed="/opt/app/workspace",
        chrome="/usr/bin/chromium",
        path=f"{MANAGER}/bin:{SYSTEM_PATH}" if runs_commands(configuration) else SYSTEM_PATH,
        image=recipe.tag,
        is_offline=is_offline,
    )


def bare_spec(agent: Software, tool: Software, configuration: Tree) -> SandboxSpec:
    path = path_with(None)
    if is_commands := runs_commands(configuration):
        installed = install_commands(configuration)
    else:
        installed = install_dependencies(configuration).parent
    return SandboxSpec(
        node=(str(NODE),),
        agent=str(install_software(agent, path)),
        tool=str(install_software(tool, path)),
        installed=str(installed),
        chrome=str(_chrome_launcher(find_browser().path)),
        path=path_for(configuration) if is_commands else path,
    )


def install_software(software: Software, path: str) -> Path:
    """Installs an agent or a tool on the bare machine, and returns its folder."""
    folder = cache_folder("programs") / software.digest[:24]

    def install() -> None:
        if software.script:
            log.info("Installing %s into %s", software.package or "a local build", folder)
        software.files.write(folder)
        run_install_script(software.install_script, folder, os.environ | QUIET | {"PATH": path})

    return install_once(folder, install)


def _chrome_launcher(chrome: Path) -> Path:
    flags = sandbox_flags(chrome)
    return launchers({chrome.name: (str(chrome), *flags)}) / chrome.name if flags else chrome
