"""The command `start-app` in an agent's container, where judgefarm cannot be imported."""

import asyncio
import importlib
import socket
import subprocess
import sys
import threading
from datetime import UTC, datetime
from pathlib import Path

import uvicorn

PORT = 5173
WORKSPACE = "/app"
HERE = Path(__file__).parent


class ContainerClock:
    def now(self) -> datetime:
        return datetime.now(UTC)

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    wait = sleep


def serve_mock_api() -> str:
    """Starts the mock API and returns its port, or an empty string if the app has none."""
    if not (HERE / "mock_api").is_dir():
        return ""
    backend = importlib.import_module("mock_api").create(
        (HERE / "scenario").read_text(), ContainerClock()
    )
    config = uvicorn.Config(backend, lifespan="off", interface="asgi3", log_level="warning")
    listener = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=uvicorn.Server(config).run, args=([listener],), daemon=True).start()
    return str(listener.getsockname()[1])


if __name__ == "__main__":
    command = ["node", str(HERE / "serve.mjs"), str(PORT), serve_mock_api(), "/tmp/vite"]
    command.append((HERE / "options").read_text())
    # The dev server ends when its input closes, and so with this process.
    server = subprocess.Popen(command, cwd=WORKSPACE, stdin=subprocess.PIPE)
    sys.exit(server.wait())
