"""Reads a TOML file into a record, or says which field is wrong."""

import re
import reprlib
import tomllib
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from judgefarm.catalog.problems import explain, problems_error
from judgefarm.model.errors import InputError, suggest
from judgefarm.model.record import Record
from judgefarm.model.text import read_text

R = TypeVar("R", bound=Record)
# A key that is put into one of these by mistake must not be printed.
PRIVATE = frozenset({"key_env", "env", "pass_env", "login", "base_url"})
MAX_LENGTH = 1_000_000
MAX_DEPTH = 100
# The parser's time and memory grow with the square of a key's parts.
KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.){0,500}+"|'[^'\n]{0,500}+')[ \t]*+"""
DEEP_KEY = re.compile(rf"(?:^|[{{,\[])(?:{KEY_PART}\.){{{MAX_DEPTH}}}", re.MULTILINE)
_REPR = reprlib.Repr()
_REPR.maxstring = 200


def read_toml(path: Path, record: type[R]) -> R:
    if len(text := read_text(path)) > MAX_LENGTH:
        raise InputError(f"{path} is longer than the limit of {MAX_LENGTH:,} characters.")
    if DEEP_KEY.search(text):
        raise InputError(f"{path} is nested too deeply: a key has over {MAX_DEPTH} parts.")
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
        # A misspelt field is also a missing one, and its spelling is the more useful problem.
        problems = sorted(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        messages = (f"{path}: {_explain(problem, record)}" for problem in problems)
        raise problems_error(messages, len(problems)) from error


def _explain(problem: ErrorDetails, record: type[Record]) -> str:
    location = problem["loc"]
    if problem["type"] == "extra_forbidden":
        hint = suggest(str(location[-1]), _fields_at(record, location[:-1]))
        return f"unknown field `{'.'.join(map(str, location))}`. {hint}"
    if problem["type"] == "missing":
        return f"the field {explain(problem)}"
    is_private = isinstance(problem["input"], dict) or PRIVATE.intersection(location)
    return explain(problem, "" if is_private else _REPR.repr(problem["input"]))


def _fields_at(record: type[Record], location: tuple[int | str, ...]) -> list[str]:
    kind: Any = record
    for step in location:
        is_record = isinstance(kind, type) and issubclass(kind, Record)
        kind = kind.model_fields[step].annotation if is_record else _inner(kind)
        if isinstance(kind, UnionType):
            kind = _inner(kind)
    return list(kind.model_fields)


def _inner(kind: Any) -> Any:
    """Returns the type that a table, a list or an optional field holds."""
    return [each for each in get_args(kind) if each not in (..., NoneType)][-1]
