"""Starts and ends throwaway containers, and opens the Docker engine."""

import shutil
import subprocess
from collections.abc import Sequence
from typing import TYPE_CHECKING

from judgefarm.model.errors import SetupError

if TYPE_CHECKING:
    from judgefarm.sandbox.docker import DockerEngine

# The exit status of `docker run` when it could not start the container.
NOT_STARTED = 125
STOP_TIMEOUT_S = 10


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


def end_container(process: subprocess.Popen[bytes], name: str, *, force: bool) -> None:
    """Closes the input of a `docker run`, and waits for it. `force` removes its container first."""
    assert process.stdin
    process.stdin.close()
    if force:
        subprocess.run(["docker", "rm", "--force", name], capture_output=True, check=False)
    try:
        process.wait(STOP_TIMEOUT_S)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
