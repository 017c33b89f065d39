"""A three-way merge of trees. git does it, and so follows files that have moved."""

import shutil
import tempfile
from pathlib import Path

from judgefarm.authoring.checkout import IDENTITY
from judgefarm.candidates.changes import Changes
from judgefarm.model.tree import Tree
from judgefarm.toolchain.git import GitError, git


def merge(base: Tree, app: Tree, patch: Tree) -> tuple[Tree, list[str]]:
    """Both sides' changes, and the paths in which they conflict."""
    ours, theirs = Changes.between(base, app), Changes.between(base, patch)
    our_paths, their_paths = ({*each.written.files, *each.deleted} for each in (ours, theirs))
    if our_paths.isdisjoint(their_paths):
        return theirs.applied_to(app), []
    paths = our_paths | their_paths
    with tempfile.TemporaryDirectory() as scratch:
        work, repository = Path(scratch) / "work", Path(scratch) / "repository"

        def run(*arguments: str) -> bytes:
            place = (f"--git-dir={repository}", "--work-tree=.")
            return git(work, *place, *arguments, variables=IDENTITY)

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
