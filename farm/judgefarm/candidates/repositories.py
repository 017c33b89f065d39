"""Reads one commit of a git repository, which is fetched into the cache on first use."""

import io
import logging
import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from judgefarm.model.app import Layout
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.tree import IGNORED_NAMES, Tree
from judgefarm.toolchain.cache import cache_folder, install_once
from judgefarm.toolchain.git import GitError, git

log = logging.getLogger(__name__)

EXECUTABLE, LINK, SUBMODULE = "100755", "120000", "160000"
# The user's variables for git that say how to reach a server start with these.
ACCESS_VARIABLES = ("GIT_SSH", "GIT_SSL", "GIT_ASKPASS", "GIT_PROXY", "GIT_HTTP", "GIT_CONFIG")


def fetch_commit(repository: str, commit: str) -> Path:
    """Returns a bare repository that holds the commit."""
    folder = cache_folder("repositories") / commit
    return install_once(folder, partial(_fetch, repository, commit, folder))


def read_commit(folder: Path, commit: str) -> tuple[Tree, Layout]:
    listing = git(folder, "ls-tree", "-r", "-z", commit).decode(errors="surrogateescape")
    entries = {}
    for entry in filter(None, listing.split("\0")):
        details, _, path = entry.partition("\t")
        mode, _, blob = details.split()
        if not path.isprintable() or ".." in path.split("/"):
            raise InputError(f"The commit {commit[:12]} holds the unusable file name {path!a}.")
        if mode == SUBMODULE:
            log.warning("The submodule %s of the commit %s is left out.", path, commit[:12])
        elif not IGNORED_NAMES.intersection(path.split("/")):
            entries[path] = (mode, blob)
    contents = _blobs(folder, [blob for _, blob in entries.values()])
    files = dict(zip(entries, contents, strict=True))
    links = {p: os.fsdecode(files.pop(p)) for p, (mode, _) in entries.items() if mode == LINK}
    executables = tuple(path for path, (mode, _) in entries.items() if mode == EXECUTABLE)
    return Tree(files), Layout(executables=executables, links=links)


def _blobs(folder: Path, names: list[str]) -> list[bytes]:
    request = "".join(f"{name}\n" for name in names).encode()
    output = io.BytesIO(git(folder, "cat-file", "--batch", stdin=request))
    # Each blob is a line of `NAME blob SIZE`, the content, and a newline.
    return [output.read(int(output.readline().split()[2]) + 1)[:-1] for _ in names]


def _fetch(repository: str, commit: str, folder: Path) -> None:
    git(folder, "init", "--quiet", "--bare")

    def fetch(*arguments: str) -> None:
        # A private repository needs the user's own credentials and settings.
        own = {
            name: value for name, value in os.environ.items() if name.startswith(ACCESS_VARIABLES)
        }
        git(folder, "fetch", "--quiet", "--no-tags", *arguments, variables=own, configured=True)

    try:
        fetch("--depth=1", "--", repository, commit)
    except GitError:
        # Not every server hands out a commit by its hash.
        try:
            fetch("--", repository, "+refs/*:refs/fetched/*")
        except GitError as error:
            raise SetupError(f"The repository {repository} cannot be fetched:\n{error}") from error
    with suppress(GitError):
        git(folder, "update-ref", "refs/heads/pinned", f"{commit}^{{commit}}")
        return
    raise InputError(f"The repository {repository} has no commit {commit}.")
