"""Ending processes. Chrome leaves its parent's process group, so they are found by descent."""

import subprocess
from collections.abc import Iterable
from contextlib import suppress

import psutil


class Killed(Exception):
    """A process that the attempt needed has gone. The case is worth another try."""


class Crashed(Killed):
    """A process has ended that the candidate's files or code may have brought down."""


class Tie:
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
