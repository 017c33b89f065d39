"""The audit into an empty store, and again from that store. Arguments go on to both."""

import sys
import tempfile
from statistics import mean, median

from batches import report_problems, run_batch


def main() -> int:
    with tempfile.TemporaryDirectory() as store:
        fresh, fresh_s = run_batch("audit", "--local", *sys.argv[1:], store=store)
        stored, stored_s = run_batch("audit", "--local", *sys.argv[1:], store=store)
    seconds = [case.verdict.duration_s for case in fresh.cases]
    reused = sum(case.verdict.cached for case in stored.cases)
    print(f"{len(seconds)} cases in {fresh_s:.0f} s.")
    print(f"Slot time for a case: mean {mean(seconds):.2f} s, median {median(seconds):.2f} s.")
    print(f"Again, with {reused} from the store: {stored_s:.1f} s.")
    report_problems(fresh)
    return fresh.exit_status


if __name__ == "__main__":
    sys.exit(main())
