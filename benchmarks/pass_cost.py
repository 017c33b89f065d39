"""What a passing case costs, against another installation such as the release before.

Both judge the same correct solutions, those written from the ticket alone, with their own judges.
They take turns, a share of the cases at a time, so that the machine's changing pace meets both.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, median

import psutil

from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.patches import make_patch
from judgefarm.cli.running import shard_of

TURNS = 4
# It uses only the public client, so that any release can run it.
JUDGE = """
import json, sys, judgefarm
from concurrent.futures import ThreadPoolExecutor
with judgefarm.Client(store=None) as client, ThreadPoolExecutor(int(sys.argv[1])) as threads:
    for line in sys.stdin:
        verdicts = threads.map(lambda case: client.judge(*case), json.loads(line))
        print(json.dumps([(v.task, v.status, v.duration_s) for v in verdicts]), flush=True)
"""


@dataclass
class Side:
    process: subprocess.Popen[str]
    seconds: dict[str, float] = field(default_factory=dict)
    cpu_seconds: float = 0

    def judge(self, cases: list[tuple[str, str]]) -> None:
        assert self.process.stdin and self.process.stdout
        before = _busy_seconds()
        print(json.dumps(cases), file=self.process.stdin, flush=True)
        for task, status, seconds in json.loads(self.process.stdout.readline()):
            assert status == "pass", f"{task}: {status}"
            self.seconds[task] = seconds
        self.cpu_seconds += _busy_seconds() - before


def _busy_seconds() -> float:
    """Of the whole machine, since a page's process is gone when its case ends."""
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="The other installation's Python.")
    parser.add_argument("--shard", metavar="I/N")
    options = parser.parse_args()
    tasks = [task for task in Catalog().select(suite="team-tasks") if not task.is_qa]
    cases = [
        (
            task.id,
            make_patch(task.base, task.solution("from-ticket").applied_to(task.base)).decode(),
        )
        for task in tasks[shard_of(options.shard)]
    ]
    with tempfile.TemporaryDirectory() as folder:
        commands = (
            [each, "-c", JUDGE, str(psutil.cpu_count())]
            for each in (options.python.absolute(), sys.executable)
        )
        pipes = subprocess.PIPE
        old, new = sides = [
            Side(subprocess.Popen(command, cwd=folder, stdin=pipes, stdout=pipes, text=True))
            for command in commands
        ]
        for turn in range(TURNS):
            for side in sides if turn % 2 else reversed(sides):
                side.judge(cases[turn::TURNS])
        for side in sides:
            side.process.communicate()
    print(f"{len(cases)} passing cases\n\n| A case | There | Here | Ratio |\n|---|---|---|---|")
    for name, there, here in (
        ("Slot time, mean", mean(old.seconds.values()), mean(new.seconds.values())),
        ("Slot time, median", median(old.seconds.values()), median(new.seconds.values())),
        ("CPU time, mean", old.cpu_seconds / len(cases), new.cpu_seconds / len(cases)),
    ):
        print(f"| {name} | {there:.1f} s | {here:.1f} s | {here / there:.2f} |")


if __name__ == "__main__":
    main()
