"""How many tasks `generate` makes in an hour, and how soon `judge` starts among 10,000 of them.

Arguments go on to `generate`. The large catalog repeats the new rows under other ids.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from judgefarm.catalog.generated import FOLDER, ROWS

SAMPLE = ("--count", "24", "--seed", "1")
MANY, REPEATS = 10_000, 5


def judgefarm(folder: Path, *arguments: str, stdin: bytes = b"") -> tuple[float, bytes]:
    began, command = time.monotonic(), [sys.executable, "-m", "judgefarm", *arguments]
    options = ["--local", "--json", "--store", "store"]
    done = subprocess.run([*command, *options], cwd=folder, input=stdin, stdout=subprocess.PIPE)
    return time.monotonic() - began, done.stdout or sys.exit(done.returncode)


def judge_starts_in(folder: Path, catalog: str, task: str) -> float:
    """Times a whole `judge` of a candidate that does not apply, and so needs no browser."""
    arguments = "judge", task, "-", "--catalog", catalog
    return median(judgefarm(folder, *arguments, stdin=b"No patch")[0] for _ in range(REPEATS))


def main(*arguments: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        seconds, output = judgefarm(folder, "generate", "--out", "few", *(arguments or SAMPLE))
        made, dropped = len(json.loads(output)["tasks"]), json.loads(output)["dropped"]
        print(f"{made} tasks in {seconds:.0f} s: {made / seconds * 3600:.0f} an hour. {dropped=}")

        file = shutil.copytree(folder / "few", folder / "many") / FOLDER / ROWS
        rows = [json.loads(line) for line in file.read_text().splitlines()]
        copies = (row | {"id": f"copy-{n}"} for n, row in enumerate(cycle(rows)))
        with file.open("a") as rest:
            rest.writelines(f"{json.dumps(row)}\n" for row in islice(copies, MANY - made))
        few, many = (judge_starts_in(folder, each, rows[0]["id"]) for each in ("few", "many"))
        size = f"{MANY:,} tasks ({file.stat().st_size / 1e6:.0f} MB)"
        print(f"`judge` takes {many:.2f} s among {size}, and {few:.2f} s among {made}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
