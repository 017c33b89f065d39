"""Starts a task, and records a workspace as its seed, its reference or a variant."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template
from typing import NamedTuple

import tomlkit

from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.edits import make_edits
from judgefarm.candidates.patches import make_patch
from judgefarm.candidates.paths import is_editable
from judgefarm.catalog.apps import App
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.errors import InputError, suggest
from judgefarm.model.task import NAME_PATTERN, REPORT
from judgefarm.model.text import read_text
from judgefarm.model.tree import Tree

TEMPLATE = Path(__file__).parent / "template"
NOTICE = b'<p style="position: fixed; top: 0; left: 40%; z-index: 99">Preview build</p>\n'


class NewVariant(NamedTuple):
    name: str
    workspace: Path
    at: str | None
    """The checkpoint at which a wrong variant must fail."""
    why: str | None
    from_ticket: bool


def check_name(name: str) -> None:
    if not re.fullmatch(NAME_PATTERN, name) or name == "suites":
        raise InputError(f"{name!r} is not a usable name. Use letters, digits and hyphens.")


def check_is_empty(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} holds files already. Choose another name.")


def start_task(folder: Path, app: App) -> bool:
    """Writes a small task. Returns whether it is solved too, which needs a plain index.html."""
    if app.file.packages:
        raise InputError(
            f"A task on {app.name} starts from a fix in that project. Copy one of its tasks, "
            "and change [upstream] in task.toml."
        )
    check_is_empty(folder)
    files = dict(Tree.read(TEMPLATE).files)
    files["task.toml"] = Template(files["task.toml"].decode()).substitute(app=app.name).encode()
    solved = app.source
    if (page := solved.files.get("index.html")) and is_editable("index.html", app.file.editable):
        head, end, tail = page.rpartition(b"</body>")
        page = head + NOTICE + end + tail if end else page + NOTICE
        solved = solved.changed(Tree({"index.html": page}))
    files["reference.patch"] = make_patch(app.source, solved)
    Tree(files).write(folder)
    return solved is not app.source


def record(task: TaskFolder, workspace: Path, *, as_seed: bool) -> Path:
    """Records a workspace as the seed or as the reference, and returns the file."""
    if task.file.upstream:
        raise InputError(f"The base and reference of {task.id} come from [upstream] in task.toml.")
    if as_seed:
        tree = _read(task.app, task.source, workspace, task.app.file.editable)
        return _write(task.folder / "seed.patch", make_patch(task.source, tree))
    if task.is_qa:
        return _write(task.path_of(None), read_text(workspace / REPORT).encode())
    tree = _read(task.app, task.base, workspace, task.editable)
    return _write(task.path_of(None), make_patch(task.base, tree))


def record_variant(task: TaskFolder, variant: NewVariant) -> Path:
    """Records a variant, on the base or the reference, whichever is nearer. Returns its file."""
    name, workspace, at, why, from_ticket = variant
    check_name(name)
    table = task.file.variants.get(name)
    if table and (at or why or from_ticket):
        raise InputError(f"The variant {name!r} exists; describe it in {task.toml}.")
    if not table and not why:
        raise InputError("A new variant needs --why, and --at CHECKPOINT if it is a wrong one.")
    if at and at not in task.may_fail_at:
        raise InputError(f"The judge has no checkpoint {at!r}. {suggest(at, task.may_fail_at)}")

    if task.is_qa:
        on, content = None, read_text(workspace / REPORT).encode()
    else:
        tree = _read(task.app, task.base, workspace, task.editable)
        make = make_edits if task.file.upstream else make_patch
        starts = {"seed": task.base, "reference": task.solved}
        with _rejection_as_input_error(workspace):
            on = table.on if table else min(starts, key=lambda s: len(make(starts[s], tree)))
            content = make(starts[on], tree)
    path = _write(task.path_of(name), content)
    if not table:
        expect = "fail" if at else "pass"
        fields = {"on": on, "expect": expect, "at": at, "from_ticket": from_ticket, "why": why}
        added = tomlkit.dumps({"variants": {name: {k: v for k, v in fields.items() if v}}})
        task.toml.write_text(f"{read_text(task.toml).rstrip()}\n\n{added}", "utf-8")
    return path


def _read(app: App, start: Tree, workspace: Path, editable: tuple[str, ...]) -> Tree:
    if not workspace.is_dir():
        raise InputError(f"{workspace} is not a folder.")
    with _rejection_as_input_error(workspace):
        return app.read_workspace(start, workspace, editable).applied_to(start)


@contextmanager
def _rejection_as_input_error(workspace: Path) -> Iterator[None]:
    try:
        yield
    except PatchRejected as refusal:
        raise InputError(f"Cannot take {workspace}: {refusal}.") from refusal


def _write(path: Path, content: bytes) -> Path:
    # An empty report is a valid wrong answer.
    if not content and path.suffix != ".md":
        raise InputError(f"The workspace has no change to record in {path}.")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path
