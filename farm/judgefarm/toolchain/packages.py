"""System packages: installed as root, and otherwise named in a command for the user to run."""

import logging
import os
import platform
import shlex
import shutil
import subprocess
from contextlib import suppress

from judgefarm.model.errors import SetupError

log = logging.getLogger(__name__)

INSTALLERS = {
    "apt-get": [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends"]],
    "dnf": [["dnf", "install", "-y"]],
    "pacman": [["pacman", "-S", "--noconfirm"]],
}
PACKAGES = {
    "Chromium": {
        "apt-get": "chromium fonts-liberation",
        "dnf": "chromium liberation-sans-fonts",
        "pacman": "chromium ttf-liberation",
    },
    "Chromium's headless shell": {
        "apt-get": "chromium-headless-shell fonts-liberation",
        "dnf": "chromium liberation-sans-fonts",
        "pacman": "chromium ttf-liberation",
    },
    "libatomic": {"apt-get": "libatomic1", "dnf": "libatomic", "pacman": "gcc-libs"},
}


def install(what: str, problem: str, *, run: bool) -> None:
    """Installs one of `PACKAGES` with this system's package manager, or says how to."""
    if not (installer := next(filter(shutil.which, INSTALLERS), None)):
        raise SetupError(f"{problem} Install {what}.")
    if what.startswith("Chromium") and installer == "apt-get" and _is_ubuntu():
        raise SetupError(
            f"{problem} Ubuntu has Chromium only as a snap, which cannot use our folders. Install "
            "Google Chrome's .deb, or name a mirror of the download in PLAYWRIGHT_DOWNLOAD_HOST."
        )
    *first, last = INSTALLERS[installer]
    run_or_advise([*first, last + PACKAGES[what][installer].split()], problem, run=run)


def _is_ubuntu() -> bool:
    with suppress(OSError):
        return platform.freedesktop_os_release()["ID"] == "ubuntu"
    return False


def run_or_advise(commands: list[list[str]], problem: str, *, run: bool) -> None:
    """Runs the commands if `run` is set and we are root, or else raises an error listing them."""
    is_root = os.geteuid() == 0
    line = " && ".join(("" if is_root else "sudo ") + shlex.join(each) for each in commands)
    if not (run and is_root):
        raise SetupError(f"{problem} Run:\n  {line}")
    log.info("%s Running: %s", problem, line)
    for command in commands:
        result = subprocess.run(
            command,
            env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        if result.returncode:
            raise SetupError(f"`{shlex.join(command)}` failed: {result.stderr.strip()[-500:]}")
