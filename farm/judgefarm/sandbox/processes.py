"""Ends processes. Chrome leaves its parent's process group, so they are found by descent."""

import os
import signal
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from judgefarm.model.errors import JudgefarmError


class Killed(JudgefarmError):
    """A process that the attempt needed has gone. The case is worth another try."""


class Crashed(Killed):
    """A process has ended that the candidate's files or code may have brought down."""


class ParentDeathGuard:
    """Kills a process group, or removes a folder, when this process dies, unless closed before."""

    def __init__(self, target: int | Path) -> None:
        # Other guards first end the processes that write to the folder.
        action = 'kill -s KILL -- "-$0"' if isinstance(target, int) else 'sleep 2; rm -rf -- "$0"'
        command = ["sh", "-c", f"read -r _ || {{ {action}; }}", str(target)]
        self._watch = subprocess.Popen(
            command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
        )

    def close(self) -> None:
        self._watch.kill()
        self._watch.communicate()


def output_tail(output: bytes) -> str:
    """Returns the end of a process's output, for an error message."""
    return output.decode(errors="replace").strip()[-600:]


def descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def kill_tree(process: subprocess.Popen[bytes], orphans: Iterable[psutil.Process] = ()) -> None:
    """Kills a process, its group, its descendants and any `orphans`, and closes its pipes."""
    family = descendants(process.pid) if process.poll() is None else []
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    kill([*family, *orphans])
    process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()
