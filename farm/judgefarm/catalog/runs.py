"""Reads a `runs.jsonl` file. One bad row refuses it all: figures from the rest would mislead."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from judgefarm.catalog.problems import explain, problems_error
from judgefarm.model.errors import InputError
from judgefarm.model.json_rows import JsonRow, RowReader
from judgefarm.model.run import Run

RUNS_FILE = "runs.jsonl"
TASK_FIELDS = ("part", "group", "actions")
# A file may do without these. A row that alone lacks one has lost it.
ALL_OR_NONE = ("cached_input_tokens", "model", "reasoning_effort")


def file_of_runs(source: str) -> Path | None:
    """Returns the file to read if `source` is a file, `-`, or an export's folder with runs."""
    path = Path(source)
    if path.is_dir():
        return path / RUNS_FILE if (path / RUNS_FILE).is_file() else None
    return path if source == "-" or path.exists() else None


def name_of(file: Path) -> str:
    """Returns the file's name without its folder, since reports publish it."""
    return "standard input" if str(file) == "-" else file.name.encode(errors="replace").decode()


def read_runs(
    content: bytes, name: str, keep: Callable[[dict[str, Any]], None] = lambda _: None
) -> list[Run]:
    """Returns the runs in the file's order, and passes each whole row to `keep`."""
    runs: list[tuple[int, Run]] = []
    problems: list[tuple[int, str]] = []
    for row in RowReader(content).rows():
        if not runs and not problems:
            _check_kind(row, name)
        if row.problem or not isinstance(row.value, dict):
            problems.append((row.line, row.problem or "a row is an object, with `task` and `arm`."))
            continue
        try:
            runs.append((row.line, Run.model_validate(row.value, extra="ignore")))
            keep(row.value)
        except ValidationError as error:
            problems += [(row.line, explain(each)) for each in error.errors()]
    # Beside a row that could not be read, its valid partner would be blamed as half a pair.
    if problems := problems or sorted([*_pair_problems(runs), *_inconsistencies(runs)]):
        raise problems_error((f"{name}, line {n}: {text}" for n, text in problems), len(problems))
    if not runs:
        raise InputError(f"{name} holds no run.")
    return [run for _, run in runs]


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


def _pair_problems(runs: list[tuple[int, Run]]) -> Iterator[tuple[int, str]]:
    pairs: dict[tuple[str, int], dict[str, int]] = defaultdict(dict)
    for line, run in runs:
        task, rep, arm = run.place
        if first := pairs[task, rep].get(arm):
            yield line, f"a duplicate of line {first}: task {task!r}, rep {rep}, arm {arm!r}."
        pairs[task, rep].setdefault(arm, line)
    alone = [line for line, run in runs if run.unpaired]
    if 0 < len(alone) < len(runs):
        yield alone[0], "it is `unpaired`, and other rows are not. The two are never pooled."
    for (task, rep), lines in pairs.items():
        if len(lines) == 1 and not alone:
            ((arm, line),) = lines.items()
            yield line, f"half a pair: task {task!r}, rep {rep} has only the arm {arm!r}."


def _inconsistencies(runs: list[tuple[int, Run]]) -> Iterator[tuple[int, str]]:
    values: dict[tuple[str, str], dict[int, object]] = defaultdict(dict)
    for (line, run), field in product(runs, TASK_FIELDS):
        values[run.task, field][line] = getattr(run, field)
    for (task, field), by_line in values.items():
        ((usual, _),) = Counter(by_line.values()).most_common(1)
        for line, value in by_line.items():
            if value != usual:
                actual = "missing" if value is None else repr(value)
                yield line, f"`{field}` is {actual}, but {usual!r} in the other rows of {task!r}."
    for field in ALL_OR_NONE:
        lacking = [line for line, run in runs if field not in run.model_fields_set]
        if len(lacking) < len(runs):
            hint = "Other rows have it; write null if it is unknown."
            yield from ((line, f"`{field}` is missing. {hint}") for line in lacking)
    synthetic = [line for line, run in runs if run.synthetic]
    real = [line for line, run in runs if not run.synthetic]
    if synthetic and real:
        yield synthetic[0], f"it is synthetic, and line {real[0]} is not. The two are never pooled."
