"""What a passing case costs, against the first release, which is installed from git's history.

Both judge the same correct solutions, those written from the ticket alone, with their own judges
and their default number of slots. A third side is this installation with the release's tasks and no
regression checks, so that only the engines differ.

They take turns, a share of the cases at a time, so that the machine's changing pace meets them all.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
from venvs import venv_with

from judgefarm.api.harness import shard_of
from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.catalog import Catalog
from judgefarm.toolchain.cache import cache_folder, install_once

RELEASE = "83c6dc7"
TURNS = 2
# It uses only the public client, so that any release can run it.
JUDGE = """
import json, sys, judgefarm
with judgefarm.Client(store=None) as client:
    for line in sys.stdin:
        verdicts = client.judge_many(json.loads(line))
        print(json.dumps([(v.task, v.status) for v in verdicts]), flush=True)
"""
SAME_CHECKPOINTS = """
import functools, judgefarm.api.client as client
from judgefarm.catalog.tasks import TaskFolder
TaskFolder.regression_checks = ()
client.Client = functools.partial(client.Client, catalogs=[{catalog!r}])
"""


@dataclass
class Side:
    process: subprocess.Popen[str]
    wall_seconds: float = 0
    cpu_seconds: float = 0

    def judge(self, cases: list[tuple[str, str]]) -> None:
        assert self.process.stdin and self.process.stdout
        began, before = time.monotonic(), _busy_seconds()
        print(json.dumps(cases), file=self.process.stdin, flush=True)
        for task, status in json.loads(self.process.stdout.readline()):
            assert status == "pass", f"{task}: {status}"

        self.wall_seconds += time.monotonic() - began
        self.cpu_seconds += _busy_seconds() - before


def _busy_seconds() -> float:
    """Of the whole machine, since a page's process is gone when its case ends."""
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


def release_source() -> Path:
    folder = cache_folder("programs") / f"judgefarm-{RELEASE}"

    def extract() -> None:
        archive = subprocess.check_output(
            ["git", "archive", RELEASE], cwd=Path(__file__).parents[1]
        )
        subprocess.run(["tar", "--extract"], input=archive, cwd=folder, check=True)

    return install_once(folder, extract)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shard", metavar="I/N", help="A part of the 47 solutions.")
    tasks = [task for task in Catalog().select(suite="team-tasks") if not task.is_qa]
    cases = [
        (
            task.id,
            make_patch(task.base, task.solution("from-ticket").applied_to(task.base)).decode(),
        )
        for task in tasks[shard_of(parser.parse_args().shard)]
    ]
    source = release_source()
    released = venv_with(str(source), f"--constraint={source}/constraints.txt") / "bin/python"
    same_checkpoints = SAME_CHECKPOINTS.format(catalog=str(source))
    programs = {
        f"Commit {RELEASE}": (str(released), JUDGE),
        "Today": (sys.executable, JUDGE),
        "Today, with that commit's checkpoints": (sys.executable, same_checkpoints + JUDGE),
    }
    with tempfile.TemporaryDirectory() as folder:
        # So that nothing is installed while the clock runs.
        for python in (str(released), sys.executable):
            doctor = [python, "-m", "judgefarm", "doctor", "--fix"]
            subprocess.run(doctor, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        sides = [_start(python, program, folder) for python, program in programs.values()]
        for turn in range(TURNS):
            for side in sides if turn % 2 else reversed(sides):
                side.judge(cases[turn::TURNS])
        for side in sides:
            side.process.communicate()
    print(f"{len(cases)} passing cases\n\n| For a case | Wall time | CPU time |\n|---|---|---|")
    figures = [(side.wall_seconds / len(cases), side.cpu_seconds / len(cases)) for side in sides]
    for name, own in zip(programs, figures, strict=True):
        pairs = zip(own, figures[0], strict=True)
        print(f"| {name} | {' | '.join(f'{s:.1f} s ({s / there:.2f})' for s, there in pairs)} |")


def _start(python: str, program: str, folder: str) -> Side:
    command, pipe = [python, "-c", program], subprocess.PIPE
    return Side(subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True))


if __name__ == "__main__":
    main()
