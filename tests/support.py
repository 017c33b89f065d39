"""What the tests of commands share."""

import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import psutil
import pytest

from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.catalog import Catalog
from judgefarm.model.tree import Tree

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "tests/sample-catalog"
TASK = "mark-the-spot"
JUDGE = f"tasks/{TASK}/judge.py"
REFERENCE = SAMPLE / "tasks" / TASK / "reference.patch"
HIDDEN = "document.querySelector('p').hidden = true;"
MARKUP = '<img src=x onerror="document.title=1"></svg></pre><script>document.title=1</script>'


def solution(prepend="", files=None, task=TASK):
    """A patch that solves the sample task, with a script in front of it and other files."""
    folder = Catalog([SAMPLE]).task(task)
    solved = folder.solution().applied_to(folder.base)
    extra = {path: text.encode() for path, text in (files or {}).items()}
    if prepend:
        extra["src/main.js"] = f"{prepend}\n".encode() + solved.files["src/main.js"]
    return make_patch(folder.base, solved.changed(Tree(extra)))


def prediction(patch, model="model", task=TASK):
    text = patch.decode() if isinstance(patch, bytes) else patch
    return {"instance_id": task, "model_name_or_path": model, "model_patch": text}


def run(task, arm, seconds=100, rep=1, status="pass", **fields):
    """A row of runs.jsonl."""
    measures = {"model_requests": 10, "input_tokens": 1000, "output_tokens": 50, "browser_calls": 5}
    return {
        "task": task,
        "arm": arm,
        "rep": rep,
        "status": status,
        "pass": status == "pass",
        "duration_s": seconds,
        **measures,
        **fields,
    }


def pairs(*seconds, **fields):
    """Rows for a task each, from the seconds of its arms `a` and `b`."""
    return [
        run(f"task-{number}", arm, time, **fields)
        for number, times in enumerate(seconds)
        for arm, time in zip("ab", times, strict=True)
    ]


def write_rows(file, rows):
    file.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return file


def read_rows(text):
    return [json.loads(line) for line in text.splitlines()]


def another_release(folder):
    """The variables under which commands run with a kit that differs."""
    other = shutil.copytree(ROOT / "judges", folder / "other-release")
    with (other / "judgefarm_kit/user.py").open("a") as file:
        file.write("# another release\n")
    return {"PYTHONPATH": str(other)}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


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
        self._started = []
        self.program = [sys.executable, "-m", "judgefarm"]
        self.env = {k: v for k, v in os.environ.items() if k != "JUDGEFARM_STORE"}
        self.env |= {"JUDGEFARM_CATALOG": str(catalog), "TEST_FOLDER": str(folder)}

    def start(self, *arguments, env=None, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [*self.program, *map(str, arguments)]
        process = subprocess.Popen(
            command, cwd=self.folder, env=self.env | (env or {}), **pipes | options
        )
        self._started.append(process)
        return process

    def close(self):
        for process in self._started:
            process.kill()
            process.wait()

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

    def predictions(self, rows):
        """The arguments that judge these rows."""
        file = self.folder / f"predictions-{uuid4().hex[:6]}.jsonl"
        return "judge", "--predictions", write_rows(file, rows)

    def mixed(self, number):
        """The arguments for new candidates that pass and fail in turn, and those outcomes."""
        rows = [prediction(solution(f"{HIDDEN * (n % 2)} // {uuid4()}")) for n in range(number)]
        outcomes = [("fail", "local_time") if n % 2 else ("pass", None) for n in range(number)]
        return self.predictions(rows), outcomes

    def flip_judge(self):
        """From now on the status must be hidden."""
        self.edit(
            JUDGE,
            'expect(in_tokyo.role("status").content, "the status").to_contain("19:00")',
            'expect(in_tokyo.role("status").count, "statuses").to_equal(0)',
        )

    def slow_down(self, seconds):
        self.edit(
            JUDGE,
            '    user.open("/")',
            f'    __import__("time").sleep({seconds})\n    user.open("/")',
        )

    def gate(self):
        """Holds every case that reaches the judge, until the function that it returns is called."""
        file = self.folder / "gate"
        wait = (
            f'while not __import__("os").path.exists({str(file)!r}): __import__("time").sleep(0.1)'
        )
        self.edit(JUDGE, '    user.open("/")', f'    {wait}\n    user.open("/")')
        return file.touch

    def view(self):
        """The address of a new viewer."""
        return self.start("view", "--port", 0).stdout.readline().decode().strip()

    def attempts(self, store=".judgefarm"):
        """Every verdict in a store, in order."""
        with closing(sqlite3.connect(self.folder / store / "store.db")) as database:
            rows = database.execute("select record from attempts order by number").fetchall()
        return [json.loads(record) for (record,) in rows]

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


def outcomes(batch):
    return [(case["verdict"]["status"], case["verdict"]["first_failed"]) for case in batch["cases"]]


def finish(process, status=0):
    """The JSON that a started command prints, and its notices."""
    out, err = (stream.decode() for stream in process.communicate())
    assert process.returncode == status, f"{out}\n{err}"
    assert "Traceback" not in err
    return json.loads(out or "null"), err


def in_namespaces(program, setup, *kinds):
    """A program that runs in namespaces of its own, after a shell line has arranged them."""
    prefix = ["unshare", "--map-root-user", *kinds, "sh", "-c", f'{setup} && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*prefix, "true"], check=False).returncode:
        pytest.skip("this user cannot make namespaces, or iproute2 is not installed")
    return [*prefix, *program]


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
