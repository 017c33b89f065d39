"""Reads SWE-bench's or OpenHands' predictions: as JSON Lines, a list, or a mapping by id."""

import json
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from judgefarm.candidates.forms.mappings import mapping_as_json
from judgefarm.model.batch import BadRow
from judgefarm.model.errors import suggest
from judgefarm.model.json_rows import JsonRow, RowReader
from judgefarm.model.record import digest_of

ID, MODEL, PATCH = "instance_id", "model_name_or_path", "model_patch"
UNNAMED = "unnamed"
OPENING = re.compile(r'\{\s*("(?:[^"\\\n]|\\.)*")\s*:\s*[{\[]')
TEXT_FIELD = re.compile(rf"""["']({ID}|{MODEL})["']\s*:\s*["']([^"'\n]*)["']""")
# Finding the nearest name takes a millisecond.
MAX_SUGGESTIONS = 50
MAX_PROBLEM_LENGTH = 500


@dataclass(frozen=True)
class Prediction:
    line: int
    task: str
    model: str
    sample: int
    """The row's number among those of its task and model, from 1."""
    patch: bytes = field(repr=False)


def read_predictions(
    content: bytes, tasks: Collection[str]
) -> tuple[list[Prediction], list[BadRow]]:
    """Returns the predictions and the bad rows. A bad row does not affect the others."""
    predictions, bad = [], list[BadRow]()
    samples = Counter[tuple[str, str]]()
    known, reader = frozenset(tasks), RowReader(content)
    for row in reader.rows(lambda: _is_mapping(reader, known)):
        try:
            task, model, patch = _fields(row, known, suggests=len(bad) < MAX_SUGGESTIONS)
        except ValueError as error:
            bad += [_bad_row(each, str(error), known) for each in _broken_lines(row)]
            continue
        samples[task, model] += 1
        predictions.append(Prediction(row.line, task, model, samples[task, model], patch))
    named = {model for _, model in samples} | {model for row in bad for model in row.models}
    all_models = {"models": tuple(sorted(named)) or (UNNAMED,)}
    return predictions, [row if row.models else row.model_copy(update=all_models) for row in bad]


def _broken_lines(row: JsonRow) -> list[JsonRow]:
    """Splits text that is not JSON into a row for each line that names a task."""
    lines = str(row.value).split("\n") if row.problem else []
    several = [
        row._replace(line=row.line + number, value=line)
        for number, line in enumerate(lines)
        if ID in line
    ]
    return several if len(several) > 1 else [row]


def _bad_row(row: JsonRow, problem: str, tasks: Collection[str]) -> BadRow:
    """Returns the bad row with its task and its model, as far as they can still be read."""
    fields = _in_swe_bench_form(row.value) if isinstance(row.value, dict) else {}
    if row.problem:
        fields = dict(reversed(TEXT_FIELD.findall(str(row.value))))
        fields = {name: text for name, text in fields.items() if "\\" not in text}
    task, model = str(fields.get(ID, row.key)).strip(), fields.get(MODEL)
    return BadRow(
        line=row.line,
        problem=_printable(problem)[:MAX_PROBLEM_LENGTH],
        task=task if task in tasks else None,
        models=(_model_name(model),) if isinstance(model, str) else (),
        digest=digest_of(json.dumps([row.key, row.value]).encode()),
    )


def _fields(row: JsonRow, tasks: Collection[str], *, suggests: bool) -> tuple[str, str, bytes]:
    if row.problem:
        raise ValueError(row.problem)
    if not isinstance(fields := row.value, dict):
        raise ValueError(f"a row is an object with `{ID}`, `{MODEL}` and `{PATCH}`.")
    fields = ({ID: row.key} if row.key is not None else {}) | _in_swe_bench_form(fields)
    for name in (ID, PATCH):
        if name not in fields:
            others = f" It has: {', '.join(list(fields)[:8])}." if fields else ""
            raise ValueError(f"`{name}` is missing.{others}")
    task, model, patch = fields[ID], fields.get(MODEL), fields[PATCH]
    if isinstance(patch, dict):
        patch = mapping_as_json(patch).decode()
    for name, value in ((ID, task), (MODEL, model), (PATCH, patch)):
        if not isinstance(value, str) and (value is not None or name == ID):
            raise ValueError(f"`{name}` must be text.")
    if (task := task.strip()) not in tasks:
        hint = suggest(task[:100], tasks) if suggests else ""
        raise ValueError(f"there is no task {task[:100]!r}. {hint}".strip())
    if row.key in tasks and row.key != task:
        raise ValueError(f"`{ID}` is {task!r}, under the key {row.key!r}.")
    return task, _model_name(model or ""), (patch or "").encode(errors="replace")


def _in_swe_bench_form(fields: dict[str, Any]) -> dict[str, Any]:
    """Adds the patch and the model of an OpenHands row. A run that crashed has no patch."""
    if PATCH in fields or not fields.keys() & {"test_result", "git_patch"}:
        return fields
    patch = _nested(fields, "test_result", "git_patch") or fields.get("git_patch")
    return {PATCH: patch, MODEL: _nested(fields, "metadata", "llm_config", "model")} | fields


def _nested(value: object, *path: str) -> object:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _model_name(text: str) -> str:
    return _printable(" ".join(text.split()) or UNNAMED)


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _is_mapping(reader: RowReader, tasks: Collection[str]) -> bool:
    """Returns whether a mapping of rows comes next, and not a row that begins with an object."""
    if not (opening := OPENING.match(reader.text, reader.at)):
        return False
    try:
        return not {ID, PATCH} & reader.peek()[0].keys()
    except (ValueError, RecursionError):
        return opening[1].strip('"') in tasks
