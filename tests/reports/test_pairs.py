import json
import random

import pytest

import judgefarm
from judgefarm import InputError
from support import pairs, read_rows, run, write_rows

# Computed elsewhere from DevBrowse Bench's sample: change, jackknife, bootstrap, and the change without pairs whose effort differs.
PUBLISHED = {
    "duration_s": (-31.66, (-41.95, -19.55), (-41.0, -21.4), -29.53),
    "model_requests": (-49.01, (-54.29, -43.13), (-52.8, -42.6), -48.22),
    "input_tokens": (-55.34, (-61.39, -48.33), (-59.6, -48.1), -54.71),
    "output_tokens": (-10.77, (-19.68, -0.86), (-18.0, -0.9), -10.90),
    "browser_calls": (-47.60, (-54.66, -39.44), (-52.7, -38.7), -46.57),
}
SLOWER = pairs((100, 121), (200, 238), (300, 363), (150, 178))


def ends(change):
    return 100 * change["low"], 100 * change["high"]


def test_the_published_figures(cli, devbrowse):
    found = cli.json("report", devbrowse, "--baseline", "chatgpt")
    resampled = judgefarm.report(devbrowse, baseline="chatgpt", interval="bootstrap")
    assert (
        found["baseline"],
        found["treatment"],
        found["pairs"],
        found["tasks"],
        found["both_passed"],
    ) == ("chatgpt", "mirasim", 38, 12, 34)
    assert found["passed"] == {"chatgpt": 34, "mirasim": 38}
    assert found["sooner"]["arms"]["mirasim"] == 35
    assert found["same_model"]["pairs"] == 36
    assert round(found["metrics"]["uncached_input_tokens"]["change"], 2) == -0.08
    for name, (change, jackknife, bootstrap, alike) in PUBLISHED.items():
        assert 100 * found["metrics"][name]["change"] == pytest.approx(change, abs=0.005)
        assert ends(found["metrics"][name]) == pytest.approx(jackknife, abs=0.005)
        assert ends(resampled["metrics"][name]) == pytest.approx(bootstrap, abs=1)
        assert 100 * found["same_model"]["metrics"][name]["change"] == pytest.approx(
            alike, abs=0.005
        )


@pytest.mark.parametrize("interval", ["jackknife", "bootstrap"])
@pytest.mark.parametrize("published", [True, False])
def test_shuffling_the_rows_changes_nothing(report, request, interval, published):
    draw = random.Random(1)
    rows = (
        read_rows(request.getfixturevalue("devbrowse").read_text())
        if published
        else [
            run(f"t{t}", arm, draw.random() * 99, rep, draw.choice(["pass"] * 5 + ["fail"]))
            for t in range(9)
            for rep in (1, 2)
            for arm in "ab"
        ]
    )
    in_order = json.dumps(report(rows, interval=interval))
    draw.shuffle(rows)
    assert json.dumps(report(rows, interval=interval)) == in_order


def test_a_change_is_a_ratio_of_totals_and_the_baseline_picks_the_side(report):
    rows = pairs((100, 50), (900, 900))
    assert report(rows, baseline="a")["metrics"]["duration_s"]["change"] == pytest.approx(-0.05)
    assert report(rows, baseline="b")["metrics"]["duration_s"]["change"] == pytest.approx(50 / 950)


def test_failures_limits_and_errors_each_count_where_they_belong(report):
    found = report(
        [
            *pairs((100, 50), (100, 50)),
            run("fails", "a", 100),
            run("fails", "b", 10, status="fail", first_failed="saved_once"),
            run("hangs", "a", 100),
            run("hangs", "b", 90, status="limit"),
            run("breaks", "a", 1, status="error"),
            run("breaks", "b", 5000),
        ]
    )
    assert (found["pairs"], found["both_passed"], found["passed"]) == (5, 2, {"a": 4, "b": 3})
    assert (found["errors"], found["limits"]) == ({"a": 1, "b": 0}, {"a": 0, "b": 1})
    assert found["pass_rate"] == {"a": 1, "b": 0.6}
    assert (found["pass_difference"]["change"], found["pass_difference"]["pairs"]) == (-0.5, 4)
    assert found["metrics"]["duration_s"]["treatment_total"] == 100
    assert found["all_pairs"]["metrics"]["duration_s"]["treatment_total"] == 200
    assert found["sooner"] == {"arms": {"a": 1, "b": 3}, "neither": 0}
    assert found["failures"] == [{"task": "fails", "at": "saved_once", "runs": {"a": 0, "b": 1}}]


def test_a_null_takes_its_pair_out_of_that_metric_only(report):
    rows = pairs((1, 2), (1, 2), (1, 2))
    rows[0]["browser_calls"], rows[1]["browser_calls"] = None, 500
    metrics = report(rows)["metrics"]
    assert (
        metrics["browser_calls"]["change"],
        metrics["browser_calls"]["pairs"],
        metrics["duration_s"]["pairs"],
    ) == (0, 2, 3)
    assert (
        metrics["uncached_input_tokens"]["change"],
        metrics["uncached_input_tokens"]["no_interval"],
    ) == (None, "no pair")


def test_a_slice_is_the_report_on_its_rows(report):
    rows = pairs((10, 5), (20, 30), (30, 10), (5, 5))
    for number, row in enumerate(rows):
        row |= {
            "part": "p",
            "group": f"g{number // 4}",
            "actions": ["read", "keys"][: 1 + (number >= 2)],
        }
    by = report(rows)["by"]
    assert [list(by[facet]) for facet in ("part", "group", "action")] == [
        ["p"],
        ["g0", "g1"],
        ["keys", "read"],
    ]
    assert by["action"]["keys"]["metrics"] == report(rows[2:])["metrics"]
    assert by["group"]["g0"]["metrics"] == report(rows[:4])["metrics"]
    assert by["task"]["task-1"]["metrics"]["duration_s"]["change"] == 0.5


def test_cost_prices_cached_input_apart_and_each_model_by_its_own(report):
    rows = pairs((1, 1), (1, 1), cached_input_tokens=900, model="big")
    rows[1]["model"] = rows[3]["model"] = "small"
    cost = report(
        rows, prices=["input=10,cached=1,output=100", "model=small, input=1, cached=0, output=2"]
    )["metrics"]["cost"]
    assert (cost["baseline_total"], cost["treatment_total"]) == pytest.approx(
        (2 * 6900e-6, 2 * 200e-6)
    )
    with pytest.raises(InputError, match="no price for big"):
        report(rows, prices=["model=small,input=1,cached=0,output=2"])


@pytest.mark.parametrize(("off_model", "total"), [(False, 2 * 200e-6), (True, 2 * 6900e-6)])
def test_a_dated_model_has_the_price_of_the_one_that_was_asked_for(report, off_model, total):
    rows = pairs(
        (1, 1), (1, 1), cached_input_tokens=900, model="small-2026-01-05", setup={"model": "small"}
    )
    rows[1]["off_model"] = rows[3]["off_model"] = off_model
    prices = ["input=10,cached=1,output=100", "model=small,input=1,cached=0,output=2"]
    cost = report(rows, prices=prices)["metrics"]["cost"]
    assert (cost["baseline_total"], cost["treatment_total"]) == pytest.approx((2 * 200e-6, total))


def test_verdicts_changed_by_rejudging(cli):
    rows = pairs((1, 1), (1, 1))
    rows[1]["rejudged"] = {"original_pass": False, "changed": True}
    file = write_rows(cli.folder / "runs.jsonl", rows)
    assert judgefarm.report(file)["rejudging"] == {
        "passed_before": {"a": 2, "b": 1},
        "changed": [{"task": "task-0", "rep": 1, "arm": "b", "passed": True}],
    }
    assert (
        "Rejudging changed 1 verdict. Passed: a 2 to 2, b 1 to 2." in cli.run("report", file).stdout
    )


@pytest.mark.parametrize(
    ("rows", "why", "words"),
    [
        (
            [run("t", arm, rep=rep) for arm in "ab" for rep in (1, 2)],
            "one task",
            "rest on one task, so they have no interval",
        ),
        (pairs((1, 2), (2, 3), status="fail"), "no pair", "no pair in which both runs passed"),
        (pairs((1, 2), (2, 3), status="error"), "no pair", "An error keeps 2 pairs out"),
        (pairs((0, 2), (0, 3)), "a total of zero", "no interval: a total of zero"),
    ],
)
def test_where_there_is_no_interval_every_form_says_so(cli, rows, why, words):
    file = write_rows(cli.folder / "runs.jsonl", rows)
    done = cli.run(
        "report",
        file,
        "--baseline",
        "a",
        "--fail-if",
        "duration_s:+1%",
        *("-o", "r.md", "-o", "r.html", "-o", "r.json"),
        status=0 if why == "one task" else 3,
    )
    change = json.loads((cli.folder / "r.json").read_text())["metrics"]["duration_s"]
    assert (change["low"], change["high"], change["no_interval"]) == (None, None, why)
    for text in (
        done.stdout,
        (cli.folder / "r.md").read_text(),
        (cli.folder / "r.html").read_text(),
    ):
        assert words in text
        assert f"duration_s: {'undecided' if why == 'one task' else 'no evidence'}" in text


@pytest.mark.parametrize(
    ("gate", "result"),
    [
        ("duration_s:+10%", "worse"),
        ("duration_s:20%", "undecided"),
        ("duration_s:+25%", "not worse"),
        ("browser_calls:+0%", "not worse"),
        ("browser_calls:-1%", "worse"),
        ("pass_rate:-90%", "not worse"),
        ("pass_rate:-5%", "undecided"),
        ("pass_rate:+90%", "worse"),
    ],
)
def test_a_gate_is_decided_by_the_whole_interval(report, gate, result):
    assert [each["result"] for each in report(SLOWER, baseline="a", fail_if=[gate])["gates"]] == [
        result
    ]


def test_a_gate_sets_the_exit_status(cli):
    command = (
        "report",
        write_rows(cli.folder / "runs.jsonl", SLOWER),
        "--baseline",
        "a",
        "--fail-if",
    )
    assert "duration_s: worse" in cli.run(*command, "duration_s:+10%", "--json", status=1).stderr
    assert "duration_s: undecided" in cli.run(*command, "duration_s:+20%").stderr
    cli.run(*command, "duration_s:+20%", "--strict", status=1)


def test_of_three_arms_two_are_chosen(report):
    rows = [*SLOWER, run("task-0", "c", 10), run("task-1", "c", 20)]
    with pytest.raises(InputError, match="3 arms: a, b, c"):
        report(rows, baseline="a")
    found = report(rows, baseline="a", treatment="c")
    assert (found["pairs"], found["unpaired"], found["metrics"]["duration_s"]["change"]) == (
        2,
        2,
        pytest.approx(-0.9),
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"baseline": "aa"}, "no arm 'aa'. Did you mean 'a'"),
        ({"baseline": "a", "treatment": "a"}, "both the baseline and"),
        ({"interval": "exact"}, "jackknife or bootstrap"),
        ({"fail_if": ["duration_s:+1%"]}, "Give --baseline"),
        ({"baseline": "a", "fail_if": ["duration:+1%"]}, "Did you mean 'duration_s'"),
        ({"baseline": "a", "fail_if": ["duration_s:0.1"]}, "such as duration_s:"),
        ({"baseline": "a", "fail_if": ["pass_rate:5%"]}, "a sign"),
        ({"baseline": "a", "fail_if": ["cost:+5%"]}, "needs --price"),
        ({"prices": ["input=1,output=2"]}, "cached=0.125"),
        ({"prices": ["input=nan,cached=1,output=2"]}, "cached=0.125"),
        ({"suite": "quick"}, "among predictions"),
    ],
)
def test_wrong_options_are_explained(report, options, words):
    with pytest.raises(InputError, match=words):
        report(SLOWER, **options)


def test_synthetic_runs_say_so_in_every_form_and_no_file_is_lost(cli):
    file = write_rows(cli.folder / "runs.json", pairs((1, 2), (2, 3), synthetic=True))
    assert (
        "(synthetic)"
        in cli.run("report", file, "-o", "out/r.md", "-o", "out/r.html", "-o", "out/r.json").stdout
    )
    texts = {path.name: path.read_text() for path in (cli.folder / "out").iterdir()}
    assert sorted(texts) == ["r-changes.svg", "r-tasks.svg", "r.html", "r.json", "r.md"]
    assert all("synthetic" in text and str(cli.folder) not in text for text in texts.values())
    assert "](r-changes.svg)" in texts["r.md"]
    assert "would be lost" in cli.run("report", file, "-o", "runs.json", status=2).stderr
