"""Tells from a tool's name what it is for, so that reports can match tools of different names."""

import re

from judgefarm.agents.prompts import SERVER

DELEGATE, RUN_COMMAND = "run a sub-agent", "run a command"
# The first purpose that has a word of the name counts.
OF_BROWSER = {
    "take a screenshot": {"screenshot"},
    "read the console": {"console"},
    "read the requests": {"network"},
    "read the page": {"snapshot", "read", "content"},
    "run a script": {"evaluate", "eval"},
    "wait": {"wait"},
    "click": {"click"},
    "enter text": {"type", "fill"},
    "press a key": {"press", "key"},
    "hover": {"hover"},
    "drag": {"drag"},
    "upload a file": {"upload"},
    "answer a dialog": {"dialog"},
    "resize the page": {"resize"},
    "open a page": {"navigate", "goto", "open", "new"},
}
OF_AGENT = {
    DELEGATE: {"agent"},
    RUN_COMMAND: {"bash", "command", "shell", "stdin"},
    "edit a file": {"edit", "write", "patch"},
}


def purpose_of(tool: str) -> str | None:
    name = tool.removeprefix(f"{SERVER}.")
    words = {word.lower() for word in re.findall("[A-Z]?[a-z]+", name)}
    purposes = OF_AGENT if name == tool else OF_BROWSER
    return next((purpose for purpose, signs in purposes.items() if signs & words), None)
