"""Reads the tasks that `generate` has written: a row for each, and a copy of what they break."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from judgefarm.candidates.changes import Changes
from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.patches import apply_patch, make_patch
from judgefarm.catalog.apps import App
from judgefarm.catalog.judges import NO_JUDGE, Judge, judge_of_checks, read_judge
from judgefarm.catalog.problems import explain
from judgefarm.catalog.tasks import BrokenTask, TaskFolder, TaskPart
from judgefarm.catalog.toml import read_toml
from judgefarm.model.errors import InputError
from judgefarm.model.generated import GeneratedRow
from judgefarm.model.json_rows import JsonRow, RowReader
from judgefarm.model.regression import Opens
from judgefarm.model.specs import is_spec
from judgefarm.model.task import TaskFile
from judgefarm.model.text import read_bytes
from judgefarm.model.tree import Tree

FOLDER, ROWS, ORIGIN_PATCH = "generated", "tasks.jsonl", "source.patch"


class Origin(NamedTuple):
    """A working tree that tasks are made from: an app's source, or a task's reference."""

    app: App
    folder: Path
    source: Tree
    task: TaskFile | None = None
    judge: Judge = NO_JUDGE


class GeneratedTasks:
    """The generated tasks of one catalog, if it has any. A row is validated when it is used."""

    def __init__(self, catalog: Path) -> None:
        self.folder = catalog / FOLDER
        self.app_folders = {p.parent.name: p.parent for p in self.folder.glob("apps/*/app.toml")}
        self._origins: dict[tuple[str, str | None], Origin] = {}

    @property
    def ids(self) -> Sequence[str]:
        return list(self._rows)

    def task(self, id: str) -> "GeneratedTask":
        try:
            row = GeneratedRow.model_validate(self._rows[id].value)
            if not row.fails_at:
                raise InputError("`fails_at` names no check.")
            task = GeneratedTask(row, self.origin(row.app, row.origin))
            task.check_names()
        except (ValidationError, InputError) as error:
            problem = explain(error.errors()[0]) if isinstance(error, ValidationError) else error
            raise self._error(self._rows[id], str(problem)) from error
        return task

    def origin(self, app: str, task: str | None) -> Origin:
        if (app, task) not in self._origins:
            self._origins[app, task] = self._task_origin(app, task) if task else self._own(app)
        return self._origins[app, task]

    def _own(self, name: str) -> Origin:
        app = App(self.folder / "apps" / name, {})
        return Origin(app, self.folder, app.source)

    def _task_origin(self, name: str, task: str) -> Origin:
        app, folder = self.origin(name, None).app, self.folder / "origins" / task
        file = read_toml(folder / "task.toml", TaskFile)
        source = _patched(app.source, read_bytes(folder / ORIGIN_PATCH), folder / ORIGIN_PATCH)
        judge = read_judge(folder, folder) if (folder / "judge.py").exists() else NO_JUDGE
        return Origin(app, folder, source, file, judge)

    @cached_property
    def _rows(self) -> dict[str, JsonRow]:
        rows: dict[str, JsonRow] = {}
        file = self.folder / ROWS
        for row in RowReader(read_bytes(file)).rows() if file.is_file() else ():
            id = row.value.get("id") if isinstance(row.value, dict) else None
            if not isinstance(id, str):
                raise self._error(row, row.problem or "`id` is missing.")
            if rows.setdefault(id, row).value != row.value:
                raise self._error(row, f"line {rows[id].line} has the id {id!r} too.")
        return rows

    def _error(self, row: JsonRow, problem: str) -> InputError:
        return InputError(f"{self.folder / ROWS}, line {row.line}: {problem}")


class GeneratedTask(TaskFolder):
    """A task whose base is a working tree with faults, and whose reference is that tree."""

    restores_source = True

    def __init__(self, row: GeneratedRow, origin: Origin) -> None:
        self.id, self.row, self._origin = row.id, row, origin
        self.folder, self.toml = origin.folder, origin.folder / ROWS
        checks = () if origin.task else tuple(name for name in row.fails_at if not is_spec(name))
        own = {
            "title": row.title,
            "kind": "bug",
            "part": FOLDER,
            "group": row.split,
            "seed_fails_at": next(iter(row.fails_at), ""),
        }
        if origin.task:
            file, judge = origin.task.model_copy(update=own), origin.judge
        else:
            specs = tuple(filter(is_spec, row.fails_at))
            fields = {"format": 1, "app": row.app, "specs": specs, "opens": Opens(checks=checks)}
            file = TaskFile.model_validate(fields | own)
            judge = judge_of_checks(origin.app.regressions, checks)
        self._describe(file, origin.app, judge, (row.ticket,))

    @cached_property
    def source(self) -> Tree:
        return self._origin.source

    @cached_property
    def base(self) -> Tree:
        return _patched(self.source, self.row.seed.encode(), f"The seed of {self.id}")

    def path_of_part(self, part: TaskPart) -> str:
        return f"{FOLDER}/{ROWS}"

    def text_of_part(self, part: TaskPart) -> str | None:
        if part == "reference":
            return make_patch(self.base, self.source).decode()
        return self.row.seed if part == "seed" else self.judge.tree.files["judge.py"].decode()

    @cached_property
    def _reference(self) -> Changes:
        return Changes.between(self.base, self.source)


def _patched(tree: Tree, patch: bytes, name: object) -> Tree:
    try:
        return apply_patch(tree, patch).applied_to(tree) if patch else tree
    except PatchRejected as refusal:
        raise BrokenTask(f"{name} does not apply: {refusal}") from refusal
