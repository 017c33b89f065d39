"""Ending processes. Chrome leaves its parent's process group, so they are found by descent."""

import os
import signal
import subprocess
from collections.abc import Iterable
from contextlib import suppress

import psutil

from judgefarm.model.errors import JudgefarmError


class Killed(JudgefarmError):
    """A process that the attempt needed has gone. The case is worth another try."""


class Crashed(Killed):
    """A process has ended that the candidate's files or code may have brought down."""


class ParentDeathGuard:
    """Until it is closed, a process group ends when this process does, however that dies."""

    def __init__(self, group: int) -> None:
        command = ["sh", "-c", 'read -r _ || kill -s KILL -- "-$0"', str(group)]
        self._watch = subprocess.Popen(
            command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
        )

    def close(self) -> None:
        self._watch.kill()
        self._watch.communicate()


def descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def kill_tree(process: subprocess.Popen[bytes], strays: Iterable[psutil.Process] = ()) -> None:
    """Kills a process, its group, its descendants and any `strays`, and closes its pipes."""
    family = descendants(process.pid) if process.poll() is None else []
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    kill([*family, *strays])
    process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()
