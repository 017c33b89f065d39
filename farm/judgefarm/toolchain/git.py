"""Runs git without the user's configuration, so that it behaves the same everywhere."""

import os
import subprocess
from pathlib import Path

from judgefarm.model.errors import SetupError


class GitError(SetupError):
    """A git command has failed."""


def git(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    variables: dict[str, str] | None = None,
    configured: bool = False,
) -> bytes:
    """Runs git and returns its output. With `configured`, the user's configuration applies."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    if not configured:
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    environment |= {
        "GIT_CEILING_DIRECTORIES": str(folder.resolve().parent),
        "LC_ALL": "C",
        **(variables or {}),
    }
    try:
        result = subprocess.run(
            ["git", "-c", "core.quotePath=false", *arguments],
            cwd=folder,
            env=environment,
            input=stdin,
            capture_output=True,
            check=False,
        )
    except FileNotFoundError as error:
        raise SetupError("git is not installed; judgefarm applies patches with it.") from error
    if result.returncode:
        raise GitError(result.stderr.decode(errors="replace").strip())
    return result.stdout
