"""How often each 95% interval holds the true value, in seeded simulations.

Given a runs.jsonl file with a few pairs a task, it also draws experiments from that file.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

import judgefarm
from judgefarm.reports.measures import MAIN
from judgefarm.reports.statistics import (
    Ends,
    Values,
    bootstrap,
    difference_interval,
    jackknife,
    rate_interval,
)

SIZES = (5, 10, 20, 60)
JACKKNIFE_TRIALS = (20_000,) * 4
# At 5 tasks and their pairs, its coverage lies so near 93% that it takes more to tell the side.
CLOSE_TRIALS = (200_000, *JACKKNIFE_TRIALS[1:])
# Each of these takes 10,000 resamples.
BOOTSTRAP_TRIALS = (1000,) * 4
OTHER_TRIALS = (10_000,) * 4
RUNS_PER_SIDE = 3

Interval = Callable[[Values, Values], Ends | None]
Random = np.random.Generator
Trial = Callable[[Random, int], tuple[Ends | None, float]]
"""Draws that many tasks. Gives their interval, and the true value."""


class Simulation(NamedTuple):
    title: str
    settings: list[Trial]
    trials: Sequence[int] = OTHER_TRIALS
    """How many at each of the sizes."""


class Unevenness(NamedTuple):
    """Of tasks' totals where both passed: of the baseline's log, and of the ratio's log."""

    size_deviation: float
    effect_deviation: float
    correlation: float


# Fitted to 76 runs of DevBrowse Bench v1 (MIRASIM, INC., 2026, CC BY 4.0).
DEVBROWSE = {
    "duration_s": Unevenness(0.44, 0.32, -0.26),
    "model_requests": Unevenness(0.51, 0.24, -0.81),
    "input_tokens": Unevenness(0.66, 0.28, -0.79),
    "output_tokens": Unevenness(0.57, 0.22, -0.07),
    "browser_calls": Unevenness(0.54, 0.31, -0.79),
}


def pairs_in(file: Path) -> dict[str, list[Values]]:
    """For each metric and task: the pairs in which both passed, a row for each."""
    report = judgefarm.report(file)
    at = {(row["task"], row["rep"], row["arm"]): row for row in report["rows"]}
    tasks = defaultdict(list)
    for task, rep in sorted({place[:2] for place in at}):
        pair = [at[task, rep, report[side]] for side in ("baseline", "treatment")]
        if all(row["pass"] for row in pair):
            tasks[task].append(pair)
    return {
        name: [np.array([[r[name] for r in pair] for pair in own], float) for own in tasks.values()]
        for name in MAIN
    }


def totals_of(tasks: Sequence[Values]) -> Values:
    """The baseline's by task, and the treatment's."""
    return np.array([pairs.sum(axis=0) for pairs in tasks]).T


def with_pairs_redrawn(tasks: Sequence[Values]) -> Values:
    """The totals of every way to draw a task's pairs again. Each task keeps its weight."""
    ways = [np.array(list(product(pairs, repeat=len(pairs)))).sum(axis=1) for pairs in tasks]
    common = math.lcm(*map(len, ways))
    return np.concatenate([each.repeat(common // len(each), axis=0) for each in ways]).T


def fitted(totals: Values) -> Unevenness:
    size, effect = np.log(totals[0]), np.log(totals[1] / totals[0])
    values = size.std(ddof=1), effect.std(ddof=1), np.corrcoef(size, effect)[0, 1]
    return Unevenness(*(round(float(value), 2) for value in values))


def log_normal(interval: Interval, shape: Unevenness) -> Trial:
    size, effect, correlation = shape
    covariance = size * effect * correlation
    factor = np.linalg.cholesky([[size**2, covariance], [covariance, effect**2]])

    def trial(random: Random, tasks: int) -> tuple[Ends | None, float]:
        baseline, ratio = np.exp(factor @ random.standard_normal((2, tasks)))
        return interval(baseline, baseline * ratio), np.expm1(effect**2 / 2 + covariance)

    return trial


def drawn_from(interval: Interval, totals: Values) -> Trial:
    def trial(random: Random, tasks: int) -> tuple[Ends | None, float]:
        drawn = random.choice(totals, tasks, axis=1)
        return interval(drawn[0], drawn[1]), totals[1].sum() / totals[0].sum() - 1

    return trial


def chances() -> Iterator[Values]:
    """Kinds of suites: for each task, the baseline's chance to pass and the treatment's."""
    # As in DevBrowse's runs, the arms differ on one task in twelve.
    yield np.array([[0.2, *[1.0] * 11], [1.0] * 12])
    random = np.random.default_rng(0)
    difficulty = random.normal(0, 2, 1000)
    odds = np.exp([difficulty, difficulty + random.normal(0.5, 1, 1000)])
    yield odds / (1 + odds)
    yield np.array([[0.5] * 2, [0.6] * 2])


def difference(suite: Values) -> Trial:
    def trial(random: Random, tasks: int) -> tuple[Ends | None, float]:
        passed = random.binomial(RUNS_PER_SIDE, random.choice(suite, tasks, axis=1))
        gains, pairs = (passed[1] - passed[0]).astype(float), np.full(tasks, float(RUNS_PER_SIDE))
        return difference_interval(gains, pairs), (suite[1] - suite[0]).mean()

    return trial


def pass_rate(suite: Values, samples: int) -> Trial:
    def trial(random: Random, tasks: int) -> tuple[Ends | None, float]:
        shares = random.binomial(samples, random.choice(suite[0], tasks)) / samples
        return rate_interval(shares, samples * tasks), suite[0].mean()

    return trial


def coverage(trial: Trial, tasks: int, trials: int) -> float:
    random = np.random.default_rng(tasks)
    results = (trial(random, tasks) for _ in range(trials))
    return sum(bool(ends and ends[0] <= truth <= ends[1]) for ends, truth in results) / trials


def simulations(file: Path | None) -> Iterator[Simulation]:
    metrics = list(pairs_in(file).values()) if file else []
    shapes = [fitted(totals_of(tasks)) for tasks in metrics] or list(DEVBROWSE.values())
    for interval, trials in ((jackknife, JACKKNIFE_TRIALS), (bootstrap, BOOTSTRAP_TRIALS)):
        name = interval.__name__
        if metrics:
            redrawn = [drawn_from(interval, with_pairs_redrawn(tasks)) for tasks in metrics]
            many = CLOSE_TRIALS if interval is jackknife else trials
            yield Simulation(f"{name}, tasks and pairs", redrawn, many)
            whole = [drawn_from(interval, totals_of(tasks)) for tasks in metrics]
            yield Simulation(f"{name}, tasks only", whole, trials)
        yield Simulation(f"{name}, log-normal", [log_normal(interval, s) for s in shapes], trials)
    yield Simulation("difference in pass rate", [difference(suite) for suite in chances()])
    yield Simulation("pass rate", [pass_rate(suite, n) for suite in chances() for n in (1, 3, 10)])


def row(file: Path | None, number: int) -> str:
    """Takes a simulation's number, since its closures cannot be sent to another process."""
    title, settings, trials = list(simulations(file))[number]
    found = [
        [100 * coverage(each, *size) for each in settings]
        for size in zip(SIZES, trials, strict=True)
    ]
    cells = (f"{min(values):.1f} to {max(values):.1f}" for values in found)
    return f"| {title} | {' | '.join(cells)} |"


def main(file: Path | None = None) -> None:
    print(f"Percent covered, least to most, at {', '.join(map(str, SIZES))} tasks.", flush=True)
    with ProcessPoolExecutor() as pool:
        for line in pool.map(partial(row, file), range(len(list(simulations(file))))):
            print(line, flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
