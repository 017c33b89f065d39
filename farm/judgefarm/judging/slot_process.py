"""A slot from the outside, where it is started, given its deadline and ended."""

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
from judgefarm.model.verdict import Fault
from judgefarm.sandbox.processes import kill_tree
from judgefarm.toolchain.toolchain import Toolchain

SCRATCH_PREFIX = "judgefarm-slot-"
POLL_S = 0.1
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
        found = self._ask(job, deadline, cancelled)
        self._builds += 1
        most = 1 if job.environment.mode == "cold" else BUILDS_PER_PROCESS
        if found.verdict.fault in ("killed", "deadline") or self._builds >= most:
            self.close()
        return found

    def close(self) -> None:
        process, self._process, self._builds = self._process, None, 0
        if process is None:
            return
        kill_tree(process)
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _ask(self, job: Job, deadline: Deadline, cancelled: threading.Event) -> Findings:
        def error(fault: Fault, reason: str) -> Findings:
            return Findings(verdict=job.error(fault, reason))

        lines = [] if self._process else [self._toolchain.model_dump_json()]
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            process.stdin.write("\n".join([*lines, job.model_dump_json(), ""]).encode())
            process.stdin.flush()
        with selectors.DefaultSelector() as selector:
            selector.register(process.stdout, selectors.EVENT_READ)
            while not selector.select(POLL_S):
                if cancelled.is_set():
                    return error("killed", "the case was cancelled")
                if verdict := deadline.error_if_passed():
                    return Findings(verdict=verdict)
        if not (line := process.stdout.readline()).endswith(b"\n"):
            said = (self._scratch / "stderr.log").read_text(errors="replace").strip()[-600:]
            return error("killed", f"the slot's process ended. {said}".strip())
        return Findings.model_validate_json(line)

    def _start(self) -> subprocess.Popen[bytes]:
        _sweep()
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


def _sweep() -> None:
    """Remove the scratch folders of slots that were killed together with their parent."""
    for folder in Path(tempfile.gettempdir()).glob(f"{SCRATCH_PREFIX}*"):
        owner = folder.name.removeprefix(SCRATCH_PREFIX).partition("-")[0]
        if owner.isdigit() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(folder, ignore_errors=True)
