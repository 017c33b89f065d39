"""Runs a workspace for a person or an agent: its dev server and mock API, in real time."""

import json
import logging
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Generator
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from judgefarm.agents.workspace import DEV_SERVER_PORT, dev_server, serve_mock_api
from judgefarm.authoring.server_steps import ServerSteps
from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.paths import is_editable
from judgefarm.candidates.workspaces import MARKER, read_folder
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.judging.bundler import SCRIPTS
from judgefarm.model.app import SOURCE
from judgefarm.model.case import START
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.tree import walk
from judgefarm.model.vite import tree_to_build
from judgefarm.toolchain.commands import SETTINGS, copy_installation, install_commands, path_for
from judgefarm.toolchain.dependencies import install_dependencies
from judgefarm.toolchain.node import NODE, node_environment

log = logging.getLogger(__name__)

SHUTDOWN_S = 2
POLL_S = 0.15


def serve_workspace(
    task: TaskFolder, folder: Path, scenario: str, port: int | None, steps: ServerSteps | None
) -> Generator[str, None, None]:
    """Serves until it is closed or interrupted, and yields the app's address once it is ready.

    With `steps`, the mock API takes those, and the date is the one on which a judge starts.
    """
    shift = START - datetime.now(UTC) if steps else timedelta()
    if not (folder / "package.json").is_file() and not (folder / MARKER).is_file():
        raise InputError(f"{folder} is not a workspace. Make one: judgefarm checkout {task.id} DIR")
    port, configuration, modules = _free_port(port), task.configuration, folder / "node_modules"
    with tempfile.TemporaryDirectory(prefix="judgefarm-serve-") as scratch, ExitStack() as stack:
        # A command app needs no mirror, since its user has agreed to run its code.
        if task.app.file.commands:
            if not modules.exists():
                source = configuration.within(SOURCE).files.keys()
                copy_installation(install_commands(configuration), folder, without=source)
            mirror, environment = None, os.environ | SETTINGS | {"PATH": path_for(configuration)}
        else:
            mirror = _Mirror(task, folder, Path(scratch).resolve() / "workspace")
            stack.callback(mirror.close)
            environment = node_environment()
            # This link is for editors and type checkers. The dev server has its own.
            if modules.is_symlink() or not modules.exists():
                modules.unlink(missing_ok=True)
                modules.symlink_to(mirror.node_modules)
        wrap = steps.before if steps else lambda backend: backend
        api_port = stack.enter_context(serve_mock_api(task, scenario, Path(scratch), shift, wrap))
        own = [mirror.rules, str(round(shift.total_seconds() * 1000))] if mirror else []
        server = subprocess.Popen(
            [NODE, *dev_server(task, port, api_port, scratch), *own],
            cwd=mirror.folder if mirror else folder,
            env=environment | task.app.file.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        stack.enter_context(server)
        assert server.stdin and server.stdout
        try:
            for line in server.stdout:
                if line.startswith("listening "):
                    if mirror:
                        mirror.follow()
                    if steps and api_port:
                        steps.start()
                    yield f"http://localhost:{line.split()[1]}/"
                else:
                    sys.stderr.write(line)
        finally:
            # When its input closes, the server ends the processes that it started.
            server.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                server.wait(SHUTDOWN_S)
            server.kill()
    raise SetupError("The dev server ended; its own message is above.")


def _free_port(wanted: int | None) -> int:
    for port in (DEV_SERVER_PORT, 0) if wanted is None else (wanted,):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)) as probe:
            return int(probe.getsockname()[1])
    raise InputError(f"Port {wanted} is taken or not allowed. Choose another, or leave --port out.")


class _Mirror:
    """The folder that a Vite app is served from.

    A dev server runs its folder's configuration and packages as the user. So it starts on the
    task's own base, and only then gets the workspace's editable files, the ones that are judged.
    """

    def __init__(self, task: TaskFolder, workspace: Path, folder: Path) -> None:
        self.folder, self.node_modules = folder, install_dependencies(task.configuration)
        self._task, self._workspace = task, workspace
        self._written = tree_to_build(task.base, task.configuration)
        self._stamps: object = None
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._poll, daemon=True)
        self._written.write(folder)
        (folder / "node_modules").symlink_to(self.node_modules)

    @property
    def rules(self) -> str:
        """Tells the dev server which files may run, since a style sheet too can name a script."""
        trusted = [self.folder / path for path in self._task.configuration.files]
        rules = {
            "guard": SCRIPTS / "no-code.mjs",
            "trusted": trusted,
            "dependencies": self.node_modules.parent,
        }
        return json.dumps(rules, default=str)

    def follow(self) -> None:
        """Copies the workspace's changes now, and from now on."""
        self._update()
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        if self._thread.is_alive():
            self._thread.join()

    def _poll(self) -> None:
        while not self._closed.wait(POLL_S):
            self._update()

    def _update(self) -> None:
        task = self._task
        editable = task.app.file.editable
        try:
            found = ((n, p.lstat()) for n, p in walk(self._workspace) if is_editable(n, editable))
            stamps = [(name, each.st_size, each.st_ctime_ns) for name, each in found]
            if stamps == self._stamps:
                return
            self._stamps = stamps
            changes = read_folder(task.base, self._workspace, editable)
        except PatchRejected as refusal:
            log.warning("The last change is not served: %s.", refusal)
        except (OSError, InputError):
            # An editor was just replacing a file.
            self._stamps = None
        else:
            tree = tree_to_build(changes.applied_to(task.base), task.configuration)
            tree.write_over(self._written, self.folder)
            self._written = tree
