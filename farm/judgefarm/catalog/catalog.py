"""The bundled apps, tasks, suites and sites, with those of users' catalogs laid over them."""

from collections.abc import Collection, Sequence
from pathlib import Path

from judgefarm.catalog.apps import App
from judgefarm.catalog.generated import GeneratedTasks
from judgefarm.catalog.sites import Condition, SiteFolder
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.errors import InputError, suggest
from judgefarm.model.text import read_text
from judgefarm.model.trial import CLEAN
from judgefarm.toolchain.sources import BUNDLED


class Catalog:
    """Reads each app and task once, when it is first asked for. A later folder wins."""

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        for folder in folders:
            if not (folder / "tasks").is_dir() and not (folder / "apps").is_dir():
                raise InputError(f"{folder} is not a catalog: it has no tasks/ or apps/ folder.")
        self._roots = (BUNDLED, *folders)
        generated = [GeneratedTasks(folder) for folder in folders]
        self._generated = {id: each for each in generated for id in each.ids}
        # A generated task has its own copy of its app, which replaces no other.
        apps = {name: path for each in generated for name, path in each.app_folders.items()}
        self._app_folders = apps = apps | {p.name: p for p in self._glob("apps/*") if p.is_dir()}
        self._task_folders = {id: each.folder for id, each in self._generated.items()}
        for toml in self._glob("tasks/*/task.toml"):
            self._task_folders[toml.parent.name] = toml.parent
            self._generated.pop(toml.parent.name, None)
        self.app_names = sorted(name for name in apps if (apps[name] / "app.toml").is_file())
        self.task_ids = sorted(self._task_folders)
        self._apps: dict[str, App] = {}
        self._tasks: dict[str, TaskFolder] = {}

    def app(self, name: str) -> App:
        if name not in self._apps:
            folder = self._app_folders[_known(name, self.app_names, "app")]
            self._apps[name] = App(folder, self._app_folders)
        return self._apps[name]

    def folder_of(self, id: str) -> Path:
        return self._task_folders[_known(id, self._task_folders, "task")]

    def task(self, id: str) -> TaskFolder:
        if id not in self._tasks:
            rows = self._generated.get(id)
            self._tasks[id] = rows.task(id) if rows else TaskFolder(self.folder_of(id), self.app)
        return self._tasks[id]

    def select(self, ids: Sequence[str] = (), suite: str | None = None) -> list[TaskFolder]:
        """Returns the named tasks and those of a suite, or all tasks if neither is given."""
        chosen = [*ids, *(self._suite(suite) if suite is not None else ())]
        return [self.task(id) for id in dict.fromkeys(chosen or self.task_ids)]

    def default_tasks(self) -> list[TaskFolder]:
        """Returns all tasks but those on real projects, and on apps that have to be named."""
        return [task for task in self.select() if task.app.file.default and not task.file.upstream]

    def sites(self, names: Sequence[str] = ()) -> list[SiteFolder]:
        """Returns the named sites, or all of them."""
        found = {path.parent.name: path.parent for path in self._glob("apps/sites/*/site.toml")}
        chosen = dict.fromkeys(_known(name, found, "site") for name in names or found)
        return [SiteFolder(found[name]) for name in chosen]

    def conditions(self, names: Sequence[str] = ()) -> list[Condition]:
        found = {CLEAN: None} | {path.stem: path for path in self._glob("apps/conditions/*.js")}
        chosen = {name: found[_known(name, found, "condition")] for name in names or found}
        return [Condition(name, read_text(p).encode() if p else b"") for name, p in chosen.items()]

    def _suite(self, name: str) -> list[str]:
        suites = {path.stem: path for path in self._glob("tasks/suites/*.txt")}
        file, ids = suites[_known(name, suites, "suite")], []
        for number, line in enumerate(read_text(file).splitlines(), 1):
            if not (id := line.partition("#")[0].strip()):
                continue
            if id not in self._task_folders:
                hint = suggest(id, self._task_folders)
                raise InputError(f"{file}, line {number}: there is no task {id!r}. {hint}")
            ids.append(id)
        if not ids:
            raise InputError(f"{file} lists no task.")
        return ids

    def _glob(self, pattern: str) -> list[Path]:
        return [path for root in self._roots for path in sorted(root.glob(pattern))]


def _known(name: str, names: Collection[str], noun: str) -> str:
    if name not in names:
        raise InputError(f"There is no {noun} {name!r}. {suggest(name, names)}")
    return name
