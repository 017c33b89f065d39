"""Every audit case on warm slots and with --cold. Arguments go on to `judgefarm audit`."""

import sys
from statistics import mean, median

from batches import report_problems, run_batch

from judgefarm.dispatch.pool import usable_cores
from judgefarm.model.batch import BatchResult


def row(name: str, batch: BatchResult, seconds: float) -> str:
    verdicts = [case.verdict for case in batch.cases]
    inside = [verdict.checkpoints_s for verdict in verdicts]
    outside = [verdict.duration_s - verdict.checkpoints_s for verdict in verdicts]
    figures = (f"{mean(inside):.2f}", f"{mean(outside):.2f}", f"{median(outside):.2f}")
    return f"| {name} | {seconds:.0f} s | {' s | '.join(figures)} s |"


def main() -> int:
    warm, warm_s = run_batch("audit", "--local", *sys.argv[1:])
    cold, cold_s = run_batch("audit", "--cold", *sys.argv[1:])
    same = sum(a.summary == b.summary for a, b in zip(warm.cases, cold.cases, strict=True))
    browser = warm.cases[0].verdict.environment.browser
    print(f"{len(warm.cases)} cases, {usable_cores()} cores, {browser}\n")
    print("| | Whole command | In checkpoints, mean | Outside them, mean | Outside them, median |")
    print("|---|---|---|---|---|")
    print(row("Warm", warm, warm_s))
    print(row("Cold", cold, cold_s))
    print(f"\nWarm is {cold_s / warm_s:.2f} times as fast. {same} verdicts are the same.")
    report_problems(warm)
    report_problems(cold)
    return max(warm.exit_status, cold.exit_status)


if __name__ == "__main__":
    sys.exit(main())
