"""Reads an app's folder."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from judgefarm.candidates.changes import Changes
from judgefarm.candidates.paths import is_editable
from judgefarm.candidates.repositories import fetch_commit, read_commit
from judgefarm.candidates.workspaces import check_is_workspace, read_folder
from judgefarm.catalog.judges import APP_CHECKS, Judge, read_judge
from judgefarm.catalog.toml import read_toml
from judgefarm.model.app import (
    MANAGER_PATTERN,
    AppFile,
    InstallSpec,
    Layout,
    RunSpec,
    command_configuration,
)
from judgefarm.model.errors import InputError
from judgefarm.model.text import decode
from judgefarm.model.tree import Tree, walk
from judgefarm.toolchain.managers import USUAL_VERSIONS

CONFIGURATION = ("package.json", "package-lock.json", ".npmrc", "vite.config.*", "tsconfig*.json")
BUILD_OUTPUT = "dist/"


class App:
    def __init__(self, folder: Path, others: dict[str, Path]) -> None:
        """Reads app.toml. `others` are the folders in every catalog's `apps/`, by name."""
        self.name = folder.name
        self.folder = folder
        self._toml = folder / "app.toml"
        self.file = read_toml(self._toml, AppFile)
        self._others = others

    @property
    def source(self) -> Tree:
        """The app's files. For a real project's app, these are only the host app's."""
        return self._source_and_layout[0]

    @property
    def layout(self) -> Layout:
        return self._source_and_layout[1] if self.file.commands else Layout()

    @property
    def is_default(self) -> bool:
        """Whether the app is selected by default: it needs no download and no container."""
        return not self.file.packages and not self.file.commands

    @cached_property
    def configuration(self) -> Tree:
        """The files that every build trusts, whatever a candidate makes of them."""
        if self.file.commands:
            return self.configuration_of(self.source)
        top = (path for path in self.source.files if "/" not in path)
        return self.source.only(p for p in top if any(fnmatch(p, each) for each in CONFIGURATION))

    def configuration_of(self, base: Tree) -> Tree:
        """Returns the configuration that this base is built with."""
        if not (commands := self.file.commands):
            return self.configuration
        install = InstallSpec(
            package_manager=self._package_manager(commands.package_manager),
            command=commands.install,
            layout=self.layout,
        )
        # A command app is installed on the base, so that no image holds what a seed took away.
        needed = base.only(path for path in base.files if is_editable(path, commands.install_from))
        run = RunSpec(build=commands.build, serve=commands.serve)
        return command_configuration(install, run, needed)

    def read_workspace(self, base: Tree, folder: Path, editable: Sequence[str]) -> Changes:
        check_is_workspace(folder, base)
        links = self.layout.links if self.file.commands else None
        return read_folder(base, folder, editable, links)

    @cached_property
    def mock_api(self) -> Tree | None:
        if self.file.mock_api is None:
            return None
        tree = Tree.read(self._folder_of("mock_api", self.file.mock_api, "__init__.py"))
        return tree.only(path for path in tree.files if path != "README.md")

    @cached_property
    def regressions(self) -> Judge | None:
        """The regression checks that the app's author wrote."""
        has_checks = (self.folder / APP_CHECKS.file).is_file()
        return read_judge(self.folder, self.folder, APP_CHECKS) if has_checks else None

    @cached_property
    def _source_and_layout(self) -> tuple[Tree, Layout]:
        needed = "package.json" if self.file.commands else "package-lock.json"
        if self.file.source is not None:
            return self._read_source(self._folder_of("source", self.file.source, needed))
        assert self.file.repository is not None and self.file.commit
        repository, commit = self.file.repository, self.file.commit
        if not re.match(r"[^/]+:", repository):
            repository = str((self.folder / Path(repository).expanduser()).resolve())
        try:
            tree, layout = read_commit(fetch_commit(repository, commit), commit)
        except InputError as error:
            raise InputError(f"{self._toml}: {error}") from error
        if not self.file.commands and needed not in tree.files:
            raise InputError(f"{self._toml}: the commit {commit[:12]} has no {needed}.")
        return tree, layout

    def _read_source(self, folder: Path) -> tuple[Tree, Layout]:
        own = ("app.toml", "helpers/", APP_CHECKS.file) if folder == self.folder.resolve() else ()
        found = {name: p for name, p in walk(folder) if not name.startswith((BUILD_OUTPUT, *own))}
        linked = [name for name, path in found.items() if self.file.commands and path.is_symlink()]
        links = {name: str(found[name].readlink()) for name in linked}
        files = {n: path for n, path in found.items() if n not in links and path.is_file()}
        executables = tuple(name for name, path in files.items() if path.stat().st_mode & 0o100)
        tree = Tree({name: path.read_bytes() for name, path in files.items()})
        return tree, Layout(executables=executables, links=links)

    def _package_manager(self, named: str) -> str:
        """Returns the manager with the version in app.toml, or in package.json, or our default."""
        if "@" in named:
            return named
        with suppress(KeyError, TypeError, ValueError):
            own = json.loads(decode(self.source.files["package.json"]))["packageManager"]
            if (found := re.match(MANAGER_PATTERN, own)) and found[1] == named and found[2]:
                return found[0]
        return f"{named}@{USUAL_VERSIONS[named]}"

    def _folder_of(self, field: str, relative: str, needed: str) -> Path:
        folder = (self.folder / relative).resolve()
        # A neighbour in `apps/` is looked up like an app, so that catalogs can share one.
        if folder.parent == self.folder.parent.resolve() and folder.name != self.name:
            folder = self._others.get(folder.name, folder)
        if not (folder / needed).is_file():
            raise InputError(f"{self._toml}: `{field}`: {folder} has no {needed}.")
        return folder
