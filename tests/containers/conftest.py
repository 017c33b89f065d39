"""The farm as `judgefarm up` starts it, on a real engine. The tests share one, in file order."""

import os
import shutil
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import docker
import httpx
import pytest

from judgefarm.farm.compose import LocalFarm, compose_version
from judgefarm.model.errors import SetupError
from support import SAMPLE, Cli, free_port, wait_until


def pytest_collection_modifyitems(items):
    # The first test to run builds the images.
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.timeout(900))


class Stack:
    def __init__(self, engine, folder):
        self.engine = engine
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {
            "JUDGEFARM_STATE": str(folder / "state"),
            # Shorter than the default, to keep the suite quick. Set it to 20 to test with that.
            "JUDGEFARM_LEASE": os.environ.get("JUDGEFARM_LEASE", "6"),
        }
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("JUDGEFARM_STATE", self.env["JUDGEFARM_STATE"])
            self.local = LocalFarm()
        self.cli = self.cli_in(folder)

    def cli_in(self, folder):
        cli = Cli(folder, shutil.copytree(SAMPLE, folder / "catalog"))
        cli.env |= self.env
        return cli

    def up(self, *options):
        return self.cli.run("up", "--workers", 2, "--port", self.port, *options)

    def containers(self, service="", **options):
        """Those of the services whose names begin so."""
        label = f"com.docker.compose.project={self.local.project}"
        found = self.engine.containers.list(
            filters={"label": label}, ignore_removed=True, **options
        )
        return [
            each for each in found if each.labels["com.docker.compose.service"].startswith(service)
        ]

    def status(self):
        with suppress(httpx.TransportError):
            headers = {"authorization": f"Bearer {self.local.state().token}"}
            return httpx.get(f"{self.url}/v1/status", headers=headers, trust_env=False).json()
        return {"workers": [], "batches": []}

    def holders(self):
        """By attempt, the ids of the containers that are making one."""
        workers = self.status()["workers"]
        return {id: each["name"].partition("-")[0] for each in workers for id in each["attempts"]}

    def busy_worker(self):
        return self.engine.containers.get(next(iter(wait_until(self.holders, 300).values())))

    def judged_by(self, container, task):
        return container.logs().decode().count(f"\n{task} ")

    def remove(self):
        self.cli.run("down")
        with suppress(docker.errors.NotFound):
            self.engine.volumes.get(f"{self.local.project}_store").remove()


@pytest.fixture(scope="session")
def engine():
    try:
        compose_version()
        client = docker.from_env()
    except (SetupError, docker.errors.DockerException):
        pytest.skip("no Docker engine with Compose answers; .ci/engine can start one")
    with closing(client):
        yield client


@pytest.fixture(scope="module")
def stack_that_is_down(engine, tmp_path_factory):
    stack = Stack(engine, tmp_path_factory.mktemp("farm"))
    yield stack
    stack.remove()


@pytest.fixture(scope="module")
def stack(stack_that_is_down):
    stack_that_is_down.up()
    return stack_that_is_down


@pytest.fixture
def cli(stack, tmp_path):
    with closing(stack.cli_in(tmp_path)) as cli:
        yield cli


@pytest.fixture
def users_stack(engine):
    """One that is not yet up, whose commands run as a user who is not root."""
    with tempfile.TemporaryDirectory() as folder:
        stack = Stack(engine, Path(folder))
        stack.uid = os.geteuid() or 65534
        if os.geteuid() == 0:
            subprocess.run(["chown", "-R", str(stack.uid), folder], check=True)
            # The one capability lets it read this Python, which may lie under /root.
            stack.cli.program[:0] = [
                *("setpriv", f"--reuid={stack.uid}", f"--regid={stack.uid}", "--groups=docker"),
                *("--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"),
                "--securebits=+no_setuid_fixup",
            ]
            stack.cli.env |= {"HOME": folder, "JUDGEFARM_CACHE": f"{folder}/cache"}
        try:
            yield stack
        finally:
            stack.remove()
