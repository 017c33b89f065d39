"""Pages that are open while work runs."""

import pytest
from playwright.sync_api import expect

from browsing import follow
from support import TASK, finish, prediction, solution


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.mark.thorough
def test_progress_is_live_keeps_the_focus_and_notices_a_killed_command(cli, page):
    open_gate = cli.gate()
    cli.run("judge", TASK, "-", stdin=b"refused", status=1)
    page.goto(cli.view())
    rows = page.locator("tbody tr")
    page.get_by_role("link", name="judge,").focus()
    killed = cli.start("audit", TASK)
    expect(rows.first).to_contain_text("running 0 of 1")
    expect(page.get_by_role("link", name="judge,")).to_be_focused()
    killed.kill()
    expect(rows.first).to_contain_text("interrupted 0 of 1")

    command = cli.start(
        *cli.predictions([prediction("refused", "quick"), prediction(solution(), "slow")]), "--json"
    )
    expect(rows.first).to_contain_text("running 1 of 2")
    follow(page, "judge,")
    expect(rows).to_contain_text(["fail at applies", "not judged"])
    open_gate()
    finish(command, status=1)
    expect(rows).to_contain_text(["fail at applies", "pass"])
    expect(page.get_by_label("Live")).to_be_hidden()


def test_focus_and_folds_stay_and_a_report_follows(cli, page):
    cli.run("judge", TASK, "-", stdin=b"refused", status=1)
    open_gate = cli.gate()
    refused = [prediction(f"refused {n}", "quick") for n in range(8)]
    command = cli.start(*cli.predictions([*refused, prediction(solution(), "slow")]), "--json")
    page.goto(cli.view())
    expect(page.locator("tbody tr").first).to_contain_text("running 8 of 9")
    follow(page, "judge,")
    case, report = page.context.new_page(), page.context.new_page()
    for other, link in ((case, "slow"), (report, "Report")):
        other.goto(page.url)
        follow(other, link)
    # Every row links to this task.
    in_row_8 = page.locator("tbody tr").nth(7).get_by_role("link", name=TASK)
    in_row_8.focus()
    case.locator(".diff summary").press("Enter")
    expect(report.get_by_role("main")).to_contain_text("Not judged yet: 1 prediction")

    open_gate()
    finish(command, status=1)
    expect(page.locator("tbody tr").last).to_contain_text("pass")
    expect(in_row_8).to_be_focused()
    expect(case.locator(".verdict")).to_contain_text("pass")
    expect(case.locator(".diff summary")).to_be_focused()
    expect(case.locator(".diff pre")).to_be_hidden()
    expect(report.get_by_role("region", name="Models")).to_contain_text("1 of 1")
    expect(report.get_by_label("Live")).to_be_hidden()


@pytest.mark.thorough
def test_a_report_says_which_verdicts_its_batch_did_not_make(cli, page):
    open_gate = cli.gate()
    open_gate()
    command = cli.predictions([prediction(solution())])
    first = cli.json(*command)["batch"]
    (cli.folder / "gate").unlink()
    page.goto(cli.view())
    fresh = cli.start(*command, "--fresh")
    expect(page.locator("tbody tr").first).to_contain_text("running 0 of 1")
    follow(page, "judge,", "Report")
    warning = page.locator(".warning")
    expect(warning).to_contain_text(["no verdict of its own on 1 case"])
    fresh.kill()
    expect(page.get_by_label("Live")).to_be_hidden()
    expect(warning).to_contain_text([first])
    assert [row["from_batch"] for row in cli.json("report", "latest")["rows"]] == [first]
    assert first in cli.run("report", "latest", "--short").stdout
    follow(page, "1 of 1", "model")
    expect(page.locator(".verdict")).to_contain_text("pass")
    expect(warning).to_contain_text([f"in batch {first}. This batch has not judged it."])

    cli.run(*command)
    assert "Other batches made 1 of the 1 verdict" in cli.run("report", "latest").stdout
    open_gate()
    cli.run(*command, "--fresh")
    assert first not in cli.run("report", "latest").stdout
