"""The pages of trials in a real browser, on a store that real drivers filled."""

import signal
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from judgefarm.store.store import Store
from judgefarm.store.trials import trial_sides
from judgefarm.web.comparisons import MOST_AWAITED
from judgefarm.web.trials import REPEATS_PER_PAGE
from support import MARKUP, SAMPLE, Cli, wait_until
from trialling import (
    DESKTOP,
    ONE_CELL,
    PHONE,
    assert_readable,
    copy_attempts,
    driver_file,
    function,
    press,
    tab_to,
)

expect.set_options(timeout=60_000)

WRONG_NAME = f"""
row = json.dumps({{"name": {MARKUP!r}}}).encode()
urllib.request.urlopen(f"{{url}}api/saves", row)
"""
ERRORS = {
    "raises": "Crashed in 2 of 2 attempts of the candidate: it exited with 1: KeyError: 'early'.",
    "hangs": "Hung in 2 of 2 attempts of the candidate: it ran on, and was stopped.",
    "node": "Crashed in 2 of 2 attempts of the candidate: it exited with 1: Error: no such button.",
}


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trial-pages")
    throws = ["node", "-e", "throw new Error('no such button')"]
    drivers = [
        function(folder, "works", "save(url)"),
        function(folder, "idle", "pass"),
        function(folder, "wrong", WRONG_NAME),
        function(folder, "raises", "raise KeyError('early')"),
        driver_file(folder, "hangs", command=["sleep", "999"], seconds=1, synthetic=True),
        driver_file(folder, "node", command=throws, synthetic=True),
        driver_file(folder, "limited", command=["sh", "-c", "echo 429; exit 75"], synthetic=True),
    ]
    with closing(Cli(folder, SAMPLE)) as cli:
        cli.run("trial", "run", *drivers, *ONE_CELL, "--repeat", 2, status=3)
        yield cli, cli.view()


@pytest.fixture
def page(browser, filled):
    with browser.new_context(base_url=filled[1], viewport=DESKTOP) as context:
        yield context.new_page()


def compare(page, baseline, candidate):
    assert page.goto(f"/trials/compare?baseline={baseline}&candidate={candidate}").ok


def cells_of(page, checkpoint):
    row = page.get_by_role("row").filter(has=page.get_by_role("rowheader", name=checkpoint))
    return [" ".join(text.split()) for text in row.get_by_role("cell").all_inner_texts()]


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name, exact=True).click()
    return Path(download.value.path()).read_text()


@pytest.mark.parametrize("driver", ERRORS)
@pytest.mark.thorough
def test_a_crash_or_a_hang_is_named_with_its_error_in_every_form(page, filled, driver):
    for baseline in ("works", "idle"):
        compare(page, baseline, driver)
        expect(page.get_by_text(ERRORS[driver])).to_be_visible()
        assert "No regression was found" not in page.locator("main").inner_text()
        assert cells_of(page, "ends")[0] == "2 of 2 pass"
        assert cells_of(page, "ends")[1].startswith("2 of 2 fail")
        for form in ("Markdown", "short Markdown"):
            assert ERRORS[driver] in downloaded(page, form)
    printed = filled[0].run("trial", "compare", "works", driver, status=1).stdout
    assert ERRORS[driver] in " ".join(printed.split())


def test_a_driver_that_could_not_try_has_a_summary_that_agrees_with_the_table(page):
    compare(page, "works", "limited")
    expect(page.locator(".verdict")).to_have_text(
        "Nothing could be compared, since no cell has a pass or fail on both sides. "
        "The baseline passed 2 of 2, and the candidate has no pass or fail (2 errors)."
    )
    assert cells_of(page, "preferences, clean") == ["2 of 2 100% (16 to 100)", "2 errors"]
    expect(page.get_by_text("The driver could not try. 429")).to_be_visible()


def test_a_clean_but_wrong_end_counts_at_ends_and_an_improvement_is_not_red(page):
    def colour_of_divergence():
        row = page.get_by_role("row").filter(has_text="first divergence")
        return row.evaluate("(row) => getComputedStyle(row).backgroundColor")

    compare(page, "works", "wrong")
    assert cells_of(page, "ends") == ["2 of 2 pass"] * 2
    assert cells_of(page, "zone_changed") == ["2 of 2 pass", "not reached"]
    assert MARKUP in cells_of(page, "name_changed first divergence: worse")[1]
    red = colour_of_divergence()
    page.get_by_role("link", name="Swap the sides").click()
    expect(page.locator(".verdict")).to_contain_text("It passed more often in 1 of 1 cell.")
    assert cells_of(page, "name_changed first divergence: better")[1] == "2 of 2 pass"
    assert colour_of_divergence() != red


def test_each_side_leads_to_its_own_attempts_and_both_are_shown_together(page):
    attempts = page.get_by_role("table", name="Attempts").get_by_role("link")
    compare(page, "works", "wrong")
    page.get_by_role("link", name="Baseline").click()
    expect(attempts).to_have_text(["works, rep 1", "works, rep 2"])
    page.get_by_role("link", name="Candidate").click()
    expect(attempts).to_have_text(["wrong, rep 1", "wrong, rep 2"])
    page.get_by_role("link", name="Both").click()
    expect(attempts).to_have_text([f"{d}, rep {n}" for n in (1, 2) for d in ("works", "wrong")])
    attempts.last.click()
    expect(page.locator("main")).to_contain_text("wrong, clean, rep 2")


def test_the_files_hold_the_checkpoints_side_by_side_as_the_page_does(page):
    compare(page, "works", "wrong")
    shown = page.get_by_role("table", name="Checkpoints of").locator("tbody tr").all_inner_texts()
    markdown, html = downloaded(page, "Markdown"), downloaded(page, "HTML")
    page.goto("about:blank")
    page.set_content(html)
    rows = page.get_by_role("region", name="Checkpoints side by side").locator("tbody tr")

    def words(texts):
        return [[word.rstrip(".") for word in text.split()] for text in texts]

    assert len(shown) == 6
    assert words(rows.all_inner_texts()) == words(shown)
    assert "| name_changed (first divergence: worse) | 2 of 2 pass | 2 of 2 fail." in markdown


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_each_page_is_readable_and_begins_with_its_result(page, size):
    page.set_viewport_size(size)
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.goto("/trials")
    assert_readable(page)
    page.get_by_role("link", name="works").click()
    expect(page.get_by_text("Crashed in 2 of 2 attempts of node")).to_be_visible()
    assert_readable(page)
    for candidate in ("wrong", "raises", "limited"):
        compare(page, "works", candidate)
        for link in (None, "preferences, clean", "Candidate"):
            if link:
                page.get_by_role("link", name=link).click()
            expect(page.locator(".verdict")).to_be_in_viewport(ratio=1)
            assert page.locator("img[src=x], main script").count() == 0
            assert_readable(page)
    assert complaints == []


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_keyboard_leads_from_the_list_to_an_attempt_and_back(page, size):
    page.set_viewport_size(size)
    page.goto("/trials")
    for role, driver in (("Baseline", "works"), ("Candidate", "raises")):
        tab_to(page, page.get_by_label(role))
        page.keyboard.type(driver)
    press(page, page.get_by_role("button", name="Compare"))
    tab_to(page, page.locator("summary"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Baseline")).to_be_hidden()
    for name in ("preferences, clean", "Candidate", "raises, rep 2"):
        press(page, page.get_by_role("link", name=name))
    expect(page.locator("main")).to_contain_text("KeyError: 'early'")
    page.go_back()
    press(page, page.get_by_role("link", name="raises against works"))
    press(page, page.locator("main").get_by_role("link", name="Trials"))
    chosen = [text.split(",")[0] for text in page.locator("option:checked").all_inner_texts()]
    assert chosen == ["works", "raises"]


def test_a_count_leads_to_exactly_the_attempts_that_it_counts(page):
    attempts = page.get_by_role("link", name="clean, rep")
    expected = [f"raises, clean, rep {number} (synthetic)" for number in (1, 2)]
    page.goto("/trials")
    row = page.get_by_role("row").filter(has_text="raises")
    row.get_by_role("link", name="2 fail").click()
    expect(attempts).to_have_text(expected)
    page.get_by_role("link", name="Report").click()
    page.get_by_role("region", name="raises").get_by_role("link", name="2 of 2 failures").click()
    expect(attempts).to_have_text(expected)


def test_a_wrong_choice_or_address_gets_a_page_that_says_so(page):
    assert page.goto("/trials/compare?baseline=works&candidate=works").status == 400
    expect(page.get_by_role("alert")).to_contain_text("Both sides are the same")
    expect(page.get_by_role("button", name="Compare")).to_be_visible()
    assert page.goto("/trials/compare?baseline=works&candidate=wroks").status == 400
    expect(page.locator("main")).to_contain_text("'works'")
    cell = "/trials/compare/cell?baseline=works&candidate=idle&site=preferences&condition=slow"
    assert page.goto(cell).status == 404


def test_a_large_comparison_comes_by_itself_and_its_attempts_are_paged(browser, filled, cli):
    repeats = MOST_AWAITED // 2 + 1
    copy_attempts(filled[0].folder, cli.folder, ("works", "wrong"), repeats)
    with browser.new_context(base_url=cli.view()) as context:
        compare(page := context.new_page(), "works", "wrong")
        expect(page.locator(".verdict")).to_contain_text(f"passed {repeats} of {repeats}")
        for name in ("Candidate", "Next"):
            page.get_by_role("link", name=name).click()
        numbers = range(REPEATS_PER_PAGE + 1, 2 * REPEATS_PER_PAGE + 1)
        attempts = page.get_by_role("table", name="Attempts").get_by_role("link")
        expect(attempts).to_have_text([f"wrong, rep {n}" for n in numbers])


@pytest.mark.thorough
def test_open_pages_follow_a_trial_until_it_is_interrupted(browser, cli):
    def gated(name):
        gate = f"os.remove({str(cli.folder / name)!r})"
        waits = f"while True:\n    try: {gate}; break\n    except OSError: time.sleep(0.1)"
        return function(cli.folder, name, f"import os, time\n{waits}\nsave(url)")

    def has_begun():
        with closing(Store.existing(cli.folder / ".judgefarm")) as store:
            return len(trial_sides(store)) == 3

    cli.run("trial", "run", function(cli.folder, "old", "save(url)"), *ONE_CELL, "--repeat", 1)
    with browser.new_context(base_url=cli.view()) as context:
        listed, compared, cell = (context.new_page() for _ in range(3))
        listed.goto("/trials")
        trial = cli.start("trial", "run", gated("a"), gated("b"), *ONE_CELL, "--repeat", 2, "-j", 1)
        wait_until(has_begun)
        row = listed.get_by_role("row").filter(has=listed.get_by_role("link", name="a", exact=True))
        expect(row).to_contain_text("running 2 waiting")
        for page in (compared, cell):
            compare(page, "old", "a")
            expect(page.get_by_text("trial is running, with 2 attempts waiting")).to_be_visible()
        cell.get_by_role("link", name="preferences, clean").click()

        listed.get_by_label("Baseline").select_option(index=0)
        chosen = listed.get_by_label("Baseline").input_value()
        compared.locator("summary").press("Enter")

        (cli.folder / "a").touch()
        expect(row).to_contain_text("running 1 pass 1 waiting")
        for page in (compared, cell):
            expect(page.locator(".verdict")).to_contain_text("the candidate passed 1 of 1")
            assert "No regression" not in page.locator(".verdict").inner_text()

        expect(listed.get_by_label("Baseline")).to_have_value(chosen)
        expect(compared.locator("summary")).to_be_focused()
        expect(compared.get_by_role("link", name="Baseline")).to_be_hidden()

        trial.send_signal(signal.SIGINT)
        trial.communicate()
        expect(row).to_contain_text("interrupted 1 pass 1 not judged")
        for page in (compared, cell):
            expect(page.get_by_text("was interrupted, with 1 attempt not made")).to_be_visible()
            expect(page.get_by_role("checkbox", name="Live")).to_be_hidden()
