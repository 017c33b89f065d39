"""The pages of experiments and runs in a real browser, on stores that real commands filled."""

import re
import shutil
import tempfile
from contextlib import closing

import httpx
import pytest
from playwright.sync_api import expect

from browsing import (
    INJECTED,
    assert_keyboard_reaches_all,
    assert_readable,
    follow,
    follow_by_keyboard,
    tab_to,
)
from judgefarm.store.experiments import run_of_case
from judgefarm.store.store import Store
from pairing import AGENTS, PRICES, SOLVE, cli_with_keys, experiment, shell_agent  # noqa: F401
from support import JUDGE, MARKUP, SAMPLE, TASK, Cli, finish, run, wait_until, write_rows

WIDTHS = pytest.mark.parametrize("width", [1280, 375])


def imported_rows():
    """Runs of three arms, with something for every count of a report."""
    click = {"name": "click", "calls": 1, "failures": 0}
    rows = [
        run("plain", "a", 10, part="web", by_tool=[click]),
        run("plain", "b", 20, part="web", by_tool=[click | {"failures": 1}]),
        run("plain", "c", 30, part="web"),
        run("plain", "a", 30, rep=2, part="web", input_tokens=None),
        run("plain", "b", 20, rep=2, part="web", rejudged={"original_pass": False}),
        run("plain", "a", rep=3, part="web"),
        run("plain", "c", rep=3, part="web"),
        run("other model", "a", model="m1", actions=["drag"]),
        run("other model", "b", model="m2", actions=["drag"], relaunches=1),
        run("hard", "a", status="error"),
        run("hard", "b", status="fail", first_failed="opens"),
        run("hard", "a", rep=2, status="limit"),
        run("hard", "b", rep=2, status="fail", verdict="See /tmp/x/log.", crashed=True),
        run(f"{MARKUP}&#?", "a", status="fail", verdict=MARKUP),
        run(f"{MARKUP}&#?", "b", by_tool=[click | {"name": MARKUP}]),
        run("alone", "c"),
        run("alone", "d"),
    ]
    unknown = dict.fromkeys(name for row in rows for name in row)
    return [unknown | row | {"synthetic": True} for row in rows]


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    """The viewer's address, and those of an experiment that `pair` made and of an imported one."""
    folder = tmp_path_factory.mktemp("runs")
    catalog = shutil.copytree(SAMPLE, folder / "catalog")
    with closing(Cli(folder, catalog)) as cli, tempfile.TemporaryDirectory() as scratch:
        arms = {
            "playwright": {"agent": AGENTS["codex"], "tool": "playwright"},
            "devtools": {"agent": AGENTS["codex"], "tool": "chrome-devtools"},
        }
        file = experiment(folder, arms, prices=PRICES, synthetic=None)
        made = cli.json("pair", file, "--scripted", env={"TMPDIR": scratch})["experiment"]
        said = cli.run("import", write_rows(folder / "runs.jsonl", imported_rows()))
        imported = re.search("runs-[0-9a-f]{12}", said.stdout + said.stderr)[0]
        viewer = cli.view()
        yield viewer, f"{viewer}experiments/{made}", f"{viewer}experiments/{imported}"


@pytest.fixture
def context(browser):
    with browser.new_context() as context:
        yield context


@pytest.fixture
def page(context):
    return context.new_page()


def enter(page, *texts):
    for text in texts:
        follow_by_keyboard(page, text)
        expect(page.get_by_role("status")).to_have_count(0)


def rows_of(page, name):
    return page.get_by_role("region", name=name, exact=True).locator("tbody tr")


def opened(context, address):
    page = context.new_page()
    assert page.goto(address).ok
    return page


def scripts(cli, a=SOLVE, b=SOLVE, **fields):
    arms = {"a": shell_agent(cli.folder, "a", a), "b": shell_agent(cli.folder, "b", b)}
    return "pair", experiment(cli.folder, arms, **fields)


@WIDTHS
@pytest.mark.thorough
def test_every_page_fits_keeps_text_as_text_and_leads_onward_and_back(page, filled, width):
    viewer, made, imported = filled
    page.set_viewport_size({"width": width, "height": 800})
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    waiting, kinds = [f"{viewer}experiments"], set()
    seen = set(waiting)
    while waiting:
        address = waiting.pop()
        assert page.goto(address).ok, address
        expect(page.get_by_role("status")).to_have_count(0)
        assert page.locator(INJECTED).count() == 0, address
        assert page.locator("h1").count() == 1, address
        kind = re.sub(r"/experiments/[^/]+|\d+", "", httpx.URL(address).path)
        if kind not in kinds:
            assert_keyboard_reaches_all(page)
        kinds.add(kind)
        if width == 375:
            assert_readable(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address
        assert "synthetic" in page.locator("main").inner_text(), address
        links = set(page.locator("main a").evaluate_all("(all) => all.map((a) => a.href)"))
        assert links & {made, imported}, address
        # Another test follows the links of the report's counts.
        pages = {a for a in links if a.startswith(f"{viewer}experiments")}
        pages = {a for a in pages if not re.search("form=|pairs=|/logs/", a)}
        waiting += sorted(pages - seen)
        seen |= pages
    assert kinds == {"/experiments", "", "/runs", "/runs/", "/runs//logs"}
    assert complaints == []


@WIDTHS
def test_a_run_s_timeline_stands_beside_its_partner_s(page, filled, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(filled[1])
    follow(page, "Runs", "devtools, rep 1")
    tools = {
        "devtools": ("new_page", "take_snapshot"),
        "playwright": ("browser_navigate", "browser_snapshot"),
    }
    request = re.compile(r"Model request\s+\d+\.\d\d s\s+[\d,]+ in, [\d,]+ out")
    boxes = []
    for arm, (opens, reads) in tools.items():
        names = "exec_command", "exec_command", f"browser.{opens}", f"browser.{reads}"
        calls = [re.compile(rf"{name}\s+\d+\.\d\d s\s+~?\+[\d,]+ tokens") for name in names]
        steps = page.get_by_role("list", name=f"Steps of {arm}")
        expected = [*(each for call in calls for each in (request, call)), request]
        expect(steps.get_by_role("listitem")).to_have_text(expected)
        lane = page.get_by_role("img", name=f"The steps of {arm}")
        edges = [bar.bounding_box()["x"] for bar in lane.locator(".request, .call").all()]
        assert len(edges) == 9 and edges == sorted(edges) and edges[0] < edges[-1] < width
        boxes.append(steps.bounding_box())
    assert (boxes[0]["y"] == boxes[1]["y"]) == (width > 375)
    expect(rows_of(page, "Calls behind the difference in input tokens")).to_contain_text(
        ["browser.take_snapshot against browser.browser_snapshot"]
    )


@WIDTHS
@pytest.mark.thorough
def test_the_chosen_baseline_is_kept_on_the_way_to_a_log_and_back_by_keyboard(page, filled, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(f"{filled[0]}experiments")
    enter(page, "judgefarm pair")
    expect(page.locator("h1")).to_have_text("devtools against playwright (synthetic)")
    tab_to(page, "Runs")
    for _ in ("baseline", "interval"):
        page.keyboard.press("Tab")
        page.keyboard.press("ArrowDown")
    enter(page, "Show", "Total of 1 pair", "playwright, rep 1", "devtools")
    expect(page.locator("main")).to_contain_text("The difference is playwright minus devtools")
    tab_to(page, "devtools: 9 steps")
    page.keyboard.press("Enter")
    expect(page.get_by_role("list", name="Steps of devtools")).to_be_hidden()
    page.reload()
    enter(page, "prompts.txt")
    expect(page.get_by_role("region", name="prompts.txt")).to_contain_text("check your work")
    enter(page, "agent-log.jsonl")
    tab_to(page, "1 session_meta")
    page.keyboard.press("Enter")
    expect(page.get_by_text("payload/cli_version")).to_be_visible()
    page.reload()
    enter(page, "Back to the run", "All runs of this task", "Show all runs", "Report")
    expect(page.locator("h1")).to_have_text("playwright against devtools (synthetic)")
    expect(page.get_by_label("Baseline")).to_have_value("devtools")
    expect(page.get_by_label("Interval", exact=False).first).to_have_value("bootstrap")


def test_a_log_is_readable_on_a_phone_with_every_event_open(page, filled):
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto(f"{filled[1]}/runs/0")
    with page.expect_navigation():
        follow(page, "agent-log.jsonl")
    assert_readable(page)
    expect(page.get_by_role("definition").filter(has_text="main.js").first).to_be_visible()
    events = page.locator("details").count()
    file = page.get_by_role("link", name="The whole file").evaluate("(a) => a.href")
    assert len(page.request.get(file).text().strip().split("\n")) == events


@pytest.mark.parametrize("choice", ["", "?baseline=c&treatment=a"])
@pytest.mark.thorough
def test_every_count_of_a_report_leads_to_the_runs_that_it_counts(context, filled, choice):
    report, page = opened(context, filled[2] + choice), context.new_page()
    expect(report.get_by_role("region", name="Changes", exact=True)).to_be_visible()
    links = report.locator("td a").evaluate_all(
        """(all) => all.map((a) => [
          a.closest("table").tHead.rows[0].cells[a.closest("td").cellIndex].textContent,
          a.closest("tr").cells[0].textContent, a.textContent, a.href,
        ])"""
    )
    counts = [each for each in links if re.fullmatch(r"[\d /]+", each[2])]
    assert len(counts) > (15 if choice else 35)
    for column, row, text, address in counts:
        page.goto(address)
        expect(page.locator(".selection")).to_be_visible()
        is_of_pairs = column in ("Pairs", "Count") and not row.startswith("Runs")
        runs = sum(map(int, text.split("/"))) * (2 if is_of_pairs else 1)
        assert rows_of(page, "Runs").count() == runs, address


def test_a_count_leads_to_the_right_runs_and_not_only_to_as_many(page, filled):
    def behind(table, row, link=-1):
        page.goto(filled[2])
        rows_of(page, table).filter(has_text=row).first.get_by_role("link").nth(link).click()
        expect(page.locator(".selection")).to_be_visible()
        cells = rows_of(page, "Runs").locator("td:first-child").all_text_contents()
        return [" ".join(each.split()) for each in cells]

    assert behind("Runs", re.compile("Errors")) == ["a, rep 1 hard"]
    assert behind("Pairs", "no matching run") == ["a, rep 3 plain"]
    assert behind("Runs", "Agent crashed") == behind("Failures", "See") == ["b, rep 2 hard"]
    assert behind("Calls by tool", re.compile(r"b\s*click")) == ["b, rep 1 plain"]
    assert behind("Rejudging", "fail to pass") == ["b, rep 2 plain"]
    assert behind("Changes", "Input tokens") == [
        *("a, rep 1 plain", "b, rep 1 plain", "a, rep 1 other model", "b, rep 1 other model")
    ]
    expect(page.locator(".selection")).to_contain_text("4 runs with input_tokens known")


def test_two_arms_without_a_pair_leave_the_choice_of_others(page, filled):
    assert page.goto(f"{filled[2]}?baseline=a&treatment=d").ok
    expect(page.locator(".warning")).to_contain_text("No task and rep has a run of both")
    page.get_by_label("Baseline").select_option("c")
    page.get_by_role("button", name="Show").click()
    expect(page.locator("h1")).to_have_text("d against c (synthetic)")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("?baseline=nobody", 400),
        ("?interval=guess", 400),
        ("/runs?pairs=some", 400),
        ("/runs?metric=colour", 400),
        ("/runs?rep=x", 400),
        ("/runs?arm=nobody", 200),
        ("/runs/9", 404),
        ("/runs/0/logs?name=../store.db", 404),
        ("/runs/0/logs?name=prompts.txt&page=9", 200),
        ("/runs/0/logs/none.txt", 404),
    ],
)
def test_a_wrong_address_gets_a_page(filled, path, status):
    def ask():
        answer = httpx.get(filled[1] + path, trust_env=False)
        return answer.status_code != 202 and answer

    answer = wait_until(ask)
    assert (answer.status_code, "<h1>" in answer.text) == (status, True)


@pytest.mark.thorough
def test_the_pages_wait_for_the_first_pair_and_follow_the_work_until_it_ends(cli, context):
    # Each launch of the arm `a` waits for a file, and uses it up.
    waits = f'until rm "$OUTSIDE/go" 2>/dev/null; do sleep 0.1; done; {SOLVE}'
    command, go = scripts(cli, waits, repeats=2), (cli.folder / "go").touch
    cli.run("judge", TASK, "-", stdin=b"refused", status=1)
    open_gate = cli.gate()
    listing = opened(context, f"{cli.view()}experiments")
    listed = rows_of(listing, "Experiments")
    process = cli.start(*command)
    expect(listed).to_contain_text(["running"])
    address = listed.get_by_role("link").evaluate("(a) => a.href")
    report, runs = opened(context, address), opened(context, f"{address}/runs")
    expect(report.get_by_role("status")).to_contain_text("Waiting for the first pair")
    expect(report.locator("main")).to_contain_text(f"Under way: {TASK}, rep 1")

    go()
    expect(rows_of(runs, "Runs")).to_contain_text(["no verdict yet"] * 2)
    first = opened(context, f"{address}/runs/0")
    expect(first.locator(".verdict")).to_contain_text("no verdict yet")
    open_gate()
    expect(first.locator(".verdict")).to_have_text("pass")
    expect(report.locator("main")).to_contain_text("1 pair on 1 task. Both runs passed in 1.")
    expect(report.locator("main")).to_contain_text(f"Under way: {TASK}, rep 2")

    process.kill()
    expect(listed).to_contain_text(["interrupted"])
    expect(report.locator("main")).to_contain_text("This experiment was interrupted.")
    expect(report.get_by_label("Live")).to_be_hidden()
    wait_until(lambda: not any("agent.sh" in str(p.as_dict(["cmdline"])) for p in cli.processes()))

    process = cli.start(*command, "--json")
    expect(listed).to_contain_text(["running"])
    passed = opened(context, f"{address}/runs?status=pass")
    report.reload()
    go()
    finish(process)
    expect(listed).to_contain_text(["finished"])
    expect(report.locator("main")).to_contain_text("2 pairs on 1 task. Both runs passed in 2.")
    expect(rows_of(passed, "Runs")).to_have_count(4)
    for page in (report, passed):
        expect(page.get_by_label("Live")).to_be_hidden()


@pytest.mark.thorough
def test_a_run_links_to_the_verdict_that_counts_and_its_cases_to_the_run(cli, page):
    id = cli.json(*scripts(cli, f"{SOLVE}; echo '{MARKUP}' >&2", "true"), status=1)["experiment"]
    address = f"{cli.view()}experiments/{id}/runs/0"

    def linked_batch():
        page.goto(address)
        link = page.get_by_role("link", name="Its change and checkpoints")
        return link.get_attribute("href").split("/")[2]

    first = linked_batch()
    follow(page, "agent-errors.txt")
    expect(page.get_by_role("region", name="agent-errors.txt")).to_have_text(MARKUP)

    works, breaks = '    user.open("/")', '    {}["no such key"]'
    cli.edit(JUDGE, works, breaks)
    broken = cli.json("rejudge", id, status=3)["batch"]
    assert linked_batch() == first
    expect(page.locator(".verdict")).to_have_text("pass")
    follow(page, "Its change and checkpoints")
    expect(page.locator(".verdict")).to_contain_text("pass")
    expect(page.locator("main")).not_to_contain_text("do not count this verdict")

    cli.edit(JUDGE, breaks, works)
    cli.flip_judge()
    open_gate = cli.gate()
    process = cli.start("rejudge", id, "--json")
    wait_until(lambda: len(cli.json("status")["batches"]) == 3)
    assert linked_batch() == first
    open_gate()
    latest = finish(process)[0]["batch"]
    expect(page.locator(".verdict")).to_have_text("fail local_time")
    assert linked_batch() == latest

    with closing(Store(cli.folder / ".judgefarm")) as store:
        for batch in (first, broken, latest):
            assert {run_of_case(store, batch, at) for at in (0, 1)} == {(id, 0), (id, 1)}
        assert run_of_case(store, first, 0) == (id, 0)
        assert run_of_case(store, first, 2) is None
