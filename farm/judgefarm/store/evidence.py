"""Stores the screenshots, logs and traces of attempts, in one folder for each attempt."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from judgefarm.model.errors import InputError
from judgefarm.model.task import NAME_PATTERN
from judgefarm.toolchain.files import write_atomically


class Evidence:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def folder_of(self, attempt: str) -> Path:
        return self.folder / _checked(attempt)

    def paths(self, attempt: str) -> dict[str, Path]:
        folder = self.folder_of(attempt)
        with suppress(FileNotFoundError):
            return {p.stem: p for p in sorted(folder.iterdir()) if not p.name.startswith(".")}
        return {}

    def read(self, attempt: str) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.paths(attempt).values()}

    def add(self, attempt: str, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            write_atomically(self.folder_of(attempt) / _checked(name), content)

    def oldest_first(self) -> list[tuple[float, Path]]:
        """Returns, for each attempt, the time of the last write to its folder, and that folder."""
        with suppress(FileNotFoundError), os.scandir(self.folder) as listing:
            folders = (entry for entry in listing if entry.is_dir(follow_symlinks=False))
            return sorted((entry.stat().st_mtime, Path(entry)) for entry in folders)
        return []


def _checked(name: str) -> str:
    """Returns a name if it is safe in a path. Names come from the network and other stores."""
    if not re.fullmatch(NAME_PATTERN, name):
        raise InputError(f"{name!r} cannot name evidence.")
    return name
