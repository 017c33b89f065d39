"""Writes files so that a process which is killed leaves none of them half written."""

import os
from pathlib import Path
from uuid import uuid4


def write_atomically(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Writes a file atomically, so that no reader ever sees a part of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid4().hex}.partial")
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise
