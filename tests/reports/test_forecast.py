"""The plan of `--dry-run`, against simulated experiments."""

import numpy as np
import pytest

from judgefarm.catalog.runs import read_runs
from judgefarm.model.run import Price
from judgefarm.reports.forecast import forecast
from judgefarm.reports.rows import group_by
from judgefarm.reports.selection import both_passed, paired
from judgefarm.reports.statistics import detectable_change, jackknife
from judgefarm.store.experiments import run_of
from support import run

EXPERIMENTS = 1500


def power(draw, change):
    """The share of experiments that find a rise. `draw` gives each task's two totals."""
    ends = (jackknife(a, b * (1 + change)) for a, b in (draw().T for _ in range(EXPERIMENTS)))
    return np.mean([low > 0 for low, _ in ends])


@pytest.mark.parametrize(("tasks", "repeats", "kept"), [(10, 3, 1), (50, 1, 1), (30, 8, 0.7)])
def test_the_detectable_change_is_found_four_times_in_five(tasks, repeats, kept):
    random = np.random.RandomState(0)

    def pairs(tasks, repeats):
        size, leaning = random.normal(0, 0.3, (tasks, 1, 1)), random.normal(0, 0.1, (tasks, 1, 2))
        noise = random.normal(0, 0.25, (tasks, repeats, 2))
        return np.exp(size + leaning + noise)

    def draw():
        return (pairs(tasks, repeats) * (random.rand(tasks, repeats, 1) < kept)).sum(axis=1)

    change = detectable_change(list(pairs(4000, 4)), [repeats] * tasks, kept)
    assert power(draw, change) == pytest.approx(0.8, abs=0.05)


@pytest.mark.parametrize("metric", ["duration_s", "input_tokens"])
@pytest.mark.parametrize(("tasks", "repeats"), [(20, 1), (60, 1), (20, 2), (60, 2)])
def test_it_agrees_with_experiments_drawn_from_the_published_runs(
    devbrowse, metric, tasks, repeats
):
    runs = read_runs(devbrowse.read_bytes(), "")
    passed = filter(both_passed, paired(runs, "chatgpt", "mirasim"))
    by_task = group_by(passed, lambda pair: pair[0].task).values()
    # Only tasks with enough repeats can be drawn, so the plan too is made from those.
    usable = [own for own in by_task if len(own) >= repeats]
    earlier = [
        np.array([[getattr(r, metric) for r in pair] for pair in own], float) for own in usable
    ]
    # The arms' own difference is taken out, so that only the added change is left.
    scale, random = sum(each.mean(axis=0) for each in earlier), np.random.RandomState(0)

    def draw():
        drawn = (earlier[n] for n in random.randint(len(earlier), size=tasks))
        return np.array([random.permutation(each)[:repeats].sum(axis=0) for each in drawn]) / scale

    schedule = [f"task-{n}" for n in range(tasks)] * repeats
    like = [each for own in usable for pair in own for each in pair]
    change = forecast(like, "", [], schedule, 1).detectable[metric]
    assert power(draw, change) == pytest.approx(0.8, abs=0.1)


def test_cost_and_time_follow_each_task_and_a_wave_lasts_as_its_longest_pair():
    rows = [
        run(task, arm, seconds * factor, input_tokens=seconds * 10**6, cached_input_tokens=0)
        for task, seconds in (("short", 1), ("long", 5))
        for arm, factor in (("a", 1), ("b", 2))
    ]
    runs = [run_of(row) for row in [*rows, run("long", "a", 999, 2, "error")]]
    prices = [Price(input=each, cached=0, output=0) for each in (1, 10)]
    left = [(task, prices) for task in ("short", "long", "short")]
    assert [forecast(runs, "", left, [], at_once).seconds for at_once in (1, 2, 3)] == [14, 12, 10]
    assert forecast(runs, "", [*left, ("new", prices)], [], 1).spend == 11 * (1 + 5 + 1 + 3)
    unpriced = forecast(runs, "", [("short", [None, None])], ["short"] * 5, 1)
    assert (unpriced.spend, set(unpriced.detectable.values())) == (None, {None})
