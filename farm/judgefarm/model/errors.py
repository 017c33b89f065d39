"""The harness's errors, and the exit status that each amounts to."""

from collections.abc import Iterable
from difflib import get_close_matches
from enum import IntEnum


class ExitStatus(IntEnum):
    """How a command ended. Of several outcomes, the highest counts."""

    OK = 0
    FAILED = 1
    BAD_INPUT = 2
    ERROR = 3


class JudgefarmError(Exception):
    """The root of all of judgefarm's errors. A command prints its message, without a traceback."""

    exit_status = ExitStatus.ERROR


class InputError(JudgefarmError):
    """An argument or a file that the user gave is wrong."""

    exit_status = ExitStatus.BAD_INPUT


class SetupError(JudgefarmError):
    """The machine, the store or a task is broken."""


def suggest(name: str, known: Iterable[str]) -> str:
    """Returns a sentence for an error about `name`: the nearest known name, or the choices."""
    names = sorted(known)
    if nearest := get_close_matches(name, names, n=1, cutoff=0.5):
        return f"Did you mean {nearest[0]!r}?"
    if not names:
        return "There are none."
    return f"Choose from: {', '.join(names[:12])}{', …' if len(names) > 12 else '.'}"
