"""Makes the workspace that an agent or a person starts from."""

from pathlib import Path

from judgefarm.candidates.changes import Changes
from judgefarm.candidates.workspaces import MARKER, marker
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.errors import InputError
from judgefarm.model.tree import Tree
from judgefarm.store.store import Store
from judgefarm.toolchain.commands import lay_out
from judgefarm.toolchain.git import git

# The same base always makes the same commit.
IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "judgefarm"), ("EMAIL", ""), ("DATE", "2026-01-01T00:00:00Z"))
}


def check_out(
    task: TaskFolder, folder: Path, store: Store, solution: Changes | None, base: Tree | None = None
) -> None:
    """Makes a git repository whose only commit is the base, with `solution` uncommitted on top."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Choose a new one.")
    base = base or task.base
    store.add_tree(base)
    try:
        base.changed(Tree({MARKER: marker(task.id, base)})).write(folder)
        lay_out(folder, task.app.layout)
    except OSError as error:
        raise InputError(f"Cannot write the workspace {folder}: {error.strerror}.") from error
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", "--all", "--force")
    git(folder, "commit", "--quiet", "--message=Initial commit", variables=IDENTITY)
    # `serve` links the dependencies in, and a pattern with a closing slash misses a link.
    Tree({".git/info/exclude": b"node_modules\n"}).write(folder)
    if solution:
        solution.applied_to(base).write_over(base, folder)
