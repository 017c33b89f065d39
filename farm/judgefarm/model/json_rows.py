"""Reads rows with their line numbers, from JSON Lines, a list, or a mapping to rows.

`json` parses each row. The list or mapping around the rows is walked here, since `json` gives no
line numbers, drops repeated keys and stops at the first error.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from judgefarm.model.text import decode_lines

# It includes comments, and the fences of a Markdown block.
SEPARATOR = re.compile(r"(?:[\s,]+|(?:#|//|```).*)*")
# After a bad row, rows are read without their list or mapping, whose end is then left over.
SEPARATOR_AFTER_ERROR = re.compile(r"[\s,\]}]*")
COLON = re.compile(r"\s*(:?)\s*")
NEXT_ROW = re.compile(r'\n[ \t]*("[^"\n]*":\s*)?(?=\{)|\Z')
# Python writes a missing number as NaN, which is not JSON.
DECODER = json.JSONDecoder(parse_constant=lambda name: None if name == "NaN" else float(name))


class JsonRow(NamedTuple):
    line: int
    value: object
    """The parsed row, or the skipped text if there is a `problem`."""
    key: str | None = None
    """The row's key, if it is in a mapping."""
    problem: str | None = None


class RowReader:
    def __init__(self, content: bytes) -> None:
        self.text, self.at = decode_lines(content), 0
        self._line_ends = [found.start() for found in re.finditer("\n", self.text.rstrip())]
        self._window_start, self._window = 0, ""

    def rows(self, is_mapping: Callable[[], bool] = lambda: False) -> Iterator[JsonRow]:
        """Yields each row, good or bad. `is_mapping` tells if the object at `at` holds rows."""
        separator = SEPARATOR
        while self._skip(separator).end() < len(self.text):
            try:
                yield from self._members() if is_mapping() else self._row_or_list()
            except (ValueError, RecursionError) as error:
                reason = getattr(error, "msg", str(error)).removesuffix(" at")
                reason = "it is nested too deeply" if isinstance(error, RecursionError) else reason
                line, found = self._line(), NEXT_ROW.search(self.text, self.at)
                assert found
                skipped = self.text[self.at : found.start()]
                yield JsonRow(line, skipped, problem=f"this is not JSON: {reason}.")
                self.at, separator = found.end(), SEPARATOR_AFTER_ERROR

    def peek(self) -> tuple[Any, int]:
        """Returns the value at `at` and where it ends, parsed from the fewest lines that will do.

        `json` counts all lines before an error, so many errors in one text take quadratic time.
        """
        end = self._window_start + len(self._window)
        is_usable, size = self._window_start <= self.at < end, 0
        while True:
            if not is_usable:
                end = self.text.find("\n", self.at + size) + 1 or len(self.text)
                self._window_start, self._window = self.at, self.text[self.at : end]
            try:
                value, length = DECODER.raw_decode(self._window, self.at - self._window_start)
                return value, self._window_start + length
            except json.JSONDecodeError as error:
                if error.pos < len(self._window) or end == len(self.text):
                    raise
                is_usable, size = False, 2 * (end - self.at)

    def _row_or_list(self, key: str | None = None) -> Iterator[JsonRow]:
        for _ in self._until("]") if self.text.startswith("[", self.at) else [None]:
            line = self._line()
            value, self.at = self.peek()
            yield JsonRow(line, value, key)

    def _members(self) -> Iterator[JsonRow]:
        for _ in self._until("}"):
            key, self.at = self.peek()
            if not self._skip(COLON)[1] or not isinstance(key, str):
                raise ValueError("expecting a key and a colon")
            yield from self._row_or_list(key)

    def _until(self, closing: str) -> Iterator[None]:
        """Stops at each item of the list or mapping that opens at `at`."""
        self.at += 1
        while not self.text.startswith(closing, self._skip(SEPARATOR).end()):
            if self.at == len(self.text):
                raise ValueError(f"the file ends before the closing {closing}")
            yield
        self.at += 1

    def _skip(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = pattern.match(self.text, self.at)
        assert found
        self.at = found.end()
        return found

    def _line(self) -> int:
        return bisect_left(self._line_ends, self.at) + 1


def json_object(line: bytes) -> dict[str, Any]:
    """Returns the JSON object on a line of a program's output, or an empty one if it holds none."""
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(line), dict):
            return value
    return {}
