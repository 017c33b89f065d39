"""Runs a batch as a user does, by default into a store that is thrown away."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

from judgefarm.model.batch import BatchResult


@contextmanager
def kept_or_new_store() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as empty:
        yield os.getenv("JUDGEFARM_STORE") or empty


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
