"""Runs a workspace for a person or an agent: its dev server and mock API, in real time."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from pathlib import Path

from judgefarm.agents.workspace import DEV_SERVER_PORT, dev_server, serve_mock_api
from judgefarm.authoring.mirror import Mirror
from judgefarm.catalog.folders import MARKER
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.app import SOURCE
from judgefarm.model.errors import InputError, SetupError
from judgefarm.toolchain.commands import SETTINGS, copy_installation, install_commands, path_for
from judgefarm.toolchain.dependencies import install_dependencies
from judgefarm.toolchain.node import NODE, node_environment

PARTING_S = 2


def serve(
    task: TaskFolder,
    folder: Path,
    scenario: str,
    port: int | None,
    on_ready: Callable[[str], None],
) -> None:
    """Serve until interrupted. `on_ready` gets the app's address."""
    if not (folder / "package.json").is_file() and not (folder / MARKER).is_file():
        raise InputError(f"{folder} is not a workspace. Make one: judgefarm checkout {task.id} DIR")
    port = _free_port(port)
    environment = _install(task, folder)
    with (
        tempfile.TemporaryDirectory(prefix="judgefarm-serve-") as scratch,
        serve_mock_api(task, scenario, Path(scratch)) as api_port,
        _mirror(task, folder, Path(scratch)) as mirror,
        subprocess.Popen(
            [NODE, *dev_server(task, port, api_port, scratch)],
            cwd=mirror.folder if mirror else folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as server,
    ):
        assert server.stdin and server.stdout
        try:
            for line in server.stdout:
                if line.startswith("listening "):
                    if mirror:
                        mirror.follow()
                    on_ready(f"http://localhost:{line.split()[1]}/")
                else:
                    sys.stderr.write(line)
        finally:
            # It then ends what it has started.
            server.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                server.wait(PARTING_S)
            server.kill()
    raise SetupError("The dev server ended; its own message is above.")


def _mirror(task: TaskFolder, folder: Path, scratch: Path) -> AbstractContextManager[Mirror | None]:
    """A command app has none, since its user has agreed to run its code."""
    if task.app.file.commands:
        return nullcontext()
    return closing(Mirror(task, folder, scratch.resolve() / "workspace"))


def _install(task: TaskFolder, folder: Path) -> dict[str, str]:
    """Gives the dev server's environment."""
    configuration, modules = task.configuration, folder / "node_modules"
    if task.app.file.commands:
        if not modules.exists():
            source = configuration.within(SOURCE).files.keys()
            copy_installation(install_commands(configuration), folder, without=source)
        return os.environ | SETTINGS | {"PATH": path_for(configuration)}
    # This link is for editors and type checkers. The dev server has its own.
    if modules.is_symlink() or not modules.exists():
        installed = install_dependencies(configuration)
        modules.unlink(missing_ok=True)
        modules.symlink_to(installed)
    return node_environment()


def _free_port(wanted: int | None) -> int:
    for port in (DEV_SERVER_PORT, 0) if wanted is None else (wanted,):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)) as probe:
            return int(probe.getsockname()[1])
    raise InputError(f"Port {wanted} is taken or not allowed. Choose another, or leave --port out.")
