"""Turns the problems that validation finds in a user's file into messages."""

import reprlib
from collections.abc import Iterable
from itertools import islice

from pydantic_core import ErrorDetails

from judgefarm.model.errors import InputError
from judgefarm.model.words import count

MAX_PROBLEMS = 20


def explain(problem: ErrorDetails, value: str | None = None) -> str:
    """Returns a sentence on a problem. `value` is how to quote its input; if empty, not at all."""
    field = ".".join(map(str, problem["loc"]))
    if problem["type"] == "missing":
        return f"`{field}` is missing."
    message = problem["msg"].removeprefix("Value error, ").replace("a valid tuple", "a list")
    if not field:
        return f"{message}."
    value = reprlib.repr(problem["input"])[:60] if value is None else value
    quote = f" (it is {value})" if value else ""
    return f"`{field}`: {message[0].lower()}{message[1:]}{quote}."


def problems_error(messages: Iterable[str], total: int) -> InputError:
    """Returns an error that gives the first few of `total` messages, and counts the rest."""
    lines = list(islice(messages, MAX_PROBLEMS))
    if more := total - len(lines):
        lines.append(f"And {count(more, 'more problem')}.")
    return InputError("\n".join(lines).encode(errors="replace").decode())
