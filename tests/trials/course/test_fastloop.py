"""Drivers on the course. fastloop runs with its real clients, against a scripted chooser."""

import json
import re

import pytest
from scripted_chooser import TOKENS, ScriptedChooser

from judgefarm.trials.fastloop.apis import Endpoint
from judgefarm.trials.fastloop.models import Chooser, GaveUp, Planner
from pairing import KEY, files_holding
from support import ROOT, alive, wait_until
from trialling import driver_file, function

KEYS = {"TYPESAFE_API_KEY": KEY}
STATE = {"page": {"text": "The clock is still running.", "controls": []}}
OPTIONS = ['click "Finish"', "wait a moment"]
either_api = pytest.mark.parametrize("api", ["jev", "openai"])


@pytest.fixture
def script():
    with (script := ScriptedChooser()).listening() as script.url:
        yield script


@pytest.fixture
def chooser(script, api, monkeypatch):
    monkeypatch.setenv("DUMMY_KEY", KEY)
    monkeypatch.setattr("judgefarm.trials.fastloop.models.FIRST_WAIT_S", 0.01)
    return Chooser(
        Endpoint(api=api, model="m", base_url=script.url, key_env="DUMMY_KEY", timeout=1)
    )


def fastloop(cli, script, api):
    endpoint = {"model": "m", "base_url": script.url, "price": {"input": 1, "output": 100}}
    settings = {"chooser": endpoint | {"api": api}, "planner": endpoint}
    fields = {"call": "judgefarm.fastloop:drive", "pass_env": [*KEYS], "synthetic": True}
    return driver_file(cli.folder, "fastloop", settings=settings, **fields)


@either_api
def test_a_timeout_a_rate_limit_and_useless_answers_are_tried_again(chooser, script):
    script.faults = {1: "late", 2: 429, 3: "outside", 5: "prose", 6: 503}
    for _ in range(2):
        assert chooser.choose(STATE, OPTIONS).choice == 'click "Finish"'
    assert (chooser.calls, chooser.faults) == (7, 5)
    assert ["fly away" in json.dumps(each) for each in script.requests[2:5]] == [False, True, False]


@either_api
@pytest.mark.parametrize(("fault", "requests"), [(429, 4), (401, 1)])
def test_an_api_that_stays_shut_is_an_error_and_no_failure(chooser, script, fault, requests):
    script.faults = dict.fromkeys(range(9), fault)
    with pytest.raises(SystemExit, match="75"):
        chooser.choose(STATE, OPTIONS)
    assert len(script.requests) == requests


@either_api
def test_a_chooser_that_never_names_an_option_gives_up(chooser, script):
    script.faults = dict.fromkeys(range(9), "outside")
    with pytest.raises(GaveUp, match="'fly away' is not an option"):
        chooser.choose(STATE, OPTIONS)


def test_a_server_that_takes_no_schema_is_asked_without(script):
    script.faults = {1: 400}
    plan = Planner(Endpoint(model="m", base_url=script.url)).plan('Type "tea".')
    assert (plan.steps, plan.values) == (["Do as each page says."], ["tea"])
    assert ["response_format" in each for each in script.requests] == [True, False]


def test_fastloop_knows_nothing_of_the_course():
    for file in (ROOT / "farm/judgefarm/trials/fastloop").glob("*.[pj][ys]"):
        assert not re.search(r"course|locker|parcel|bib|Finish\b|Start\b", file.read_text()), file


@pytest.mark.parametrize(
    ("api", "seeds"),
    [
        ("jev", 1),
        pytest.param("jev", 20, marks=pytest.mark.thorough),
        pytest.param("openai", 20, marks=pytest.mark.thorough),
    ],
)
@pytest.mark.timeout(600)
def test_fastloop_completes_the_course_despite_faults(cli, script, api, seeds):
    script.faults = {5: 429, 9: "outside"}
    file = fastloop(cli, script, api)
    runs = cli.json("trial", "course", file, "--seed", 1, "--repeat", seeds, env=KEYS)["runs"]
    found = [
        (run["entry"]["seed"], run["entry"]["events"], run["entry"]["synthetic"]) for run in runs
    ]
    assert found == [(seed, 5, True) for seed in range(1, seeds + 1)]

    entry, reported = runs[0]["entry"], runs[0]["reported"]
    a_call = (TOKENS[0] + TOKENS[1] * 100) / 10**6
    assert reported["planner"]["cost"] == pytest.approx(a_call)
    assert reported["chooser"]["cost"] == pytest.approx(a_call * (reported["chooser"]["calls"] - 1))
    assert entry["cost"] == pytest.approx(a_call * reported["chooser"]["calls"])
    assert all(reported[part]["seconds"] > 0 for part in ("planner", "chooser", "browser"))
    assert not files_holding(cli.folder, KEY)


@pytest.mark.thorough
def test_fastloop_is_a_driver_for_a_site_under_every_condition(cli, script):
    arguments = ("--site", "preferences", "--repeat", 1)
    done = cli.run("trial", "run", fastloop(cli, script, "jev"), *arguments, env=KEYS)
    assert "fastloop (synthetic): 4 of 4 passed" in done.stdout


@pytest.mark.thorough
def test_other_drivers_enter_and_a_claim_is_worth_nothing(cli):
    start = "urllib.request.urlopen(f'{url}runs', b'name=somebody+else')\nreturn {'events': 5}"
    done = cli.run("trial", "course", "reference", function(cli.folder, "claims", start), status=1)
    assert "reference (synthetic): 5 of 5 events in" in done.stdout
    assert "claims (synthetic): 0 of 5 events and no Finish" in done.stdout


@pytest.mark.thorough
def test_a_killed_command_takes_its_driver_and_browser_along(cli):
    hang = f"open({str(cli.folder / 'begun')!r}, 'w')\nimport time; time.sleep(999)"
    entering = cli.start("trial", "course", function(cli.folder, "hangs", hang))
    wait_until((cli.folder / "begun").exists)
    started = cli.processes()
    entering.kill()
    wait_until(lambda: not alive(started), 20)
    assert len(started) > 3
