"""Real libraries, tools and agents as drivers. Only the model is scripted."""

import json
import re
import shutil
import time

import pytest
from scripted_chooser import ScriptedChooser, as_chat
from venvs import venv_with

from judgefarm.agents.presets import PRESETS
from judgefarm.agents.scripted.replies import Refuse
from pairing import KEY, KEYS, files_holding
from support import ROOT, alive
from trialling import ONE_CELL, REPLAY, arm_on_a_site, driver_file

pytestmark = [pytest.mark.thorough, pytest.mark.timeout(900)]

EXAMPLE = ROOT / "examples/browser-use"
ONCE = (*ONE_CELL, "--repeat", 1)


class BrowserUseModel(ScriptedChooser):
    """Finds each element's number in the page that the library has described to it."""

    def answer(self, request):
        self.requests.append(request)
        content = request["messages"][-1]["content"]
        page = content if isinstance(content, str) else content[0]["text"]

        def number(pattern):
            return int(re.findall(rf"\[(\d+)\]{pattern}", page)[-1])

        steps = [
            lambda: {"input": {"index": number("<input[^>]*name=name"), "text": "Night Owl"}},
            lambda: {"select_dropdown": {"index": number("<select"), "text": "Lisbon"}},
            lambda: {"click": {"index": number("<input[^>]*name=digest")}},
            lambda: {"click": {"index": number(r"<button[^>]*>\s*Save")}},
            lambda: {"done": {"text": "Saved.", "success": True}},
        ]
        thoughts = dict.fromkeys(("evaluation_previous_goal", "memory", "next_goal"), "On.")
        answer = as_chat(json.dumps({**thoughts, "action": [steps[len(self.requests) - 1]()]}))
        answer["usage"]["total_tokens"] = sum(answer["usage"].values())
        return 200, answer


@pytest.fixture
def example(tmp_path):
    venv = venv_with(*(EXAMPLE / "requirements.txt").read_text().split())
    copy = shutil.copytree(EXAMPLE, tmp_path / "example", ignore=shutil.ignore_patterns("venv"))
    (copy / "venv").symlink_to(venv)
    return copy / "driver.toml"


def test_the_browser_use_example_completes_a_site(cli, example):
    with (model := BrowserUseModel()).listening() as url:
        example.write_text(f'synthetic = true\n{example.read_text()}base_url = "{url}"\n')
        [row] = cli.json("trial", "run", example, *ONCE, env=KEYS)["rows"]
    assert len(model.requests) == 5
    assert row["setup"]["library browser-use"] == "0.13.14"
    assert not files_holding(cli.folder / ".judgefarm", KEY)


def test_the_example_takes_a_refused_key_for_an_error(cli, example):
    (model := ScriptedChooser()).faults = dict.fromkeys(range(99), 401)
    with model.listening() as url:
        example.write_text(f'{example.read_text()}base_url = "{url}"\n')
        [row] = cli.json("trial", "run", example, *ONCE, env=KEYS, status=3)["rows"]
    assert row["mishap"].endswith("Error code: 401")


def test_the_replay_example_passes_under_every_condition(cli):
    done = cli.run("trial", "run", REPLAY, "--repeat", 1)
    assert "replay (synthetic): 4 of 4 passed" in done.stdout
    assert "for catalogue, checkout, which it leaves out" in done.stderr


@pytest.mark.thorough
def test_the_replay_gate_is_red_for_a_slowed_build_and_green_for_the_same_build_twice(cli):
    shutil.copy(ROOT / "benchmarks/slow-tool.mjs", cli.folder)
    command = ["node", "./slow-tool.mjs", "0.3", *PRESETS["playwright"].command]
    tool = {"preset": "playwright", "command": command}
    slowed = driver_file(cli.folder, "slowed", tool=tool, calls_from=str(REPLAY))
    # So wide that a busy machine does not reach it. The benchmark tries a narrow one.
    options = "--repeat", 4, "--fail-if", "browser_tool_wall_s:+30%"
    red = cli.json("trial", "compare", REPLAY, slowed, *options, status=1)
    assert (red["regressed"], red["times"]["browser_tool_wall_s"]["pairs"]) == (False, 4)
    assert next(iter(red["calls"])) in ("browser_click", "browser_wait_for")
    green = cli.run("trial", "compare", REPLAY, REPLAY, *options, "-o", "same.json")
    assert "against a limit of +30.0%: pass" in " ".join(green.stdout.split())
    cli.run("verify", "same.json")


@pytest.mark.thorough
def test_a_replay_goes_through_a_command_or_to_a_url(cli):
    calls = [
        {"name": "open", "args": ["{url}"]},
        {"name": "fill", "args": ["[name=name]", "Night Owl"]},
        {"name": "select", "args": ["#zone", "Lisbon"]},
        {"name": "click", "args": ["[name=digest]"]},
        {"name": "snapshot"},
        {"name": "click", "find": {"save": r'button "Save".*?ref=(\w+)'}, "args": ["{save}"]},
    ]
    by_url = {
        "preset": "playwright",
        "args": ["--port={port}"],
        "url": "http://localhost:{port}/mcp",
    }
    drivers = [
        driver_file(cli.folder, "command", tool="playwright-cli", calls={"preferences": calls}),
        driver_file(cli.folder, "url", tool=by_url, calls_from=str(REPLAY)),
    ]
    command, url = cli.json("trial", "run", *drivers, *ONCE)["rows"]
    assert set(command["call_seconds"]) == {call["name"] for call in calls}
    assert url["call_seconds"]["browser_navigate"] > 0


def test_a_replay_through_another_tool_finds_its_ids_and_names_a_call_that_fails(cli):
    def on(name, control, **more):
        arguments = {"pageId": 2, "uid": "{uid}", **more}
        return {"name": name, "find": {"uid": rf"uid=(\S+) {control}"}, "arguments": arguments}

    calls = [
        {"name": "new_page", "arguments": {"url": "{url}"}},
        {"name": "wait_for", "arguments": {"pageId": 2, "text": ["Display name"]}},
        {"name": "take_snapshot", "arguments": {"pageId": 2}},
        on("fill", 'textbox "Display name', value="Night Owl"),
        on("fill", 'combobox "Time zone', value="Lisbon"),
        on("click", 'checkbox " ?Weekly digest'),
        on("click", 'button "Save'),
    ]
    drivers = [
        driver_file(cli.folder, name, tool="chrome-devtools", calls={"preferences": own})
        for name, own in (("good", calls), ("lost", [*calls[:3], on("click", "slider")]))
    ]
    good, lost = cli.json("trial", "run", *drivers, *ONCE, status=1)["rows"]
    assert good["status"] == "pass", good
    assert "Call 4, click: no answer so far holds" in lost["mishap"]


@pytest.mark.parametrize("agent", ["codex", "claude-code"])
def test_an_arm_completes_a_site(cli, agent):
    with arm_on_a_site(cli.folder, agent) as arm:
        [row] = cli.json("trial", "run", arm, *ONCE, env=KEYS)["rows"]
    assert row["setup"]["tool"] == "@playwright/mcp@0.0.86"
    [result] = cli.folder.rglob("result.json")
    assert json.loads(result.read_text())["browser_calls"] == 5
    assert not files_holding(cli.folder / ".judgefarm", KEY)


def test_an_arm_that_is_refused_has_an_error_and_one_that_hangs_fails(cli):
    with arm_on_a_site(cli.folder, "codex", lambda _: Refuse(401, "bad_key", KEY)) as arm:
        [row] = cli.json("trial", "run", arm, *ONCE, env=KEYS, status=3)["rows"]
    assert "refused" in row["mishap"]
    with arm_on_a_site(cli.folder, "codex", lambda _: time.sleep(30)) as arm:
        [row] = cli.json("trial", "run", arm, *ONCE, "--seconds", 10, env=KEYS, status=1)["rows"]
    assert row["mishap"] == "it ran on, and was stopped"
    assert len(list(cli.folder.rglob("prompts.txt"))) == 2
    assert not files_holding(cli.folder / ".judgefarm", KEY)
    assert not alive(cli.processes())
