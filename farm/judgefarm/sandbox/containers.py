"""The way to Docker: its engine, and the command with which every throwaway container starts."""

import shutil
from collections.abc import Sequence
from typing import TYPE_CHECKING

from judgefarm.model.errors import SetupError

if TYPE_CHECKING:
    from judgefarm.sandbox.docker import DockerEngine


def open_engine() -> "DockerEngine":
    # Importing the docker SDK is slow, and most commands start nothing.
    from judgefarm.sandbox.docker import DockerEngine

    return DockerEngine()


def docker_run(label: str, capabilities: Sequence[str], *options: str) -> tuple[str, ...]:
    """Returns the command, up to the image's name, for a container that ends with its input."""
    if not shutil.which("docker"):
        raise SetupError("The `docker` command is not on PATH; containers are started with it.")
    return (
        *("docker", "run", "--rm", "--interactive", "--init", "--pull=never", f"--label={label}"),
        # What passes through a container's output may hold a key.
        "--log-driver=none",
        *("--pids-limit=4096", "--security-opt=no-new-privileges", "--cap-drop=ALL"),
        *(f"--cap-add={each}" for each in ("KILL", "SETGID", "SETUID", *capabilities)),
        *options,
    )
