"""Runs a workspace for a person or an agent: its dev server and mock API, in real time."""

import os
import socket
import subprocess
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from judgefarm.agents.workspace import DEV_SERVER_PORT, dev_server, serve_mock_api
from judgefarm.authoring.mirror import Mirror
from judgefarm.authoring.server_steps import ServerSteps
from judgefarm.candidates.workspaces import MARKER
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.app import SOURCE
from judgefarm.model.case import START
from judgefarm.model.errors import InputError, SetupError
from judgefarm.toolchain.commands import SETTINGS, copy_installation, install_commands, path_for
from judgefarm.toolchain.node import NODE, node_environment

SHUTDOWN_S = 2
LINES_KEPT = 15
# What `serve.mjs` prints before it serves a page. It then waits for the mirror's version.
UPDATE = "waiting for an update\n"


class ServeOptions(NamedTuple):
    scenario: str
    port: int | None
    """0 for any free one, and None for the usual one if it is free."""
    steps: ServerSteps | None = None
    """With these, the mock API takes them, and the date is the one on which a judge starts."""
    show: Callable[[str], object] = lambda _: None
    """Is given each line that the dev server prints."""
    scratch: Path | None = None
    """Where temporary files go."""


class Served(NamedTuple):
    url: str
    wait: Callable[[], None]
    """Returns when the dev server has ended."""


@contextmanager
def serve_workspace(task: TaskFolder, folder: Path, options: ServeOptions) -> Iterator[Served]:
    """Serves a workspace during the block, which begins once the server is ready."""
    if not (folder / "package.json").is_file() and not (folder / MARKER).is_file():
        raise InputError(f"{folder} is not a workspace. Make one: judgefarm checkout {task.id} DIR")
    steps, is_vite = options.steps, not task.app.file.commands
    shift = START - datetime.now(UTC) if steps else timedelta()
    # Vite can pick its own port, which no other process can then take first.
    port = 0 if options.port == 0 and is_vite else _free_port(options.port)
    with ExitStack() as stack:
        scratch = stack.enter_context(
            tempfile.TemporaryDirectory(prefix="judgefarm-serve-", dir=options.scratch)
        )
        # A command app needs no mirror, since its user has agreed to run its code.
        mirror = Mirror(task, folder, Path(scratch).resolve() / "workspace") if is_vite else None
        if mirror:
            stack.callback(mirror.close)
        environment = _prepare(task, folder, mirror)
        if steps and mirror:
            # In development, React's strict mode would send each of a page's first requests twice.
            environment = environment | {"NODE_ENV": task.app.file.mode}
        wrap = steps.before if steps else lambda backend: backend
        api = serve_mock_api(task, options.scenario, Path(scratch), shift, wrap)
        api_port = stack.enter_context(api)
        own = [mirror.rules, str(round(shift.total_seconds() * 1000))] if mirror else []
        server = subprocess.Popen(
            [NODE, *dev_server(task, port, api_port, scratch), *own],
            cwd=mirror.folder if mirror else folder,
            env=environment | task.app.file.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            start_new_session=True,
        )
        address = Future[str]()
        reader = threading.Thread(
            target=_read, args=(server, mirror, address, options.show), daemon=True
        )
        reader.start()
        stack.callback(_stop, server)
        url = address.result()
        if mirror:
            mirror.follow()
        if steps and api_port:
            steps.start()
        yield Served(url, reader.join)


def _prepare(task: TaskFolder, folder: Path, mirror: Mirror | None) -> dict[str, str]:
    """Gives the workspace its dependencies, and returns the dev server's environment."""
    configuration, modules = task.configuration, folder / "node_modules"
    if not mirror:
        if not modules.exists():
            source = configuration.within(SOURCE).files.keys()
            copy_installation(install_commands(configuration), folder, without=source)
        return os.environ | SETTINGS | {"PATH": path_for(configuration)}
    # This link is for editors and type checkers. The dev server has its own.
    if modules.is_symlink() or not modules.exists():
        modules.unlink(missing_ok=True)
        modules.symlink_to(mirror.node_modules)
    return node_environment()


def _read(
    server: subprocess.Popen[str],
    mirror: Mirror | None,
    address: Future[str],
    show: Callable[[str], object],
) -> None:
    assert server.stdin and server.stdout
    last = deque[str](maxlen=LINES_KEPT)
    with server.stdout:
        for line in server.stdout:
            if line.startswith("listening ") and not address.done():
                address.set_result(f"http://localhost:{line.split()[1]}/")
            elif line == UPDATE and mirror:
                # The server may just be stopping.
                with suppress(OSError, ValueError):
                    print(mirror.update(), file=server.stdin, flush=True)
            else:
                last.append(line)
                show(line)
    if not address.done():
        address.set_exception(SetupError(f"The dev server did not start:\n{''.join(last)}".strip()))


def _stop(server: subprocess.Popen[str]) -> None:
    assert server.stdin
    # When its input closes, the server ends the processes that it started.
    with suppress(OSError):
        server.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        server.wait(SHUTDOWN_S)
    server.kill()
    server.wait()


def _free_port(wanted: int | None) -> int:
    for port in (DEV_SERVER_PORT, 0) if wanted is None else (wanted,):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)) as probe:
            return int(probe.getsockname()[1])
    raise InputError(f"Port {wanted} is taken or not allowed. Choose another, or leave --port out.")
