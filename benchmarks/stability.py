"""Repeats selftest and audit while every core is kept busy for half of the time.

Arguments go on to both commands; the default is `--repeat 5`. Set JUDGEFARM_STORE to keep the
attempts and their evidence.
"""

import multiprocessing
import sys
import time

from batches import kept_or_new_store, report_problems, run_batch
from memory import memory_table

from judgefarm.dispatch.pool import usable_cores

# Shorter than most cases and out of step with them, so that the load comes and goes within one.
PHASE_S = 3.7


def hog() -> None:
    parent = multiprocessing.parent_process()
    while parent and parent.is_alive():
        while time.time() % (2 * PHASE_S) < PHASE_S:
            pass
        time.sleep(0.02)


def main() -> int:
    for _ in range(usable_cores()):
        multiprocessing.get_context("spawn").Process(target=hog, daemon=True).start()
    status = 0
    for command in ("selftest", "audit"):
        arguments = command, "--local", "--repeat", "5", *sys.argv[1:]
        with kept_or_new_store() as store, memory_table(store):
            batch, seconds = run_batch(*arguments, store=store)
        attempts = sum(case.attempts for case in batch.cases)
        unstable = sum(case.unstable for case in batch.cases)
        wrong = sum(not case.as_expected for case in batch.cases)
        print(
            f"{command}: {len(batch.cases)} cases, {attempts} attempts, {unstable} unstable, "
            f"{wrong} not as expected ({seconds:.0f} s)",
            flush=True,
        )
        report_problems(batch)
        status = max(status, batch.exit_status)
    return status


if __name__ == "__main__":
    sys.exit(main())
