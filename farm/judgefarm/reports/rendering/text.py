"""Renders documents and tables for a terminal."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

import rich.table
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from judgefarm.reports.rendering.document import Cell, Document, Table

WIDEST_PROSE = 100
WIDEST_CELL = 52
COLUMN_GAP = 2


def to_text(document: Document, width: int) -> str:
    """Renders the document without its figures, whose numbers are all in the tables."""
    wrapped = textwrap.TextWrapper(
        min(width, WIDEST_PROSE), break_on_hyphens=False, break_long_words=False
    ).fill
    blocks = [_heading(document.title, "="), wrapped(document.lead)]
    blocks += [wrapped(f"Note: {warning}") for warning in document.warnings]
    for section in document.sections:
        blocks.append(_heading(section.title, "-"))
        for block in section.blocks:
            if isinstance(block, str):
                blocks.append(wrapped(block))
            elif isinstance(block, Table):
                blocks += _tables(block, width)
    return "\n\n".join(blocks) + "\n"


def align_columns(rows: Iterable[Iterable[str]], numbers_from: int | None = None) -> list[str]:
    """Returns a table's lines. None is wrapped or cut, so that each can be piped as one record."""
    grid, console = rich.table.Table.grid(padding=(0, COLUMN_GAP)), Console()
    for row in rows:
        grid.add_row(*map(Text, row))
    for column in () if numbers_from is None else grid.columns[numbers_from:]:
        column.justify = "right"
    lines = console.render_lines(grid, console.options.update(width=2**20), pad=False)
    return ["".join(segment.text for segment in line).rstrip() for line in lines]


def _heading(title: str, rule: str) -> str:
    title = " ".join(title.split())
    return f"{title}\n{rule * cell_len(title)}"


def _tables(table: Table, width: int) -> Iterator[str]:
    """Yields the table, in parts that each repeat its text columns if it is too wide."""
    rows = [list(map(_lines, row)) for row in ([*map(Cell, table.header)], *table.cells)]
    columns = zip(*rows, strict=True)
    widths = [max(cell_len(line) for lines in column for line in lines) for column in columns]
    repeated = list(range(table.text_columns))
    parts = [repeated.copy()]
    for column in range(table.text_columns, len(widths)):
        used = sum(widths[n] + COLUMN_GAP for n in parts[-1])
        if parts[-1] != repeated and used + widths[column] > width:
            parts.append(repeated.copy())
        parts[-1].append(column)
    for part in parts:
        cells = (["\n".join(row[column]) for column in part] for row in rows)
        yield "\n".join(align_columns(cells, table.text_columns))


def _lines(cell: Cell) -> Sequence[str]:
    lines = textwrap.wrap(" ".join(cell.text.split()), WIDEST_CELL, break_on_hyphens=False) or [""]
    return [*lines, cell.detail] if cell.detail else lines
