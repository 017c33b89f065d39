"""Stores files and trees by the hash of their content."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from judgefarm.model.case import Candidate
from judgefarm.model.errors import SetupError
from judgefarm.model.record import digest_of
from judgefarm.model.tree import Tree
from judgefarm.toolchain.files import write_atomically

DIGEST_PATTERN = "^[0-9a-f]{64}$"
_MANIFEST = TypeAdapter(dict[str, Annotated[str, Field(pattern=DIGEST_PATTERN)]])

Stamp = tuple[int, int, int]


class DamagedContent(SetupError):
    """A file is missing, or does not have the hash that it is stored under."""


class Content:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._checked: dict[str, Stamp | None] = {}

    def add(self, tree: Tree) -> None:
        """Stores a tree, and restores any of its files that are damaged."""
        for digest, blob in tree.blobs.items():
            if (stamp := self._stamp(digest)) is None or stamp != self._checked.get(digest):
                self._write(digest, blob)
                self._checked[digest] = self._stamp(digest)

    def reset_checks(self) -> None:
        """Makes `add` read every file again, since a failing disk can change one unnoticed."""
        self._checked.clear()

    def put(self, blob: bytes) -> None:
        self._write(digest_of(blob), blob)

    def has(self, digest: str) -> bool:
        return bool(re.fullmatch(DIGEST_PATTERN, digest)) and self.path_of(digest).exists()

    def digests(self) -> Iterator[str]:
        return filter(self.has, (path.parent.name + path.name for path in self.folder.glob("*/*")))

    def is_intact(self, digest: str) -> bool:
        with suppress(DamagedContent):
            return self.has(digest) and self.read(digest) is not None
        return False

    def find(self, digest: str) -> Tree | None:
        with suppress(DamagedContent):
            return self.tree(digest) if self.has(digest) else None
        return None

    def tree(self, digest: str) -> Tree:
        """Returns a stored tree, after checking it against its hash."""
        return Tree({path: self.read(each) for path, each in self.manifest(digest).items()})

    def sides(self, candidate: Candidate) -> tuple[Tree, Tree]:
        """Returns the files that a candidate changes, before and after the change."""
        after, base = self.tree(candidate.changes), self.manifest(candidate.base)
        paths = (path for path in (*after.files, *candidate.deleted) if path in base)
        return Tree({path: self.read(base[path]) for path in paths}), after

    def blobs(self, digest: str) -> Iterator[tuple[str, bytes]]:
        """Yields what `Tree.blobs` holds for a stored tree, reading one file at a time."""
        for each in dict.fromkeys((*self.manifest(digest).values(), digest)):
            yield each, self.read(each)

    def read(self, digest: str) -> bytes:
        path = self.path_of(digest)
        with suppress(OSError):
            if digest_of(blob := path.read_bytes()) == digest:
                return blob
        raise DamagedContent(f"{path} is missing or damaged; judging its case again restores it.")

    def manifest(self, digest: str) -> dict[str, str]:
        """Returns the hashes of a tree's files, by path."""
        try:
            return _MANIFEST.validate_json(self.read(digest))
        except ValidationError as error:
            raise DamagedContent(f"{self.path_of(digest)} is no tree.") from error

    def _write(self, digest: str, blob: bytes) -> None:
        path = self.path_of(digest)
        with suppress(OSError):
            if path.read_bytes() == blob:
                return
        write_atomically(path, blob)

    def _stamp(self, digest: str) -> Stamp | None:
        with suppress(OSError):
            found = self.path_of(digest).stat()
            return found.st_ino, found.st_size, found.st_ctime_ns
        return None

    def path_of(self, digest: str) -> Path:
        return self.folder / f"{digest[:2]}/{digest[2:]}"
