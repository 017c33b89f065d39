"""Reads rows with their line numbers, from JSON Lines, a list, or a mapping to rows."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from judgefarm.model.text import decode, decode_exactly

SPACE = re.compile(r"\s*")
# Also comments, and the fences of a Markdown block.
BETWEEN = re.compile(r"(?:[\s,]+|(?:#|//|```).*)*")
# After a break, rows are picked up without their list or mapping, whose end is then left over.
AFTER_A_BREAK = re.compile(r"[\s,\]}]*")
NEXT_ROW = re.compile(r'\n[ \t]*("[^"\n]*":\s*)?(?=\{)')

# Python writes a missing number as NaN, which is no JSON.
DECODER = json.JSONDecoder(parse_constant=lambda name: None if name == "NaN" else float(name))


class Text:
    """Parses values out of a text, each from the fewest lines that will do.

    `json` counts all lines before an error, so many errors in one text would take quadratic time.
    """

    def __init__(self, whole: str) -> None:
        self.whole = whole
        self._start, self._lines = 0, ""

    def value_at(self, at: int) -> tuple[Any, int]:
        """Returns the value, and where it ends."""
        if not self._start <= at < self._start + len(self._lines):
            self._take_lines(at, 0)
        while True:
            try:
                value, end = DECODER.raw_decode(self._lines, at - self._start)
                return value, self._start + end
            except json.JSONDecodeError as error:
                end = self._start + len(self._lines)
                if error.pos < len(self._lines) or end == len(self.whole):
                    raise
                self._take_lines(at, 2 * (end - at))

    def _take_lines(self, start: int, least: int) -> None:
        end = self.whole.find("\n", start + least) + 1 or len(self.whole)
        self._start, self._lines = start, self.whole[start:end]


IsMapping = Callable[[Text, int], bool]
"""Whether the object at this place in the text holds rows, and is not one itself."""


class JsonRow(NamedTuple):
    line: int
    value: object
    """With a `problem`, the text that was passed over."""
    key: str | None
    """Under which a mapping has it."""
    problem: str | None


class _Found(NamedTuple):
    start: int
    value: object = None
    key: str | None = None
    problem: str | None = None


def read_rows(content: bytes, is_mapping: IsMapping = lambda *_: False) -> Iterator[JsonRow]:
    """A row that is not JSON costs no other."""
    # Line by line, so that a stray byte in one row does not change how the others are read.
    lines = decode_exactly(content).replace("\r\n", "\n").split("\n")
    text = "\n".join(decode(line.encode(errors="surrogateescape")) for line in lines)
    line, counted = 1, 0
    for start, value, key, problem in _rows(Text(text), is_mapping):
        line, counted = line + text.count("\n", counted, start), start
        yield JsonRow(line, value, key, problem)


def _rows(source: Text, is_mapping: IsMapping) -> Iterator[_Found]:
    """Walks the outer layers itself, since `json` tells no value's line and drops repeated keys."""
    text, at, between = source.whole, 0, BETWEEN
    last = len(text.rstrip())
    while (at := _skip(between, text, at)) < len(text):
        walk = _Walk(source, at)
        try:
            if text[at] == "[":
                yield from walk.items()
            elif is_mapping(source, at):
                yield from walk.members()
            else:
                yield walk.row()
            at = walk.at
        except (ValueError, RecursionError) as error:
            why = (
                error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else error
            )
            why = "it is nested too deeply" if isinstance(error, RecursionError) else why
            found = NEXT_ROW.search(text, walk.at)
            skipped = text[walk.at : found.start() if found else None]
            yield _Found(min(walk.at, last), skipped, problem=f"this is not JSON: {why}.")
            if not found:
                return
            at, between = found.end(), AFTER_A_BREAK


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


class _Walk:
    def __init__(self, source: Text, at: int) -> None:
        self._source, self._text = source, source.whole
        self.at = at

    def row(self, key: str | None = None) -> _Found:
        start = self.at
        value, self.at = self._source.value_at(start)
        return _Found(start, value, key)

    def items(self, key: str | None = None) -> Iterator[_Found]:
        for _ in self._until("]"):
            yield self.row(key)

    def members(self) -> Iterator[_Found]:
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
