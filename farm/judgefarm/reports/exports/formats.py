"""Writes rows as JSON Lines, or as CSV in which no text can run as a formula."""

import csv
import io
import json
from collections.abc import Iterator, Sequence

from judgefarm.reports.exports.tables import ExportRow

# A spreadsheet runs a cell that starts with one of these. OWASP's list, with their wide forms.
FORMULA_STARTS = tuple("=+-@＝＋－＠")


def to_jsonl(rows: Sequence[ExportRow]) -> str:
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def to_csv(rows: Sequence[ExportRow]) -> str:
    """Returns CSV. A nested field gets a column, such as `rejudged.changed`. A list is JSON."""
    flat = [dict(_flattened(row)) for row in rows]
    names = dict.fromkeys(name for row in flat for name in row)
    # Where an object is null, its fields' cells are empty. That needs no column of its own.
    parents = {name.rpartition(".")[0] for name in names}
    columns = [n for n in names if n not in parents or any(r.get(n) is not None for r in flat)]
    text = io.StringIO()
    # Quoted, or a spreadsheet that splits at semicolons would start a cell in mid-text.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(name)) for name in columns] for row in flat)
    return text.getvalue()


def _flattened(row: ExportRow, prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in row.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _cell(value: object) -> object:
    if isinstance(value, str):
        is_formula = value.lstrip().startswith(FORMULA_STARTS) or value.startswith(("\t", "\r"))
        return f"'{value}" if is_formula else value
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | bool) else value
