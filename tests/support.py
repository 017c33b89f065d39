"""What the tests of commands share."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.patches import make_patch
from judgefarm.model.tree import Tree

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "tests/sample-catalog"
TASK = "mark-the-spot"
REFERENCE = SAMPLE / "tasks" / TASK / "reference.patch"


def solution(prepend="", files=None, task=TASK):
    """A patch that solves the sample task, with a script in front of it and other files."""
    folder = Catalog([SAMPLE]).task(task)
    solved = folder.solution().applied_to(folder.base)
    extra = {path: text.encode() for path, text in (files or {}).items()}
    if prepend:
        extra["src/main.js"] = f"{prepend}\n".encode() + solved.files["src/main.js"]
    return make_patch(folder.base, solved.changed(Tree(extra)))


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Cli:
    """Runs the real command in a folder of its own, on a copy of the sample catalog."""

    def __init__(self, folder, catalog):
        self.folder = folder
        self.catalog = catalog
        self.task = catalog / "tasks" / TASK
        self.program = [sys.executable, "-m", "judgefarm"]
        self.env = {k: v for k, v in os.environ.items() if k != "JUDGEFARM_STORE"}
        self.env |= {"JUDGEFARM_CATALOG": str(catalog), "TEST_FOLDER": str(folder)}

    def start(self, *arguments, env=None, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [*self.program, *map(str, arguments)]
        return subprocess.Popen(
            command, cwd=self.folder, env=self.env | (env or {}), **pipes | options
        )

    def run(self, *arguments, status=0, stdin=b"", env=None):
        process = self.start(*arguments, env=env)
        out, err = (stream.decode() for stream in process.communicate(stdin))
        assert process.returncode == status, f"{out}\n{err}"
        assert "Traceback" not in err
        return subprocess.CompletedProcess(arguments, status, out, err)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def edit(self, path, old, new):
        file = self.catalog / path
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    def processes(self):
        """Those that commands have started. Chrome's children hide their environment."""
        found = []
        for process in psutil.process_iter():
            try:
                if process.environ().get("TEST_FOLDER") == str(self.folder):
                    found += [process, *process.children(recursive=True)]
            except psutil.Error:
                continue
        return set(found)


def alive(processes):
    def runs(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False

    return [process for process in processes if runs(process)]


def with_argument(processes, text):
    def has(process):
        try:
            return text in " ".join(process.cmdline())
        except psutil.Error:
            return False

    return sorted(filter(has, processes), key=lambda process: process.pid)
