"""A document for a terminal, and as Markdown."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from urllib.parse import quote

from rich.cells import cell_len

from judgefarm.reports.rendering import markdown
from judgefarm.reports.rendering.document import Cell, Document, Table

WIDEST_PROSE = 100
WIDEST_WORDS = 52


def to_text(document: Document, width: int) -> str:
    """Without the figures, whose numbers are all in the tables."""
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


def to_markdown(document: Document, figure_files: Mapping[str, str]) -> str:
    """It shows the figures whose names are among `figure_files`."""
    escape = markdown.escape
    blocks = [f"# {escape(document.title)}", escape(document.lead)]
    blocks += [f"> **Note:** {escape(warning)}" for warning in document.warnings]
    for section in document.sections:
        blocks.append(f"## {escape(section.title)}")
        for block in section.blocks:
            if isinstance(block, str):
                blocks.append(escape(block))
            elif isinstance(block, Table):
                rows = [[_in_one_line(cell) for cell in row] for row in block.cells]
                blocks.append(markdown.table(block.header, rows, numbers_from=block.words))
            elif file := figure_files.get(block.name):
                blocks.append(f"![{escape(block.title)}]({quote(file)})")
    return "\n\n".join(blocks) + "\n"


def _in_one_line(cell: Cell) -> str:
    return f"{cell.text} ({cell.detail})" if cell.detail else cell.text


def _heading(title: str, rule: str) -> str:
    title = " ".join(title.split())
    return f"{title}\n{rule * cell_len(title)}"


def _tables(table: Table, width: int) -> Iterator[str]:
    """One that is too wide comes in parts, each with the columns of words."""
    rows = [[_split(cell) for cell in row] for row in ([*map(Cell, table.header)], *table.cells)]
    widths = [
        max(cell_len(line) for lines in column for line in lines)
        for column in zip(*rows, strict=True)
    ]
    words = list(range(table.words))
    parts = [words.copy()]
    for column in range(table.words, len(widths)):
        if parts[-1] != words and sum(widths[n] + 2 for n in parts[-1]) + widths[column] > width:
            parts.append(words.copy())
        parts[-1].append(column)

    def padded(text: str, column: int) -> str:
        gap = " " * (widths[column] - cell_len(text))
        return text + gap if column < table.words else gap + text

    for part in parts:
        yield "\n".join(
            "  ".join(map(padded, line, part)).rstrip()
            for row in rows
            for line in zip_longest(*(row[column] for column in part), fillvalue="")
        )


def _split(cell: Cell) -> Sequence[str]:
    text = " ".join(cell.text.split())
    is_long = len(text) > WIDEST_WORDS
    lines = textwrap.wrap(text, WIDEST_WORDS, break_on_hyphens=False) if is_long else [text]
    return [*lines, cell.detail] if cell.detail else lines
