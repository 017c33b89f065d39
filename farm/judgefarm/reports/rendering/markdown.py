"""Markdown that also reads well in a terminal, and in which users' text stays text."""

import re
from collections.abc import Sequence

from rich.cells import cell_len

# An underscore within a word starts no emphasis, and checkpoints' names are full of them.
MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


def escape(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def table(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    *,
    aligned: bool = True,
    numbers_from: int | None = None,
) -> str:
    """The columns from `numbers_from` on are set flush right."""
    cells = [[escape(cell) for cell in row] for row in (header, *rows)]
    columns = zip(*cells, strict=True)
    widths = [max(3, *map(cell_len, column)) if aligned else 3 for column in columns]
    words = len(header) if numbers_from is None else numbers_from
    cells.insert(1, ["-" * (w - 1) + "-:"[n >= words] for n, w in enumerate(widths)])

    def line(row: Sequence[str]) -> str:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        padded = (row[n] + gap if n < words else gap + row[n] for n, gap in enumerate(gaps))
        return f"| {' | '.join(padded)} |"

    return "\n".join(map(line, cells))
