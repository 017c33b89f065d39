"""Puts a command app's files back as they were, since its server may keep its data in them."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from judgefarm.model.tree import walk


class Snapshot:
    """A copy of the regular files in some folders, except `node_modules` and the like."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._files = {path: (path.stat().st_mode, path.read_bytes()) for path in self._paths()}
        self._stamps = {path: _stamp(path) for path in self._files}

    def restore(self) -> None:
        untouched = set()
        for path in self._paths():
            if self._stamps.get(path) == _stamp(path):
                untouched.add(path)
            else:
                path.unlink()
        for path in self._files.keys() - untouched:
            mode, content = self._files[path]
            shutil.rmtree(path, ignore_errors=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            path.chmod(mode)
            self._stamps[path] = _stamp(path)

    def _paths(self) -> list[Path]:
        paths = (path for folder in self._folders for _, path in walk(folder))
        return [path for path in paths if path.is_file() and not path.is_symlink()]


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_ctime_ns, status.st_size
