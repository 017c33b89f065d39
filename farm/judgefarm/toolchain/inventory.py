"""A list of the files that were installed, by which later damage to them is found."""

import hashlib
import json
import os
import shutil
from functools import lru_cache
from pathlib import Path

from judgefarm.toolchain.cache import cache_folder
from judgefarm.toolchain.files import write_atomically

SUFFIX = ".inventory.json"
NS = 10**9


def inventory_of(folder: Path) -> Path:
    """Returns the inventory's path. It is written last, so it marks a finished installation."""
    return folder.with_name(folder.name + SUFFIX)


def installations() -> list[Path]:
    """Returns the cached `node_modules` of Vite apps and workspaces of command apps."""
    inventories = [
        *cache_folder("dependencies").glob(f"*/*{SUFFIX}"),
        *cache_folder("installations").glob(f"*{SUFFIX}"),
    ]
    return sorted(each.with_name(each.name.removesuffix(SUFFIX)) for each in inventories)


def discard(folder: Path) -> None:
    """Deletes an installation, so that its next use installs it again."""
    inventory_of(folder).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)


def write_inventory(folder: Path) -> None:
    files = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    entries = {
        str(file.relative_to(folder)): (*_size_and_time(file), _digest(file))
        for file in files
        if not file.is_symlink()
    }
    write_atomically(inventory_of(folder), json.dumps(entries).encode())


def find_damage(folder: Path, *, is_thorough: bool = False) -> str | None:
    """Returns a message about the first file that differs from the inventory, if any does.

    Unless `is_thorough`, a file is read only if its size or its time has changed. An image's layer
    keeps times in whole seconds.
    """
    name = inventory_of(folder).name
    try:
        entries = _entries(inventory := inventory_of(folder), _size_and_time(inventory))
        for name, (size, modified, digest) in entries.items():
            file = f"{folder}/{name}"
            is_untouched = _size_and_time(file) in ((size, modified), (size, modified // NS * NS))
            if (is_thorough or not is_untouched) and _digest(file) != digest:
                return f"The dependencies in {folder} are damaged: {name} has changed."
    except (OSError, ValueError):
        return f"The dependencies in {folder} are damaged: {name} cannot be read."
    return None


@lru_cache(maxsize=4)
def _entries(inventory: Path, _version: tuple[int, int]) -> dict[str, tuple[int, int, str]]:
    return dict(json.loads(inventory.read_bytes()))


def _size_and_time(file: str | Path) -> tuple[int, int]:
    status = os.stat(file)  # noqa: PTH116 (a Path for each of 40,000 files would triple the time)
    return status.st_size, status.st_mtime_ns


def _digest(file: str | Path) -> str:
    with Path(file).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:24]
