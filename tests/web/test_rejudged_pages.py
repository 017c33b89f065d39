"""The pages of a store with predictions and tests of judges, after one of two judges has changed."""

import re
import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect

from browsing import follow
from judgefarm.candidates.patches import make_patch
from judgefarm.catalog.catalog import Catalog
from judgefarm.model.tree import Tree
from support import HIDDEN, JUDGE, SAMPLE, TASK, Cli, prediction, solution

pytestmark = pytest.mark.thorough


@pytest.fixture(scope="module")
def rejudged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rejudged")
    with closing(Cli(folder, shutil.copytree(SAMPLE, folder / "catalog"))) as cli:
        shutil.copytree(cli.task, cli.task.with_name("twin"))
        solved = Catalog([SAMPLE]).task(TASK).solved
        hiding = Tree({"src/main.js": HIDDEN.encode() + solved.files["src/main.js"]})
        (cli.task / "variants/fixed-zone.patch").write_bytes(
            make_patch(solved, solved.changed(hiding))
        )
        rows = [
            *[prediction(solution(), "a")] * 2,
            prediction(solution(), "a", "twin"),
            prediction(solution(HIDDEN), "b"),
            prediction(solution(HIDDEN), "b", "twin"),
            prediction("refused", "b"),
        ]
        batches = {"judge": cli.json(*cli.predictions(rows), status=1)["batch"]}
        batches |= {name: cli.json(name, TASK)["batch"] for name in ("selftest", "audit")}
        cli.flip_judge()
        batches["rejudge"] = cli.json("rejudge")["batch"]
        cli.edit(JUDGE, "to_equal(255)", "to_equal(1 / 0)")
        batches["error"] = cli.json("rejudge", status=3)["batch"]
        yield cli, batches, cli.view()


@pytest.fixture
def page(browser, rejudged):
    with browser.new_context(base_url=rejudged[2]) as context:
        yield context.new_page()


@pytest.mark.parametrize(
    ("batch", "query", "least"),
    [
        ("judge", "", 15),
        ("rejudge", "", 15),
        ("error", "", 8),
        ("rejudge", "?part=variants", 6),
        ("audit", "", 4),
    ],
)
def test_every_count_leads_to_exactly_its_cases(page, rejudged, batch, query, least):
    page.goto(f"/batches/{rejudged[1][batch]}/report{query}")
    expect(page.get_by_text("Download as")).to_be_visible()
    links = page.locator("td a").evaluate_all("(all) => all.map((a) => [a.textContent, a.href])")
    counts = [(text, address) for text, address in links if text[0].isdigit()]
    assert len(counts) >= least
    for text, address in counts:
        page.goto(address)
        passed, _, number = text.rpartition(" of ")
        expect(page.locator("tbody tr")).to_have_count(int(number))
        cases = page.locator("tbody a").evaluate_all("(all) => all.map((a) => a.href)")
        assert len(set(cases)) == int(number)
        if passed and "earlier" not in address:
            expect(page.locator("tbody .badge:text-is('pass')")).to_have_count(int(passed))
        elif passed not in ("", "0"):
            expect(page.get_by_role("main")).to_contain_text(f"{passed} pass")
        if model := re.search(r"model=(\w)", address):
            assert {name[0] for name in page.locator("tbody a").all_inner_texts()} == {model[1]}


def test_the_original_report_leads_to_the_verdict_that_counts(page, rejudged):
    batches = rejudged[1]
    page.goto(f"/batches/{batches['judge']}/report")
    page.get_by_role("region", name="Passed by task").get_by_role("link", name="0 of 2").click()
    follow(page, "a #2")
    assert batches["rejudge"] in page.url
    expect(page.locator(".verdict .badge")).to_have_text("fail")
    expect(page.locator(".warning")).to_have_count(0)
    counted = page.url
    for other, status in (("judge", "pass"), ("error", "error")):
        page.goto(f"/batches/{batches[other]}")
        follow(page, "a #2")
        expect(page.locator(".verdict .badge")).to_have_text(status)
        expect(page.locator(".warning")).to_contain_text("Reports do not count this verdict")
        page.locator(".warning").get_by_role("link", name="fail at local_time").click()
        expect(page).to_have_url(counted)
    page.goto(f"/batches/{batches['judge']}?task=twin")
    page.locator("tbody a").first.click()
    expect(page.locator(".warning")).to_have_count(0)


def test_changes_and_reports_agree_on_each_part(page, rejudged):
    cli, batches, _ = rejudged
    for part, number in (("Predictions", 3), ("Variants", 2)):
        page.goto(f"/batches/{batches['rejudge']}/changes")
        expect(page.get_by_role("main")).to_contain_text("5 verdicts changed")
        follow(page, f"{number} changed")
        expect(page.locator("tbody tr")).to_have_count(number)
        follow(page, "Their report")
        expect(page.locator(".filters [aria-current]")).to_have_text(f"{part}: {number} changed")
        expect(page.get_by_text(f"Rejudging changed {number} verdicts")).to_be_visible()
    cli.run("report", batches["rejudge"], "--part", "variants", "-o", "variants.json")
    cli.run("verify", "variants.json")
    assert (
        "only predictions and variants"
        in cli.run("report", batches["rejudge"], "--part", "runs", status=2).stderr
    )


def test_a_rejudge_keeps_what_an_audit_expected(page, rejudged):
    cli, batches, _ = rejudged
    for view in ("", "/changes"):
        page.goto(f"/batches/{batches['rejudge']}{view}")
        row = page.get_by_role("row", name="fixed-zone")
        expect(row).to_contain_text("expected fail at local_time")
        expect(row.locator(".badge.wrong")).to_have_text("pass")
        expect(row.locator(".badge.pass")).to_have_count(0)
    short = cli.run("report", batches["rejudge"], "--part", "variants", "--short").stdout
    assert "**1 of 3 cases on 1 task were as expected.**" in short
    assert f"1. {TASK}, fixed-zone: pass, expected fail at local_time." in short


def test_a_rejudge_of_an_audit_alone_has_its_report(page, rejudged, tmp_path):
    with closing(Cli(tmp_path, shutil.copytree(SAMPLE, tmp_path / "catalog"))) as cli:
        cli.run("audit", TASK)
        cli.flip_judge()
        assert page.goto(f"{cli.view()}batches/{cli.json('rejudge')['batch']}/report").ok
        expect(page.get_by_role("main")).to_contain_text("1 of 1 case on 1 task were as expected")


def test_the_short_report_ranks_the_models_and_names_the_commonest_failure(rejudged):
    cli, batches, _ = rejudged
    short = cli.run("report", batches["judge"], "--short").stdout
    assert "**Highest pass rate: 50.0%, by a. That is over 2 tasks" in short
    assert f"1. {TASK}: 2 failed at local_time." in short
    assert len(short.splitlines()) < 25
