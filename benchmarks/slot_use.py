"""Memory of a slot as a long batch goes on, and whose CPU time a verdict takes.

The arguments are a judgefarm command that judges a batch, such as: audit --repeat 3
To keep the attempts and their evidence, set JUDGEFARM_STORE to a new folder.
"""

import os
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from statistics import median

import psutil
from memory import megabytes_below

from judgefarm.dispatch.pool import usable_cores
from judgefarm.store.store import Store

SAMPLE_S = 2
STRETCHES = 5
PAGES = "Chrome's pages"
# By a word of the command line; the first that matches counts.
KINDS = {
    "chrom": "The rest of Chrome",
    "run-driver": "Playwright's driver",
    "node": "The bundler",
    "": "Python: the judge, the kit and the mock API",
}

Spent = dict[psutil.Process, tuple[str, float]]


def note_time(command: psutil.Process, spent: Spent) -> None:
    """Pages come and go between samples, so they count when their zygote has reaped them."""
    for process in command.children(recursive=True):
        with suppress(psutil.Error):
            times, line = process.cpu_times(), " ".join(process.cmdline())
            if "--type=zygote" in line:
                spent[process] = PAGES, times.children_user + times.children_system
            elif "--type=renderer" not in line:
                kind = next(kind for word, kind in KINDS.items() if word in line)
                spent[process] = kind, times.user + times.system


def print_memory(samples: list[tuple[int, float]], attempts: int) -> None:
    print("| Attempts | Memory of a slot, median | Most |\n|---|---|---|")
    for stretch in range(STRETCHES):
        first, last = (attempts * edge // STRETCHES for edge in (stretch, stretch + 1))
        if sizes := [size / usable_cores() for made, size in samples if first < made <= last]:
            print(f"| {first + 1:,} to {last:,} | {median(sizes):.0f} MB | {max(sizes):.0f} MB |")


def print_time(spent: Spent) -> None:
    kinds = Counter[str]()
    for kind, seconds in spent.values():
        kinds[kind] += round(seconds * 1000)
    print("\n| Processes | Share of the CPU time |\n|---|---|")
    for kind, milliseconds in kinds.most_common():
        print(f"| {kind} | {milliseconds / kinds.total():.0%} |")


def main() -> int:
    samples, spent = [], Spent()
    with ExitStack() as stack:
        folder = os.getenv("JUDGEFARM_STORE") or stack.enter_context(tempfile.TemporaryDirectory())
        store = stack.enter_context(closing(Store(Path(folder))))
        arguments = [sys.executable, "-m", "judgefarm", *sys.argv[1:], "--local", "--store", folder]
        with subprocess.Popen(arguments, stdout=sys.stderr) as command:
            while command.returncode is None:
                parent = psutil.Process(command.pid)
                samples.append((store.count_attempts(), megabytes_below(parent)))
                note_time(parent, spent)
                with suppress(subprocess.TimeoutExpired):
                    command.wait(SAMPLE_S)
        print_memory(samples, store.count_attempts())
    print_time(spent)
    return command.returncode


if __name__ == "__main__":
    sys.exit(main())
