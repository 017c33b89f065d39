"""Finds, among the tools that an agent offers its model, the one for a script's call."""

import re
from collections.abc import Mapping

from judgefarm.agents.scripted.replies import Json, Reply, Shell, Use
from judgefarm.model.experiment import BrowserCall

SHELL = re.compile("bash|shell|terminal|exec|command", re.IGNORECASE)
COMMAND_FIELDS = ("command", "cmd")
FILLERS = {"string": "A scripted step", "boolean": False, "integer": 60_000, "number": 60_000}


class NoSuchTool(Exception):
    """The agent offers no tool for a call."""


def use_of(reply: Reply, schemas: Mapping[str, Json]) -> Use:
    """Returns a call in terms of the agent's own tools, whose schemas are given by name."""
    if isinstance(reply, Use):
        return reply
    for name, schema in schemas.items():
        if isinstance(reply, BrowserCall) and name.endswith(reply.name):
            return Use(name, reply.arguments)
        field = next((f for f in COMMAND_FIELDS if f in schema.get("properties", {})), None)
        if isinstance(reply, Shell) and field and SHELL.search(name):
            takes_list = schema["properties"][field].get("type") == "array"
            command = ["sh", "-c", reply.command] if takes_list else reply.command
            return Use(name, _required(schema) | {field: command})
    wanted = f"the browser tool's `{reply.name}`" if isinstance(reply, BrowserCall) else "a shell"
    offered = ", ".join(schemas) or "no tool"
    raise NoSuchTool(f"The scripted model needs {wanted}, and the agent offers {offered}.")


def _required(schema: Json) -> Json:
    """Returns harmless values for a tool's other fields, such as a description or a timeout."""
    fields = {name: schema["properties"].get(name, {}) for name in schema.get("required", ())}
    return {
        name: field.get("enum", [FILLERS.get(str(field.get("type")))])[0]
        for name, field in fields.items()
    }
