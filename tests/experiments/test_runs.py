"""`judgefarm run`: unpaired runs, several at a time."""

import json
import signal

import pytest
from playwright.sync_api import expect

from browsing import PHONE, assert_readable, follow
from judgefarm.model.reports.rates import RateSettings
from judgefarm.reports.rates import rate_report
from judgefarm.reports.rendering.renderer import ReportRenderer
from judgefarm.reports.verify import first_difference
from judgefarm.store.experiments import run_of
from pairing import AGENTS, PRICES, SOLVE, experiment, shell_agent
from support import TASK, finish, run, wait_until

# Each run leaves a line. All but the first two then wait for a file.
GATED = f"""
echo started >>"$OUTSIDE/starts"
mkdir "$OUTSIDE/first" || mkdir "$OUTSIDE/second" || until [ -e "$OUTSIDE/go" ]; do sleep 0.1; done
{SOLVE}
"""


def starts(cli):
    file = cli.folder / "starts"
    return len(file.read_text().splitlines()) if file.exists() else 0


@pytest.mark.parametrize(
    "how", [signal.SIGKILL, pytest.param(signal.SIGINT, marks=pytest.mark.thorough)]
)
def test_runs_go_on_at_once_and_an_ended_command_repeats_no_finished_one(cli, browser, how):
    agent = shell_agent(cli.folder, "a", GATED)["agent"]
    file = experiment(cli.folder, None, agent=agent, repeats=4)
    command = cli.start("run", file, "-j", 2)
    wait_until(lambda: starts(cli) == 4, 300)
    command.send_signal(how)
    command.wait()
    assert [each["done"] for each in cli.json("run", file, "--dry-run")["schedule"]].count(
        True
    ) == 2

    (cli.folder / "go").touch()
    result, _ = finish(cli.start("run", file, "--json"))
    assert starts(cli) == 6
    assert sorted((each["rep"], each["relaunches"]) for each in result["runs"]) == [
        (1, 0),
        (2, 0),
        (3, 1),
        (4, 1),
    ]
    assert (result["left"], result["arms"]["agent"]["pass_rate"]["rate"]) == (0, 1)

    with browser.new_context(viewport=PHONE) as context:
        page = context.new_page()
        page.goto(f"{cli.view()}experiments/{result['experiment']}")
        expect(page.locator("h1")).to_have_text("Pass rates (synthetic)")
        assert_readable(page)
        follow(page, "4 of 4")
        expect(page.locator("tbody tr")).to_have_count(4)
        follow(page, "agent, rep 3", "Its change")
        expect(page.locator(".verdict")).to_contain_text("pass")
    cli.run("export", "runs", "--out", "dataset")
    assert cli.json("report", "dataset/runs.jsonl")["arms"]["agent"]["passed"] == 4


@pytest.mark.thorough
def test_each_arm_gets_its_rate_and_only_its_own_run_is_launched_again(cli):
    limited = f'mkdir "$OUTSIDE/once" && exit 75; echo started >>"$OUTSIDE/starts"; {SOLVE}'
    arms = {
        "limited": shell_agent(cli.folder, "a", limited),
        "idle": shell_agent(cli.folder, "b", 'echo started >>"$OUTSIDE/starts"'),
    }
    file = experiment(cli.folder, arms, baseline=None, limits={"relaunch_wait_seconds": 0})
    printed = cli.run("run", file, status=1)
    assert starts(cli) == 2 and "2 of 2 runs done" in printed.stderr
    lines = [line.split()[:2] for line in printed.stdout.splitlines()]
    assert lines.index(["limited", "100.0%"]) < lines.index(["idle", "0.0%"])
    assert "are for paired runs" in cli.run("report", "--fail-if", "cost:+1%", status=2).stderr
    assert "`baseline` is missing" in cli.run("pair", file, status=2).stderr


@pytest.mark.thorough
def test_a_real_cli_with_and_without_a_tool(cli):
    arms = {"bare": {}, "tool": {"tool": "playwright"}}
    file = experiment(cli.folder, arms, agent=AGENTS["codex"], prices=PRICES, synthetic=None)
    result = cli.json("run", file, "--scripted")
    calls = {arm: each["metrics"]["browser_calls"]["mean"] for arm, each in result["arms"].items()}
    assert (result["synthetic"], calls) == (True, {"bare": 0, "tool": 2})


def test_runs_at_once_share_one_budget(cli):
    usage = json.dumps({"input_tokens": 10**6, "cached_input_tokens": 0, "output_tokens": 0})
    script = f"echo '{usage}' >\"$USAGE_FILE\"; sleep 600"
    arms, limits = {"a": shell_agent(cli.folder, "a", script)}, {"total_spend": 3}
    result = cli.json(
        "run", experiment(cli.folder, arms, repeats=5, prices=PRICES, limits=limits), "-j", 2
    )
    assert (result["spend"], result["left"], result["runs"]) == (4, 5, [])
    assert "was reached within a run" in result["stopped"]


def test_no_rate_gains_from_errors_limits_or_tasks_that_were_not_reached():
    rows = [run(TASK, "a"), run("b", "a", 900, status="limit"), run("c", "a", 1, status="error")]
    settings = RateSettings(arms=("a", "unstarted"), tasks=(TASK, "b", "c", "d"))
    report = rate_report(map(run_of, rows), settings, "")
    found = report.arms["a"]
    assert (found.pass_rate.rate, found.pass_rate_with_missing) == (0.5, 0.25)
    assert (found.missing_tasks, found.metrics["duration_s"].mean) == (("d",), 500)
    assert report.arms["unstarted"].pass_rate_with_missing == 0
    assert first_difference(report.model_dump(mode="json")) is None
    renderer = ReportRenderer(report)
    assert all(
        "a has no run of d." in each for each in (renderer.short_markdown(), renderer.html())
    )
