"""Reads predictions in SWE-bench's form: as JSON Lines, a list, or a mapping by id."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from judgefarm.catalog.text import as_utf8, decode
from judgefarm.model.batch import BadRow
from judgefarm.model.errors import suggest

ID, MODEL, PATCH = "instance_id", "model_name_or_path", "model_patch"
UNNAMED = "unnamed"
SPACE = re.compile(r"\s*")
BETWEEN = re.compile(r"[\s,]*")
# After a break, rows are picked up without their list or mapping, whose end is then left over.
AFTER_A_BREAK = re.compile(r"[\s,\]}]*")
NEXT_ROW = re.compile(r'\n[ \t]*("[^"\n]*":\s*)?(?=\{)')
OPENING = re.compile(r'\{\s*("(?:[^"\\\n]|\\.)*")\s*:\s*[{\[]')

_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class Prediction:
    line: int
    task: str
    model: str
    sample: int
    """From 1, among the rows of this task and model."""
    patch: bytes = field(repr=False)


@dataclass(frozen=True)
class _Row:
    start: int
    value: object = None
    key: str | None = None
    problem: str | None = None


def read_predictions(
    content: bytes, tasks: Collection[str]
) -> tuple[list[Prediction], list[BadRow]]:
    """A bad row costs no other."""
    # Line by line, so that a stray byte in one row does not change how the others are read.
    lines = as_utf8(content).replace(b"\r\n", b"\n").split(b"\n")
    text = "\n".join(decode(line) for line in lines)
    predictions, bad = [], []
    samples = Counter[tuple[str, str]]()
    line, counted = 1, 0
    for row in _rows(text, tasks):
        line, counted = line + text.count("\n", counted, row.start), row.start
        try:
            task, model, patch = _fields(row, tasks)
        except ValueError as error:
            bad.append(BadRow(line=line, problem=_printable(str(error))))
            continue
        samples[task, model] += 1
        predictions.append(Prediction(line, task, model, samples[task, model], patch))
    return predictions, bad


def _fields(row: _Row, tasks: Collection[str]) -> tuple[str, str, bytes]:
    if row.problem:
        raise ValueError(row.problem)
    if not isinstance(fields := row.value, dict):
        raise ValueError(f"a row is an object with `{ID}`, `{MODEL}` and `{PATCH}`.")
    fields = ({ID: row.key} if row.key is not None else {}) | fields
    for name in (ID, PATCH):
        if name not in fields:
            others = f" It has: {', '.join(list(fields)[:8])}." if fields else ""
            raise ValueError(f"`{name}` is missing.{others}")
    task, model, patch = fields[ID], fields.get(MODEL), fields[PATCH]
    for name, value in ((ID, task), (MODEL, model), (PATCH, patch)):
        if not isinstance(value, str) and (value is not None or name == ID):
            raise ValueError(f"`{name}` must be text.")
    if (task := task.strip()) not in tasks:
        raise ValueError(f"there is no task {task!r}. {suggest(task, tasks)}")
    if row.key in tasks and row.key != task:
        raise ValueError(f"`{ID}` is {task!r}, under the key {row.key!r}.")
    return (
        task,
        _printable(" ".join((model or "").split()) or UNNAMED),
        (patch or "").encode(errors="replace"),
    )


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _rows(text: str, tasks: Collection[str]) -> Iterator[_Row]:
    """Walks the outer layers itself, since `json` tells no value's line and drops repeated keys."""
    at, between = 0, BETWEEN
    while (at := _skip(between, text, at)) < len(text):
        walk = _Walk(text, at)
        try:
            if text[at] == "[":
                yield from walk.items()
            elif _is_mapping(text, at, tasks):
                yield from walk.members()
            else:
                yield walk.row()
            at = walk.at
        except (ValueError, RecursionError) as error:
            why = (
                error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else error
            )
            yield _Row(min(walk.at, len(text.rstrip())), problem=f"this is not JSON: {why}.")
            if not (found := NEXT_ROW.search(text, walk.at)):
                return
            at, between = found.end(), AFTER_A_BREAK


def _is_mapping(text: str, at: int, tasks: Collection[str]) -> bool:
    """A row, too, may begin with a field that holds an object."""
    if not (opening := OPENING.match(text, at)):
        return False
    try:
        return not {ID, PATCH} & _DECODER.raw_decode(text, at)[0].keys()
    except (ValueError, RecursionError):
        return opening[1].strip('"') in tasks


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


class _Walk:
    def __init__(self, text: str, at: int) -> None:
        self._text = text
        self.at = at

    def row(self, key: str | None = None) -> _Row:
        start = self.at
        value, self.at = _DECODER.raw_decode(self._text, start)
        return _Row(start, value, key)

    def items(self, key: str | None = None) -> Iterator[_Row]:
        for _ in self._until("]"):
            yield self.row(key)

    def members(self) -> Iterator[_Row]:
        for _ in self._until("}"):
            key = self.row().value
            self.at = _skip(SPACE, self._text, self.at)
            if not isinstance(key, str) or not self._text.startswith(":", self.at):
                raise ValueError("expecting a key and a colon")
            self.at = _skip(SPACE, self._text, self.at + 1)
            yield from self.items(key) if self._text.startswith("[", self.at) else [self.row(key)]

    def _until(self, closing: str) -> Iterator[None]:
        self.at += 1
        while True:
            self.at = _skip(BETWEEN, self._text, self.at)
            if self.at == len(self._text):
                raise ValueError(f"the file ends before the closing {closing}")
            if self._text[self.at] == closing:
                self.at += 1
                return
            yield
