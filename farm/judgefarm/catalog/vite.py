"""Picks a Vite app's configuration out of its files, and refuses what a slot cannot reproduce."""

import posixpath
import re
from fnmatch import fnmatchcase

from judgefarm.catalog.imports import imports_of, with_imports
from judgefarm.model.errors import InputError
from judgefarm.model.package import LOCK_FILES, lock_file_of, read_package
from judgefarm.model.tree import Tree
from judgefarm.model.vite import BUILD_FILES, SCRIPT, is_found_by_name, own_build
from judgefarm.toolchain.dependencies import manifests_of

RENDERS_ON_A_SERVER = (
    *("@sveltejs/kit", "nuxt", "astro", "@react-router/dev", "@remix-run/dev", "vike", "vite-ssg"),
    *("@tanstack/react-start", "@solidjs/start", "@builder.io/qwik-city", "laravel-vite-plugin"),
)
RUNS_THE_SOURCE = ("@vanilla-extract/vite-plugin", "@wyw-in-js/vite", "@linaria/vite")
INSTALL_SCRIPTS = ("preinstall", "install", "postinstall", "prepare")


def vite_configuration(files: Tree) -> Tree:
    """Returns the manifests, the files that tools find by name, and the code that those load."""
    check_reproducible(files)
    named = list(filter(is_found_by_name, files.files))
    entries = [p for p in named if any(fnmatchcase(posixpath.basename(p), n) for n in BUILD_FILES)]
    if config := own_build(files).config:
        entries.append(posixpath.normpath(config))
    # Tailwind's `@plugin` and `@config` name scripts from a style sheet.
    for sheet in (path for path in files.files if path.endswith(".css")):
        entries += filter(SCRIPT.search, imports_of(files, sheet))
    return files.only([*named, *with_imports(files, entries)]).changed(manifests_of(files))


def check_reproducible(files: Tree) -> None:
    """Raises `InputError` with a clause that names what the fast builder cannot do."""
    package = read_package(files)
    if not lock_file_of(files):
        raise InputError(f"it has none of the lock files {', '.join(LOCK_FILES)}")
    if "vite" not in package.all_dependencies:
        raise InputError("its package.json does not depend on `vite`")
    for name in package.all_dependencies:
        if name in RENDERS_ON_A_SERVER:
            raise InputError(f"it uses {name}, which renders pages on a server")
        if name in RUNS_THE_SOURCE:
            raise InputError(f"it uses {name}, which runs the app's source during the build")
    members = re.search(rb"(?m)^packages:\s*-\s*(?!['\"]?\.['\"]?\s*$)\S", _workspace_file(files))
    if package.workspaces or members:
        raise InputError("it is a workspace of several packages")
    for name, version in package.all_dependencies.items():
        if re.match(r"workspace:|(file|link):(\.\./|/)", version):
            raise InputError(f"its dependency {name} ({version}) lies outside its source")
    if any("patch-package" in package.scripts.get(name, "") for name in INSTALL_SCRIPTS):
        raise InputError("an install script changes its dependencies with patch-package")
    own_build(files)


def _workspace_file(files: Tree) -> bytes:
    return files.files.get("pnpm-workspace.yaml", b"")
