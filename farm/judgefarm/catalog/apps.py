"""An app's folder."""

from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from judgefarm.catalog.toml import read_toml
from judgefarm.model.errors import InputError
from judgefarm.model.task import AppFile
from judgefarm.model.tree import Tree

CONFIGURATION = ("package.json", "package-lock.json", ".npmrc", "vite.config.*", "tsconfig*.json")
BUILD_OUTPUT = "dist/"


class App:
    def __init__(self, folder: Path, others: dict[str, Path]) -> None:
        """`others` are the folders in every catalog's `apps/`, by name."""
        self.name = folder.name
        self.folder = folder
        self.file = read_toml(folder / "app.toml", AppFile)
        self._others = others

    @cached_property
    def source(self) -> Tree:
        folder = self._folder_of("source", self.file.source, "package-lock.json")
        ours = ("app.toml", "helpers/") if folder == self.folder.resolve() else ()
        files = Tree.read(folder).files
        return Tree({p: c for p, c in files.items() if not p.startswith((BUILD_OUTPUT, *ours))})

    @cached_property
    def configuration(self) -> Tree:
        """The files that every build trusts, whatever a candidate makes of them."""
        top = (path for path in self.source.files if "/" not in path)
        return self.source.only(p for p in top if any(fnmatch(p, each) for each in CONFIGURATION))

    @cached_property
    def mock_api(self) -> Tree | None:
        if self.file.mock_api is None:
            return None
        tree = Tree.read(self._folder_of("mock_api", self.file.mock_api, "__init__.py"))
        return tree.only(path for path in tree.files if path != "README.md")

    def _folder_of(self, field: str, relative: str, needed: str) -> Path:
        folder = (self.folder / relative).resolve()
        # A neighbour in `apps/` is looked up like an app, so that catalogs can share one.
        if folder.parent == self.folder.parent.resolve() and folder.name != self.name:
            folder = self._others.get(folder.name, folder)
        if not (folder / needed).is_file():
            raise InputError(f"{self.folder / 'app.toml'}: `{field}`: {folder} has no {needed}.")
        return folder
