"""The memory of a command's slots."""

from contextlib import suppress

import psutil


def megabytes_below(parent: psutil.Process) -> float:
    """Of all its descendants. Shared pages count once."""
    total = 0
    for process in parent.children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 2**20
