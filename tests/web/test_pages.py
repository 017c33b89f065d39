"""`judgefarm view` in a real browser, on a store that real commands filled."""

import re
import shutil
from contextlib import closing

import httpx
import pytest
from playwright.sync_api import expect

from browsing import (
    DESKTOP,
    INJECTED,
    PHONE,
    assert_keyboard_reaches_all,
    assert_readable,
    follow,
    follow_by_keyboard,
)
from support import (
    HIDDEN,
    JUDGE,
    MARKUP,
    SAMPLE,
    TASK,
    Cli,
    pairs,
    prediction,
    run,
    solution,
    write_rows,
)

LONG_NAME = "laboratory/assistant_with_thinking-preview-20261231/temperature_high"


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    with closing(Cli(folder, shutil.copytree(SAMPLE, folder / "catalog"))) as cli:
        cli.edit(f"tasks/{TASK}/task.toml", '"Marks land beside the pointer"', f"'{MARKUP}'")
        cli.edit(JUDGE, '"ink at 50, 30"', repr(MARKUP))
        logs = f"console.error({MARKUP!r}); {HIDDEN}"
        cli.run(
            *cli.predictions(
                [
                    prediction(solution(), MARKUP),
                    prediction(solution(logs, {"src/lib/<b>.js": ""}), "hides"),
                    prediction("", "idle"),
                    prediction("", LONG_NAME),
                    prediction("no patch", "chats"),
                ]
            ),
            status=1,
        )
        cli.run("selftest", TASK)
        cli.flip_judge()
        cli.run("rejudge")
        cli.run("selftest", TASK, status=1)
        rows = [
            *pairs((10, 5), (20, 15), part=MARKUP),
            run(f"{MARKUP}&#?", "a", status="fail", verdict=MARKUP),
            run(f"{MARKUP}&#?", "b"),
        ]
        rows = [row | {"arm": row["arm"].replace("b", f"b{MARKUP}"), MARKUP: 1} for row in rows]
        cli.run("import", write_rows(folder / "runs.jsonl", rows), "--source", MARKUP)
        yield cli, cli.view()


@pytest.fixture
def page(browser, filled):
    with browser.new_context(base_url=filled[1]) as context:
        yield context.new_page()


@pytest.mark.thorough
def test_every_page_fits_works_by_keyboard_keeps_text_as_text_and_loads_nothing_else(page, filled):
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    waiting, seen, with_markup = [filled[1]], {filled[1]}, 0
    kinds = set()
    while waiting:
        address = waiting.pop()
        if "form=" in address or "/evidence/" in address or address.endswith((".patch", ".txt")):
            answer = page.request.get(address)
            assert (answer.status, "html" in answer.headers["content-type"]) == (200, False), (
                address
            )
            continue
        page.set_viewport_size(PHONE)
        assert page.goto(address).ok, address
        expect(page.get_by_role("status")).to_have_count(0)
        assert page.locator(INJECTED).count() == 0, address
        assert page.locator("h1").count() == 1, address
        assert_readable(page)
        if (kind := re.sub(r"/[^/?]*\d[^/?]*|=[^&]*", "", address)) not in kinds:
            kinds.add(kind)
            page.set_viewport_size(DESKTOP)
            assert_readable(page)
            assert_keyboard_reaches_all(page)
        with_markup += MARKUP in page.locator("main").text_content()
        links = set(
            page.evaluate("[...document.links].map((a) => a.href.replace(/[?]?(#.*)?$/, ''))")
        )
        waiting += sorted(links - seen)
        seen |= links
    assert len(seen) > 60
    assert with_markup > 25
    assert [each for each in requests if not each.startswith(filled[1])] == []
    assert complaints == []


def test_a_failed_case_by_keyboard_alone(page):
    page.goto("/")
    follow_by_keyboard(page, "judge,", "4 fail", "idle")
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    steps = page.locator(".checkpoints").get_by_role("listitem")
    assert [
        (each.get_by_role("img").get_attribute("aria-label"), each.locator("strong").inner_text())
        for each in steps.all()
    ] == [
        ("pass", "applies"),
        ("pass", "builds"),
        ("pass", "page_loads"),
        ("fail", "mark_under_pointer"),
        ("skipped", "local_time"),
    ]
    expect(steps.nth(3)).to_contain_text("A click leaves ink where it landed.")
    expect(steps.nth(3).get_by_role("definition")).to_have_text([f"{MARKUP}: 255", "0"])
    assert page.get_by_alt_text("The page when").evaluate("(image) => image.naturalWidth") == 1280


def test_from_a_rejudges_changes_to_a_diff_and_the_earlier_verdict(page, filled):
    page.goto("/")
    follow(page, "rejudge,", "Changes")
    expect(page.locator("tbody tr")).to_have_text(
        [
            f"{MARKUP} {TASK} fail at local_time pass judge",
            f"hides {TASK} pass fail at local_time judge",
            f"reference {TASK} fail at local_time expected pass pass judge",
        ]
    )
    follow(page, "hides")
    expect(page.locator(".diff summary")).to_have_text(["src/lib/<b>.js (new)", "src/main.js"])
    expect(page.locator(".diff .added").first).to_contain_text(MARKUP)
    with page.expect_download() as saved:
        follow(page, "Download the patch")
    assert filled[0].json("judge", TASK, saved.value.path(), "--store", "other")["status"] == "pass"
    history = page.get_by_role("region", name="History").locator("tbody tr")
    expect(history).to_contain_text(["shown above pass", "fail at local_time judge"])
    history.nth(1).get_by_role("link").first.click()
    expect(page.locator(".verdict")).to_contain_text("fail at local_time")
    page.get_by_text("Console", exact=True).click()
    expect(page.locator("details pre").first).to_contain_text(MARKUP)


def test_a_refused_prediction_is_kept_as_it_was_handed_in(page):
    page.goto("/")
    for batch in ("judge,", "rejudge,"):
        page.get_by_role("link", name=re.compile(f"^{batch}")).click()
        follow(page, "chats")
        expect(page.locator("h2:text('What was handed in') + pre")).to_have_text("no patch")
        with page.expect_download() as saved:
            follow(page, "Download what was handed in")
        assert saved.value.path().read_bytes() == b"no patch"
        follow(page, "Batches")


def test_on_a_phone_a_models_result_comes_right_after_its_name(page):
    page.set_viewport_size(PHONE)
    page.goto("/")
    page.get_by_role("link", name=re.compile("^judge,")).click()
    follow(page, "Report")
    row = page.get_by_role("region", name="Models").get_by_role("row", name="laboratory")
    name, rate = row.get_by_role("cell").all()[:2]
    expect(name).to_have_text(LONG_NAME)
    expect(rate).to_have_text("0.0%")
    assert rate.bounding_box()["x"] == name.bounding_box()["x"]
    assert_readable(page)


def test_the_matrix_marks_what_is_not_as_expected(page):
    page.goto("/")
    follow(page, "selftest,", "Matrix")
    expect(page.get_by_role("link", name="reference: fail, not as expected")).to_be_visible()
    follow(page, TASK)
    seed, reference = page.locator("tbody tr").all()
    assert [each.get_attribute("aria-label") for each in seed.get_by_role("img").all()] == [
        "pass",
        "pass",
        "pass",
        "fail, must fail here",
        "skipped",
    ]
    expect(reference.get_by_role("cell").first).to_have_text("no")
    page.set_viewport_size(PHONE)
    expect(reference).to_have_text(
        "reference no fail at local_time expected pass", use_inner_text=True
    )


def test_from_a_report_down_to_one_run(page, filled):
    page.goto("/experiments")
    follow(page, MARKUP)
    time = page.get_by_role("region", name="Changes", exact=True).get_by_role("row", name="Time")
    expect(time).to_contain_text("-33.33%")
    page.get_by_label("Baseline").select_option(f"b{MARKUP}")
    page.get_by_role("button", name="Show").click()
    expect(time).to_contain_text("+50.00%")
    with page.expect_download() as saved:
        follow(page, "JSON")
    assert f'"baseline": "b{MARKUP[:5]}' in saved.value.path().read_text()
    filled[0].run("verify", saved.value.path())
    follow(page, "&#?", "a, rep 1")
    expect(page.get_by_role("row", name="verdict").get_by_role("cell")).to_have_text(
        [MARKUP, "null"]
    )


def test_the_html_file_and_the_figures_stand_alone(page, filled):
    cli, _ = filled
    cli.run("report", "runs.jsonl", "-o", "r.html", "-o", "r.md")
    assert MARKUP not in (cli.folder / "r.md").read_text()
    page.set_viewport_size(PHONE)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    files = [(cli.folder / name).as_uri() for name in ("r-changes.svg", "r-tasks.svg", "r.html")]
    for file in files:
        page.goto(file)
        assert page.locator(f"{INJECTED}, parsererror").count() == 0
        assert MARKUP[:20] in page.evaluate("document.documentElement.textContent")
    assert requests == files
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    forest, tasks = page.get_by_role("img").all()
    dot, zero = (forest.locator(shape).first.bounding_box() for shape in ("circle", ".zero"))
    assert dot["x"] < zero["x"]
    before, after = (
        tasks.locator(f"rect.{arm}").nth(1).bounding_box()["width"]
        for arm in ("baseline", "treatment")
    )
    assert after / before == pytest.approx(0.5, abs=0.01)
    page.locator("summary", has_text="task-1").click()
    expect(page.get_by_role("region", name="task-1").get_by_role("row")).to_have_count(3)


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("batches/x", 404),
        ("batches/x/cases/0", 404),
        (f"batches/x/cases/{2**70}", 400),
        ("?page=0", 400),
        ("experiments/x", 404),
        ("experiments/x/runs/1", 404),
        ("evidence/%2e%2e/store", 400),
        ("evidence/x/y", 404),
        ("nowhere", 404),
    ],
)
def test_a_wrong_address_gets_a_page(filled, path, status):
    answer = httpx.get(filled[1] + path, trust_env=False)
    assert (answer.status_code, "<h1>" in answer.text) == (status, True)


def test_it_answers_only_to_this_machines_own_names(filled):
    assert (
        httpx.get(filled[1], headers={"host": "rebound.example"}, trust_env=False).status_code
        == 400
    )
