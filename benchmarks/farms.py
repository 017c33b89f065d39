"""A farm in containers for the length of a benchmark, apart from any that the user has up."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from unittest.mock import patch

import docker

from judgefarm.farm.compose import LocalFarm


@contextmanager
def temporary_farm(workers: int) -> Iterator[LocalFarm]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    with tempfile.TemporaryDirectory() as state, patch.dict(os.environ, JUDGEFARM_STATE=state):
        up = [sys.executable, "-m", "judgefarm", "up", f"--workers={workers}", f"--port={port}"]
        farm = LocalFarm()
        try:
            if status := subprocess.run(up, stdout=sys.stderr, check=False).returncode:
                sys.exit(status)
            yield farm
        finally:
            if farm.down():
                with closing(docker.from_env()) as engine:
                    engine.api.remove_volume(f"{farm.project}_store")
