"""What a script is asked, and what it can answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from judgefarm.agents.prompts import RUNNING
from judgefarm.model.experiment import BrowserCall

Json = dict[str, Any]


@dataclass(frozen=True)
class ScriptInput:
    key: str
    prompts: tuple[str, ...]
    """The prompts of the rounds so far. The agent's own side requests have none."""
    results: tuple[str, ...]
    """The results of the calls made since the last prompt."""

    @classmethod
    def of(cls, key: str, conversation: Iterable[tuple[bool, str]]) -> Self:
        """Reads a conversation's texts, each of which comes with whether it is a call's result."""
        prompts: list[str] = []
        results: list[str] = []
        for is_result, text in conversation:
            if is_result:
                results.append(text)
            elif RUNNING in text:
                prompts.append(text)
                results.clear()
        return cls(key, tuple(prompts), tuple(results))


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class Shell:
    command: str


@dataclass(frozen=True)
class Use:
    """A call of any other of the agent's own tools."""

    name: str
    arguments: Json
    namespace: str | None = None


@dataclass(frozen=True)
class Refuse:
    status: int
    code: str
    message: str


@dataclass(frozen=True)
class Drop:
    """The connection is closed without an answer."""


@dataclass(frozen=True)
class Parallel:
    """Several calls in one answer."""

    calls: tuple[Shell | BrowserCall | Use, ...]


Reply = Say | Shell | BrowserCall | Use | Parallel | Refuse | Drop
"""A `BrowserCall` goes to the browser tool."""


def parts_of(reply: Reply) -> tuple[Reply, ...]:
    return reply.calls if isinstance(reply, Parallel) else (reply,)


def text_of(content: str | list[Json]) -> str:
    """Returns the text of a message's content, which every API gives whole or in parts."""
    return content if isinstance(content, str) else "\n".join(c.get("text", "") for c in content)


@dataclass(frozen=True)
class Usage:
    """Token counts. `input` includes cache reads and writes, and `output` the reasoning."""

    input: int
    cached: int
    written: int
    output: int
    reasoning: int
