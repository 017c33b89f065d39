"""Formats an export as JSON Lines, as CSV, or as a folder that Hugging Face `datasets` loads."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from judgefarm.model.errors import InputError
from judgefarm.model.text import read_text
from judgefarm.reports.exports.tables import Export, ExportRow
from judgefarm.reports.rendering.markdown import escape

# A spreadsheet runs a cell that starts with one of these. OWASP's list, with their wide forms.
FORMULA_STARTS = tuple("=+-@＝＋－＠")
CARD = "README.md"
# The card's settings are YAML. They are written as JSON, which is YAML too.
FRONT_MATTER = re.compile(r"---\n(?P<settings>\{.*?\n\})\n---\n(?P<body>.*)", re.DOTALL)
NEW_BODY = "\n# judgefarm export\n\n"
DTYPES = {
    frozenset(): "string",
    frozenset({str}): "string",
    frozenset({bool}): "bool",
    frozenset({int}): "int64",
    frozenset({float}): "float64",
    frozenset({int, float}): "float64",
}


def to_jsonl(rows: Sequence[ExportRow]) -> str:
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def to_csv(rows: Sequence[ExportRow]) -> str:
    """Returns CSV without formulas. A nested field gets a column, and a list becomes JSON."""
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


def dataset_files(export: Export, folder: Path, *, with_csv: bool) -> dict[Path, str]:
    """Returns the table's files and a dataset card. Other tables and edits to the card are kept."""
    settings, body = _read_card(folder / CARD)
    name, file = export.name, f"{export.name}.jsonl"
    csv_file = folder / f"{name}.csv"
    is_ours = any(each.get("config_name") == name for each in settings["configs"])
    if not is_ours and (taken := [path for path in (folder / file, csv_file) if path.exists()]):
        raise InputError(f"{taken[0]} is not from an earlier export. Choose another folder.")
    for part, entry in (
        ("configs", {"data_files": file}),
        # Without types, `datasets` turns text into dates, and fails on a column that begins null.
        ("dataset_info", {"features": _features(export.rows)}),
    ):
        others = [each for each in settings[part] if each.get("config_name") != name]
        settings[part] = [*others, {"config_name": name, **entry}]
    line = f"- `{file}`: {escape(export.description)}\n"
    body, replaced = re.subn(rf"(?m)^- `{re.escape(file)}`: .*\n?", lambda _: line, body)
    card = f"---\n{json.dumps(settings, indent=1)}\n---\n{body}{'' if replaced else line}"
    files = {folder / CARD: card, folder / file: to_jsonl(export.rows)}
    if with_csv or csv_file.exists():
        # The byte order mark tells Excel that the file is UTF-8.
        files[csv_file] = "\N{BYTE ORDER MARK}" + to_csv(export.rows)
    return files


def _read_card(path: Path) -> tuple[dict[str, Any], str]:
    empty: dict[str, Any] = {"configs": [], "dataset_info": []}
    if not path.exists():
        return empty, NEW_BODY
    try:
        if found := FRONT_MATTER.fullmatch(read_text(path).rstrip("\n") + "\n"):
            return empty | json.loads(found["settings"]), found["body"]
    except ValueError:
        pass
    raise InputError(f"{path} is not the card of an earlier export. Choose another folder.")


def _features(rows: Sequence[ExportRow]) -> list[dict[str, Any]]:
    names = dict.fromkeys(name for row in rows for name in row)
    return [{"name": name, **_type_of([row.get(name) for row in rows])} for name in names]


def _type_of(column: Sequence[Any]) -> dict[str, Any]:
    values = [value for value in column if value is not None]
    kinds = frozenset(map(type, values))
    if kinds == {dict} and any(values):
        return {"struct": _features(values)}
    if kinds == {list}:
        inner = _type_of([item for value in values for item in value])
        return {"list": inner.get("dtype") or inner.get("struct") or inner}
    return {"dtype": DTYPES.get(kinds, "json")}
