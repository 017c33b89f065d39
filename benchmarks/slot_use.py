"""Memory of a slot as a long batch goes on, and whose CPU time a verdict takes.

The arguments are a judgefarm command that judges a batch, such as: audit --repeat 3
To keep the attempts and their evidence, set JUDGEFARM_STORE to a new folder.
"""

import subprocess
import sys
from collections import Counter
from contextlib import suppress

import psutil
from batches import kept_or_new_store
from memory import memory_table, sampling, slots

PAGES = "Chrome's pages"
# By a word of the command line; the first that matches counts.
KINDS = {
    "chrom": "The rest of Chrome",
    "node": "The bundler",
    "": "Python: the judge, the kit and the mock API",
}

Spent = dict[psutil.Process, tuple[str, float]]


def note_time(spent: Spent) -> None:
    """Pages come and go between samples, so they count when their zygote has reaped them."""
    for process in (each for slot in slots() for each in slot):
        with suppress(psutil.Error):
            times, line = process.cpu_times(), " ".join(process.cmdline())
            if "--type=zygote" in line:
                spent[process] = PAGES, times.children_user + times.children_system
            elif "--type=renderer" not in line:
                kind = next(kind for word, kind in KINDS.items() if word in line)
                spent[process] = kind, times.user + times.system


def print_time(spent: Spent) -> None:
    kinds = Counter[str]()
    for kind, seconds in spent.values():
        kinds[kind] += round(seconds * 1000)
    print("\n| Processes | Share of the CPU time |\n|---|---|")
    for kind, milliseconds in kinds.most_common():
        print(f"| {kind} | {milliseconds / kinds.total():.0%} |")


def main() -> int:
    spent = Spent()
    with kept_or_new_store() as store, sampling(lambda: note_time(spent)), memory_table(store):
        arguments = [sys.executable, "-m", "judgefarm", *sys.argv[1:], "--local", "--store", store]
        done = subprocess.run(arguments, stdout=sys.stderr, check=False)
    print_time(spent)
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
