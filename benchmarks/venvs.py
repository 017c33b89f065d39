"""Installs packages that are no dependencies of ours, apart from this environment."""

import shutil
import subprocess
import sys
from pathlib import Path

from judgefarm.model.errors import SetupError
from judgefarm.model.record import canonical, digest_of
from judgefarm.toolchain.cache import cache_folder, install_once


def venv_with(*arguments: str, python: tuple[int, int] = (3, 11)) -> Path:
    """Returns a cached environment in which `pip install` has run with these arguments."""
    folder = cache_folder("programs") / f"venv-{digest_of(canonical(arguments))[:12]}"
    version = ".".join(map(str, python))

    def install() -> None:
        if sys.version_info >= python:
            make = [sys.executable, "-m", "venv", str(folder)]
        elif shutil.which("micromamba"):
            folder.rmdir()
            make = ["micromamba", "create", "-qy", "-c", "conda-forge", "-p", str(folder)]
            make += [f"python={version}", "pip"]
        else:
            raise SetupError(f"{arguments[0]} needs Python {version}, or micromamba to get it.")
        subprocess.run(make, check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *arguments], check=True)

    return install_once(folder, install)
