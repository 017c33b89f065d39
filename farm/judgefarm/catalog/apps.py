"""Reads an app's folder."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from judgefarm.candidates.changes import Changes
from judgefarm.candidates.paths import is_editable
from judgefarm.candidates.repositories import fetch_commit, read_commit
from judgefarm.candidates.workspaces import check_is_workspace, read_folder
from judgefarm.catalog import cdn
from judgefarm.catalog.judges import APP_CHECKS, Judge, read_judge
from judgefarm.catalog.toml import read_toml
from judgefarm.catalog.vite import vite_configuration
from judgefarm.model.app import (
    Additions,
    AppFile,
    Commands,
    InstallSpec,
    Layout,
    RunSpec,
    cdn_key,
    command_configuration,
)
from judgefarm.model.errors import InputError
from judgefarm.model.package import PACKAGE_FILE
from judgefarm.model.tree import Tree, walk
from judgefarm.toolchain.dependencies import manifests_of
from judgefarm.toolchain.managers import manager_of

BUILD_OUTPUT = "dist/"
# By convention, these hold one developer's secrets and are never committed.
PRIVATE_SETTINGS = re.compile(r"(^|/)\.env(\.[^/]+)?\.local$")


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
        """Whether the app is selected by default, and needs no download and no container."""
        return self.file.default and not self.file.packages and not self.file.commands

    @cached_property
    def configuration(self) -> Tree:
        """The files that every build trusts, whatever a candidate makes of them."""
        return self.configuration_of(self.source, has_specs=self.file.playwright is not None)

    def configuration_of(self, base: Tree, *, has_specs: bool) -> Tree:
        """Returns the configuration that this base is built with."""
        try:
            commands = self.file.commands
            own = (
                self._commands_for(base, commands, has_specs)
                if commands
                else vite_configuration(base)
            )
        except InputError as error:
            advice = "" if self.file.commands else ' Change that, or set `builder = "commands"`.'
            raise InputError(f"{self._toml}: The app cannot be built: {error}.{advice}") from error
        return own.changed(self._additions)

    def _commands_for(self, base: Tree, commands: Commands, has_specs: bool) -> Tree:
        named = commands.package_manager
        install = InstallSpec(
            package_manager=named and manager_of(named, self.source),
            command=commands.install,
            layout=self.layout,
            system_packages=commands.system_packages,
            has_specs=has_specs,
        )
        # A command app is installed on the base, so that no image holds what a seed took away.
        needed = base.only(path for path in base.files if is_editable(path, commands.install_from))
        needed = needed.changed(manifests_of(base)) if has_specs else needed
        return command_configuration(
            install, RunSpec(build=commands.build, serve=commands.serve), needed
        )

    @cached_property
    def _additions(self) -> Tree:
        pins = cdn.read_pins(self.folder)
        needed = cdn.unpinned(cdn.essential_addresses(self.source, self.file.editable), pins)
        if missing := [url for url in needed if not cdn.is_font(url)]:
            raise InputError(
                f"The app {self.name} loads {' and '.join(missing)}, and a judged page has no "
                f"network. Run `judgefarm pin {self.name}`; `--block URL` does without a file."
            )
        files = {cdn_key(url): pin for url, pin in pins.files.items()}
        contents = cdn.pinned_contents(self.folder, pins)
        return Additions(env=self.file.env, cdn=files).with_contents(contents)

    @property
    def repository(self) -> str | None:
        """The address or the full path of its git repository."""
        named = self.file.repository
        if named is None or re.match(r"[^/]+:", named):
            return named
        return str((self.folder / Path(named).expanduser()).resolve())

    def without_catalog(self, tree: Tree, root: Path) -> Tree:
        """Returns the files read from `root` without this catalog, which holds the solutions."""
        own, catalog = self.folder.resolve(), self.folder.resolve().parents[1]
        inner = (own, catalog / "tasks") if catalog == root else (catalog,)
        inside = tuple(f"{each.relative_to(root)}/" for each in inner if each.is_relative_to(root))
        return tree.only(path for path in tree.files if not path.startswith(inside))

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
        if self.file.source is not None:
            needed = "." if self.file.commands else PACKAGE_FILE
            return self._read_source(self._folder_of("source", self.file.source, needed))
        repository, commit = self.repository, self.file.commit
        assert repository is not None and commit
        try:
            tree, layout = read_commit(fetch_commit(repository, commit), commit)
        except InputError as error:
            raise InputError(f"{self._toml}: {error}") from error
        return self.without_catalog(tree, Path(repository)), layout

    def _read_source(self, folder: Path) -> tuple[Tree, Layout]:
        own = ("app.toml", "helpers/", APP_CHECKS.file, cdn.PINS_FILE, f"{cdn.FOLDER}/")
        skipped = (BUILD_OUTPUT, *(own if folder == self.folder.resolve() else ()))
        found = {
            name: p
            for name, p in walk(folder)
            if not name.startswith(skipped) and not PRIVATE_SETTINGS.search(name)
        }
        linked = [name for name, path in found.items() if self.file.commands and path.is_symlink()]
        links = {name: str(found[name].readlink()) for name in linked}
        files = {n: path for n, path in found.items() if n not in links and path.is_file()}
        executables = tuple(name for name, path in files.items() if path.stat().st_mode & 0o100)
        tree = Tree({name: path.read_bytes() for name, path in files.items()})
        return self.without_catalog(tree, folder), Layout(executables=executables, links=links)

    def _folder_of(self, field: str, relative: str, needed: str) -> Path:
        folder = (self.folder / relative).resolve()
        # A neighbour in `apps/` is looked up like an app, so that catalogs can share one.
        if folder.parent == self.folder.parent.resolve() and folder.name != self.name:
            folder = self._others.get(folder.name, folder)
        if not folder.is_dir():
            raise InputError(f"{self._toml}: `{field}`: there is no folder {folder}.")
        if not (folder / needed).exists():
            raise InputError(f"{self._toml}: `{field}`: {folder} has no {needed}.")
        return folder
