"""Writes an app's app.toml from what its repository holds."""

import os
import re
from contextlib import suppress
from pathlib import Path

import tomlkit

from judgefarm.candidates.repositories import read_commit
from judgefarm.candidates.workspaces import git_ignored
from judgefarm.catalog.vite import check_reproducible
from judgefarm.model.errors import InputError
from judgefarm.model.package import LOCK_FILES, PACKAGE_FILE, lock_file_of, read_package
from judgefarm.model.tree import Tree
from judgefarm.model.vite import is_found_by_name
from judgefarm.toolchain.dependencies import manifests_of
from judgefarm.toolchain.git import GitError, git

SOURCE_FILE = re.compile(r"\.([cm]?[jt]sx?|vue|svelte|astro|html|s?css|less|ejs|pug|py)$")
NOT_SOURCE = re.compile(
    r"\..*|tests?|e2e|cypress|playwright|docs?|scripts|build|dist|coverage|patches|.*\.d\.ts"
)
SERVERS = ("express", "fastify", "koa", "hono", "socket.io")
INSTALLS = {
    "npm": "npm ci",
    "pnpm": "pnpm install --frozen-lockfile",
    "yarn": "yarn install --frozen-lockfile",
}
PYTHON = ".venv/bin/python"
PYTHON_SERVERS = {
    "django": f"{PYTHON} manage.py migrate && exec {PYTHON} manage.py runserver --noreload $PORT",
    "fastapi": f"{PYTHON} -m uvicorn main:app --port $PORT",
    "flask": f"{PYTHON} -m flask run --port $PORT",
}
OPENS = '''from judgefarm_kit import User, checkpoint, expect


@checkpoint
def opens(user: User) -> None:
    """The first page shows something, without an exception."""
    user.open("/")
    expect(user.errors, "uncaught exceptions").to_be_empty()
    expect(user.element("body").content, "the page's text").to_be_true()
'''


def write_app(project: Path, folder: Path) -> list[str]:
    """Writes `folder`/app.toml, and returns remarks on what was found."""
    origin, files, remarks = _read_project(project, folder)
    settings: dict[str, object] = {"format": 1, **origin}
    try:
        commands = _commands_if_needed(files, remarks)
    except InputError as error:
        raise InputError(f"Cannot describe {project}: {error}.") from error
    settings |= {"builder": "commands" if commands else "vite", "editable": _editable(files)}
    settings |= {"pages": ["/"]} | ({"commands": commands} if commands else {})
    if any(path.startswith("playwright.config.") for path in files.files):
        remarks.append("It has a Playwright suite, whose tests a task can name as `specs`.")
    Tree({"app.toml": tomlkit.dumps(settings).encode()}).write(folder)
    return remarks


def opening_task(app: str) -> Tree:
    """Returns a catalog with the one task `opens`, which any working app passes unchanged."""
    settings = {"format": 1, "title": "The app opens", "app": app, "kind": "bug"}
    files = {
        "task.toml": tomlkit.dumps(settings | {"seed_fails_at": "opens"}).encode(),
        "ticket.md": b"The app opens.",
        "judge.py": OPENS.encode(),
        "reference.patch": b"",
    }
    return Tree(files).under("tasks/opens")


def _read_project(project: Path, folder: Path) -> tuple[dict[str, str], Tree, list[str]]:
    """Returns the fields that name a project's files, those files, and any remarks."""
    if not project.is_dir():
        raise InputError(f"{project} is not a folder.")
    relative = os.path.relpath(project.resolve(), folder.resolve())
    with suppress(GitError):
        commit = git(project, "rev-parse", "--verify", "HEAD").decode().strip()
        is_changed = git(project, "status", "--porcelain", "--untracked-files=no")
        remarks = ["Its last commit is judged, without your changes since."] if is_changed else []
        return {"repository": relative, "commit": commit}, read_commit(project, commit)[0], remarks
    files = Tree.read(project)
    return {"source": relative}, files.changed(Tree(), git_ignored(files, files.files)), []


def _commands_if_needed(files: Tree, remarks: list[str]) -> dict[str, object] | None:
    """Returns the table [commands], or None for an app that a slot can build itself."""
    package = read_package(files)
    if "vite" not in package.all_dependencies:
        return _commands(files)
    if not lock_file_of(files):
        raise InputError("it has no lock file. Install its packages, and commit that file")
    try:
        check_reproducible(files)
        if "start" not in package.scripts or not package.dependencies.keys() & SERVERS:
            return None
        remarks.append("It is a command app, since it has a server of its own.")
    except InputError as error:
        remarks.append(f"It is a command app, since {error}.")
    return _commands(files)


def _editable(files: Tree) -> list[str]:
    local = read_package(files).local_paths
    own = (p for p in files.files if SOURCE_FILE.search(p) or p.startswith(("public/", "static/")))
    tops = {
        p.partition("/")[0]
        for p in own
        if not is_found_by_name(p) and not p.startswith(tuple(local))
    }
    return sorted(top for top in tops if not NOT_SOURCE.fullmatch(top)) or ["."]


def _commands(files: Tree) -> dict[str, object]:
    scripts = read_package(files).scripts
    requirements = files.files.get("requirements.txt", b"").decode(errors="replace").lower()
    if serve := next((line for name, line in PYTHON_SERVERS.items() if name in requirements), None):
        install = f"python3 -m venv .venv && {PYTHON} -m pip install -r requirements.txt"
        return {"install": install, "install_from": ["requirements.txt"], "serve": serve}
    if PACKAGE_FILE not in files.files or not scripts.keys() & {"start", "preview"}:
        raise InputError(
            "it is no Vite app, and has no script `start` and no Python server that is known here. "
            "Write its app.toml by the manual's page on command apps"
        )
    lock = lock_file_of(files)
    manager = LOCK_FILES[lock] if lock else "npm"
    port = f"{' --' if manager == 'npm' else ''} --port $PORT"
    takes_port = re.match(r"(vite|ng|astro)\b", scripts.get("start", "vite"))
    name = "start" if "start" in scripts else "preview"
    commands: dict[str, object] = {
        "package_manager": manager,
        "install": INSTALLS[manager] if lock else "npm install",
    }
    if not any(each in scripts for each in ("preinstall", "postinstall", "prepare")):
        commands["install_from"] = sorted(manifests_of(files).files)
    commands |= {"build": f"{manager} run build"} if "build" in scripts else {}
    return commands | {"serve": f"{manager} run {name}{port if takes_port else ''}"}
