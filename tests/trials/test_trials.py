"""`trial run`, with real browsers and drivers that misbehave."""

import json
import shutil
from contextlib import closing

import psutil
import pytest

from judgefarm.model.steps import read_steps
from judgefarm.store.cases import judged_cases
from judgefarm.store.store import Store
from judgefarm.store.trials import trial_ids
from pairing import KEY, files_holding
from support import MARKUP, ROOT, alive, wait_until, with_argument
from trialling import ONE_CELL, assert_calibrated, driver_file, function

ONCE = (*ONE_CELL, "--repeat", 1)
LEAVES_A_MESS = """
import subprocess, time
from websockets.sync.client import connect
assert saves(url) == []
tab = json.load(urllib.request.urlopen(f"{cdp}/json"))[0]
assert tab["url"] == url
with connect(tab["webSocketDebuggerUrl"]) as socket:
    script = {"expression": "const old = localStorage.length; localStorage.a = 1; old"}
    socket.send(json.dumps({"id": 1, "method": "Runtime.evaluate", "params": script}))
    assert json.loads(socket.recv())["result"]["result"]["value"] == 0
save(url)
subprocess.run("setsid sleep 987 &", shell=True)
"""


def by_driver(report, *fields):
    return {row["driver"]: tuple(row[field] for field in fields) for row in report["rows"]}


def test_only_what_happened_counts_and_each_attempt_starts_clean(cli):
    drivers = [
        function(cli.folder, "hangs", f"{LEAVES_A_MESS}time.sleep(999)", seconds=6),
        function(cli.folder, "crashes", f"{LEAVES_A_MESS}raise KeyError('lost')"),
        function(cli.folder, "crashes-at-once", "raise KeyError('early')"),
        function(cli.folder, "works", LEAVES_A_MESS),
        function(cli.folder, "claims", "print('Done!')\nreturn {'success': True, 'score': 1}"),
    ]
    report = cli.json("trial", "run", *drivers, *ONCE, "-j", 1, status=1)
    assert by_driver(report, "status", "first_failed", "mishap") == {
        "hangs": ("fail", "ends", "it ran on, and was stopped"),
        "crashes": ("fail", "ends", "it exited with 1: KeyError: 'lost'"),
        "crashes-at-once": ("fail", "something_saved", "it exited with 1: KeyError: 'early'"),
        "works": ("pass", None, None),
        "claims": ("fail", "something_saved", None),
    }
    assert by_driver(report, "score")["claims"] == (0,)
    assert not with_argument(alive(psutil.process_iter()), "sleep 987")
    assert not alive(cli.processes())

    [batch] = {
        row["batch"]
        for row in map(json.loads, cli.run("export", "verdicts").stdout.splitlines())
        if row["synthetic"]
    }
    assert cli.json("report", batch) == report
    assert "leaves nothing to judge again" in cli.run("rejudge", batch, status=2).stderr


def test_an_attempt_that_did_not_pass_keeps_the_drivers_requests_and_the_judges_steps(cli):
    half = """urllib.request.urlopen(f"{url}api/saves", b'{"name": "Night Owl"}')"""
    bodies = {
        "half": half,
        "crashes": "save(url); raise KeyError('lost')",
        "limited": "raise SystemExit(75)",
        "works": "save(url)",
    }
    drivers = [function(cli.folder, name, body) for name, body in bodies.items()]
    cli.run("trial", "run", *drivers, *ONCE, status=3)
    with closing(Store.existing(cli.folder / ".judgefarm")) as store:
        files = {
            each.case.trial.driver: store.evidence.paths(each.verdict.attempt).get("steps")
            for each in judged_cases(store, trial_ids(store)[0])
        }
    assert files.pop("works") is None
    steps = {name: read_steps(file.read_text().splitlines()).steps for name, file in files.items()}
    given, *rest = steps["half"]
    assert given.text.startswith("give half the goal: ")
    assert 'POST /api/saves -> 201  {"name": "Night Owl"}' in given.details
    assert [(each.checkpoint, each.is_met) for each in rest] == [
        ("the driver", True),
        ("something_saved", True),
        ("name_changed", True),
        ("zone_changed", False),
    ]
    assert "Lisbon" in rest[-1].text
    assert [each.checkpoint for each in steps["crashes"][-2:]] == ["rest_unchanged", "ends"]
    assert steps["crashes"][-1].details == ("not met: it exited with 1: KeyError: 'lost'",)
    assert [each.is_met for each in steps["limited"]] == [True, True, False]


def test_a_command_gets_the_goal_and_no_variable_that_it_does_not_name(cli):
    script = 'echo "$1|$CDP|$MY_KEY|${OTHER-unset}"; exit 75'
    file = driver_file(
        cli.folder, "sh", command=["sh", "-c", script, "sh", "{goal}"], pass_env=["MY_KEY"]
    )
    env = {"MY_KEY": KEY, "OTHER": "1"}
    [row] = cli.json("trial", "run", file, *ONCE, status=3, env=env)["rows"]
    assert (row["status"], row["synthetic"]) == ("error", False)
    goal, cdp, *rest = row["mishap"].split("|")
    assert 'display name to "Night Owl"' in goal
    assert (cdp[:17], rest) == ("http://127.0.0.1:", ["[redacted]", "unset"])
    assert not files_holding(cli.folder, KEY)
    refused = cli.run("trial", "run", file, "--farm", "http://127.0.0.1:9", status=2, env=env)
    assert "runs on this machine alone" in refused.stderr


@pytest.mark.thorough
def test_a_users_site_and_condition_are_compared_across_versions_and_shown(cli, browser):
    site = shutil.copytree(ROOT / "apps/sites/preferences", cli.catalog / "apps/sites/mine")
    (cli.catalog / "apps/conditions").mkdir()
    (cli.catalog / "apps/conditions/forgetful.js").write_text("// Nothing yet.\n")
    assert "Nothing yet." in cli.run("trial", "sites").stdout
    run = ("trial", "run", "reference", "--site", "mine", "--condition", "forgetful", "--repeat", 1)
    cli.run(*run, "-o", "before.json")

    name = f"document.querySelector('[name=name]').value = {json.dumps(MARKUP)}"
    cli.edit(
        "apps/conditions/forgetful.js", "yet.", f'\naddEventListener("submit", () => {name}, true)'
    )
    (site / "pages/style.css").write_text("")
    cli.run(*run, status=1)
    said = " ".join(
        cli.run("trial", "compare", "before.json", "reference", status=1).stdout.split()
    )
    assert "different versions of the site mine" in said
    assert "different versions of the condition forgetful" in said

    page = browser.new_page()
    page.goto(cli.view())
    page.get_by_role("link", name="Trials").click()
    page.get_by_role("button", name="Compare").click()
    row = page.get_by_role("row").filter(has_text="first divergence")
    assert (
        " ".join(row.get_by_role("rowheader").inner_text().split())
        == "name_changed first divergence: worse"
    )
    baseline, candidate = row.get_by_role("cell").all_inner_texts()
    assert baseline.strip() == "1 of 1 pass"
    assert "1 of 1 fail" in candidate
    assert MARKUP in candidate
    page.get_by_role("link", name="Candidate").click()
    page.get_by_role("link", name="reference, rep 1").click()
    assert page.get_by_role("img", name="when name_changed failed").evaluate(
        "i => i.decode().then(() => i.width)"
    )


@pytest.mark.thorough
def test_a_killed_trial_leaves_nothing_running_and_is_not_complete(cli):
    file = function(
        cli.folder,
        "hangs",
        f"open({str(cli.folder / 'begun')!r}, 'w')\nimport time; time.sleep(999)",
    )
    trial = cli.start("trial", "run", file, *ONCE)
    wait_until((cli.folder / "begun").exists)
    started = cli.processes()
    trial.kill()
    wait_until(lambda: not alive(started), 20)
    assert "1 attempt not made" in cli.run("report", "latest").stdout


@pytest.mark.thorough
def test_a_killed_browser_is_no_failure_of_the_driver(cli):
    kill = """
import os, psutil
port = int(cdp.rpartition(":")[2])
os.kill(next(c.pid for c in psutil.net_connections() if c.laddr.port == port and c.pid), 9)
"""
    [row] = cli.json("trial", "run", function(cli.folder, "a", kill), *ONCE, status=3)["rows"]
    assert (row["status"], row["mishap"]) == ("error", "the browser was killed")


@pytest.mark.thorough
def test_a_site_can_have_a_mock_api_of_its_own(cli):
    site = cli.catalog / "apps/sites/own"
    shutil.copytree(ROOT / "apps/sites/preferences/pages", site / "pages")
    shutil.copytree(ROOT / "apps/mock-api", site / "api")
    (site / "site.toml").write_text('format = 1\ntitle = "T"\ngoal = "G"\nmock_api = "api"')
    (site / "judge.py").write_text(
        "from judgefarm_kit import checkpoint, expect\n"
        "@checkpoint\ndef gone(api):\n    expect(api.count('tasks', id=1)).to_equal(0)"
    )
    delete = "urllib.request.urlopen(urllib.request.Request(f'{url}api/tasks/1', method='DELETE'))"
    cli.run("trial", "run", function(cli.folder, "a", delete), "--site=own", "--condition=clean")


@pytest.mark.thorough
def test_the_demo_finds_its_regression_and_its_report_verifies(cli):
    report = cli.json("trial", "demo", "-o", "demo.json")
    assert [cell["result"] for cell in report["cells"]] == ["same", "regression"]
    assert "consistent with its 12 rows" in cli.run("verify", "demo.json").stdout


@pytest.mark.thorough
@pytest.mark.timeout(900)
def test_the_harness_tells_the_two_scripted_drivers_apart(cli):
    assert_calibrated(cli)
