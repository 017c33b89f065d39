"""Carries a task's patches over a change to its app, by a three-way merge."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from judgefarm.authoring.checkout import IDENTITY
from judgefarm.candidates.changes import Changes
from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.patches import apply_patch, make_patch
from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.errors import InputError
from judgefarm.model.text import read_bytes
from judgefarm.model.tree import Tree
from judgefarm.toolchain.files import write_atomically
from judgefarm.toolchain.git import GitError, git


@dataclass(frozen=True)
class RebaseStep:
    """The result of rebasing one patch."""

    task: TaskFolder
    path: Path
    outcome: Literal["unchanged", "carried", "conflict", "waiting"]
    problem: str = ""
    tree: Tree | None = None
    """The tree that the patch now makes. After a conflict, it has git's markers in it."""
    workspace: Path | None = None
    """The folder in which to resolve a conflict."""


@contextmanager
def earlier_catalog(roots: Sequence[Path], source: str) -> Iterator[Catalog]:
    """Yields the catalog before the change. `source` is a copy or a revision of the last root."""
    if Path(source).is_dir():
        yield Catalog([*roots, Path(source)])
        return
    try:
        anywhere = {"GIT_CEILING_DIRECTORIES": ""}
        archive = git(roots[-1], "archive", "--end-of-options", source, ".", variables=anywhere)
    except GitError as error:
        raise InputError(
            f"{source!r} is neither a folder nor a git revision of {roots[-1].resolve()} "
            f"({error}). Give --from a revision or a copy of the catalog from before the change."
        ) from error
    with tempfile.TemporaryDirectory() as folder:
        Tree.from_tar(archive).write(Path(folder))
        (Path(folder) / "tasks").mkdir(exist_ok=True)
        yield Catalog([*roots, Path(folder)])


def rebase_task(task: TaskFolder, earlier: Catalog) -> Iterator[RebaseStep]:
    """Rewrites each patch that the change touches. One that conflicts is left as it is."""
    # Edits apply to a release, which cannot change.
    if task.file.upstream:
        return
    seed, reference = task.folder / "seed.patch", task.path_of(None)
    base = seed if seed.exists() else None
    # Each patch, with the one that it builds on. None stands for the app.
    parents: dict[Path, Path | None] = {base: None} if base else {}
    if not task.is_qa:
        parents[reference] = base
        for name, variant in task.file.variants.items():
            parents[task.path_of(name)] = base if variant.on == "seed" else reference
    # The tree that each patch makes before and after the change, if it makes one.
    trees: dict[Path | None, tuple[Tree | None, Tree | None]]
    trees = {None: (earlier.app(task.app.name).source, task.app.source)}
    for path, parent in parents.items():
        earlier_path = earlier.folder_of(task.id) / path.relative_to(task.folder)
        old_patch = read_bytes(earlier_path if earlier_path.is_file() else path)
        old, new = trees[parent]
        step = _carry(task, path, old_patch, old, new)
        trees[path] = _applied(old, old_patch), None if step.outcome == "conflict" else step.tree
        yield step


def _carry(
    task: TaskFolder, path: Path, old_patch: bytes, old: Tree | None, new: Tree | None
) -> RebaseStep:
    patch, step = read_bytes(path), partial(RebaseStep, task, path)
    if new is None:
        return step("waiting", "it builds on a patch that conflicts")
    on_new, on_old = _applied(new, patch), _applied(old, patch)
    # A patch that differs was carried by an earlier run, or recorded after a conflict.
    if on_new and (patch != old_patch or not on_old):
        return step("unchanged", tree=on_new)
    if not old or not on_old:
        return step("conflict", "it applies neither before nor after the change")
    merged, conflicts = _merge(old, new, on_old)
    if conflicts:
        return step("conflict", f"both change {', '.join(conflicts)}", merged)
    if merged == new:
        return step("conflict", "the app now holds all of it")
    # Line numbers may shift without a rewrite, as long as the patch lands in the same place.
    if merged == on_new:
        return step("unchanged", tree=merged)
    write_atomically(path, make_patch(new, merged))
    return step("carried", tree=merged)


def _applied(tree: Tree | None, patch: bytes) -> Tree | None:
    with suppress(PatchRejected):
        return tree and apply_patch(tree, patch).applied_to(tree)
    return None


def _merge(base: Tree, app: Tree, patch: Tree) -> tuple[Tree, list[str]]:
    """Returns the merged tree and the paths that conflict. git follows files that have moved."""
    ours, theirs = Changes.between(base, app), Changes.between(base, patch)
    our_paths, their_paths = ({*each.written.files, *each.deleted} for each in (ours, theirs))
    if our_paths.isdisjoint(their_paths):
        return theirs.applied_to(app), []
    paths = our_paths | their_paths
    with tempfile.TemporaryDirectory() as scratch:
        work, repository = Path(scratch) / "work", Path(scratch) / "repository"

        def run(*arguments: str) -> bytes:
            location = (f"--git-dir={repository}", "--work-tree=.")
            return git(work, *location, *arguments, variables=IDENTITY)

        def commit(tree: Tree) -> None:
            shutil.rmtree(work)
            tree.only(paths).write(work)
            run("add", "--all", "--force")
            run("commit", "--quiet", "--allow-empty", "--message=.")

        work.mkdir()
        run("init", "--quiet", "--initial-branch=base")
        commit(base)
        for branch, tree in (("patch", patch), ("app", app)):
            run("checkout", "--quiet", "-b", branch, "base")
            commit(tree)
        conflicts = []
        try:
            run("-c", "merge.directoryRenames=true", "merge", "--quiet", "--no-edit", "patch")
        except GitError:
            conflicts = run("diff", "--name-only", "--diff-filter=U").decode().splitlines()
            if not conflicts:
                raise
        return base.changed(Tree.read(work), deleted=paths), conflicts
