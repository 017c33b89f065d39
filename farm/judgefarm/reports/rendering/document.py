"""What a report says, apart from the form in which it is shown. All of its text is plain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from judgefarm.reports.rendering.figures import Figure


class Cell(NamedTuple):
    text: str
    detail: str = ""
    """Such as an interval."""
    task: str | None = None
    """Whose runs or cases a web page links to."""


TableRow = Sequence[Cell | str]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[TableRow]
    words: int = 1
    """How many columns hold words. The others hold numbers."""

    @property
    def cells(self) -> list[list[Cell]]:
        return [[Cell(c) if isinstance(c, str) else c for c in row] for row in self.rows]


Block = str | Table | Figure


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    lead: str
    warnings: Sequence[str]
    """What a reader must know before trusting a figure."""
    sections: Sequence[Section]
    rows: Callable[[], dict[str, Table]]
    """By task. Only an HTML file shows them."""

    @property
    def figures(self) -> list[Figure]:
        blocks = (block for section in self.sections for block in section.blocks)
        return [block for block in blocks if isinstance(block, Figure)]
