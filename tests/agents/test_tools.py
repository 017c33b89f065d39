"""Browser tools of each kind, under the real agent CLIs: MCP servers, by URL too, and commands."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from judgefarm.agents.presets import PRESETS, SNAPSHOT_CALLS
from judgefarm.agents.scripted.replies import Say, Shell
from pairing import (
    BOTH,
    CODEX_FIRST,
    SOLVE,
    Model,
    add_a_round,
    by_arm,
    experiment,
    files_holding,
    playwright_server,
    run_alone,
    run_pair,
    shell_agent,
)

PAGE = "Page URL: http://localhost"
TOKEN = "token-0123456789"
OWN_TOOL = """
import os, sys, urllib.request
match sys.argv[1:]:
    case ["--help"]: print("Commands:\\n  visit URL\\n  echo\\n  fail")
    case ["visit", url]: urllib.request.urlopen(f"{url}seen")
    case [*_, "echo"]: print(sys.stdin.read(), os.getcwd(), os.getenv("MINE_A"), os.getenv("B"))
    case ["fail"]: sys.exit(7)
"""


def browser_uses(row):
    uses = (use for use in row["by_tool"] if use["name"].startswith("browser."))
    return {use["name"].removeprefix("browser."): (use["calls"], use["failures"]) for use in uses}


@CODEX_FIRST
def test_playwright_cli_against_playwright_mcp_has_the_right_number_of_calls(cli, agent):
    # Three calls in one command, of which the second fails, and a command that makes none.
    several = "playwright-cli open; playwright-cli -s=default click e99; playwright-cli close"
    skill = Shell("cat ~/.agents/skills/playwright-cli/SKILL.md")
    command, server = Model("playwright-cli", before=[skill, Shell(several)]), Model("playwright")
    result = run_pair(cli, agent, server, command)
    assert by_arm(result, "status", "tool_calls", "browser_calls", "browser_turns") == {
        "a": ("pass", 4, 2, 2),
        "b": ("pass", 6, 5, 3),
    }
    by_mcp, by_command = result["runs"]
    assert browser_uses(by_mcp) == {"browser_navigate": (1, 0), "browser_snapshot": (1, 0)}
    assert browser_uses(by_command) == {
        "open": (2, 0),
        "click": (1, 1),
        "close": (1, 0),
        "snapshot": (1, 0),
    }
    assert PAGE in server.last_results[-1] and PAGE in command.last_results[-1]
    assert "playwright-cli goto" in command.last_results[0]
    # The agent has also found the skill by itself.
    assert json.dumps(command.requests[0]).count("playwright-cli") > 3
    for row in result["runs"]:
        assert row["files_changed"].startswith("1 file changed")
        assert 0 < row["browser_tool_wall_s"] < row["browser_span_s"] < row["duration_s"]
        parts = [part for part in row["call_breakdown"] if "browser." in (part["tool"] or "")]
        in_timeline = sum(part["seconds"] for part in parts)
        assert in_timeline == pytest.approx(row["browser_tool_wall_s"], abs=0.05)


@BOTH
@pytest.mark.thorough
@pytest.mark.parametrize("tool", ["playwright", "playwright-cli", "agent-browser"])
def test_the_browser_lives_through_the_rounds(cli, agent, tool):
    def only_read_in_round_two(turn):
        if len(turn.prompts) < 2:
            return None
        read = Shell(f"{tool} snapshot") if PRESETS[tool].skill else SNAPSHOT_CALLS[tool]
        return Say("Done.") if turn.results else read

    add_a_round(cli)
    model = Model(tool, override=only_read_in_round_two, catalog=cli.catalog)
    with model.arm(agent) as arm:
        row = run_alone(cli, arm)
    assert (row["browser_calls"], row["browser_turns"]) == (3, 3)
    assert "Click to leave a mark" in model.last_results[-1]
    assert row["setup"]["tool_version"]


def test_a_command_of_ones_own_gets_its_input_folder_and_variables_and_is_counted(cli):
    (cli.folder / "tool.py").write_text(OWN_TOOL)
    (cli.folder / "skill/references").mkdir(parents=True)
    (cli.folder / "skill/SKILL.md").write_text("Run `mine visit URL`.")
    (cli.folder / "skill/references/more.md").write_text("More.")
    script = f"""{SOLVE}
        cat "$PROMPT_FILE" ~/.claude/skills/mine/references/more.md >"$OUTSIDE/seen"
        cd src; printf typed | MINE_A=own B=other bash -lc 'mine --as private echo' >>"$OUTSIDE/seen"
        mine fail || echo "status $?" >>"$OUTSIDE/seen"
    """
    tool = {
        "command": [sys.executable, "./tool.py"],
        "name": "mine",
        "skill": "skill",
        "open": {"name": "visit", "args": ["{url}"]},
    }
    row = run_alone(cli, shell_agent(cli.folder, "a", script) | {"tool": tool})
    assert browser_uses(row) == {"echo": (1, 0), "fail": (1, 1)} and row["browser_calls"] == 2
    seen = (cli.folder / "seen").read_text()
    assert "the command `mine`, whose skill is ~/.agents/skills/mine/SKILL.md" in seen
    assert "More.typed /" in seen and seen.endswith("/app/src own None\nstatus 7\n")


@CODEX_FIRST
@pytest.mark.thorough
def test_a_server_by_url_that_runs_already_or_that_each_run_starts(cli, agent):
    outside, own = Model("playwright"), Model("playwright")
    with playwright_server() as server, outside.arm(agent) as first, own.arm(agent) as second:
        first["tool"] = {"url": server.url}
        second["tool"] = {
            "preset": "playwright",
            "args": ["--port={port}"],
            "url": "http://localhost:{port}/mcp",
        }
        result = cli.json("pair", experiment(cli.folder, {"a": first, "b": second}))
        server.assert_no_browser_is_left()
    assert by_arm(result, "status", "browser_calls") == {"a": ("pass", 2), "b": ("pass", 2)}
    assert PAGE in outside.last_results[-1] and PAGE in own.last_results[-1]


def test_a_server_s_headers_are_sent_and_kept_secret_and_a_refusal_is_told(cli):
    class Refusing(BaseHTTPRequestHandler):
        def do_POST(self):
            self.send_response(401)
            self.end_headers()
            self.wfile.write(f"Who is {self.headers['Authorization']}?".encode())

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url, headers = f"http://127.0.0.1:{server.server_port}", {"Authorization": "Bearer {PASS}"}
        tool = {"url": url, "headers": headers, "pass_env": ["PASS"]}
        file = experiment(cli.folder, {"a": shell_agent(cli.folder, "a", SOLVE) | {"tool": tool}})
        refused = cli.run("run", file, env={"PASS": TOKEN}, status=3)
        server.shutdown()
    assert "answered 401: Who is Bearer [redacted]?" in " ".join(refused.stderr.split())
    assert not files_holding(cli.folder, TOKEN)
    assert "cannot be reached" in cli.run("run", file, env={"PASS": TOKEN}, status=3).stderr


@pytest.mark.parametrize(
    ("tool", "words"),
    [
        ({"title": "Mine"}, "a `preset`, a `command` or a `url`"),
        ({"url": "localhost:1"}, "starts with http://"),
        ({"preset": "playwright", "url": "http://localhost:1/mcp"}, "needs {port}"),
        ({"preset": "playwright-cli", "url": "http://localhost:{port}"}, "Give only one"),
        ({"preset": "playwright", "headers": {"A": "b"}}, "are for a `url`"),
        ({"command": ["mine"], "skill": "gone.md"}, "`skill`: there is no"),
        ({"command": ["node", "-e", "1"], "skill": "."}, "needs a `name`"),
        ({"preset": "playwright", "open": {"name": "a", "args": ["b"]}}, "takes `arguments`"),
    ],
)
def test_a_table_of_no_one_kind_is_refused(cli, tool, words):
    file = experiment(cli.folder, {"a": shell_agent(cli.folder, "a", SOLVE) | {"tool": tool}})
    assert words in cli.run("run", file, "--dry-run", status=2).stderr
