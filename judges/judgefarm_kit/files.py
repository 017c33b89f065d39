"""Files that go into a page's file picker or come out as downloads."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class File:
    """A file's name and content. The browser infers its type from the name."""

    name: str
    content: bytes = field(repr=False)
