"""The audit on embedded slots and on a worker for each core, and again from each one's store.

Arguments go on to every audit.
"""

import sys
import tempfile

from batches import report_problems, run_batch
from farms import temporary_farm

from judgefarm.dispatch.pool import usable_cores
from judgefarm.model.batch import BatchResult


def audit(name: str, *options: str) -> tuple[BatchResult, float]:
    """Prints a row of the table, and returns the first audit with its seconds."""
    with tempfile.TemporaryDirectory() as store:
        batch, seconds = run_batch("audit", *options, store=store)
        again, again_s = run_batch("audit", *options, store=store)
    in_slots = sum(case.verdict.duration_s for case in batch.cases)
    reused = f"{again_s:.1f} s, {sum(case.verdict.cached for case in again.cases)} reused"
    print(f"| {name} | {seconds:.0f} s | {in_slots:.0f} s | {reused} |", flush=True)
    return batch, seconds


def main(*options: str) -> int:
    slots = usable_cores()
    print("| | Whole command | In slots, all cases | Again, from the store |\n|---|---|---|---|")
    embedded, embedded_s = audit("Embedded", "--local", f"--jobs={slots}", *options)
    with temporary_farm(slots):
        farm, farm_s = audit("Farm", *options)
    same = sum(a.summary == b.summary for a, b in zip(embedded.cases, farm.cases, strict=True))
    print(f"\nOn {slots} slots, the farm reaches {embedded_s / farm_s:.0%}.")
    print(f"{same} of {len(farm.cases)} verdicts are the same.")
    report_problems(embedded)
    report_problems(farm)
    return max(embedded.exit_status, farm.exit_status)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
