"""How long `Client.workspace` takes until its browser shows the app, and the memory of 16."""

import time
from contextlib import ExitStack, suppress
from statistics import median

import psutil

import judgefarm

TASK = "double-submit"
MANY = 16
REST_S = 5


def memory_mb() -> float:
    """Returns the memory of this process and its descendants. Shared pages count once."""
    total = 0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 1e6


def main() -> None:
    with judgefarm.Client(store=None) as client, ExitStack() as opened:
        before, seconds = memory_mb(), []
        for _ in range(MANY):
            began = time.monotonic()
            opened.enter_context(client.workspace(TASK))
            seconds.append(time.monotonic() - began)
        first, *warm = seconds
        print(
            f"Ready in {first:.2f} s at first, then {median(warm):.2f} s (at most {max(warm):.2f})."
        )
        time.sleep(REST_S)
        used = memory_mb() - before
        print(f"{MANY} take {used:,.0f} MB, which is {used / MANY:.0f} MB each.")


if __name__ == "__main__":
    main()
