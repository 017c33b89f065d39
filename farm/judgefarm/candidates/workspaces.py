"""Reads a workspace as files, whatever its git state, and finds the base that it came from."""

import json
import os
import tempfile
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path

from judgefarm.candidates.changes import Changes, check_size
from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.patches import ONLY_PLAIN_FILES
from judgefarm.candidates.paths import check_name, is_editable
from judgefarm.candidates.repositories import read_commit
from judgefarm.model.errors import InputError
from judgefarm.model.task import REPORT
from judgefarm.model.text import decode, read_bytes, read_text
from judgefarm.model.tree import Tree, walk
from judgefarm.toolchain.git import GitError, git

MARKER = ".workspace.json"


def marker(task: str, base: Tree) -> bytes:
    return f"{json.dumps({'format': 1, 'task': task, 'base': base.digest}, indent=2)}\n".encode()


def base_of(folder: Path, task: str, today: Tree, stored: Callable[[str], Tree | None]) -> Tree:
    """Returns the tree that a folder was checked out from, or today's if it has no record."""
    path = folder / MARKER
    if not path.exists():
        return today
    try:
        record = json.loads(read_text(path))
        owner, digest = str(record["task"]), str(record["base"])
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged. Restore it, or delete it to use today's base."
        ) from error
    if owner != task:
        raise InputError(f"{folder} is a workspace of the task {owner!r}, not of {task!r}.")
    base = today if digest == today.digest else stored(digest) or _first_commit(folder)
    if base is None or base.digest != digest:
        raise InputError(
            f"{folder} comes from an earlier base, which neither its git history nor this store "
            f"holds. Pass the --store that `checkout` used, or delete {path} to use today's base."
        )
    return base


def check_is_workspace(folder: Path, base: Tree) -> None:
    """Catches a user naming the wrong folder. A workspace that an agent emptied is valid."""
    if not any(os.path.lexists(folder / name) for name in (MARKER, REPORT, *base.files)):
        raise InputError(
            f"{folder} holds none of the app's files; give the workspace's top folder."
        )


def read_folder(
    base: Tree, folder: Path, editable: Sequence[str], links: Collection[str] | None = None
) -> Changes:
    """Returns a folder's changes. Given a command app's `links`, skips them and ignored files."""
    found = {name: path for name, path in walk(folder) if name != MARKER}
    if links is not None:
        skipped = git_ignored(base, found.keys() - base.files.keys()).union(links)
        found = {name: path for name, path in found.items() if name not in skipped}
    tops = {name.split("/")[0] for name in base.files}
    files = {name: c for name, c in base.files.items() if not is_editable(name, editable)}
    ignored = [name for name in files if name not in found]
    size = 0
    for name, path in found.items():
        original = base.files.get(name)
        if not is_editable(name, editable):
            top = name.split("/")[0]
            if original is None or not _has_content(path, original):
                ignored.append(name if top in tops or top == name else f"{top}/")
        elif path.is_symlink() or not path.is_file():
            raise PatchRejected(f"{name} is a link or a device, and {ONLY_PLAIN_FILES}")
        elif original is not None and _has_content(path, original):
            files[name] = original
        else:
            size += path.stat().st_size
            check_size(size)
            content = read_bytes(path)
            files[check_name(name)] = decode(content).encode() if name == REPORT else content
    return Changes.between(base, Tree(files), ignored)


def git_ignored(base: Tree, names: Collection[str]) -> set[str]:
    """Returns the names that the base's .gitignore files match, such as a dev server's output."""
    rules = base.only(path for path in base.files if f"/{path}".endswith("/.gitignore"))
    if not rules.files or not names:
        return set()
    with tempfile.TemporaryDirectory() as scratch, suppress(GitError):
        rules.write(folder := Path(scratch))
        git(folder, "init", "--quiet", "--template=")
        listing = b"\0".join(os.fsencode(f"./{name}") for name in names)
        options = ("-c", f"core.excludesFile={os.devnull}", "check-ignore", "--stdin", "-z")
        # git fails if no name matches.
        return {os.fsdecode(name)[2:] for name in git(folder, *options, stdin=listing).split(b"\0")}
    return set()


def _has_content(path: Path, content: bytes) -> bool:
    """Returns whether a file has this content, or has it as git checks it out on Windows."""
    if path.is_symlink() or not path.is_file() or path.stat().st_size > 2 * len(content):
        return False
    return read_bytes(path) in (content, content.replace(b"\n", b"\r\n"))


def _first_commit(folder: Path) -> Tree | None:
    with suppress(GitError, IndexError):
        commit = git(folder, "rev-list", "--max-parents=0", "HEAD").decode().split()[-1]
        return read_commit(folder, commit)[0].changed(Tree(), deleted=[MARKER])
    return None
