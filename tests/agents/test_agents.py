"""The real agent CLIs and browser tools on the bare machine, against a scripted model."""

import json
import tempfile
import threading
import time
from base64 import urlsafe_b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import psutil
import pytest

from judgefarm.agents.agent import provider_fault
from judgefarm.agents.presets import PRESETS
from judgefarm.agents.scripted.replies import Refuse, Say, Shell
from judgefarm.model.experiment import BrowserCall
from pairing import (
    BOTH,
    CHILDREN,
    CODEX_FIRST,
    KEY,
    PRICES,
    RELAUNCH_AT_ONCE,
    SOLVE,
    Model,
    by_arm,
    experiment,
    files_holding,
    mortal_tool,
    run_pair,
    shell_agent,
)
from support import ROOT, with_argument

RATE_LIMIT = Refuse(429, "rate_limit_error", "Slow down.")


@pytest.mark.thorough
def test_the_demo_needs_no_key_and_no_docker(cli):
    env = {"OPENAI_API_KEY": "", "DOCKER_HOST": f"unix://{cli.folder}/none"}
    result = cli.json("pair", ROOT / "examples/demo.toml", "--scripted", env=env)
    assert {(run["status"], run["synthetic"]) for run in result["runs"]} == {("pass", True)}
    assert all(run["browser_calls"] == 2 * run["rounds"] for run in result["runs"])
    assert not any(use["failures"] for run in result["runs"] for use in run["by_tool"])


@CODEX_FIRST
def test_totals_cover_a_child_agent_and_a_failed_call(cli, agent):
    missing = BrowserCall(name="browser_click", arguments={"target": "e99"})
    model = Model("playwright", before=[missing, CHILDREN[agent], Shell("env; sleep 2")])
    # A child that is given its parent's conversation finds its own start aborted there.
    script, model.script = (
        model.script,
        lambda turn: Say("Helped.") if "aborted" in turn.results else script(turn),
    )
    plain = Model()
    result = run_pair(cli, agent, model, plain, prices=PRICES)
    for run, served in zip(result["runs"], (model, plain), strict=True):
        assert {name: run[name] for name in served.totals} == served.totals
        assert (run["status"], run["off_model"], run["reasoning_effort"]) == (
            "pass",
            False,
            "medium",
        )
    run = result["runs"][0]
    assert (
        run["model_requests"],
        run["tool_calls"],
        run["browser_calls"],
        run["browser_turns"],
    ) == (9, 7, 3, 3)
    browser = {
        use["name"]: use["failures"] for use in run["by_tool"] if use["name"].startswith("browser.")
    }
    assert browser == {
        "browser.browser_click": 1,
        "browser.browser_navigate": 0,
        "browser.browser_snapshot": 0,
    }
    assert (
        0
        < run["browser_tool_wall_s"]
        < run["browser_span_s"]
        < run["duration_s"]
        < run["wall_span_s"]
    )
    assert by_arm(result, "browser_calls", "browser_span_s")["b"] == (0, None)
    assert not files_holding(cli.folder, KEY)


@pytest.mark.thorough
def test_codex_on_the_bare_machine_shares_no_temporary_folder_with_its_partner(cli):
    with tempfile.TemporaryDirectory(dir="/tmp") as shared:
        model = Model(before=[Shell(f'touch {shared}/file; touch "$TMPDIR/own" && echo it works')])
        run_pair(cli, "codex", model, Model())
        assert "it works" in model.last_results[0] and not Path(shared, "file").exists()


@pytest.mark.thorough
def test_codex_without_code_mode_and_a_tool_that_is_only_a_command(cli):
    model = Model("playwright")
    with model.arm("codex", model="gpt-5.5") as first, Model().arm("codex") as second:
        first["tool"] = {
            "package": "@playwright/mcp@0.0.86",
            "command": ["playwright-mcp", "--cdp-endpoint={cdp}", "--output-dir={output}"],
        }
        result = cli.json("pair", experiment(cli.folder, {"a": first, "b": second}))
    assert by_arm(result, "tool_calls", "browser_calls", "model")["a"] == (4, 2, "gpt-5.5")
    assert {name: result["runs"][0][name] for name in model.totals} == model.totals
    assert "Page URL: http://localhost" in model.last_results[-1]
    assert cli.json("report")["setups"]["model"] == {"a": ["gpt-5.5"], "b": ["gpt-6.1-sol"]}


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("tool", "words"),
    [
        ({"command": ["no-such-tool"]}, "could not start"),
        (
            {"command": ["node", "-e", "console.error('Out of order'); process.exit(1)"]},
            "Out of order",
        ),
        # Its handshake succeeds all the same.
        (
            {
                "preset": "playwright",
                "command": ["playwright-mcp", "--headless", "--executable-path=/bin/false"],
            },
            "opened no page",
        ),
    ],
)
def test_a_dead_tool_is_found_before_any_request(cli, tool, words):
    with (model := Model()).arm("codex") as arm:
        ran = cli.run(
            "pair", experiment(cli.folder, {"a": arm, "b": arm | {"tool": tool}}), status=3
        )
    assert "The arm 'b' failed its preflight" in ran.stderr and words in ran.stderr
    assert not model.served


@pytest.mark.thorough
@CODEX_FIRST
@pytest.mark.parametrize(
    "when", ["in a call", pytest.param("at its start", marks=pytest.mark.thorough)]
)
def test_a_tool_that_dies_after_the_preflight_fails_its_run_for_good(cli, agent, when):
    only_once = f'mkdir "{cli.folder}/tried" && exec "$@"'
    tool = {
        "preset": "playwright",
        "command": ["sh", "-c", only_once, "sh", *PRESETS["playwright"].command],
    }
    with Model("playwright").arm(agent) as first, Model().arm(agent) as second:
        first["tool"] = mortal_tool(cli.folder) if when == "in a call" else tool
        result = cli.json("pair", experiment(cli.folder, {"a": first, "b": second}), status=1)
    assert by_arm(result, "status", "tool_died", "relaunches") == {
        "a": ("fail", True, 0),
        "b": ("pass", False, 0),
    }
    assert "The browser tool died in 1 run" in cli.run("report").stdout


@BOTH
@pytest.mark.thorough
def test_a_refused_key_stops_the_experiment_and_a_good_one_resumes_it(cli, agent):
    def refuse(turn):
        return (
            None if turn.key == KEY else Refuse(401, "authentication_error", f"Bad key {turn.key}.")
        )

    wrong = dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY"), "sk-wrong-0123456789")
    models = Model(override=refuse), Model(override=refuse)
    result = run_pair(cli, agent, *models, status=3, env=wrong, repeats=2, limits={"relaunches": 1})
    assert by_arm(result, "status", "relaunches") == {"a": ("error", 1), "b": ("error", 1)}
    assert "was refused" in result["stopped"] and result["left"] == 2
    assert not files_holding(cli.folder, "sk-wrong-0123456789")
    assert by_arm(run_pair(cli, agent, *models), "status") == {"a": ("pass",), "b": ("pass",)}


@pytest.mark.thorough
@CODEX_FIRST
def test_a_rate_limit_in_mid_run_discards_the_pair(cli, agent):
    refusals = [RATE_LIMIT]
    limited = Model(
        override=lambda turn: refusals.pop() if refusals and len(turn.results) == 2 else None
    )
    result = run_pair(cli, agent, limited, Model(), limits=RELAUNCH_AT_ONCE, prices=PRICES)
    assert by_arm(result, "status", "relaunches", "model_requests") == {
        "a": ("pass", 1, 3),
        "b": ("pass", 1, 3),
    }
    assert result["spend"] > 1.2 * sum(run["spend"] for run in result["runs"])


@BOTH
@pytest.mark.thorough
def test_an_agent_that_hangs_or_outgrows_its_context_is_at_a_limit(cli, agent):
    too_long = Refuse(400, "context_length_exceeded", "prompt is too long: 9 tokens > 8 maximum")
    hangs = Model("playwright", override=lambda turn: time.sleep(60 * (len(turn.results) == 4)))
    outgrows = Model(override=lambda turn: too_long if turn.results or not turn.prompts else None)
    result = run_pair(cli, agent, hangs, outgrows, status=1, limits={"run_seconds": 25})
    assert by_arm(result, "status", "ending", "relaunches") == {
        "a": ("limit", "time limit", 0),
        "b": ("limit", "context limit", 0),
    }
    assert result["runs"][0]["duration_s"] > 24


@BOTH
@pytest.mark.thorough
def test_an_api_error_is_an_error_and_only_an_unanswered_prompt_is_relaunched(cli, agent):
    bad = Refuse(400, "invalid_request_error", "No.")
    launches = {}

    def override(turn):
        # Each launch has a port of its own in its prompt.
        is_first = launches.setdefault(turn.prompts, len(launches)) == 0
        return bad if is_first or turn.results else None

    model = Model(override=override)
    result = run_pair(cli, agent, model, Model(), status=3, limits=RELAUNCH_AT_ONCE)
    assert by_arm(result, "status", "ending", "relaunches") == {
        "a": ("error", "broke", 1),
        "b": ("pass", "finished", 1),
    }
    assert result["left"] == 0


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        ("Selected model is at capacity. Please try a different model.", "rate limit"),
        ("We're currently experiencing high demand", "rate limit"),
        ("Policy-restricted capacity is unavailable", "rate limit"),
        ("Repeated 529 Overloaded errors", "rate limit"),
        ("Your workspace is out of credits", "refused"),
        ("You hit your spend cap", "refused"),
        ("Credit balance is too low", "refused"),
        ("Quota exceeded. Check your plan and billing details.", "refused"),
        ("TypeError: x is not a function", None),
    ],
)
def test_overload_and_billing_are_the_providers_faults(words, fault):
    assert provider_fault(words) == fault


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("agent", "refusal", "ending"),
    [
        ("codex", Refuse(503, "server_is_overloaded", "Busy."), "rate limit"),
        ("claude-code", Refuse(529, "overloaded_error", "Overloaded"), "rate limit"),
        ("codex", Refuse(429, "insufficient_quota", "You exceeded your current quota."), "refused"),
        (
            "claude-code",
            Refuse(400, "invalid_request_error", "Your credit balance is too low."),
            "refused",
        ),
    ],
)
def test_a_providers_fault_in_mid_run_is_not_the_arms(cli, agent, refusal, ending):
    model = Model(override=lambda turn: refusal if turn.results else None)
    result = run_pair(cli, agent, model, Model(), status=3, limits={"relaunches": 0})
    assert by_arm(result, "status", "ending")["a"] == ("error", ending)
    assert result["left"] == 1


@BOTH
@pytest.mark.thorough
def test_an_agent_that_crashes_has_not_passed(cli, agent):
    def kill_agent(turn):
        if turn.results:
            marks = ("--skip-git-repo-check", "--strict-mcp-config")
            for process in with_argument(cli.processes(), marks[agent != "codex"]):
                with suppress(psutil.Error):
                    process.kill()

    with Model(override=kill_agent).arm(agent) as first:
        file = experiment(cli.folder, {"a": first, "b": shell_agent(cli.folder, "b", SOLVE)})
        result = cli.json("pair", file, status=1)
    assert by_arm(result, "status", "ending", "relaunches")["a"] == ("fail", "crashed", 0)


@pytest.mark.thorough
def test_claude_code_takes_a_subscription_s_token(cli):
    token = "sk-ant-oat01-dummy-0123456789"
    model = Model(before=[Shell("env")])
    with model.arm("claude-code", login=True) as arm:
        cli.run(
            "pair",
            experiment(cli.folder, {"a": arm, "b": arm}),
            env={"CLAUDE_CODE_OAUTH_TOKEN": token},
        )
    assert {turn.key for turn, _, _ in model.served} == {token}
    assert not files_holding(cli.folder, token)


def made_up_token(seconds):
    claims = {
        "exp": int(time.time()) + seconds,
        "https://api.openai.com/auth": {"chatgpt_account_id": "account"},
    }
    return ".".join(
        urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=")
        for part in ({"alg": "none"}, claims, "sign")
    )


@pytest.mark.thorough
def test_codex_s_login_is_renewed_once_and_its_refresh_token_reaches_no_run(cli):
    renewed = {
        "access_token": made_up_token(10**6),
        "id_token": made_up_token(10**6),
        "refresh_token": "refresh-second",
    }
    presented = []

    class Renewal(BaseHTTPRequestHandler):
        def do_POST(self):
            presented.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(renewed).encode())

    model = Model(before=[Shell("cat ~/.codex/auth.json")])
    state = {"JUDGEFARM_STATE": str(cli.folder / "state")}
    with HTTPServer(("127.0.0.1", 0), Renewal) as server, model.arm("codex", login=True) as arm:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        arm["agent"]["env"] = {
            "CODEX_REFRESH_TOKEN_URL_OVERRIDE": f"http://127.0.0.1:{server.server_port}"
        }
        file = experiment(cli.folder, {"a": arm, "b": arm})
        assert "CODEX_HOME=" in cli.run("pair", file, env=state, status=3).stderr
        tokens = {
            "access_token": made_up_token(1000),
            "id_token": made_up_token(1000),
            "refresh_token": "refresh-first",
        }
        (login := cli.folder / "state/codex/auth.json").parent.mkdir(parents=True)
        login.write_text(
            json.dumps(
                {
                    "auth_mode": "chatgpt",
                    "tokens": tokens | {"account_id": "account"},
                    "last_refresh": "2026-01-01T00:00:00Z",
                }
            )
        )
        cli.run("pair", file, env=state)
        server.shutdown()
    assert len(presented) == 1 and b"refresh-first" in presented[0]
    assert {turn.key for turn, _, _ in model.served} == {renewed["access_token"]}
    assert "access_token" in model.last_results[0] and "refresh-" not in model.last_results[0]
    assert (
        files_holding(cli.folder, "refresh-second")
        == files_holding(cli.folder, renewed["access_token"])
        == [login]
    )
