"""Starts a task, and records a workspace as its seed, its reference or a variant."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template

import tomlkit

from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.edits import make_edits
from judgefarm.candidates.patches import make_patch
from judgefarm.candidates.paths import is_editable
from judgefarm.catalog.apps import App
from judgefarm.catalog.folders import check_is_workspace, read_folder
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.errors import InputError, suggest
from judgefarm.model.task import NAME_PATTERN, REPORT
from judgefarm.model.text import read_text
from judgefarm.model.tree import Tree

TEMPLATE = Path(__file__).parent / "template"
NOTICE = b'<p style="position: fixed; top: 0; left: 40%; z-index: 99">Preview build</p>\n'


def check_name(name: str) -> None:
    if not re.fullmatch(NAME_PATTERN, name) or name == "suites":
        raise InputError(f"{name!r} is not a usable name. Use letters, digits and hyphens.")


def start_task(folder: Path, app: App) -> bool:
    """Write a small task. Tells whether it is solved too, as it is if the app has a plain page."""
    if app.file.packages:
        raise InputError(
            f"A task on {app.name} starts from a fix in that project. Copy one of its tasks, "
            "and change [upstream] in task.toml."
        )
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} holds files but no task.toml. Choose another name.")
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


def record_seed(task: TaskFolder, workspace: Path) -> Path:
    _refuse_upstream(task)
    tree = _read(task.source, workspace, task.app.file.editable, task.app)
    return _write(task.folder / "seed.patch", make_patch(task.source, tree))


def record_reference(task: TaskFolder, workspace: Path) -> Path:
    _refuse_upstream(task)
    if task.is_qa:
        return _write_report(task.path_of(None), workspace)
    tree = _read(task.base, workspace, task.editable, task.app)
    return _write(task.path_of(None), make_patch(task.base, tree))


def record_variant(
    task: TaskFolder,
    workspace: Path,
    name: str,
    at: str | None,
    why: str | None,
    *,
    from_ticket: bool = False,
) -> Path:
    """A new variant is wrong if it has `at`. It is written against whichever tree is nearer."""
    check_name(name)
    table = task.file.variants.get(name)
    toml = task.folder / "task.toml"
    if table and (at or why or from_ticket):
        raise InputError(f"The variant {name!r} exists; describe it in {toml}.")
    if not table and not why:
        raise InputError("A new variant needs --why, and --at CHECKPOINT if it is a wrong one.")
    if at and at not in task.may_fail_at:
        raise InputError(f"The judge has no checkpoint {at!r}. {suggest(at, task.may_fail_at)}")

    path, on = task.path_of(name), "seed"
    if task.is_qa:
        _write_report(path, workspace)
    else:
        tree = _read(task.base, workspace, task.editable, task.app)
        make = make_edits if task.file.upstream else make_patch
        starts = {"seed": task.base, "reference": task.solution().applied_to(task.base)}
        with _taking(workspace):
            on = table.on if table else min(starts, key=lambda s: len(make(starts[s], tree)))
            _write(path, make(starts[on], tree))
    if not table:
        expect = "fail" if at else "pass"
        fields = {"on": on, "expect": expect, "at": at, "from_ticket": from_ticket, "why": why}
        if task.is_qa:
            del fields["on"]
        added = tomlkit.dumps({"variants": {name: {k: v for k, v in fields.items() if v}}})
        toml.write_text(f"{read_text(toml).rstrip()}\n\n{added}", "utf-8")
    return path


def _refuse_upstream(task: TaskFolder) -> None:
    if task.file.upstream:
        raise InputError(f"The base and reference of {task.id} come from [upstream] in task.toml.")


def _read(start: Tree, workspace: Path, editable: tuple[str, ...], app: App) -> Tree:
    if not workspace.is_dir():
        raise InputError(f"{workspace} is not a folder.")
    with _taking(workspace):
        check_is_workspace(workspace, start)
        return read_folder(start, workspace, editable, app).applied_to(start)


@contextmanager
def _taking(workspace: Path) -> Iterator[None]:
    try:
        yield
    except PatchRejected as refusal:
        raise InputError(f"Cannot take {workspace}: {refusal}.") from refusal


def _write(path: Path, patch: bytes) -> Path:
    if not patch:
        raise InputError(f"The workspace has no change to record in {path}.")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(patch)
    return path


def _write_report(path: Path, workspace: Path) -> Path:
    text = read_text(workspace / REPORT)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    return path
