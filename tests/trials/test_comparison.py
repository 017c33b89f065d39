"""The arithmetic of `trial compare`, on reports as `trial run` writes them."""

import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, fisher_exact

from judgefarm.model.reports.pairs import Gate
from judgefarm.model.reports.trials import TrialRow
from judgefarm.reports.rendering.renderer import ReportRenderer
from judgefarm.reports.sides import comparison_of
from judgefarm.reports.statistics import chance_of_drop, clopper_pearson
from judgefarm.reports.trials import trial_report
from judgefarm.reports.verify import first_difference
from support import MARKUP

COUNTS = st.integers(1, 30).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))
STATUSES = {".": "pass", "e": "error", "?": "unjudged"}


def attempts(driver, *cells, **fields):
    """A word for each site: `.` passes, `a` and `b` fail there, `e` is an error."""
    return [
        TrialRow.model_validate(
            {
                "site": f"site-{number}",
                "condition": "clean",
                "driver": driver,
                "rep": rep,
                "status": STATUSES.get(sign, "fail"),
                "checkpoints": ("a", "b", "ends"),
                "first_failed": None if sign in STATUSES else sign,
                "expected": f"some {sign}",
                "observed": MARKUP,
                "mishap": None,
                "score": 0,
                "duration_s": 1,
                "synthetic": True,
                "browser": "Chrome",
                "site_version": "1",
                "condition_version": "1",
                "setup": {"model": "small"},
                **fields,
            }
        )
        for number, signs in enumerate(cells)
        for rep, sign in enumerate(signs, 1)
    ]


def compared(before, after, strict=False, **fields):
    sides = ("old", attempts("old", *before)), ("new", attempts("new", *after, **fields))
    return comparison_of(*sides, strict=strict)


@given(COUNTS, COUNTS)
def test_one_cell_is_fishers_test_with_clopper_pearson_intervals(before, after):
    table = [[passes, tries - passes] for passes, tries in (after, before)]
    assert float(chance_of_drop([(before, after)])) == pytest.approx(fisher_exact(table, "less")[1])
    assert clopper_pearson(*after) == pytest.approx(tuple(binomtest(*after).proportion_ci()))


def test_cells_add_their_evidence():
    assert chance_of_drop([((1, 1), (0, 1))] * 5) == Fraction(1, 32)
    assert chance_of_drop([((3, 3), (0, 3)), ((9, 9), (9, 9))]) == Fraction(1, 20)


@pytest.mark.parametrize(
    ("before", "after", "result", "status"),
    [
        ("...", "aaa", "regression", 1),
        (".", "b", "regression", 1),
        ("." * 20, "." * 14 + "a" * 6, "regression", 1),
        ("...", ".aa", "lower", 0),
        ("..a", "....bb", "same", 0),
        ("aaa", "...", "higher", 0),
        ("...", "..e", "same", 3),
        ("...", "..?", "same", 3),
        ("...", "eee", "not compared", 3),
    ],
)
def test_a_cell(before, after, result, status):
    report = compared([before], [after])
    assert (report.cells[0].result, report.exit_status) == (result, status)


def test_strict_takes_any_drop():
    assert compared(["..."], ["..a"], strict=True).exit_status == 1


def test_small_drops_everywhere_are_a_regression_together():
    report = compared(["..."] * 6, ["..a"] * 6)
    assert {cell.result for cell in report.cells} == {"lower"}
    assert report.exit_status == 1
    assert "over all 6 cells together" in ReportRenderer(report).document.lead


def test_a_candidate_cannot_leave_out_a_cell_but_may_add_one():
    assert compared(["...", "..."], ["..."]).exit_status == 3
    assert compared(["..."], ["...", "aaa"]).exit_status == 0


def test_it_tells_which_checkpoint_came_first_and_how_consistently():
    report = compared(["....b"], ["babb."])
    assert report.cells[0].diverges_at == "a"
    assert report.cells[0].candidate.met == {"a": 4, "b": 1, "ends": 1}
    forms = ReportRenderer(report)
    lines = [" ".join(line.split()) for line in forms.text(200).splitlines()]
    for counts in (
        "a 5 of 5 pass 1 of 5 fail. Expected: some a.",
        " 3 of 4 fail. Expected: some b.",
    ):
        assert any(counts in line for line in lines)
    of_trial = ReportRenderer(trial_report(attempts("new", "babb."), "a trial"))
    assert "b                       3 of 4 failures  some b" in of_trial.text(200)
    assert MARKUP not in forms.html() + forms.markdown()


def test_it_says_what_differed():
    report = compared(["...", "..."], ["...", "..."], site_version="2", setup={"model": "large"})
    found = [(each.part, each.of, each.baseline, each.candidate) for each in report.differences]
    assert found == [
        ("site", "site-0", "1", "2"),
        ("site", "site-1", "1", "2"),
        ("model", None, "small", "large"),
    ]
    assert (
        "different versions of the site site-0 and site-1"
        in ReportRenderer(report).document.warnings[0]
    )


def test_the_totals_are_the_sums_of_the_table_and_say_what_was_compared():
    lead = ReportRenderer(compared(["..", "..", "aa"], [".a", "ee"])).document.lead
    assert lead.startswith("The comparison is incomplete, so a regression is not ruled out.")
    assert "The baseline passed 4 of 6, and the candidate passed 1 of 2 (2 errors)." in lead
    assert "Where they could be compared, they passed 2 of 2 and 1 of 2." in lead


def test_the_short_form_of_a_comparison_has_the_result_the_gate_and_the_worst_cell_first():
    short = ReportRenderer(compared(["..."] * 3, ["...", "..b", "aaa"])).short_markdown()
    assert "**It regressed in 1 of 3 cells. The baseline passed 9 of 9, and" in short
    assert "- No regression in pass rates: FAIL (exit status 1)." in short
    assert "1. site-2, clean: at a, 3 of 3 fail, and for the baseline 3 of 3 pass." in short
    assert "2. site-1, clean: at b, 1 of 3 fail" in short
    assert MARKUP not in short


@pytest.mark.parametrize(
    ("cells", "result", "gate"),
    [
        ([".."], "passed 2 of 2", "pass"),
        ([".e"], "passed 1 of 1 (1 error)", "undecided"),
        (["??"], "has no pass or fail (2 not judged)", "undecided"),
        ([".a", "bb"], "passed 1 of 4", "FAIL"),
    ],
)
def test_the_short_form_of_a_trial(cells, result, gate):
    short = ReportRenderer(trial_report(attempts("new", *cells), "a trial")).short_markdown()
    assert f"**new (synthetic) {result}.**" in short
    assert f"- Every attempt passes: {gate}" in short
    assert ("1. site-1, clean: new failed at b in 2 of 2." in short) == (gate == "FAIL")


SIDE = st.lists(st.text(".abe?", min_size=1, max_size=5), min_size=1, max_size=3)


@given(SIDE, SIDE, st.randoms())
def test_any_report_verifies_whatever_the_order_of_its_rows(before, after, random):
    for report in (compared(before, after), trial_report(attempts("old", *before), "a trial")):
        document = json.loads(ReportRenderer(report).json())
        random.shuffle(document["rows"])
        assert first_difference(document) is None
        assert ReportRenderer(report).html()
        assert ReportRenderer(report).short_markdown()


@pytest.mark.thorough
def test_files_are_compared_without_a_store_and_an_edited_one_is_refused(cli):
    both = attempts("old", "...") + attempts("new", "aaa")
    (cli.folder / "both.json").write_text(
        ReportRenderer(trial_report(both, "a trial")).json(), "utf-16"
    )
    refused = cli.run("trial", "compare", "both.json", "both.json:new", status=2)
    assert "Name one: both.json:new or both.json:old" in refused.stderr
    cli.run("trial", "compare", "both.json:old", "both.json:new", "-o", "out.json", status=1)
    assert "is consistent with its 6 rows" in cli.run("verify", "out.json").stdout

    (file := cli.folder / "out.json").write_text(file.read_text().replace('"regression"', '"same"'))
    assert "cells.0.result" in cli.run("verify", "out.json", status=1).stdout
    edited = (cli.folder / "both.json").read_text("utf-16").replace('"fail"', '"pass"', 1)
    (cli.folder / "both.json").write_text(edited)
    refused = cli.run("trial", "compare", "both.json:old", "both.json:new", status=2)
    assert "is not consistent" in refused.stderr


def timed(before, after, signs=None, **fields):
    """Compares attempts whose one call took these seconds, under a gate at 10%."""

    def side(driver, seconds, signs, **fields):
        rows = attempts(driver, signs or "." * len(seconds), **fields)
        times = ({"call_seconds": {"click": each} if each else {}} for each in seconds)
        return driver, [row.model_copy(update=own) for row, own in zip(rows, times, strict=True)]

    gates = [Gate(metric="browser_tool_wall_s", limit=0.1)]
    return comparison_of(
        side("old", before, None), side("new", after, signs, **fields), gates=gates
    )


@pytest.mark.parametrize(
    ("after", "more", "result", "reason", "status"),
    [
        ([1, 1.02, 0.98, 1], {}, "not worse", None, 0),
        ([1.5, 1.52, 1.48, 1.5], {}, "worse", None, 1),
        ([1, 1, 1, 2], {}, "undecided", "the estimate is past the limit", 1),
        ([1, 1, 1, 9], {"signs": "...a"}, "worse", "the pass rate is lower", 1),
        ([1, 1, 1, None], {}, "no evidence", "too many runs lack the metric", 3),
        ([1, 1], {}, "no evidence", "fewer than three pairs passed", 3),
        (
            [1] * 4,
            {"setup": {"script": "x"}},
            "no evidence",
            "the two sides made different calls",
            3,
        ),
    ],
)
def test_a_gate_on_time_is_green_only_on_evidence(after, more, result, reason, status):
    report = timed([1] * 4, after, **more)
    (gate,) = report.gates
    assert (gate.result, gate.reason, report.exit_status) == (result, reason, status)
    assert first_difference(report.model_dump(mode="json")) is None
    assert ("No regression was found" in ReportRenderer(report).document.lead) == (not status)
