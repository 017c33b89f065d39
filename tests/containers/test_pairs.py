"""Paired runs in containers: the real agent CLIs and tools, against a scripted model."""

import shutil
import subprocess
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing

import pytest

from judgefarm.agents.presets import SNAPSHOT_CALLS
from judgefarm.agents.scripted.replies import Refuse, Shell
from judgefarm.catalog.catalog import Catalog
from judgefarm.model.experiment import BrowserCall
from judgefarm.sandbox.specs import LABEL
from pairing import (
    AGENTS,
    KEY,
    KEYS,
    RELAUNCH_AT_ONCE,
    Model,
    by_arm,
    experiment,
    files_holding,
    mortal_tool,
    playwright_server,
)
from support import SAMPLE, Cli, wait_until

# Building the images alone takes minutes.
pytestmark = pytest.mark.thorough

TOOLS = ("playwright", "chrome-devtools")
SEEDED = "double-submit"
FROM_THE_API = "Translate help center"


@pytest.fixture
def sandboxes(engine):
    """The containers of this test's runs."""

    def listed():
        return engine.containers.list(all=True, filters={"label": LABEL}, ignore_removed=True)

    others = {each.id for each in listed()}
    return lambda: [each for each in listed() if each.id not in others]


@pytest.fixture
def cli(sandboxes, tmp_path):
    """Every test also shows that it left nothing running."""
    with closing(Cli(tmp_path, shutil.copytree(SAMPLE, tmp_path / "catalog"))) as cli:
        cli.env |= KEYS
        yield cli
        assert not sandboxes() and not cli.processes()


def in_containers(cli, arms, task=SEEDED, **fields):
    return "pair", experiment(cli.folder, arms, place="container", tasks=[task], **fields)


def reading_until_loaded(tool):
    # An edit reloads the open page, which would cut short the next navigation in that tab.
    leave = BrowserCall(name="browser_navigate", arguments={"url": "about:blank"})
    before = [leave] if tool == "playwright" else []

    def override(turn):
        has_looked = len(before) + 4 <= len(turn.results) < 30
        is_loading = has_looked and FROM_THE_API not in turn.results[-1]
        return SNAPSHOT_CALLS[tool] if is_loading and len(turn.prompts) == 3 else None

    return Model(tool, "assignee", override, before)


@pytest.mark.parametrize("agent", AGENTS)
def test_a_command_and_a_server_outside_the_container_both_reach_the_app_in_it(cli, agent):
    outside, command = Model("playwright", SEEDED), Model("playwright-cli", SEEDED)
    with playwright_server() as server, outside.arm(agent) as first, command.arm(agent) as second:
        first["tool"] = {"url": server.url}
        result = cli.json(*in_containers(cli, {"a": first, "b": second}))
        server.assert_no_browser_is_left()
    assert by_arm(result, "status", "browser_calls") == {"a": ("pass", 2), "b": ("pass", 2)}
    assert all("Team Tasks" in model.last_results[-1] for model in (outside, command))


def test_each_agent_with_each_tool_works_through_the_rounds_and_is_counted_exactly(cli):
    models = {(agent, tool): reading_until_loaded(tool) for agent in AGENTS for tool in TOOLS}
    with ExitStack() as stack:
        arms = {
            "_".join(key): stack.enter_context(model.arm(key[0])) for key, model in models.items()
        }
        result = cli.json(*in_containers(cli, arms, "assignee"))
    for run, model in zip(result["runs"], models.values(), strict=True):
        assert {name: run[name] for name in model.totals} == model.totals
        assert (run["status"], run["setup"]["place"]) == ("pass", "container")
        assert run["browser_calls"] == sum(
            isinstance(step, BrowserCall) for _, step, _ in model.served
        )
        rounds = Counter(len(turn.prompts) for turn, _, _ in model.served)
        assert [turn["model_requests"] for turn in run["turns"]] == [
            rounds[1],
            rounds[2],
            rounds[3],
        ]
        assert not any(use["failures"] for use in run["by_tool"])
        assert FROM_THE_API in model.last_results[-1]
    starts = [run["started_at"] for run in result["runs"]]
    assert starts == sorted(starts)
    assert not files_holding(cli.folder, KEY)


def lines_only_in(tree, other):
    lines = {line.strip() for content in tree for line in content.splitlines()}
    return [line for line in lines if len(line) > 30 and not any(line in each for each in other)]


def test_a_container_holds_no_answer_and_ends_with_a_killed_command(cli, sandboxes):
    task = Catalog().task(SEEDED)
    base = task.base.files.values()
    needles = {
        "reference": lines_only_in(task.solution().written.files.values(), base),
        "unseeded app": lines_only_in(task.app.source.files.values(), base),
        "judge": [name.encode() for name in task.judge.checkpoints],
        "mock API": [b"SCENARIOS = "],
        "harness": [b"judgefarm", KEY.encode()],
    }
    assert all(needles.values())
    own = lines_only_in(base, task.app.source.files.values())[:1] or [b"Our task manager"]
    is_killed = threading.Event()

    def hold(turn):
        if turn.results and not is_killed.is_set():
            is_killed.wait(300)
            return Refuse(400, "gone", "Gone.")
        return None

    models = [
        Model("playwright", SEEDED, hold, [Shell("id -u; kill -9 $(pgrep -x channel)")])
        for _ in "ab"
    ]
    with models[0].arm("codex") as first, models[1].arm("codex") as second:
        command = in_containers(cli, {"a": first, "b": second})
        process = cli.start(*command)
        wait_until(lambda: all(model.served for model in models) or process.poll(), 600)
        assert process.poll() is None, process.stderr.read()
        container = sandboxes()[0]

        def found(patterns):
            search = "rg -uuu -lF --no-messages -f - $(ls -d /* | grep -Evx '/(proc|sys|dev)')"
            ran = subprocess.run(
                ["docker", "exec", "-i", container.id, "sh", "-c", search],
                input=b"\n".join(patterns),
                capture_output=True,
            )
            return ran.stdout.decode().split()

        assert any(path.startswith("/home/agent/app/") for path in found(own))
        assert found([needle for each in needles.values() for needle in each]) == []
        objects = "git -C /home/agent/app cat-file --batch-all-objects --batch"
        history = container.exec_run(objects, user="agent").output
        assert own[0] in history and not any(line in history for line in needles["unseeded app"])
        assert not container.attrs["Mounts"] and KEY not in str(container.attrs)

        process.kill()
        wait_until(lambda: not sandboxes() and not cli.processes(), 30)
        is_killed.set()
        assert by_arm(cli.json(*command), "status", "relaunches") == {
            "a": ("pass", 1),
            "b": ("pass", 1),
        }
    assert "10002" in models[0].last_results[0] and "not permitted" in models[0].last_results[0]


def test_a_rate_limit_a_tool_that_dies_and_a_hang_end_as_on_the_bare_machine(cli):
    refusals = [Refuse(429, "rate_limit_error", "Slow down.")]
    limited = Model(
        "playwright", SEEDED, lambda turn: refusals.pop() if refusals and turn.results else None
    )
    # Neither may come to its end in the first launch, which would then stand.
    waits = [Shell("sleep 8")]
    hangs = Model(
        "playwright", SEEDED, lambda turn: time.sleep(90 * (len(turn.results) == 4)), waits
    )
    with (
        limited.arm("claude-code") as a,
        hangs.arm("codex") as b,
        Model("playwright", SEEDED, before=waits).arm("codex") as c,
    ):
        arms = {"limited": a, "hangs": b, "dies": c | {"tool": mortal_tool(cli.folder)}}
        result = cli.json(
            *in_containers(cli, arms, limits=RELAUNCH_AT_ONCE | {"run_seconds": 45}), status=1
        )
    assert by_arm(result, "status", "ending", "relaunches") == {
        "limited": ("pass", "finished", 1),
        "hangs": ("limit", "time limit", 1),
        "dies": ("fail", "tool died", 1),
    }


def test_a_dead_tool_and_a_refused_key_stop_the_experiment(cli):
    model = Model(task=SEEDED, override=lambda _: Refuse(401, "authentication_error", "No."))
    with model.arm("codex") as arm:
        dead = cli.run(
            *in_containers(cli, {"a": arm, "b": arm | {"tool": {"command": ["false"]}}}), status=3
        )
        assert "failed its preflight" in dead.stderr
        refused = cli.json(
            *in_containers(cli, {"a": arm, "b": arm}, limits={"relaunches": 0}), status=3
        )
    assert "was refused" in refused["stopped"]


def test_a_local_build_is_installed_in_its_image_and_the_farm_judges(cli, stack):
    (tool := cli.folder / "tool").mkdir()
    (tool / "package.json").write_text('{"dependencies": {"@playwright/mcp": "0.0.86"}}')
    command = [
        "./tool/node_modules/.bin/playwright-mcp",
        "--headless",
        "--isolated",
        "--output-dir={output}",
    ]
    build = {"command": command, "files": "tool", "install": "npm install"}
    arms = {
        "built": {"tool": build},
        "attached": {"tool": {"preset": "playwright", "args": ["--cdp-endpoint={cdp}"]}},
    }
    cli.env |= stack.env
    assert by_arm(
        cli.json(*in_containers(cli, arms, agent=AGENTS["codex"]), "--scripted"),
        "status",
        "browser_calls",
    ) == {
        "built": ("pass", 1),
        "attached": ("pass", 1),
    }
    assert all(verdict["environment"]["image"] for verdict in cli.attempts())
    assert not (tool / "node_modules").exists()
