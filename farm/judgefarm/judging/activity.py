"""Finds the processes of a command app's server, and tells whether they have anything to do."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

WORKING = (b"\nState:\tR", b"\nState:\tD")


def processes_of(uid: int | None, folders: Sequence[Path]) -> set[psutil.Process]:
    """Returns an app's processes, even a database that has left its parent and its session.

    In a container they have a user of their own. Elsewhere they work or live in the app's folders.
    """
    found = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if uid is not None:
                is_own = process.uids().real == uid
            else:
                places = (process.cwd(), process.environ().get("HOME", ""))
                is_own = any(Path(p).is_relative_to(each) for p in places for each in folders)
            if is_own and process.pid != os.getpid() and process.status() != psutil.STATUS_ZOMBIE:
                found.add(process)
    return found


def are_idle(pids: set[int]) -> bool:
    """Whether these processes and their descendants all wait. Without Linux's /proc, they seem to.

    Threads hand work to each other, so only two equal readings show that all waited at once.
    """
    return (first := _switches(pids)) is not None and first == _switches(pids)


def _switches(pids: set[int]) -> dict[Path, bytes] | None:
    """Returns how often each thread has been switched, or None if one is at work."""
    switches, waiting, seen = {}, set(pids), set[int]()
    while waiting:
        seen.add(pid := waiting.pop())
        with suppress(OSError):
            for thread in list(Path(f"/proc/{pid}/task").iterdir()):
                status = (thread / "status").read_bytes()
                if any(state in status for state in WORKING):
                    return None
                switches[thread] = status.partition(b"voluntary_ctxt_switches")[2]
                with suppress(OSError):
                    waiting |= set(map(int, (thread / "children").read_bytes().split())) - seen
    return switches
