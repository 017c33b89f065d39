"""The replay driver's MCP client, against a small server that departs from the specification."""

import asyncio
import sys

import pytest

from judgefarm.model.trial import ReplayedCall
from judgefarm.trials.programs.replay import Replay

SERVER = """
import json, sys
print("Starting up", flush=True)
for request in map(json.loads, sys.stdin):
    if "id" not in request or "method" not in request:
        continue
    reply, call = {"result": {}}, request.get("params", {})
    match call.get("name"):
        case "echo": reply = {"result": {"content": [{"text": call["arguments"]["text"]}]}}
        case "fail": reply = {"result": {"content": [{"text": "No such page."}], "isError": 1}}
        case "refuse": reply = {"error": "Not today."}
        case "exit": sys.exit()
    print(json.dumps({"id": "own", "method": "roots/list"}))
    print(json.dumps({"id": request["id"], **reply}), flush=True)
"""


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("echo", None),
        ("fail", "Call 2, fail: No such page."),
        ("refuse", "The tool failed: it refused `tools/call`: Not today."),
        ("exit", "The tool failed: it ended before it answered `tools/call`"),
    ],
)
def test_a_lenient_server_works_and_a_failure_names_its_cause(monkeypatch, name, problem):
    monkeypatch.setenv("URL", "here")
    calls = (
        ReplayedCall(name="echo", arguments={"text": "id=7 at {url}"}),
        ReplayedCall(name=name, arguments={"text": "{id}"}, find={"id": r"id=(\d) at here"}),
    )
    assert asyncio.run(Replay().run(calls, "mcp", [sys.executable, "-c", SERVER])) == problem
