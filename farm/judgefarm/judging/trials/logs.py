"""Finds, in what a driver printed, the words that say why it ended."""

import re
from collections.abc import Mapping

LONGEST_REASON = 300
# More lines than this after a traceback are taken for a log that went on, and not for its message.
MOST_MESSAGE_LINES = 5
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# These follow an error without being part of it: Playwright's log, and the end of Node's fields.
TRAILER = re.compile(r"Call log:|[\]}]|Node\.js v[\d.]+|\(Use `node --trace.*")
PYTHON_FRAME = re.compile(r'^  File ".*', re.MULTILINE)
NODE_VERSION = re.compile(r"^Node\.js v[\d.]+\s*\Z", re.MULTILINE)
# Node prints where the error was thrown, that line of code, and a line that points into it.
NODE_PLACE = re.compile(r"^\S.*:\d+\n.*\n[ \t]*\^+$", re.MULTILINE)
NODE_DETAILS = re.compile(r"^(?: +at |Call log:|\(Use `node|Node\.js v)", re.MULTILINE)


def last_line(logs: Mapping[str, bytes]) -> str:
    """Returns the last line of a driver's output that is no part of a stack or a call log."""
    return "".join(_main_lines(_output(logs))[-1:])[:LONGEST_REASON]


def last_error(logs: Mapping[str, bytes]) -> str:
    """Returns the uncaught error that ended a Node or Python driver, or else its last line."""
    output, message = _output(logs), ""
    if NODE_VERSION.search(output) and (places := list(NODE_PLACE.finditer(output))):
        message = NODE_DETAILS.split(output[places[-1].end() :], maxsplit=1)[0]
    elif frames := list(PYTHON_FRAME.finditer(output)):
        lines = _main_lines(output[frames[-1].end() :])
        message = " ".join(lines) if len(lines) <= MOST_MESSAGE_LINES else ""
    return " ".join(message.split())[:LONGEST_REASON] or last_line(logs)


def _output(logs: Mapping[str, bytes]) -> str:
    return COLOUR.sub("", logs.get("driver.log", b"").decode(errors="replace"))


def _main_lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line[:1].strip() and not TRAILER.fullmatch(line)]
