"""The text file in which a verdict that did not pass keeps its steps.

Start: 2026-03-11 10:00:00 UTC, scenario default, 1280 x 800, UTC, en-US

saved_once
    1    0.00 s  press button "Add"
                   POST /api/tasks -> 201
    2    1.08 s  expect stored tasks: 1
                   not met: 2
"""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlsplit

STEPS_FILE = "steps.txt"
NO_PAGE = "no page was opened"
NOT_MET = "not met: "
STEP_LINE = re.compile(r" +(\d+) +(\d+\.\d\d) s  (.*)")
DETAIL_INDENT = " " * 19
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


class LoggedStep(NamedTuple):
    checkpoint: str
    seconds: float
    """The page time since the start."""
    text: str
    details: tuple[str, ...] = ()
    """The requests that began during it, its changes to the data, and why it was not met."""

    @property
    def is_met(self) -> bool:
        return not any(each.startswith(NOT_MET) for each in self.details)


class Steps(NamedTuple):
    start: str
    """The circumstances in which the first step was taken."""
    steps: tuple[LoggedStep, ...]

    def text(self, last: int | None = None) -> str:
        """Returns the file's text, or only that of its `last` steps."""
        lines = [] if last else [f"Start: {_one_line(self.start)}"]
        checkpoint = None
        for number, step in list(enumerate(self.steps, 1))[-(last or 0) :]:
            if step.checkpoint != checkpoint and not last:
                lines += ["", _one_line(checkpoint := step.checkpoint)]
            lines.append(f" {number:4} {step.seconds:7.2f} s  {_one_line(step.text)}")
            lines += (DETAIL_INDENT + _one_line(each) for each in step.details)
        return "".join(f"{line}\n" for line in lines)


def read_steps(lines: Iterable[str]) -> Steps:
    start, checkpoint = "", ""
    found: list[tuple[LoggedStep, list[str]]] = []
    for line in (each.removesuffix("\n") for each in lines):
        if line.startswith(DETAIL_INDENT) and found:
            found[-1][1].append(line.removeprefix(DETAIL_INDENT))
        elif parts := STEP_LINE.fullmatch(line):
            found.append((LoggedStep(checkpoint, float(parts[2]), parts[3]), []))
        elif not start:
            start = line.removeprefix("Start: ")
        elif line:
            checkpoint = line
    return Steps(start, tuple(step._replace(details=tuple(details)) for step, details in found))


def request_name(url: str, body: bytes | None = None) -> str:
    """Returns how steps name a request: by its path and query, and perhaps its body."""
    address = urlsplit(url)._replace(scheme="", netloc="").geturl()
    return address if body is None else f"{address} {body.decode(errors='replace')}"


def _one_line(text: str) -> str:
    """Escapes what could end a line, so that a page's text cannot pass for a step."""
    return UNPRINTABLE.sub(
        lambda found: json.dumps(found[0])[1:-1].replace("\x7f", r"\u007f"), text
    )
