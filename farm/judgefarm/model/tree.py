"""A set of files, named by the hash of their paths and contents."""

from __future__ import annotations

import io
import os
import tarfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from judgefarm.model.record import canonical, digest_of

IGNORED_NAMES = frozenset(
    {".git", "node_modules", "__pycache__", ".judgefarm", ".DS_Store", "Thumbs.db"}
)


@dataclass(frozen=True)
class Tree:
    """File contents by relative POSIX path. Modes and empty folders are not kept."""

    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)

    @classmethod
    def read(cls, folder: Path) -> Tree:
        return cls({name: path.read_bytes() for name, path in walk(folder) if path.is_file()})

    @classmethod
    def from_tar(cls, archive: bytes) -> Tree:
        """Returns a tree of the archive's regular files. Their names are not checked."""
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            files = {each.name: tar.extractfile(each) for each in tar if each.isfile()}
            return cls({name: file.read() for name, file in files.items() if file})

    def to_tar(self) -> bytes:
        """Returns a tar archive without times or owners, so that equal trees give equal bytes."""
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            for path, content in sorted(self.files.items()):
                member = tarfile.TarInfo(path)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
        return buffer.getvalue()

    @cached_property
    def digests(self) -> dict[str, str]:
        return {path: digest_of(content) for path, content in self.files.items()}

    @cached_property
    def manifest(self) -> bytes:
        return canonical(self.digests)

    @cached_property
    def digest(self) -> str:
        return digest_of(self.manifest)

    @property
    def blobs(self) -> dict[str, bytes]:
        """Its contents and manifest by hash. The manifest is last: whoever has it has the rest."""
        blobs = {digest: self.files[path] for path, digest in self.digests.items()}
        return blobs | {self.digest: self.manifest}

    def changed(self, changes: Tree, deleted: Iterable[str] = ()) -> Tree:
        gone = set(deleted)
        return Tree({**{p: c for p, c in self.files.items() if p not in gone}, **changes.files})

    def only(self, paths: Iterable[str]) -> Tree:
        return Tree({path: self.files[path] for path in paths if path in self.files})

    def under(self, folder: str) -> Tree:
        """Returns the same files, moved into a folder."""
        prefix = "" if folder == "." else f"{folder}/"
        return Tree({f"{prefix}{path}": content for path, content in self.files.items()})

    def within(self, folder: str) -> Tree:
        """Returns the files of one folder, with paths relative to it."""
        prefix = "" if folder == "." else f"{folder}/"
        inside = (path for path in self.files if path.startswith(prefix))
        return Tree({path.removeprefix(prefix): self.files[path] for path in inside})

    def write(self, folder: Path) -> None:
        for parent in {(folder / path).parent for path in self.files} | {folder}:
            parent.mkdir(parents=True, exist_ok=True)
        for path, content in self.files.items():
            (folder / path).write_bytes(content)

    def write_over(self, before: Tree, folder: Path) -> None:
        """Turns a folder that holds `before` into this tree, by writing only what differs."""
        for path in before.files.keys() - self.files.keys():
            file = folder / path
            file.unlink(missing_ok=True)
            for parent in file.parents:
                if not parent.is_dir() or any(parent.iterdir()):
                    break
                parent.rmdir()
        self.only(p for p, c in self.files.items() if before.files.get(p) != c).write(folder)


def walk(folder: Path, prefix: str = "") -> Iterator[tuple[str, Path]]:
    """Yields each file and link under a folder, except `IGNORED_NAMES`. Links are not followed."""
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        if entry.name in IGNORED_NAMES:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from walk(Path(entry.path), f"{prefix}{entry.name}/")
        else:
            yield f"{prefix}{entry.name}", Path(entry.path)
