"""A farm of plain processes: a real Redis, `judgefarm server` and `judgefarm worker`."""

import shutil
import subprocess
from contextlib import suppress

import httpx
import pytest

from support import free_port, wait_until

TOKEN = "a-token-for-these-tests"
PASSWORD = "a-password-for-redis"


class Farm:
    def __init__(self, cli):
        self.cli = cli
        self.port, self.redis_port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.redis_url = f"redis://127.0.0.1:{self.redis_port}"
        self.store = cli.folder / "shared"
        self.http = httpx.Client(
            base_url=self.url, headers={"authorization": f"Bearer {TOKEN}"}, trust_env=False
        )
        self._started = []
        cli.env |= {"JUDGEFARM_FARM": self.url, "JUDGEFARM_TOKEN": TOKEN}
        command = ["redis-server", "--bind", "127.0.0.1", "--port", self.redis_port, "--save", ""]
        self._run("redis", [*command, "--requirepass", PASSWORD])

    def start_server(self, program=None, env=None):
        redis = self.redis_url.replace("//", f"//:{PASSWORD}@")
        options = ["--port", self.port, "--redis", redis, "--store", self.store, "--lease", 5]
        self.server = self._run("server", [*(program or self.cli.program), "server", *options], env)

        def answers():
            with suppress(httpx.TransportError):
                return self.http.get("/health").is_success

        wait_until(answers)
        return self

    def start_worker(self, slots=1):
        before = {worker["name"] for worker in self.status()["workers"]}
        process = self._run(
            "worker", [*self.cli.program, "worker", "--redis", self.redis_url, "-j", slots]
        )
        wait_until(lambda: {worker["name"] for worker in self.status()["workers"]} - before)
        return process

    def status(self):
        return self.http.get("/v1/status").raise_for_status().json()

    def busy(self):
        return [attempt for worker in self.status()["workers"] for attempt in worker["attempts"]]

    def log(self, name):
        return (self.cli.folder / f"{name}.log").read_text()

    def close(self):
        self.http.close()
        for process in reversed(self._started):
            process.kill()
            process.wait()

    def _run(self, name, command, env=None):
        with (self.cli.folder / f"{name}.log").open("a") as log:
            process = subprocess.Popen(
                list(map(str, command)),
                cwd=self.cli.folder,
                env=self.cli.env | (env or {}),
                stdout=log,
                stderr=log,
            )
        self._started.append(process)
        return process


@pytest.fixture
def unstarted(cli):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    farm = Farm(cli)
    yield farm
    farm.close()


@pytest.fixture
def farm(unstarted):
    yield unstarted.start_server()
    assert "Traceback" not in unstarted.log("server")
    assert "Warning" not in unstarted.log("server")
