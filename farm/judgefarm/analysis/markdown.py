"""Markdown that also reads well in a terminal, and in which users' text stays text."""

import re
from collections.abc import Sequence

from rich.cells import cell_len

# An underscore within a word starts no emphasis, and checkpoints' names are full of them.
MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


def escape(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def table(header: Sequence[str], rows: Sequence[Sequence[str]], *, aligned: bool = True) -> str:
    cells = [header, *([escape(cell) for cell in row] for row in rows)]
    columns = zip(*cells, strict=True)
    widths = [max(3, *map(cell_len, column)) if aligned else 3 for column in columns]
    cells.insert(1, ["-" * width for width in widths])

    def line(row: Sequence[str]) -> str:
        padded = (c + " " * (width - cell_len(c)) for c, width in zip(row, widths, strict=True))
        return f"| {' | '.join(padded)} |"

    return "\n".join(map(line, cells))
