"""Files that go into a page's file picker or come out as downloads."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class File:
    """A file's name and content. The browser infers its type from the name."""

    name: str
    content: bytes = field(repr=False)


def on_disk(file: File | Path, scratch: Path) -> Path:
    """Returns a path that holds the file. The same file always gets the same path."""
    if isinstance(file, Path):
        return file.resolve(strict=True)
    path = scratch / hashlib.sha256(file.content).hexdigest()[:16] / file.name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.content)
    return path
