"""System packages: installed as root, and otherwise named in a command for the user to run."""

import logging
import os
import shlex
import shutil
import subprocess

from judgefarm.model.errors import SetupError

log = logging.getLogger(__name__)


def chromium_commands(headed: bool) -> list[list[str]]:
    """How this system installs a Chromium and a font. Empty if we do not know."""
    if shutil.which("apt-get"):
        package = "chromium" if headed else "chromium-headless-shell"
        install = ["apt-get", "install", "-y", "--no-install-recommends"]
        return [["apt-get", "update"], [*install, package, "fonts-liberation"]]
    if shutil.which("dnf"):
        return [["dnf", "install", "-y", "chromium", "liberation-sans-fonts"]]
    if shutil.which("pacman"):
        return [["pacman", "-S", "--noconfirm", "chromium", "ttf-liberation"]]
    return []


def run_or_advise(commands: list[list[str]], problem: str, *, run: bool) -> None:
    """Run the commands if asked to and root; otherwise raise an error that spells them out."""
    is_root = os.geteuid() == 0
    if not commands:
        raise SetupError(f"{problem} Install Chrome or Chromium, or set CHROME_PATH.")
    line = " && ".join(("" if is_root else "sudo ") + shlex.join(each) for each in commands)
    if not (run and is_root):
        raise SetupError(f"{problem} Run:\n  {line}")
    log.info("%s Running: %s", problem, line)
    for command in commands:
        done = subprocess.run(
            command,
            env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            raise SetupError(f"`{shlex.join(command)}` failed: {done.stderr.strip()[-500:]}")
