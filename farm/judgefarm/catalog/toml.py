"""Reads a TOML file into a record, or says which field is wrong."""

import re
import reprlib
import tomllib
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from judgefarm.model.errors import InputError, suggest
from judgefarm.model.record import Record
from judgefarm.model.text import read_text
from judgefarm.model.words import count

R = TypeVar("R", bound=Record)
# A key that is put into one of these by mistake must not be printed.
PRIVATE = frozenset({"key_env", "env", "pass_env", "login", "base_url"})
LONGEST_FILE = 1_000_000
MOST_PROBLEMS = 20
DEEPEST = 100
# The parser's time and memory grow with the square of a key's parts.
KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.){0,500}+"|'[^'\n]{0,500}+')[ \t]*+"""
DEEP_KEY = re.compile(rf"(?:^|[{{,\[])(?:{KEY_PART}\.){{{DEEPEST}}}", re.MULTILINE)
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = 200


def read_toml(path: Path, record: type[R]) -> R:
    if len(text := read_text(path)) > LONGEST_FILE:
        raise InputError(f"{path} is longer than the limit of {LONGEST_FILE:,} characters.")
    if DEEP_KEY.search(text):
        raise InputError(f"{path} is nested too deeply: a key has over {DEEPEST} parts.")
    try:
        table = tomllib.loads(text)
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply to be read.") from error
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
    if isinstance(version := table.get("format"), int) and version > 1:
        raise InputError(f"{path} has format {version}; it needs a newer judgefarm than this one.")
    try:
        return record.model_validate(table)
    except ValidationError as error:
        # A misspelt field is also a missing one, and its spelling is the more useful to hear of.
        problems = sorted(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        lines = [f"{path}: {_explain(problem, record)}" for problem in problems[:MOST_PROBLEMS]]
        if more := len(problems) - len(lines):
            lines.append(f"And {count(more, 'more problem')}.")
        raise InputError("\n".join(lines)) from error


def _explain(problem: ErrorDetails, record: type[Record]) -> str:
    place = problem["loc"]
    field = ".".join(map(str, place))
    if problem["type"] == "extra_forbidden":
        return f"unknown field `{field}`. {suggest(str(place[-1]), _fields_at(record, place[:-1]))}"
    if problem["type"] == "missing":
        return f"the field `{field}` is missing."
    message = problem["msg"].removeprefix("Value error, ").replace("a valid tuple", "a list")
    if not field:
        return f"{message}."
    is_shown = not isinstance(problem["input"], dict) and not PRIVATE.intersection(place)
    given = f" (it is {_BRIEF.repr(problem['input'])})" * is_shown
    return f"`{field}`: {message[0].lower()}{message[1:]}{given}."


def _fields_at(record: type[Record], place: tuple[int | str, ...]) -> list[str]:
    kind: Any = record
    for step in place:
        is_record = isinstance(kind, type) and issubclass(kind, Record)
        kind = kind.model_fields[step].annotation if is_record else _inner(kind)
        if isinstance(kind, UnionType):
            kind = _inner(kind)
    return list(kind.model_fields)


def _inner(kind: Any) -> Any:
    """What a table, a list or an optional field holds."""
    return [each for each in get_args(kind) if each not in (..., NoneType)][-1]
