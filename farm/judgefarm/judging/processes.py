"""Ending processes. Chrome leaves its parent's process group, so they are found by descent."""

from collections.abc import Iterable
from contextlib import suppress

import psutil


class Killed(Exception):
    """A process that the attempt needed has gone. The case is worth another try."""


def descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
