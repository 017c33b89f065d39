"""A failure's steps and replay on its page, and taking the steps by hand."""

import shlex

import httpx
import pytest
from playwright.sync_api import expect

from browsing import (
    PHONE,
    assert_keyboard_reaches_all,
    assert_readable,
    follow,
    follow_by_keyboard,
    tab_to,
)
from support import HIDDEN, JUDGE, TASK, solution


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.mark.thorough
def test_from_a_failure_to_its_replay_and_back_to_a_server_by_keyboard(cli, page):
    cli.run("checkout", "double-submit", "base")
    cli.run("judge", "double-submit", "base", status=1)
    page.goto(cli.view())
    follow_by_keyboard(page, "judge,", "base")
    steps = page.get_by_role("list", name="Steps").get_by_role("listitem")
    expect(steps.last).to_contain_text("expect stored tasks 'Call Sam': 1 not met: 3")
    follow_by_keyboard(page, "Make the replay")

    frame, last = page.locator(".frame:visible"), steps.count()
    expect(frame).to_contain_text(f"Step {last} of {last}")
    expect(frame.locator("figcaption")).to_have_text(["Candidate not met", "Reference"])
    pictures = frame.get_by_role("img")
    assert len({each.get_attribute("src") for each in pictures.all()}) == 2
    for _ in range(last):
        page.keyboard.press("ArrowLeft")
    tab_to(page, "Next step")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowRight")
    expect(frame).to_contain_text(f'Just before step 3 of {last} press button "Add"')
    assert pictures.evaluate_all(
        "(all) => Promise.all(all.map((each) => each.decode().then(() => each.naturalWidth)))"
    ) == [1280, 1280]
    assert len(cli.attempts()) == 1
    page.reload()
    expect(page.locator(".steps [aria-current]")).to_contain_text('press button "Add"')
    assert_keyboard_reaches_all(page)
    page.set_viewport_size(PHONE)
    assert_readable(page)
    mark = [float(frame.locator("circle").first.get_attribute(name)) for name in ("cx", "cy")]

    checkout, serve = page.locator("#steps .log").inner_text().strip().splitlines()
    cli.run(*shlex.split(checkout)[1:])
    server = cli.start(*shlex.split(serve)[1:], "--port", 0)

    def paste(step):
        server.stdin.write(f"{step}\n".encode())
        server.stdin.flush()
        assert b"Done.\n" in server.stderr

    app = page.context.new_page()
    app.goto(server.stdout.readline().decode())
    app.get_by_label("New task").fill("Call Sam")
    assert len(app.evaluate("performance.getEntriesByName(`${location.origin}/api/session`)")) == 1
    assert app.evaluate("new Date().toISOString()").startswith("2026-03-11T10:")
    assert app.evaluate("([x, y]) => document.elementFromPoint(x, y).textContent", mark) == "Add"
    paste("hold POST /api/tasks")
    app.mouse.dblclick(*mark)
    assert b"Holding no. 2: POST /api/tasks\n" in server.stderr
    paste("stop holding POST /api/tasks")
    expect(app.get_by_role("link", name="Call Sam")).to_have_count(2)
    server.stdin.write(b"show tasks call sam\n")
    server.stdin.flush()
    assert [b"Call Sam" in line for line in iter(server.stderr.readline, b"Done.\n")] == [True] * 2


@pytest.mark.thorough
def test_a_replay_runs_only_a_judge_of_the_catalog_and_only_for_its_own_page(cli, page):
    verdict = cli.json("judge", TASK, "-", stdin=solution(HIDDEN), status=1)
    cli.edit(JUDGE, '"the status"', '"the clock"')
    page.goto(cli.view())
    follow(page, "judge,")
    page.locator("tbody a").first.click()
    action = page.locator("form").evaluate("(form) => form.action")
    for headers in ({}, {"sec-fetch-site": "cross-site"}, {"sec-fetch-site": "same-site"}):
        assert httpx.post(action, headers=headers, trust_env=False).status_code == 403
    page.get_by_role("button", name="Make the replay").click()
    expect(page.locator("#steps .warning")).to_contain_text(f"replay {verdict['attempt']} --trust")
    cli.run("replay", verdict["attempt"], "--trust")
    page.reload()
    expect(page.locator(".frame:visible img")).to_have_count(2)


def test_what_has_no_replay_says_why(cli):
    refused = cli.json("judge", TASK, "-", stdin=b"refused", status=1)["attempt"]
    assert "before any page is opened" in cli.run("replay", refused, status=2).stderr
    assert "has no attempt 'other'" in cli.run("replay", "other", status=2).stderr
    checkout = cli.run("checkout", TASK, "work", "--attempt", refused, status=2)
    assert "does not apply" in checkout.stderr
