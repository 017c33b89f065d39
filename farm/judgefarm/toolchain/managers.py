"""Node and a package manager, as programs that a shell finds on its PATH, and installing."""

import logging
import os
import re
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from judgefarm.model.app import MANAGER_PATTERN
from judgefarm.model.errors import SetupError
from judgefarm.model.package import read_package
from judgefarm.model.record import digest_of
from judgefarm.model.tree import Tree
from judgefarm.toolchain.cache import cache_folder, for_this_platform, install_once
from judgefarm.toolchain.node import NODE, npm, npm_script

log = logging.getLogger(__name__)

USUAL_VERSIONS = {"npm": "11.17.0", "pnpm": "10.18.3", "yarn": "1.22.22"}
YARN_BERRY, PNPM_FOR_LOCK_6 = "yarn@4.19.0", "pnpm@8.15.9"
LOG_LINES = 12
QUIET = {
    "DO_NOT_TRACK": "1",
    "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD": "1",
    "PUPPETEER_SKIP_DOWNLOAD": "1",
    **{f"{name}_TELEMETRY_DISABLED": "1" for name in ("NEXT", "NUXT", "ASTRO", "GATSBY", "TURBO")},
    "YARN_ENABLE_TELEMETRY": "0",
    **{f"npm_config_{name}": "false" for name in ("audit", "fund", "update_notifier")},
}


def manager_of(named: str, files: Tree) -> str:
    """Returns a manager with the version that is given, or in package.json, or fits the lock."""
    if "@" in named:
        return named
    own = re.match(MANAGER_PATTERN, read_package(files).package_manager)
    if own and own[1] == named and own[2]:
        return own[0]
    if named == "yarn" and b"\n__metadata:" in files.files.get("yarn.lock", b""):
        return YARN_BERRY
    if named == "pnpm" and re.match(
        rb"lockfileVersion: '?6", files.files.get("pnpm-lock.yaml", b"")
    ):
        return PNPM_FOR_LOCK_6
    return f"{named}@{USUAL_VERSIONS[named]}"


def path_with(manager: str | None) -> str:
    """Returns a PATH that has judgefarm's Node, and a manager besides its npm."""
    programs = [*([manager_programs(manager)] if manager else ()), node_programs()]
    return os.pathsep.join([*map(str, programs), os.environ.get("PATH", os.defpath)])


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


def as_user(uid: int | None) -> dict[str, Any]:
    """Returns the arguments with which `Popen` runs a command as this user."""
    return {} if uid is None else {"user": uid, "group": uid, "extra_groups": []}


def run_install_script(
    script: str, folder: Path, environment: Mapping[str, str], uid: int | None = None
) -> None:
    """Runs a shell script, and raises `SetupError` with its last lines if it fails."""
    result = subprocess.run(
        ["sh", "-ec", script],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
        **as_user(uid),
    )
    if result.returncode:
        # npm follows a lock file's problems with pages of its usage.
        text = result.stdout.decode(errors="replace").partition(
            "npm error Clean install a project"
        )[0]
        output = list(filter(str.strip, text.splitlines()))
        failure = f"`{script}` ended with status {result.returncode}:"
        raise SetupError("\n".join([failure, *output[-LOG_LINES:]]))
