"""Renders Markdown that also reads well in a terminal, with users' text escaped."""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import quote

from rich.cells import cell_len

from judgefarm.reports.rendering.document import Cell, Document, Summary, Table

MOST_SUMMARY_ROWS = 8
MOST_FIRST = 5
LONGEST_SUMMARY_LINE = 400
# An underscore within a word starts no emphasis, and checkpoints' names are full of them.
MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


def to_markdown(document: Document, figure_files: Mapping[str, str]) -> str:
    """Renders the document, with those of its figures that have a file in `figure_files`."""
    blocks = [f"# {escape(document.title)}", escape(document.lead)]
    blocks += [f"> **Note:** {escape(warning)}" for warning in document.warnings]
    for section in document.sections:
        blocks.append(f"## {escape(section.title)}")
        for block in section.blocks:
            if isinstance(block, str):
                blocks.append(escape(block))
            elif isinstance(block, Table):
                blocks.append(_table_of(block))
            elif file := figure_files.get(block.name):
                blocks.append(f"![{escape(block.title)}]({quote(file)})")
    return "\n\n".join(blocks) + "\n"


def to_short_markdown(document: Document) -> str:
    """Renders the document's summary, in a few lines that fit a pull request's comment."""
    summary = document.summary or Summary(document.lead)
    blocks = [f"### {escape(document.title)}", f"**{escape(summary.result)}**"]
    blocks += [f"> **Note:** {escape(_shortened(warning))}" for warning in document.warnings]
    if figures := summary.figures:
        shown = figures._replace(rows=figures.rows[:MOST_SUMMARY_ROWS])
        blocks.append(_table_of(shown) + _more(len(figures.rows) - MOST_SUMMARY_ROWS))
    if summary.gates:
        blocks += ["**Gates**", "\n".join(f"- {escape(gate)}" for gate in summary.gates)]
    if summary.first:
        shown_first = enumerate(summary.first[:MOST_FIRST], 1)
        items = "\n".join(f"{number}. {escape(_shortened(text))}" for number, text in shown_first)
        blocks += ["**Look at first**", items + _more(len(summary.first) - MOST_FIRST)]
    return "\n\n".join(blocks) + "\n"


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_SUMMARY_LINE else f"{text[:LONGEST_SUMMARY_LINE]}…"


def _more(number: int) -> str:
    return f"\n\nAnd {number:,} more, in the full report." if number > 0 else ""


def _table_of(block: Table) -> str:
    rows = [list(map(_in_one_line, row)) for row in block.cells]
    return table(block.header, rows, numbers_from=block.text_columns)


def _in_one_line(cell: Cell) -> str:
    return f"{cell.text} ({cell.detail})" if cell.detail else cell.text


def escape(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[object]],
    *,
    aligned: bool = True,
    numbers_from: int | None = None,
) -> str:
    """Returns a table in which the columns from `numbers_from` on are aligned right."""
    cells = [[escape(str(cell)) for cell in row] for row in (header, *rows)]
    columns = zip(*cells, strict=True)
    widths = [max(3, *map(cell_len, column)) if aligned else 3 for column in columns]
    left = len(header) if numbers_from is None else numbers_from
    cells.insert(1, ["-" * (w - 1) + "-:"[n >= left] for n, w in enumerate(widths)])

    def line(row: Sequence[str]) -> str:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        padded = (row[n] + gap if n < left else gap + row[n] for n, gap in enumerate(gaps))
        return f"| {' | '.join(padded)} |"

    return "\n".join(map(line, cells))
