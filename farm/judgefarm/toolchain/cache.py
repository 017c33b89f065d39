"""Where downloads and dependencies go. Nothing is ever written into the installation."""

import os
import platform
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path, user_state_path

from judgefarm.model.errors import SetupError


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("JUDGEFARM_CACHE") or user_cache_path("judgefarm")) / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(
            f"Cannot create {folder}: {error.strerror}. Set JUDGEFARM_CACHE to a writable folder."
        ) from error
    return folder.resolve()


def install_once(folder: Path, install: Callable[[], object], marker: Path | None = None) -> Path:
    """Has `install` fill a folder of the cache, unless that is done, and returns the folder.

    The marker is written last, so an installation that was killed is cleared away and made anew.
    It is made in its final place, since a script may note its own path.
    """
    marker = marker or folder / ".installed"
    if not marker.exists():
        with FileLock(f"{folder}.lock"):
            if not marker.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                try:
                    install()
                except BaseException:
                    shutil.rmtree(folder, ignore_errors=True)
                    raise
                marker.touch()
    return folder


def for_this_platform(name: str) -> str:
    """Returns a folder's name that keeps machines apart which share a cache."""
    return f"{name}-{sys.platform}-{platform.machine()}"


def state_folder() -> Path:
    """Returns the folder for secrets and settings, which clearing the cache must not remove."""
    return Path(os.environ.get("JUDGEFARM_STATE") or user_state_path("judgefarm")).resolve()
