"""Formats counts and paths for messages."""

import os
from pathlib import Path


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number} {noun if number == 1 else plural or f'{noun}s'}"


def short_path(path: Path) -> str:
    """Returns a path relative to the working folder if it lies inside that, or else in full."""
    relative = os.path.relpath(path)
    return str(path.resolve()) if relative.startswith("..") else relative
