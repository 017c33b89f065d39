"""The errors that reach a user as a message instead of a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """An argument or a file that the user gave is wrong. Commands exit with 2."""


class SetupError(Exception):
    """The machine, the store or a task is broken. Commands exit with 3."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence to follow a complaint about `name`: the nearest known name, or the choices."""
    names = sorted(known)
    if nearest := get_close_matches(name, names, n=1, cutoff=0.5):
        return f"Did you mean {nearest[0]!r}?"
    if not names:
        return "There are none."
    return f"Choose from: {', '.join(names[:12])}{', …' if len(names) > 12 else '.'}"
