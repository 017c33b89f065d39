"""The content of a report, independent of its output format. All of its text is plain."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from judgefarm.reports.rendering.figures import Figure


class Cell(NamedTuple):
    text: str
    detail: str = ""
    """Secondary text, such as an interval."""
    where: Mapping[str, str] | None = None
    """The filters that select the runs or cases which it counts. A web page links to those."""


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    """Each cell is a `Cell`, or a value that is shown as plain text."""
    text_columns: int = 1
    """How many of the first columns hold text. The others hold numbers."""

    @property
    def cells(self) -> list[list[Cell]]:
        return [[c if isinstance(c, Cell) else Cell(str(c)) for c in row] for row in self.rows]


Block = str | Table | Figure


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]


class Summary(NamedTuple):
    """What the short form of a report says, besides the title and the warnings."""

    result: str
    figures: Table | None = None
    gates: Sequence[str] = ()
    first: Sequence[str] = ()
    """What to look at, most important first. Only the first few are shown."""


class Document(NamedTuple):
    title: str
    lead: str
    warnings: Sequence[str]
    """What a reader must know before trusting a figure."""
    sections: Sequence[Section]
    rows: Callable[[], dict[str, Table]]
    """Returns the report's rows, as a table for each task. Only an HTML file shows them."""
    summary: Summary | None = None

    @property
    def figures(self) -> list[Figure]:
        return [b for _, blocks in self.sections for b in blocks if isinstance(b, Figure)]
