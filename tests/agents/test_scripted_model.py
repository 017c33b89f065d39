"""The scripted model, as an agent other than Codex and Claude Code meets it."""

import json

import httpx
import pytest

from judgefarm.agents.scripted.model import ScriptedModel
from judgefarm.agents.scripted.replies import Shell
from judgefarm.model.experiment import BrowserCall

TEXT = {"type": "string"}
TOOLS = {
    "edit": {"properties": {"command": TEXT}},
    "run_shell": {"properties": {"command": TEXT, "why": TEXT}, "required": ["command", "why"]},
    "browser_open": {"properties": {"url": TEXT}},
}


def ask(reply, tools, **fields):
    functions = [{"function": {"name": name, "parameters": each}} for name, each in tools.items()]
    request = {"model": "m", "messages": [{"role": "user", "content": "Go."}], "tools": functions}
    with ScriptedModel(lambda _: reply).listening() as url:
        return httpx.post(f"{url}/v1/chat/completions", json=request | fields, trust_env=False)


@pytest.mark.parametrize(
    ("reply", "name", "arguments"),
    [
        (Shell("ls"), "run_shell", {"command": "ls", "why": "A scripted step"}),
        (BrowserCall(name="open", arguments={"url": "/"}), "browser_open", {"url": "/"}),
    ],
)
def test_a_call_goes_to_the_agents_own_tool_whole_or_streamed(reply, name, arguments):
    first, _, last = ask(reply, TOOLS, stream=True).text.strip().split("\n\n")
    assert last == "data: [DONE]"
    streamed = json.loads(first.removeprefix("data: "))["choices"][0]["delta"]
    for message in (streamed, ask(reply, TOOLS).json()["choices"][0]["message"]):
        (call,) = (each["function"] for each in message["tool_calls"])
        assert (call["name"], json.loads(call["arguments"])) == (name, arguments)


def test_an_agent_without_a_shell_is_told_so():
    answer = ask(Shell("ls"), {"edit": TOOLS["edit"]})
    assert answer.status_code == 400 and "needs a shell, and the agent offers edit." in answer.text
