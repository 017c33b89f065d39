"""Where real services differ from a plain script, with the real agent CLIs."""

import json
import subprocess
import time

import pytest

from judgefarm.agents.scripted.replies import Drop, Refuse, Say, Shell
from pairing import (
    AGENTS,
    BOTH,
    CHILDREN,
    CODEX_FIRST,
    KEY,
    Model,
    add_a_round,
    experiment,
    files_holding,
    run_alone,
)
from support import ROOT

FAULTS = {"502": Refuse(502, "api_error", "Bad gateway."), "dropped": Drop()}
OVERLOADED = Refuse(529, "overloaded_error", "Overloaded")


def failing(fault, times):
    """A model whose second request fails so often, each time after a second."""
    faults = [fault] * times

    def override(turn):
        if faults and len(turn.results) == 1:
            time.sleep(1)
            return faults.pop()
        return None

    return Model(override=override)


def at_openai(arm, *settings):
    """The arm without its `base_url`, but with Codex's own provider pointed at that address."""
    settings = [f'openai_base_url="{arm["agent"].pop("base_url")}"', *settings]
    arm["agent"]["args"] = [word for each in settings for word in ("-c", each)]
    return arm


def assert_wait_left_out(row, retries):
    assert (row["status"], row["relaunches"], row["model_requests"]) == ("pass", 0, 3)
    assert row["retries"] == retries and row["retry_wait_s"] > retries
    assert row["duration_s"] + row["retry_wait_s"] < row["wall_span_s"]
    assert sum(part["seconds"] for part in row["call_breakdown"]) <= row["duration_s"] + 0.01


@CODEX_FIRST
@pytest.mark.parametrize("fault", ["502", pytest.param("dropped", marks=pytest.mark.thorough)])
def test_failed_requests_and_the_waits_between_them_are_not_the_arms_time(cli, agent, fault):
    with failing(FAULTS[fault], 3).arm(agent) as arm:
        assert_wait_left_out(run_alone(cli, arm), 3)


@pytest.mark.thorough
@pytest.mark.parametrize("fault", FAULTS)
def test_the_same_over_codex_s_websocket_which_hides_its_first_retry(cli, fault):
    with failing(FAULTS[fault], 2).arm("codex") as arm:
        assert_wait_left_out(run_alone(cli, at_openai(arm)), 2)


@pytest.mark.thorough
def test_an_overload_that_passes_discards_nothing(cli):
    with failing(OVERLOADED, 2).arm("claude-code") as arm:
        assert_wait_left_out(run_alone(cli, arm), 2)


@pytest.mark.thorough
def test_the_waits_do_not_use_up_the_time_limit(cli):
    with failing(FAULTS["502"], 5).arm("claude-code") as arm:
        row = run_alone(cli, arm, limits={"run_seconds": 15})
    assert_wait_left_out(row, 5)
    assert row["wall_span_s"] > 15


@pytest.mark.thorough
def test_a_sub_agent_s_late_usage_is_counted_once_in_each_round(cli):
    add_a_round(cli)
    model = Model(before=[CHILDREN["claude-code"]], catalog=cli.catalog)
    model.usage_delay_s = 0.5
    script, model.script = model.script, lambda turn: script(turn) if turn.prompts else child(turn)

    def child(turn):
        return Say("Helped.") if turn.results else Shell("true")

    with model.arm("claude-code") as arm:
        row = run_alone(cli, arm)
    assert {name: row[name] for name in model.totals} == model.totals
    assert sum(turn["output_tokens"] for turn in row["turns"]) == row["output_tokens"]
    (log,) = cli.folder.rglob("agent-log.jsonl")
    rows = [json.loads(line) for line in log.read_text().splitlines()]
    answers = {r["message"]["id"]: r["message"] for r in rows if r.get("type") == "assistant"}
    assert sum(each["usage"]["output_tokens"] for each in answers.values()) < row["output_tokens"]


@pytest.mark.thorough
def test_codex_keeps_its_own_provider_for_openai_with_sockets_and_remote_compaction(cli):
    model = Model(before=[Shell("env; seq 9000")])
    with model.arm("codex") as arm:
        row = run_alone(cli, at_openai(arm, "model_auto_compact_token_limit=12000"))
    assert {request["type"] for request in model.requests} == {"response.create"}
    assert "compaction_trigger" in json.dumps(model.requests)
    assert {name: row[name] for name in model.totals} == model.totals
    assert {turn.key for turn, _, _ in model.served} == {KEY}
    assert not files_holding(cli.folder, KEY)


@pytest.mark.thorough
def test_a_rerouted_run_names_both_models(cli):
    model = Model()
    model.rerouted_to = "gpt-5.2"
    with model.arm("codex") as arm:
        row = run_alone(cli, at_openai(arm))
    assert (row["model"], row["off_model"]) == ("gpt-6.1-sol + gpt-5.2", True)


@BOTH
@pytest.mark.thorough
def test_no_agent_is_offered_the_web(cli, agent):
    with (model := Model()).arm(agent) as arm:
        run_alone(cli, arm)
    offered = json.dumps(
        [request.get("tools") or request["input"][0] for request in model.requests]
    )
    assert "Bash" in offered or "exec" in offered
    assert not any(f'"{name}"' in offered for name in ("WebSearch", "WebFetch", "web_search"))


@pytest.mark.thorough
def test_a_temporary_folder_as_long_as_macos_s_breaks_no_tool(cli):
    (long := cli.folder / ("x" * 71)).mkdir()
    arms = {tool: {"tool": tool} for tool in ("playwright", "playwright-cli")}
    file = experiment(cli.folder, arms, agent=AGENTS["codex"])
    env = {"TMPDIR": str(long)}
    runs = cli.json("pair", file, "--scripted", env=env)["runs"]
    uses = [use for run in runs for use in run["by_tool"] if use["name"].startswith("browser.")]
    assert [use["failures"] for use in uses] == [0] * 4
    replay = ROOT / "examples/replay.toml", "--condition", "clean", "--repeat", 1
    cli.run("trial", "run", *replay, env=env)


@pytest.mark.thorough
def test_without_user_namespaces_a_rehearsal_runs_and_a_real_run_names_the_switch(cli):
    forbid = 'echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"'
    inside = ["unshare", "--user", "--map-root-user", "sh", "-c", forbid, "sh"]
    if subprocess.run([*inside, "true"]).returncode:
        pytest.skip("it needs a user namespace of its own")
    cli.program[:0] = inside
    with (model := Model()).arm("codex") as arm:
        file = experiment(cli.folder, {"a": arm}, baseline=None)
        assert "apparmor_restrict_unprivileged_userns" in cli.run("run", file, status=3).stderr
        assert not model.served
    assert cli.json("run", file, "--scripted")["runs"][0]["status"] == "pass"
