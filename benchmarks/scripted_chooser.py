"""A script in the place of fastloop's models. It sees only the requests, in either API's form."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from judgefarm.judging.proxy import Proxy
from judgefarm_kit.messages import Reply, Request

Fields = dict[str, Any]
TOKENS = 1000, 10
# For each page: what its text says, and the actions that then are wanted, in order.
RULES = {
    r"against the clock": ["click 'Start'"],
    r"Register (.+), whose email is (\S+), for the team (\w+), with the shirt size (.+?)\.": [
        *("type '{0}' into 'Full name'", "type '{1}' into 'Email'", "select '{2}' in 'Team'"),
        *("tick '{3}'", "tick 'I accept the rules'", "click 'Register'"),
    ],
    r"the bib (\d+)": ["click 'Select ({0} ", "click 'Next page'"],
    r"Point at the menu (\w+), choose (.+), and": ["click '{1}'", "hover over '{0}'"],
    r"(?s)Drag (.+?), and no other, onto (.+?)\..*\n\2\n\1": ["click 'Confirm'"],
    r"Drag (.+?), and no other, onto (.+?)\.": ["drag '{0}' onto '{1}'"],
    r"The code is": ["switch to the tab 'The last gate"],
    r"still running": ["click 'Finish'"],
    r"a letter from us": ["click 'No thanks'"],
    r"Restore defaults": [
        *("type 'Night Owl' into 'Display name'", "select 'Lisbon'", "untick 'Weekly digest'"),
        "click 'Save'",
    ],
}


def decide(state: Fields, options: list[str]) -> Fields:
    text, offered = state["page"]["text"], {each.replace('"', "'"): each for each in options}
    wanted = list(_wanted(state, offered))
    choice = next((offered[o] for each in wanted for o in offered if o.startswith(each)), None)
    is_done = "nothing more to do" in text or "are saved" in text
    return {"choice": choice or options[-1], "done": is_done, "loading": not text and not is_done}


def _wanted(state: Fields, offered: dict[str, str]) -> Iterator[str]:
    text = state["page"]["text"]
    if "What would you like to do" in text:
        yield f"click '{re.findall(r'and answer (.+?) in', text)[0]}'"
    if "The gate's code" in text:
        if any(re.search(r"Code\" = '\w{4}-\w{4}'", each) for each in state["page"]["controls"]):
            yield "click 'Unlock'"
        yield from (each for each in offered if re.match(r"type '\w{4}-\w{4}'", each))
        yield "click 'Open the locker'"
    for pattern, actions in RULES.items():
        if found := re.search(pattern, text):
            yield from (action.format(*found.groups()) for action in actions)


class ScriptedChooser:
    def __init__(self) -> None:
        self.requests: list[Fields] = []
        self.faults: dict[int, int | str] = {}
        """By request, from 1: a status, `late`, `outside` (the options) or `prose`."""

    @contextmanager
    def listening(self) -> Iterator[str]:
        def handle(request: Request) -> Reply:
            status, answer = self.answer(request.json())
            headers = [("content-type", "application/json"), ("retry-after", "0.05")]
            return Reply(status, headers, json.dumps(answer).encode())

        with closing(Proxy(handle)) as server:
            yield server.address

    def answer(self, request: Fields) -> tuple[int, Fields]:
        self.requests.append(request)
        if isinstance(fault := self.faults.get(len(self.requests)), int):
            return fault, {"detail": "Refused by the script."}
        if fault == "late":
            time.sleep(3)
        instead = (
            {"choice": "fly away", "done": False, "loading": False} if fault == "outside" else {}
        )
        if "questions" in request:
            said = decide(request["state"], list(request["questions"]["choice"]["criteria"]))
            return 200, {} if fault == "prose" else _as_jev(said | instead)
        told, text = (message["content"] for message in request["messages"])
        if "`steps`" in told:
            return 200, as_chat(json.dumps({"steps": ["Do as each page says."], "values": []}))
        said = decide(state := json.loads(text), state["options"]) | instead
        return 200, as_chat("Well…" if fault == "prose" else f"```json\n{json.dumps(said)}\n```")


def _as_jev(said: Fields) -> Fields:
    chosen = {"choice": said["choice"], "confidence": 1.0, "probabilities": {said["choice"]: 1.0}}
    others = {name: {"type": "noul", "noul": float(said[name])} for name in ("done", "loading")}
    return {
        "model": "scripted",
        "answers": {"choice": {"type": "choice", **chosen}, **others},
        "usage": dict(zip(("input_tokens", "output_tokens"), TOKENS, strict=True)),
    }


def as_chat(content: str) -> Fields:
    return {
        "choices": [{"message": {"role": "assistant", "content": content}}],
        "usage": dict(zip(("prompt_tokens", "completion_tokens"), TOKENS, strict=True)),
    }
