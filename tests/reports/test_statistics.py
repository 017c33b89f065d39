from itertools import combinations

import interval_coverage as simulation
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from judgefarm.reports.statistics import (
    bootstrap,
    difference_interval,
    jackknife,
    pass_at,
    rate_interval,
)

totals = st.lists(st.tuples(*[st.floats(1, 1000)] * 2), min_size=3, max_size=30).map(
    lambda rows: np.array(rows).T
)
outcomes = st.lists(
    st.integers(1, 5).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))),
    min_size=2,
    max_size=30,
).map(lambda rows: np.array(rows, dtype=float).T)


@given(totals)
def test_the_jackknife_is_its_definition(totals):
    baseline, treatment = totals
    n = len(baseline)
    left_out = np.log(
        [np.delete(treatment, i).sum() / np.delete(baseline, i).sum() for i in range(n)]
    )
    error = np.sqrt((n - 1) / n * ((left_out - left_out.mean()) ** 2).sum())
    ends = np.log(treatment.sum() / baseline.sum()) + stats.t.ppf([0.025, 0.975], n - 1) * error
    assert jackknife(baseline, treatment) == pytest.approx(np.expm1(ends), rel=1e-12, abs=1e-9)


@given(totals, st.floats(0.001, 1000))
def test_units_do_not_matter_and_swapping_the_arms_inverts_the_interval(totals, unit):
    low, high = jackknife(*totals)
    assert jackknife(*totals * unit) == pytest.approx((low, high), rel=1e-9, abs=1e-9)
    assert jackknife(*totals[::-1]) == pytest.approx(
        (1 / (1 + high) - 1, 1 / (1 + low) - 1), rel=1e-4, abs=1e-9
    )


def test_the_bootstrap_agrees_with_scipys_and_repeats_itself():
    baseline, treatment = np.random.default_rng(1).lognormal(size=(2, 40))
    theirs = stats.bootstrap(
        (baseline, treatment),
        lambda b, t, axis: t.sum(axis) / b.sum(axis) - 1,
        paired=True,
        method="percentile",
        rng=1,
    )
    assert bootstrap(baseline, treatment) == pytest.approx(
        tuple(theirs.confidence_interval), abs=0.03
    )
    assert bootstrap(baseline, treatment) == bootstrap(baseline, treatment)


@pytest.mark.parametrize("interval", [jackknife, bootstrap])
def test_a_total_that_rests_on_one_task_has_no_interval(interval):
    assert interval(np.array([5.0, 0, 0]), np.array([1.0, 2, 3])) is None


@given(outcomes)
def test_intervals_on_pass_rates_hold_their_estimate_and_never_claim_certainty(outcomes):
    passed, samples = outcomes
    low, high = rate_interval(passed / samples, samples.sum())
    assert 0 <= low <= (passed / samples).mean() <= high <= 1
    assert high - low > 0.02
    gains = 2 * passed - samples
    low, high = difference_interval(gains, samples)
    assert -1 <= low <= gains.sum() / samples.sum() <= high <= 1
    assert high - low > 0.02
    assert difference_interval(-gains, samples) == pytest.approx((-high, -low))


@pytest.mark.parametrize("passed", [0, 7, 20])
def test_with_one_sample_a_task_the_interval_is_clopper_pearsons(passed):
    shares = (np.arange(20) < passed).astype(float)
    assert rate_interval(shares, 20) == pytest.approx(
        tuple(stats.binomtest(passed, 20).proportion_ci())
    )


@given(st.lists(st.booleans(), min_size=1, max_size=8), st.data())
def test_pass_at_k_is_the_share_of_subsets_with_a_pass(samples, data):
    k = data.draw(st.integers(1, len(samples)))
    assert pass_at(k, len(samples), sum(samples)) == pytest.approx(
        np.mean([any(some) for some in combinations(samples, k)])
    )


@pytest.mark.parametrize("tasks", simulation.SIZES)
def test_on_tasks_of_one_size_the_default_interval_covers_95_percent(tasks):
    trial = simulation.log_normal(jackknife, simulation.Unevenness(0.01, 0.1, 0))
    assert simulation.coverage(trial, tasks, 4000) == pytest.approx(0.95, abs=0.012)


@pytest.mark.thorough
def test_on_the_published_tasks_and_pairs_it_covers_93_percent_or_more(devbrowse):
    for pairs in simulation.pairs_in(devbrowse).values():
        trial = simulation.drawn_from(jackknife, simulation.with_pairs_redrawn(pairs))
        for tasks, trials in zip(simulation.SIZES, simulation.CLOSE_TRIALS, strict=True):
            assert simulation.coverage(trial, tasks, trials) >= 0.93


def test_the_log_normal_tasks_are_as_uneven_as_the_published_ones(devbrowse):
    metrics = simulation.pairs_in(devbrowse).items()
    shapes = {name: simulation.fitted(simulation.totals_of(pairs)) for name, pairs in metrics}
    assert shapes == simulation.DEVBROWSE
