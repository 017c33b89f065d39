"""Carries a task's patches over a change to its app."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from judgefarm.authoring.merge import merge
from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.patches import apply_patch, make_patch
from judgefarm.catalog.catalog import Catalog
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.errors import InputError
from judgefarm.model.text import read_bytes
from judgefarm.model.tree import Tree
from judgefarm.store.content import write_whole
from judgefarm.toolchain.git import GitError, git


@dataclass(frozen=True)
class RebaseStep:
    """What became of one patch."""

    path: Path
    outcome: Literal["unchanged", "carried", "conflict", "waiting"]
    problem: str = ""
    tree: Tree | None = None
    """Where the patch now leads. After a conflict, that has git's markers in it."""


@dataclass(frozen=True)
class _Start:
    """The tree that a patch applies to, before and after the change; None if it is not known."""

    old: Tree | None
    new: Tree | None


@contextmanager
def earlier_catalog(roots: Sequence[Path], source: str) -> Iterator[Catalog]:
    """`source` is a copy of the last root from before the change, or a git revision of it."""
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


def rebase(task: TaskFolder, earlier: Catalog) -> list[RebaseStep]:
    """Rewrite each patch that the change touches. One that conflicts is left as it is."""
    steps: list[RebaseStep] = []
    # Edits lie in a release, which cannot change.
    if task.file.upstream:
        return steps

    def old_patch(path: Path) -> bytes:
        before = earlier.folder_of(task.id) / path.relative_to(task.folder)
        return read_bytes(before if before.is_file() else path)

    def carry(path: Path, start: _Start) -> RebaseStep:
        patch = read_bytes(path)
        steps.append(_carry(path, patch, start, is_newer=patch != old_patch(path)))
        return steps[-1]

    def carry_start(path: Path, start: _Start) -> _Start:
        """For a patch that others build on. Where it led is read before it is rewritten."""
        old = _applied(start.old, old_patch(path))
        step = carry(path, start)
        return _Start(old, step.tree if step.outcome in ("unchanged", "carried") else None)

    base = _Start(earlier.app(task.app.name).source, task.app.source)
    if (seed := task.folder / "seed.patch").exists():
        base = carry_start(seed, base)
    if not task.is_qa:
        starts = {"seed": base, "reference": carry_start(task.path_of(None), base)}
        for name, variant in task.file.variants.items():
            carry(task.path_of(name), starts[variant.on])
    return steps


def _carry(path: Path, patch: bytes, start: _Start, *, is_newer: bool) -> RebaseStep:
    """A newer patch was carried by an earlier run, or recorded after a conflict."""
    if start.new is None:
        return RebaseStep(path, "waiting", "it builds on a patch that conflicts")
    as_it_is, old_end = _applied(start.new, patch), _applied(start.old, patch)
    if as_it_is and (is_newer or not old_end):
        return RebaseStep(path, "unchanged", tree=as_it_is)
    if not start.old or not old_end:
        return RebaseStep(path, "conflict", "it applies neither before nor after the change")
    merged, conflicts = merge(start.old, start.new, old_end)
    if conflicts:
        return RebaseStep(path, "conflict", f"both change {', '.join(conflicts)}", merged)
    if merged == start.new:
        return RebaseStep(path, "conflict", "the app now holds all of it")
    # Line numbers may shift without a rewrite, as long as the patch lands in the same place.
    if merged == as_it_is:
        return RebaseStep(path, "unchanged", tree=merged)
    write_whole(path, make_patch(start.new, merged))
    return RebaseStep(path, "carried", tree=merged)


def _applied(tree: Tree | None, patch: bytes) -> Tree | None:
    with suppress(PatchRejected):
        return tree and apply_patch(tree, patch).applied_to(tree)
    return None
