"""The bundled apps, tasks, suites and sites, with those of users' catalogs laid over them."""

from collections.abc import Collection, Sequence
from pathlib import Path

from judgefarm.catalog.apps import App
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
        self._app_folders = {p.name: p for p in self._glob("apps/*") if p.is_dir()}
        self._task_folders = {p.parent.name: p.parent for p in self._glob("tasks/*/task.toml")}
        self._apps: dict[str, App] = {}
        self._tasks: dict[str, TaskFolder] = {}

    @property
    def app_names(self) -> list[str]:
        return sorted(n for n, p in self._app_folders.items() if (p / "app.toml").is_file())

    @property
    def task_ids(self) -> list[str]:
        return sorted(self._task_folders)

    def app(self, name: str) -> App:
        if name not in self._apps:
            if name not in self.app_names:
                raise InputError(f"There is no app {name!r}. {suggest(name, self.app_names)}")
            self._apps[name] = App(self._app_folders[name], self._app_folders)
        return self._apps[name]

    def folder_of(self, id: str) -> Path:
        if id not in self._task_folders:
            raise InputError(f"There is no task {id!r}. {suggest(id, self._task_folders)}")
        return self._task_folders[id]

    def task(self, id: str) -> TaskFolder:
        if id not in self._tasks:
            self._tasks[id] = TaskFolder(self.folder_of(id), self.app)
        return self._tasks[id]

    def select(self, ids: Sequence[str] = (), suite: str | None = None) -> list[TaskFolder]:
        """The named tasks and those of a suite; with neither, all."""
        chosen = [*ids, *(self._suite(suite) if suite is not None else ())]
        return [self.task(id) for id in dict.fromkeys(chosen or self.task_ids)]

    def at_hand(self) -> list[TaskFolder]:
        """All tasks but those on real projects, whose source has to be fetched."""
        return [task for task in self.select() if not task.file.upstream]

    def sites(self, names: Sequence[str] = ()) -> list[SiteFolder]:
        """Those named, or all."""
        found = {path.parent.name: path.parent for path in self._glob("apps/sites/*/site.toml")}
        return [SiteFolder(found[name]) for name in _among(found, names, "site")]

    def conditions(self, names: Sequence[str] = ()) -> list[Condition]:
        found = {CLEAN: None} | {path.stem: path for path in self._glob("apps/conditions/*.js")}
        return [Condition.read(name, found[name]) for name in _among(found, names, "condition")]

    def _suite(self, name: str) -> list[str]:
        suites = {path.stem: path for path in self._glob("tasks/suites/*.txt")}
        if name not in suites:
            raise InputError(f"There is no suite {name!r}. {suggest(name, suites)}")
        ids = []
        for number, line in enumerate(read_text(suites[name]).splitlines(), 1):
            if not (id := line.partition("#")[0].strip()):
                continue
            if id not in self._task_folders:
                hint = suggest(id, self._task_folders)
                raise InputError(f"{suites[name]}, line {number}: there is no task {id!r}. {hint}")
            ids.append(id)
        if not ids:
            raise InputError(f"{suites[name]} lists no task.")
        return ids

    def _glob(self, pattern: str) -> list[Path]:
        return [path for root in self._roots for path in sorted(root.glob(pattern))]


def _among(known: Collection[str], names: Sequence[str], noun: str) -> list[str]:
    for name in names:
        if name not in known:
            raise InputError(f"There is no {noun} {name!r}. {suggest(name, known)}")
    return list(dict.fromkeys(names or known))
