"""How often a gate is red, green or without evidence, in seeded simulations of known changes."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
from interval_coverage import DEVBROWSE, RUNS_PER_SIDE

from judgefarm.model.reports.pairs import Gate, PairSettings
from judgefarm.model.run import Run
from judgefarm.reports.gates import decide_gates
from judgefarm.reports.totals import Pair, Pairs

SIZES = (10, 60)
TRIALS = 1000
TIME = Gate(metric="duration_s", limit=0.1)
RATE = Gate(metric="pass_rate", limit=-0.1)
PASS_RATE = 0.9
UNMEASURED = dict.fromkeys(("model_requests", "input_tokens", "output_tokens", "browser_calls"))


class Truth(NamedTuple):
    title: str
    gate: Gate
    slower: float = 0
    drop: float = 0
    errors: float = 0
    """The share of the treatment's runs that end in an error."""


TRUTHS = (
    Truth("No change", TIME),
    Truth("No change, 2% errors", TIME, errors=0.02),
    Truth("20% slower", TIME, slower=0.2),
    Truth("30% slower", TIME, slower=0.3),
    Truth("As fast, passes 30 points less", TIME, drop=0.3),
    Truth("No change", RATE),
    Truth("No change, 2% errors", RATE, errors=0.02),
    Truth("Passes 20 points less", RATE, drop=0.2),
    Truth("The same, as errors", RATE, errors=0.2 / PASS_RATE),
)


def simulated_pairs(random: np.random.Generator, truth: Truth, tasks: int) -> list[Pair]:
    """Tasks differ in size, and in how the arms compare on them, as much as DevBrowse's do."""
    shape = DEVBROWSE["duration_s"]

    def run(task: int, rep: int, arm: str, seconds: float, rate: float, errors: float) -> Run:
        passes = random.random() < rate
        status = "error" if random.random() < errors else "pass" if passes else "fail"
        place = {"task": str(task), "rep": rep, "arm": arm}
        outcome = {"status": status, "pass": status == "pass", "duration_s": seconds}
        return Run.model_validate(place | outcome | UNMEASURED)

    pairs = []
    for task in range(tasks):
        size = random.lognormal(0, shape.size_deviation)
        centre = math.log1p(truth.slower) - shape.effect_deviation**2 / 2
        ratio = random.lognormal(centre, shape.effect_deviation)
        pairs += [
            Pair(
                run(task, rep, "old", size, PASS_RATE, 0),
                run(task, rep, "new", size * ratio, PASS_RATE - truth.drop, truth.errors),
            )
            for rep in range(RUNS_PER_SIDE)
        ]
    return pairs


def exit_statuses(truth: Truth, tasks: int) -> Counter[int]:
    random = np.random.default_rng(tasks)
    settings = PairSettings(baseline="old", treatment="new", gates=(truth.gate,))
    statuses = Counter[int]()
    for _ in range(TRIALS):
        pairs = simulated_pairs(random, truth, tasks)
        (gate,) = decide_gates(Pairs(pairs, settings), [run for pair in pairs for run in pair])
        statuses[gate.exit_status] += 1
    return statuses


def main() -> None:
    print(f"Percent that exit 0 / 1 / 3, at {' and '.join(map(str, SIZES))} tasks.")
    for truth in TRUTHS:
        found = (exit_statuses(truth, tasks) for tasks in SIZES)
        cells = (" / ".join(f"{100 * each[n] / TRIALS:.1f}" for n in (0, 1, 3)) for each in found)
        gate = f"`{truth.gate.metric}:{truth.gate.limit:+.0%}`"
        print(f"| {gate} | {truth.title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
