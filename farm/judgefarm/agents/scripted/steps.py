"""What a script is asked, and what it can answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from judgefarm.agents.prompts import RUNNING
from judgefarm.model.experiment import McpCall


@dataclass(frozen=True)
class Asked:
    key: str
    prompts: tuple[str, ...]
    """Those of the rounds so far. The agent's own side requests have none."""
    results: tuple[str, ...]
    """Of the calls made since the last prompt."""

    @classmethod
    def of(cls, key: str, conversation: Iterable[tuple[bool, str]]) -> "Asked":
        """Each part comes with whether it is a call's result."""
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
    """Another of the agent's own tools."""

    name: str
    arguments: dict[str, Any]
    namespace: str | None = None


@dataclass(frozen=True)
class Refuse:
    status: int
    code: str
    message: str


Step = Say | Shell | McpCall | Use | Refuse
"""A `McpCall` goes to the browser tool."""


@dataclass(frozen=True)
class Usage:
    """`input` includes the two after it, and `output` the reasoning."""

    input: int
    cached: int
    written: int
    output: int
    reasoning: int
