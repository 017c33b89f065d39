"""Builds and serves one candidate of a command app, with the app's own commands."""

import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from judgefarm.judging.activity import are_idle, processes_of
from judgefarm.judging.app_server import AppServer
from judgefarm.judging.proxy import Proxy
from judgefarm.judging.snapshot import Snapshot
from judgefarm.model.app import SOURCE, additions_of, install_spec_of, run_spec_of
from judgefarm.model.tree import Tree
from judgefarm.sandbox.processes import Crashed, kill, kill_tree
from judgefarm.toolchain.commands import SETTINGS, acting_as, copy_installation, lay_out, path_for
from judgefarm.toolchain.managers import as_user
from judgefarm_kit import Unmet
from judgefarm_kit.messages import Reply, Request

POLL_S = 0.05
KEPT_LOG = 2**18
QUOTED_LOG = 1500
KILLED = (-signal.SIGKILL, 128 + signal.SIGKILL)
ESCAPES = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")


class CommandBuilder:
    """Runs the commands. A `uid` means a container, where that user works in the installation."""

    def __init__(self, configuration: Tree, installed: Path, uid: int | None) -> None:
        self._configuration = configuration
        self._installed = installed
        self._uid = uid
        self._cleanup = ExitStack()
        self._logs = self._temporary_folder()
        self._workspace = installed if uid else self._temporary_folder()
        self._conflict: str | None = None
        self._server: subprocess.Popen[bytes] | None = None
        self._serving = ExitStack()
        self._environment: dict[str, str] = {}
        self._built: Snapshot | None = None
        self._has_served = False
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port: int = probe.getsockname()[1]
        self._app_server = AppServer(self._port, self._is_idle)
        self._folders = [self._workspace.resolve()]
        self._processes: set[psutil.Process] = set()
        """Those that `serve` had started by the time that it listened."""

    def start(self, workspace: Tree) -> None:
        before = self._configuration.within(SOURCE).files
        if not self._uid:
            copy_installation(self._installed, self._workspace)
        # What `install` has rewritten stays so, unless the candidate changes it too.
        changed = workspace.only(p for p, c in workspace.files.items() if before.get(p) != c)
        with acting_as(self._uid):
            try:
                _remove(self._workspace, before.keys() - workspace.files.keys())
                lay_out(self._workspace, layout := install_spec_of(self._configuration).layout)
                changed.write(self._workspace)
                lay_out(self._workspace, layout)
            except (FileExistsError, IsADirectoryError, NotADirectoryError) as error:
                self._conflict = os.path.relpath(error.filename, self._workspace)

    def finish(self, api: Proxy | None) -> "CommandBuilder":
        if self._conflict:
            raise Unmet("a workspace that builds", f"{self._conflict} is both a file and a folder")
        with acting_as(self._uid):
            # Not in the slot's own scratch folder, which another user cannot enter.
            home = self._temporary_folder("/tmp" if self._uid else None)
        self._folders.append(home.resolve())
        self._environment = (
            SETTINGS
            | additions_of(self._configuration).env
            | {
                "PATH": path_for(self._configuration),
                **dict.fromkeys(("HOME", "TMPDIR"), str(home)),
                "LANG": "C.UTF-8",
                "TZ": "UTC",
                "HOSTNAME": "127.0.0.1",
                "PORT": str(self._port),
                **({"API_URL": api.address} if api else {}),
            }
        )
        if command := run_spec_of(self._configuration).build:
            build = self._run("build", command, self._cleanup)
            if build.wait():
                raise self._failure("build", build, f"`{command}` succeeds")
        with acting_as(self._uid):
            self._built = Snapshot((self._workspace, home))
        self._start_server()
        return self

    def start_over(self) -> None:
        """Restarts the server, on its files as the build left them."""
        if not self._has_served or not self._built:
            return
        self._serving.close()
        # Killed processes take a moment to let go of their port.
        while self._is_listening():
            time.sleep(POLL_S)
        with acting_as(self._uid):
            self._built.restore()
        self._start_server()

    def serve(self, request: Request) -> Reply:
        self._has_served = True
        try:
            return self._app_server.serve(request)
        except OSError:
            assert self._server
            with suppress(subprocess.TimeoutExpired):
                self._server.wait(1)
            self._raise_if_killed(self._server)
            return Reply(502, [("content-type", "text/plain")], b"The app's server gave no answer.")

    def save_logs(self, evidence: Path) -> None:
        for log in self._logs.iterdir():
            evidence.mkdir(parents=True, exist_ok=True)
            (evidence / log.name).write_text(self._tail(log.stem), "utf-8")

    def close(self) -> None:
        self._serving.close()
        self._end_processes(set())
        self._cleanup.close()

    def _start_server(self) -> None:
        command = run_spec_of(self._configuration).serve
        earlier = processes_of(self._uid, self._folders)
        self._serving.callback(self._end_processes, earlier)
        self._server, self._has_served = self._run("serve", command, self._serving), False
        while not self._is_listening():
            if self._server.poll() is not None:
                raise self._failure("serve", self._server, f"`{command}` listens on $PORT")
            time.sleep(POLL_S)
        self._processes = processes_of(self._uid, self._folders)

    def _end_processes(self, spared: set[psutil.Process]) -> None:
        """Kills the app's processes, and waits until they have let go of their files and ports."""
        while running := processes_of(self._uid, self._folders) - spared:
            kill(running)
            time.sleep(POLL_S / 5)

    def _is_idle(self) -> bool:
        return are_idle({each.pid for each in self._processes})

    def _temporary_folder(self, parent: str | None = None) -> Path:
        folder = Path(tempfile.mkdtemp(prefix="app-", dir=parent))
        self._cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        return folder

    def _run(self, name: str, command: str, owner: ExitStack) -> subprocess.Popen[bytes]:
        with (self._logs / f"{name}.log").open("ab") as log:
            process = subprocess.Popen(
                # Only its own user may be able to enter the folder.
                ["sh", "-ec", f'cd "$0"\n{command}', self._workspace],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **as_user(self._uid),
            )
        owner.callback(kill_tree, process)
        return process

    def _is_listening(self) -> bool:
        with suppress(OSError), socket.create_connection(("localhost", self._port)) as probe:
            # On loopback, a connection to a free port can happen to meet itself.
            return bool(probe.getsockname() != probe.getpeername())
        return False

    def _failure(self, name: str, process: subprocess.Popen[bytes], expected: str) -> Unmet:
        self._raise_if_killed(process)
        output = self._tail(name).replace(f"{self._workspace}/", "").strip()[-QUOTED_LOG:]
        return Unmet(expected, f"it ended with status {process.returncode}:\n{output}")

    def _raise_if_killed(self, process: subprocess.Popen[bytes]) -> None:
        """Raises `Crashed` for a kill, which the machine or the candidate may have caused."""
        if self._uid and _ran_out_of_memory():
            raise Crashed("the app's container ran out of memory")
        if process.returncode in KILLED:
            raise Crashed("one of the app's commands was killed")

    def _tail(self, name: str) -> str:
        with (self._logs / f"{name}.log").open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - KEPT_LOG))
            return ESCAPES.sub("", log.read(KEPT_LOG).decode(errors="replace"))


def _remove(workspace: Path, paths: set[str]) -> None:
    for path in paths:
        (workspace / path).unlink(missing_ok=True)
        with suppress(OSError):
            for parent in Path(path).parents[:-1]:
                (workspace / parent).rmdir()


def _ran_out_of_memory() -> bool:
    for counts in ("memory.events", "memory/memory.oom_control"):
        with suppress(OSError):
            return bool(re.search(r"oom_kill [1-9]", Path("/sys/fs/cgroup", counts).read_text()))
    return False
