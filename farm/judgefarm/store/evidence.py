"""What attempts left to look at: a folder of files for each."""

import os
import re
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from judgefarm.model.errors import InputError
from judgefarm.model.task import NAME_PATTERN
from judgefarm.store.content import write_whole

DAY_S = 24 * 3600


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
            write_whole(self.folder_of(attempt) / _checked(name), content)

    def prune(self, days: float, *, dry_run: bool = False) -> tuple[int, int]:
        """Remove what is older. Returns how many attempts' evidence that was, and its bytes."""
        before = time.time() - days * DAY_S
        number = size = 0
        with suppress(FileNotFoundError), os.scandir(self.folder) as listing:
            for entry in listing:
                if entry.is_dir(follow_symlinks=False) and entry.stat().st_mtime <= before:
                    number += 1
                    size += sum(path.stat().st_size for path in Path(entry).iterdir())
                    if not dry_run:
                        shutil.rmtree(entry)
        return number, size


def _checked(name: str) -> str:
    """These names come over the network, and from other people's stores."""
    if not re.fullmatch(NAME_PATTERN, name):
        raise InputError(f"{name!r} cannot name evidence.")
    return name
