"""Every audit case on embedded slots, and on as many in containers. Arguments go on to both."""

import sys

from batches import report_problems, run_batch
from farms import temporary_farm

from judgefarm.dispatch.pool import usable_cores


def main() -> int:
    embedded, embedded_s = run_batch("audit", "--local", *sys.argv[1:])
    with temporary_farm(usable_cores()):
        farm, farm_s = run_batch("audit", *sys.argv[1:])
    same = sum(a.summary == b.summary for a, b in zip(embedded.cases, farm.cases, strict=True))
    print(f"{len(farm.cases)} cases, {usable_cores()} slots\n")
    print("| | Whole command | In slots, all cases |\n|---|---|---|")
    for name, batch, seconds in (("Embedded", embedded, embedded_s), ("Farm", farm, farm_s)):
        in_slots = sum(case.verdict.duration_s for case in batch.cases)
        print(f"| {name} | {seconds:.0f} s | {in_slots:.0f} s |")
    print(f"\nThe farm reaches {embedded_s / farm_s:.0%}. {same} verdicts are the same.")
    report_problems(embedded)
    report_problems(farm)
    return max(embedded.exit_status, farm.exit_status)


if __name__ == "__main__":
    sys.exit(main())
