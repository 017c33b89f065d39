"""Computes 95% intervals over tasks. Runs of one task are correlated, so each row is a task.

The order of the tasks decides the bootstrap's draws, so callers sort them.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, betaincinv, stdtrit

Values = NDArray[np.float64]
Ends = tuple[float, float]
Counts = tuple[int, int]
"""The numbers of passes and of attempts."""

TAIL = 0.025
RESAMPLES = 10_000
DRAWS_AT_ONCE = 2_000_000
POWER = 0.8
SEED = 0
LARGEST_EXPONENT = 700


def jackknife(baseline: Values, treatment: Values) -> Ends | None:
    """Returns the interval of the change in the total, by Student's t on the log of the ratio.

    Returns None if a side's total is zero once some task is left out.
    """
    under, over = baseline.sum() - baseline, treatment.sum() - treatment
    if not (under > 0).all() or not (over > 0).all():
        return None
    centre = math.log(treatment.sum() / baseline.sum())
    margin = _margin(np.log(over / under))
    return math.expm1(centre - margin), math.expm1(min(centre + margin, LARGEST_EXPONENT))


def bootstrap(baseline: Values, treatment: Values) -> Ends | None:
    """Returns the interval of the change in the total, as percentiles of resampled tasks.

    Returns None if so many resamples have a baseline of zero that the interval has no upper end.
    """
    tasks = len(baseline)
    # The legacy generator, since only its stream is the same in every release of NumPy.
    random = np.random.RandomState(SEED)
    step = max(1, DRAWS_AT_ONCE // tasks)
    ratios = []
    for start in range(0, RESAMPLES, step):
        drawn = random.randint(tasks, size=(min(step, RESAMPLES - start), tasks), dtype=np.int32)
        under, over = baseline[drawn].sum(axis=1), treatment[drawn].sum(axis=1)
        ratios.append(np.divide(over, under, out=np.full(len(under), np.inf), where=under > 0))
    low, high = np.quantile(np.concatenate(ratios), [TAIL, 1 - TAIL], method="inverted_cdf")
    return (float(low) - 1, float(high) - 1) if np.isfinite(high) else None


def detectable_change(earlier: Sequence[Values], sizes: Sequence[int], kept: float) -> float | None:
    """Returns the smallest rise that the jackknife finds in four of five experiments.

    `earlier` has a row of two values for each earlier pair, by task. `sizes` has each new task's
    number of pairs, of which the share `kept` will count. The earlier pairs' variance is split, as
    in a one-way analysis, into the part between tasks and the part that repeats average out.
    Returns None with fewer than two tasks on either side, or with a total of zero.
    """
    planned = np.array(sizes, float)
    tasks = float((1 - (1 - kept) ** planned).sum())
    if len(earlier) < 2 or tasks < 2 or not (means := np.concatenate(earlier).mean(axis=0)).all():
        return None
    # To first order, the log of the ratio of the totals is the mean of these.
    groups = [each / means @ (-1, 1) for each in earlier]
    counts = np.array(list(map(len, groups)))
    pairs, degrees = counts.sum(), len(groups) - 1
    among = sum(len(each) * each.mean() ** 2 for each in groups) / degrees
    # Without repeats the parts cannot be told apart, and then no gain from repeats is promised.
    within = sum(len(each) * each.var() for each in groups) / max(1, pairs - len(groups))
    between = max(0, among - within) * degrees / (pairs - (counts**2).sum() / pairs)
    counted = kept * planned
    variance = between * (counted**2 + counted * (1 - kept)).sum() + within * counted.sum()
    errors = _t(tasks - 1) + float(stdtrit(tasks - 1, POWER))
    return math.expm1(min(errors * math.sqrt(variance) / counted.sum(), LARGEST_EXPONENT))


def difference_interval(gains: Values, pairs: Values) -> Ends:
    """Returns the interval of a difference in pass rate, from each task's pairs and net passes.

    The arms often differ on few tasks or none, and a plain jackknife would then claim certainty. So
    it gets two more tasks, one won outright by each arm, as in Bonett and Price's interval for
    paired proportions.
    """
    estimate = float(gains.sum() / pairs.sum())
    size = pairs.mean()
    gains, pairs = np.append(gains, [size, -size]), np.append(pairs, [size, size])
    centre = float(gains.sum() / pairs.sum())
    margin = _margin((gains.sum() - gains) / (pairs.sum() - pairs))
    return max(-1, min(estimate, centre - margin)), min(1, max(estimate, centre + margin))


def rate_interval(shares: Values, samples: float) -> Ends:
    """Returns the Clopper-Pearson interval of the mean share, at Korn and Graubard's sample size.

    That effective size lies between the number of tasks (if their samples agree) and `samples`.
    """
    tasks, rate = len(shares), float(shares.mean())
    size = float(tasks)
    if 0 < rate < 1:
        variance = max(float(shares.var(ddof=1)) / tasks, rate * (1 - rate) / samples)
        size = max(size, rate * (1 - rate) / variance * (_t(samples - 1) / _t(tasks - 1)) ** 2)
    return clopper_pearson(rate * size, size)


def clopper_pearson(hits: float, size: float) -> Ends:
    low = betaincinv(hits, size - hits + 1, TAIL) if hits > 0 else 0
    high = betaincinv(hits + 1, size - hits, 1 - TAIL) if hits < size else 1
    return float(low), float(high)


def chance_of_drop(cells: Iterable[tuple[Counts, Counts]]) -> Fraction:
    """Returns the chance that a candidate as good as its baseline passes so seldom in these cells.

    For one cell this is Fisher's one-sided test, and for several its stratified form. It is exact,
    since three of three against none of three lies right on the usual threshold.
    """
    ways, observed = Counter({0: 1}), 0
    for (their_passes, theirs), (passes, tries) in cells:
        observed, total = observed + passes, their_passes + passes
        possible = range(max(0, total - theirs), min(total, tries) + 1)
        here = {k: math.comb(tries, k) * math.comb(theirs, total - k) for k in possible}
        before, ways = ways, Counter[int]()
        for (so_far, many), (more, each) in product(before.items(), here.items()):
            ways[so_far + more] += many * each
    return Fraction(sum(many for sum_, many in ways.items() if sum_ <= observed), ways.total())


def sign_test(lost: int, won: int) -> float:
    """Returns the chance that an arm as good as its baseline wins so few of the unequal pairs."""
    return float(bdtr(won, lost + won, 0.5))


def pass_at(k: int, samples: int, passed: int) -> float:
    """Returns the chance that at least one of k samples, drawn without replacement, passed."""
    return 1 - math.comb(samples - passed, k) / math.comb(samples, k)


def _margin(each_left_out: Values) -> float:
    degrees = len(each_left_out) - 1
    return _t(degrees) * math.sqrt(degrees * each_left_out.var())


def _t(degrees: float) -> float:
    return float(stdtrit(degrees, 1 - TAIL))
