"""The operation `generate`, which writes a catalog of new tasks."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from judgefarm.api.harness import Harness
from judgefarm.authoring.generation.copies import copy_app, copy_task
from judgefarm.authoring.generation.generator import Generator, Reason
from judgefarm.authoring.generation.pool import Target
from judgefarm.catalog.apps import App
from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.generated import FOLDER, ROWS, GeneratedTasks
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.batch import GENERATE
from judgefarm.model.case import Submission
from judgefarm.model.errors import ExitStatus, InputError
from judgefarm.model.generated import GeneratedRow, Split
from judgefarm.model.record import Record
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import Verdict
from judgefarm.toolchain.sources import BUNDLED

SUITES = "tasks/suites"


class NewTask(Record):
    id: str
    app: str
    split: Split
    fails_at: tuple[str, ...]


class GenerationResult(Record):
    ok: bool
    """Whether there were enough faults for the number of tasks that was asked for."""
    out: Path
    tasks: tuple[NewTask, ...]
    dropped: dict[Reason, int]
    """How many faults were tried and not kept, for each reason."""

    @property
    def exit_status(self) -> ExitStatus:
        return ExitStatus.OK if self.ok else ExitStatus.FAILED


def generate(
    harness: Harness,
    tasks: Sequence[TaskFolder],
    app_names: Sequence[str],
    out: Path,
    *,
    count: int,
    seed: int,
    combined_share: float,
) -> GenerationResult:
    """Breaks the tasks' references and the apps, and writes `out` once all tasks are checked."""
    apps, tasks = _chosen(harness.catalog, tasks, app_names)
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is no new or empty folder. Remove it, or choose another --out.")

    def judge(cases: Sequence[Submission]) -> list[Verdict]:
        return [case.verdict for case in harness.run(GENERATE, cases).cases]

    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=out.resolve().parent, prefix=f".{out.name}-")
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from error
    with scratch:
        catalog = Path(scratch.name, "catalog")
        generator = Generator(_targets(catalog, apps, tasks), seed, judge)
        if rows := generator.rows(count, int(count * combined_share)):
            _write_rows(catalog, rows)
            catalog.replace(out.resolve())
    fields = set(NewTask.model_fields)
    made = tuple(NewTask(**row.model_dump(include=fields)) for row in rows)
    return GenerationResult(ok=len(rows) == count, out=out, tasks=made, dropped=generator.dropped)


def _has_checks(app: App) -> bool:
    return bool(app.regressions or (app.file.playwright and app.file.playwright.regression))


def _chosen(
    catalog: Catalog, tasks: Sequence[TaskFolder], app_names: Sequence[str]
) -> tuple[list[App], list[TaskFolder]]:
    """Returns the apps and the tasks to break. An app without checks has only its tasks' judges."""
    apps = [catalog.app(name) for name in app_names]
    if not apps and not tasks:
        every = [app for app in map(catalog.app, catalog.app_names) if not app.file.packages]
        apps = [app for app in every if app.folder.parent != BUNDLED / "apps"] or every
    for app in (each for each in apps if not _has_checks(each)):
        if not (own := [task for task in catalog.select() if task.app is app and not task.is_qa]):
            raise InputError(
                f"{app.name} has no check that a fault could fail: no regressions.py, "
                "no `playwright.regression` and no task."
            )
        tasks = [*tasks, *own]
    for task in tasks:
        if task.restores_source:
            raise InputError(f"{task.id} is generated itself. Name its app, with --app.")
    apps = list(dict.fromkeys([*apps, *(task.app for task in tasks)]))
    if real := [app.name for app in apps if app.file.packages]:
        raise InputError(f"{real[0]} is a real project, whose source `generate` does not copy.")
    return apps, [task for task in dict.fromkeys(tasks) if not task.is_qa]


def _targets(catalog: Path, apps: Sequence[App], tasks: Sequence[TaskFolder]) -> list[Target]:
    """Copies the apps and tasks, and returns the copies: what is checked is then what is kept."""
    for app in apps:
        copy_app(app, catalog / FOLDER / "apps" / app.name)
    for task in tasks:
        copy_task(task, catalog / FOLDER / "origins" / task.id)
    origin = GeneratedTasks(catalog).origin
    return [
        *(Target(origin(task.app.name, task.id), task.id, task.base) for task in tasks),
        *(Target(origin(app.name, None)) for app in apps if _has_checks(app)),
        *(Target(origin(t.app.name, t.id), t.id) for t in tasks if not _has_checks(t.app)),
    ]


def _write_rows(catalog: Path, rows: Sequence[GeneratedRow]) -> None:
    files = {f"{FOLDER}/{ROWS}": "".join(f"{row.model_dump_json()}\n" for row in rows)}
    for suite in (FOLDER, "train", "test"):
        if ids := [row.id for row in rows if suite in (FOLDER, row.split)]:
            files[f"{SUITES}/{suite}.txt"] = "".join(f"{id}\n" for id in ids)
    Tree({path: text.encode() for path, text in files.items()}).write(catalog)
