import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import judgefarm
from judgefarm.model.batch import BadRow
from judgefarm.model.reports.batches import PredictionRow, PredictionSettings
from judgefarm.reports.predictions import prediction_report
from judgefarm.reports.rendering.renderer import ReportRenderer
from judgefarm.reports.verify import first_difference
from judgefarm.store.samples import Sample, distinct_samples
from support import HIDDEN, JUDGE, TASK, prediction, solution


def judged(task, status, model="m", judge="1"):
    at = "saved" if status == "fail" else None
    return PredictionRow(
        task=task,
        candidate="c",
        status=status,
        first_failed=at,
        key="k",
        judge=judge,
        browser="b",
        model=model,
        sample=1,
    )


def test_each_task_weighs_the_same_and_the_second_rate_counts_all_that_is_missing():
    rows = [
        judged("a", "pass"),
        *[judged("b", "fail")] * 3,
        judged("b", "pass"),
        judged("b", "unstable"),
        judged("c", "error"),
        judged("d", "unjudged"),
    ]
    report = prediction_report(rows, [], PredictionSettings(suite="s", tasks=tuple("abcde")), "")
    result = report.models["m"]
    assert (result.passed, result.failed, result.errors, result.unstable, result.unjudged) == (
        2,
        3,
        1,
        1,
        1,
    )
    assert (result.pass_rate.rate, result.pass_rate.tasks) == (0.625, 2)
    assert (result.missing_tasks, result.pass_rate_with_missing) == (
        ("e",),
        pytest.approx(1.2 / 5),
    )
    assert {k: (rate.rate, rate.tasks) for k, rate in result.pass_at_k.items()} == {
        "1": (0.625, 2),
        "2": (0.5, 1),
        "4": (1, 1),
    }
    assert result.pass_at_k["2"].low is None
    assert prediction_report(rows[::-1], [], report.settings, "") == report


def bad(task, *models):
    return BadRow(line=1, problem="It is cut.", task=task, models=models, digest="d")


@pytest.mark.parametrize(
    ("bad_rows", "suite", "rate"),
    [
        ([bad("c", "m"), bad("d", "m")], "", 1 / 2),
        ([bad("a", "m")], "", 3 / 4),
        ([bad(None, "m")] * 2, "", 1 / 2),
        ([bad(None, "m")] * 2, "abcd", 1 / 2),
    ],
)
def test_a_bad_row_counts_as_failed_once(bad_rows, suite, rate):
    rows = [judged("a", "pass"), judged("b", "pass")]
    report = prediction_report(rows, bad_rows, PredictionSettings(tasks=tuple(suite)), "")
    assert report.models["m"].pass_rate_with_missing == rate
    assert first_difference(report.model_dump(mode="json")) is None
    renderer = ReportRenderer(report)
    assert all(
        "It is cut." in text for text in (renderer.text(100), renderer.markdown(), renderer.html())
    )


def test_a_model_gains_no_rank_from_what_it_lacks():
    rows = [judged("a", "pass", "lucky"), judged("b", "error", "lucky")]
    rows += [
        judged(task, status, "sound")
        for task, status in (("a", "pass"), ("b", "pass"), ("c", "fail"))
    ]
    text = ReportRenderer(
        prediction_report(rows, [bad("a", "unread")], PredictionSettings(), "")
    ).text(160)
    assert text.index("\nsound ") < text.index("\nlucky ") < text.index("\nunread ")


@given(st.lists(st.sampled_from("xyz"), min_size=1, max_size=6), st.data())
def test_a_file_has_the_same_samples_in_any_order_and_in_shards(patches, data):
    batches = []
    for _ in range(data.draw(st.integers(1, 3))):
        file = [
            Sample("task", patch, n)
            for n, patch in enumerate(data.draw(st.permutations(patches)), 1)
        ]
        shards = data.draw(st.integers(1, 3)) if not batches else 1
        batches += [file[shard::shards] for shard in range(shards)]
    found = [each.candidate for copies in distinct_samples(batches).values() for each in copies]
    assert sorted(found) == sorted(patches)


def test_what_makes_models_incomparable_is_reported():
    rows = [
        judged("a", "pass"),
        judged("b", "pass"),
        judged("a", "fail", "n", "2"),
        judged("a", "error", "o"),
    ]
    text = ReportRenderer(prediction_report(rows, [], PredictionSettings(), "")).text(100)
    assert "More than one version of the judge gave the verdicts on a." in text
    assert "not over the same tasks" in text
    assert "different patches" not in text
    again = [*rows, rows[0].model_copy(update={"candidate": "another"})]
    assert "patches for 1 sample" in ReportRenderer(
        prediction_report(again, [], PredictionSettings(), "")
    ).text(100)


@pytest.mark.thorough
def test_predictions_before_and_after_rejudges(cli):
    def passed(*sources):
        found = judgefarm.report(*sources, store=cli.folder / ".judgefarm")
        assert first_difference(found) is None
        return [
            side and {model: (each["passed"], each["failed"]) for model, each in side.items()}
            for side in (found["before"], found["models"])
        ]

    shutil.copytree(cli.task, cli.task.with_name("twin"))
    judge = (cli.catalog / JUDGE).read_text()
    command = cli.predictions(
        [
            prediction(solution(), "a"),
            prediction(solution(), "a"),
            prediction(solution(), "a", "twin"),
            prediction(solution(HIDDEN), "b"),
        ]
    )
    first, again = (cli.json(*command, status=1)["batch"] for _ in range(2))
    published, flipped = {"a": (3, 0), "b": (0, 1)}, {"a": (1, 2), "b": (1, 0)}
    assert passed(first) == passed(first, again) == passed() == [None, published]
    assert cli.json("report", first)["models"]["b"]["missing_tasks"] == ["twin"]
    (cli.catalog / "tasks/suites").mkdir()
    (cli.catalog / "tasks/suites/two.txt").write_text("twin\ndouble-submit\n")
    assert {
        model: each["missing_tasks"]
        for model, each in cli.json("report", "--suite", "two")["models"].items()
    } == {"a": ["double-submit"]}

    cli.flip_judge()
    rejudge = cli.json("rejudge")["batch"]
    assert passed(first) == passed(rejudge) == passed("latest") == [published, flipped]
    text = cli.run("report", first, "--markdown").stdout
    table = [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines()]
    assert ["a", "Passed", "3 of 3", "1 of 3"] in table
    assert ["b", f"{TASK}: failed at local_time", "1", "0"] in table
    assert not [row for row in table if row[:2] == ["a", "twin: passed"]]

    cli.edit(JUDGE, "to_equal(255)", "to_equal(1 / 0)")
    assert passed(cli.json("rejudge", status=3)["batch"]) == [None, flipped]
    assert passed(first) == [published, flipped]

    (cli.catalog / JUDGE).write_text(judge)
    assert passed(cli.json("rejudge")["batch"]) == [flipped, published]
    assert passed(first) == [None, published]
    assert passed(rejudge) == [published, flipped]
    assert "whose rejudges it finds itself" in cli.run("report", first, rejudge, status=2).stderr
    assert f"Did you mean '{first}'" in cli.run("report", first[:-1], status=2).stderr
    assert "for paired runs" in cli.run("report", first, "--baseline", "a", status=2).stderr


@pytest.mark.thorough
def test_an_audit(cli):
    cli.flip_judge()
    batches = [
        cli.json(command, TASK, status=status)["batch"]
        for command, status in (("selftest", 1), ("audit", 0))
    ]
    found = cli.json("report", *batches)
    assert {name: number for name, number in found["total"].items() if number} == {
        "cases": 3,
        "as_expected": 2,
        "wrongly_failed": 1,
    }
    assert first_difference(found) is None
    assert "reference  pass      fail at local_time" in cli.run("report", *batches).stdout
