"""Starts a slot's process, holds it to each deadline, and ends it."""

import os
import selectors
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from judgefarm.judging.deadline import Deadline
from judgefarm.judging.inspection import Findings
from judgefarm.judging.job import Job
from judgefarm.sandbox.processes import kill_tree, output_tail
from judgefarm.toolchain.toolchain import Toolchain

SCRATCH_PREFIX = "judgefarm-slot-"
# The bundler's process grows by most of a megabyte with each build; a new one gives that back.
BUILDS_PER_PROCESS = 100


class SlotProcess:
    """Starts its process when it is needed, and again after a fault or its share of builds."""

    def __init__(self, toolchain: Toolchain) -> None:
        self._toolchain = toolchain
        self._process: subprocess.Popen[bytes] | None = None
        self._scratch = Path()
        self._builds = 0

    def inspect(self, job: Job, cancelled: threading.Event) -> Findings:
        deadline = Deadline(job)
        if self._process and self._process.poll() is not None:
            self.close()
        found = self._request(job, deadline, cancelled)
        self._builds += 1
        limit = 1 if job.environment.mode == "cold" else BUILDS_PER_PROCESS
        if found.verdict.fault in ("killed", "deadline") or self._builds >= limit:
            self.close()
        return found

    def close(self) -> None:
        process, self._process, self._builds = self._process, None, 0
        if process is None:
            return
        kill_tree(process)
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _request(self, job: Job, deadline: Deadline, cancelled: threading.Event) -> Findings:
        lines = [] if self._process else [self._toolchain.model_dump_json()]
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            process.stdin.write("\n".join([*lines, job.model_dump_json(), ""]).encode())
            process.stdin.flush()
        with selectors.DefaultSelector() as selector:
            selector.register(process.stdout, selectors.EVENT_READ)
            if error := deadline.wait(selector.select, cancelled):
                return Findings(verdict=error)
        if not (line := process.stdout.readline()).endswith(b"\n"):
            tail = output_tail((self._scratch / "stderr.log").read_bytes())
            reason = f"the slot's process ended. {tail}".strip()
            return Findings(verdict=job.error("killed", reason))
        return Findings.model_validate_json(line)

    def _start(self) -> subprocess.Popen[bytes]:
        _remove_stale_scratch()
        self._scratch = Path(tempfile.mkdtemp(prefix=f"{SCRATCH_PREFIX}{os.getpid()}-")).resolve()
        with (self._scratch / "stderr.log").open("wb") as log:
            return subprocess.Popen(
                # -P: a file in the working folder must not shadow a module of ours.
                [sys.executable, "-P", "-m", "judgefarm.judging", self._scratch],
                env=os.environ | {"TMPDIR": str(self._scratch), "TZ": "UTC", "PYTHONHASHSEED": "0"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                # Ctrl-C is for the parent, which then ends its slots in good order.
                start_new_session=True,
            )


def _remove_stale_scratch() -> None:
    """Removes the scratch folders of slots that were killed together with their parent."""
    for folder in Path(tempfile.gettempdir()).glob(f"{SCRATCH_PREFIX}*"):
        owner = folder.name.removeprefix(SCRATCH_PREFIX).partition("-")[0]
        if owner.isdigit() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(folder, ignore_errors=True)
