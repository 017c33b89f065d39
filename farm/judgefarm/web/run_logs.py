"""Reads a part of a run's log, and lays its lines of JSON out as fields that a person can read."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

LONGEST_TEXT = 5000
MOST_FIELDS = 100
# The fields by which the agents' logs say what an event is.
KINDS = ("type", "subtype", "role", "name", "tool", "hook_event_name")
MOST_KINDS = 4


class LogEntry(NamedTuple):
    number: int
    text: str
    """The line, or for a JSON object the words that say what it is."""
    fields: list[tuple[str, str]]
    """The values of a JSON object, at any depth, each after its path."""


def read_entries(log: Path, skip: int, most: int) -> list[LogEntry]:
    with log.open("rb") as file:
        lines = islice(enumerate(file, 1), skip, skip + most)
        return [_entry(n, line.decode(errors="replace").rstrip("\r\n")) for n, line in lines]


def _entry(number: int, line: str) -> LogEntry:
    try:
        event = json.loads(line) if line.startswith("{") else {}
        fields = list(islice(_fields("", event), MOST_FIELDS + 1))
    except (ValueError, RecursionError):
        fields = []
    if not fields:
        return LogEntry(number, _shortened(line), [])
    if len(fields) > MOST_FIELDS:
        fields[-1] = "…", "The file has more fields."
    kinds = dict.fromkeys(text[:40] for path, text in fields if path.rpartition("/")[2] in KINDS)
    return LogEntry(number, " · ".join(islice(kinds, MOST_KINDS)) or "event", fields)


def _fields(path: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        for name, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _fields(f"{path}/{name}" if path else str(name), each)
    else:
        yield path, _shortened(value if isinstance(value, str) else json.dumps(value))


def _shortened(text: str) -> str:
    more = len(text) - LONGEST_TEXT
    return f"{text[:LONGEST_TEXT]}… ({more:,} more characters in the file)" if more > 0 else text
