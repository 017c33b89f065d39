"""Node and a package manager, as programs that a shell finds on its PATH."""

import logging
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from judgefarm.model.record import digest_of
from judgefarm.toolchain.cache import cache_folder, for_this_platform, install_once
from judgefarm.toolchain.node import NODE, npm, npm_script

log = logging.getLogger(__name__)

USUAL_VERSIONS = {"npm": "11.17.0", "pnpm": "10.18.3", "yarn": "1.22.22"}
QUIET = {
    "DO_NOT_TRACK": "1",
    "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD": "1",
    "PUPPETEER_SKIP_DOWNLOAD": "1",
    **{f"{name}_TELEMETRY_DISABLED": "1" for name in ("NEXT", "NUXT", "ASTRO", "GATSBY", "TURBO")},
    "YARN_ENABLE_TELEMETRY": "0",
    **{f"npm_config_{name}": "false" for name in ("audit", "fund", "update_notifier")},
}


def package_of(manager: str) -> str:
    """Returns a manager's npm package. Yarn 2 and later have another name in the registry."""
    name, _, version = manager.partition("@")
    is_berry = name == "yarn" and not version.startswith(("0.", "1."))
    return f"@yarnpkg/cli-dist@{version}" if is_berry else manager


def manager_programs(manager: str) -> Path:
    """Returns the folder with the programs of NAME@VERSION, which is installed on first use."""
    folder = cache_folder("managers") / for_this_platform(manager)

    def install() -> None:
        log.info("Installing %s", manager)
        npm(folder, "install", "--no-save", f"--prefix={folder}", package_of(manager))

    return install_once(folder, install) / "node_modules/.bin"


def node_programs() -> Path:
    scripts = {name: (NODE, npm_script(name)) for name in ("npm", "npx")}
    return launchers({"node": (NODE,), **scripts})


def launchers(commands: Mapping[str, Sequence[str | Path]]) -> Path:
    """Returns a folder with a script for each name, which runs that name's command."""
    lines = {name: shlex.join(map(str, command)) for name, command in commands.items()}
    folder = cache_folder("programs") / digest_of(repr(lines).encode())[:24]

    def write() -> None:
        for name, line in lines.items():
            (folder / name).write_text(f'#!/bin/sh\nexec {line} "$@"\n', "utf-8")
            (folder / name).chmod(0o755)

    return install_once(folder, write)
