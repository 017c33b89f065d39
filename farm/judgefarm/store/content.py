"""Files and trees by the hash of their content."""

import json
import re
from pathlib import Path
from uuid import uuid4

from judgefarm.model.errors import SetupError
from judgefarm.model.record import digest_of
from judgefarm.model.tree import Tree


class Content:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._known: set[str] = set()

    def add(self, tree: Tree) -> None:
        """Store a tree, and mend whatever of it is damaged."""
        for path, digest in tree.digests.items():
            self._write(digest, tree.files[path])
        self._write(tree.digest, tree.manifest)

    def find(self, digest: str) -> Tree | None:
        known = re.fullmatch("[0-9a-f]{64}", digest) and self._path(digest).exists()
        return self.tree(digest) if known else None

    def tree(self, digest: str) -> Tree:
        """A stored tree, checked against its hash."""
        manifest: dict[str, str] = json.loads(self._read(digest))
        return Tree({path: self._read(each) for path, each in manifest.items()})

    def _path(self, digest: str) -> Path:
        return self.folder / digest[:2] / digest[2:]

    def _read(self, digest: str) -> bytes:
        path = self._path(digest)
        if not path.exists() or digest_of(content := path.read_bytes()) != digest:
            raise SetupError(f"{path} is missing or damaged; submitting its case again mends it.")
        return content

    def _write(self, digest: str, content: bytes) -> None:
        if digest in self._known:
            return
        path = self._path(digest)
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_name(f"{path.name}.{uuid4().hex}.partial")
            partial.write_bytes(content)
            partial.replace(path)
        self._known.add(digest)
