"""Installs Harbor, which is no dependency of ours, and runs exported tasks with it."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from venvs import venv_with

from judgefarm.sandbox.docker import DockerEngine

VERSION = "0.26.0"
# Where the engine has no bridge, a build reaches the registries only through this machine.
BUILD_ON_HOST = {"services": {"main": {"network_mode": "none", "build": {"network": "host"}}}}


def install_harbor() -> Path:
    return venv_with(f"harbor=={VERSION}", python=(3, 12)) / "bin/harbor"


def contexts_of(tasks: Path) -> list[Path]:
    return sorted(file.parent for file in tasks.rglob("Dockerfile"))


def suit_the_engine(tasks: Path) -> None:
    with closing(DockerEngine()) as engine:
        for context in [] if engine.has_bridge else contexts_of(tasks):
            (context / "docker-compose.yaml").write_text(json.dumps(BUILD_ON_HOST))


def run_harbor(
    tasks: Path, agent: str, jobs: Path, at_once: int = 2, *options: str
) -> dict[str, Any]:
    """Runs a job, and returns each task's result."""
    command = [str(install_harbor()), "run", "--path", str(tasks), "--agent", agent, "--yes"]
    command += ["--quiet", f"--jobs-dir={jobs}", f"--job-name={agent}", f"--n-concurrent={at_once}"]
    command += options
    kept = {name: value for name, value in os.environ.items() if name.startswith("DOCKER_")}
    with tempfile.TemporaryDirectory() as home:
        # The classic builder shares its cache with our own images.
        settings = {"HARBOR_TELEMETRY": "0", "DOCKER_BUILDKIT": "0", "HOME": home}
        environment = {"DOCKER_CONFIG": str(Path.home() / ".docker"), **kept, **settings}
        environment |= {"PATH": os.environ["PATH"], "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
        subprocess.run(command, env=environment, stdout=sys.stderr, check=True)
    results = (json.loads(file.read_text()) for file in (jobs / agent).glob("*/result.json"))
    return {result["task_name"].removeprefix("judgefarm/"): result for result in results}


def rewards(results: dict[str, Any]) -> dict[str, Any]:
    """Or what went wrong."""
    return {
        task: result["verifier_result"]["rewards"]["reward"]
        if result["verifier_result"]
        else result["exception_info"] or result["step_results"]
        for task, result in results.items()
    }
