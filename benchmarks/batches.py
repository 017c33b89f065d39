"""Runs a batch as a user does, by default into a store that is thrown away."""

import subprocess
import sys
import tempfile
import time

from judgefarm.model.batch import BatchResult


def run_batch(*arguments: str, store: str | None = None) -> tuple[BatchResult, float]:
    """The results, and the wall time of the whole command."""
    with tempfile.TemporaryDirectory() as empty:
        store = store or empty
        command = [sys.executable, "-m", "judgefarm", *arguments, "--json", "--store", store]
        began = time.monotonic()
        done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        seconds = time.monotonic() - began
    if not done.stdout:
        sys.exit(done.returncode)
    return BatchResult.model_validate_json(done.stdout, extra="ignore"), seconds


def report_problems(batch: BatchResult) -> None:
    for case in batch.cases:
        if case.exit_status:
            print(f"{case.task} {case.candidate}: {case.summary}: {case.verdict.reason}")
