"""Reads a `runs.jsonl` file. One bad row refuses it all: figures from the rest would mislead."""

import reprlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from judgefarm.model.errors import InputError
from judgefarm.model.json_rows import JsonRow, read_rows
from judgefarm.model.run import Run
from judgefarm.model.words import count

RUNS_FILE = "runs.jsonl"
MOST_PROBLEMS = 20
OF_THE_TASK = ("part", "group", "actions")
# A file may do without these. A row that alone lacks one has lost it.
ALL_OR_NONE = ("cached_input_tokens", "model", "reasoning_effort")

Problem = tuple[int, str]


@dataclass(frozen=True, slots=True)
class _Read:
    line: int
    run: Run


def file_of_runs(source: str) -> Path | None:
    """If `source` is a file, `-`, or a folder that holds runs, as an export does."""
    path = Path(source)
    if path.is_dir():
        return path / RUNS_FILE if (path / RUNS_FILE).is_file() else None
    return path if source == "-" or path.exists() else None


def name_of(file: Path) -> str:
    """Without its folder, since reports publish it."""
    return "standard input" if str(file) == "-" else file.name.encode(errors="replace").decode()


def read_runs(
    content: bytes, name: str, keep: Callable[[dict[str, Any]], None] = lambda _: None
) -> list[Run]:
    """In the file's order. `keep` is handed each row whole."""
    read: list[_Read] = []
    problems: list[Problem] = []
    for row in read_rows(content):
        if not read and not problems:
            _check_kind(row, name)
        if row.problem or not isinstance(row.value, dict):
            problems.append((row.line, row.problem or "a row is an object, with `task` and `arm`."))
            continue
        try:
            read.append(_Read(row.line, Run.model_validate(row.value, extra="ignore")))
            keep(row.value)
        except ValidationError as error:
            problems += [(row.line, explain(each)) for each in error.errors()]
    # Beside a row that could not be read, its sound partner would be blamed as half a pair.
    problems = problems or sorted(_between_rows(read))
    if problems:
        lines = [f"{name}, line {line}: {problem}" for line, problem in problems[:MOST_PROBLEMS]]
        if more := len(problems) - len(lines):
            lines.append(f"And {count(more, 'more problem')}.")
        raise InputError("\n".join(lines).encode(errors="replace").decode())
    if not read:
        raise InputError(f"{name} holds no run.")
    return [each.run for each in read]


def explain(problem: ErrorDetails) -> str:
    field = ".".join(map(str, problem["loc"]))
    if problem["type"] == "missing":
        return f"`{field}` is missing."
    message = problem["msg"].removeprefix("Value error, ").replace("a valid tuple", "a list")
    if not field:
        return f"{message}."
    given = reprlib.repr(problem["input"])[:60]
    return f"`{field}`: {message[0].lower()}{message[1:]} (it is {given})."


def _check_kind(first: JsonRow, name: str) -> None:
    fields = first.value if isinstance(first.value, dict) else {}
    if "instance_id" in fields:
        raise InputError(
            f"{name} holds predictions, not runs. Judge them with `judgefarm judge --predictions`, "
            "and report on that batch."
        )
    if {"digest", "rows"} <= fields.keys():
        raise InputError(f"{name} is a report already. `judgefarm verify` checks it.")
    if name.lower().endswith((".csv", ".tsv", ".xlsx", ".parquet")) and not fields:
        raise InputError(f"{name} is not JSON. Runs are read from JSON Lines, or a JSON list.")


def _between_rows(read: list[_Read]) -> Iterator[Problem]:
    pairs: dict[tuple[str, int], dict[str, int]] = defaultdict(dict)
    tasks: dict[str, list[_Read]] = defaultdict(list)
    for each in read:
        task, rep, arm = each.run.place
        tasks[task].append(each)
        if arm in pairs[task, rep]:
            first = pairs[task, rep][arm]
            yield each.line, f"a duplicate of line {first}: task {task!r}, rep {rep}, arm {arm!r}."
        pairs[task, rep].setdefault(arm, each.line)
    for (task, rep), lines in pairs.items():
        if len(lines) == 1:
            ((arm, line),) = lines.items()
            yield line, f"half a pair: task {task!r}, rep {rep} has only the arm {arm!r}."
    for task, rows in tasks.items():
        for field in OF_THE_TASK:
            yield from _odd_ones(rows, field, f"the other rows of {task!r}")
    for field in ALL_OR_NONE:
        lacking = [each.line for each in read if field not in each.run.model_fields_set]
        if len(lacking) < len(read):
            hint = "Other rows have it; write null if it is unknown."
            yield from ((line, f"`{field}` is missing. {hint}") for line in lacking)
    yield from _mixed_evidence(read)


def _odd_ones(rows: Iterable[_Read], field: str, others: str) -> Iterator[Problem]:
    values = {each.line: getattr(each.run, field) for each in rows}
    ((usual, _),) = Counter(values.values()).most_common(1)
    for line, value in values.items():
        if value != usual:
            said = "missing" if value is None else repr(value)
            yield line, f"`{field}` is {said}, but {usual!r} in {others}."


def _mixed_evidence(read: list[_Read]) -> Iterator[Problem]:
    synthetic = [each.line for each in read if each.run.synthetic]
    real = [each.line for each in read if not each.run.synthetic]
    if synthetic and real:
        yield synthetic[0], f"it is synthetic, and line {real[0]} is not. The two are never pooled."
