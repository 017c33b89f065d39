"""Copies an app and its tasks into a generated catalog, which then outlasts any change to them."""

from pathlib import Path

import tomlkit

from judgefarm.candidates.patches import make_patch
from judgefarm.catalog import cdn, specs
from judgefarm.catalog.apps import App
from judgefarm.catalog.generated import ORIGIN_PATCH
from judgefarm.catalog.judges import APP_CHECKS
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.record import Record
from judgefarm.model.specs import INDEX_FILE, SUITE
from judgefarm.model.tree import Tree

SOURCE, MOCK_API = "source", "mock-api"


def copy_app(app: App, folder: Path) -> None:
    own = {"source": SOURCE} | ({"mock_api": MOCK_API} if app.mock_api else {})
    left_out = {"repository", "commit", "default", "set_aside"}
    files = {"app.toml": _toml(app.file, left_out, own), **app.source.under(SOURCE).files}
    files |= (app.mock_api or Tree()).under(MOCK_API).files
    if app.regressions:
        checks = app.regressions.tree.files.items()
        files |= {APP_CHECKS.file if path == "judge.py" else path: code for path, code in checks}
    if (pins := app.folder / cdn.PINS_FILE).exists():
        files[cdn.PINS_FILE] = pins.read_bytes()
    Tree(files).changed(_subfolder(app.folder, cdn.FOLDER)).write(folder)
    for path in app.layout.executables:
        (folder / SOURCE / path).chmod(0o755)
    for path, target in app.layout.links.items():
        (link := folder / SOURCE / path).parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target)


def copy_task(task: TaskFolder, folder: Path) -> None:
    """Keeps what makes a task an origin: its settings, its judge, and the app as it solves it."""
    judge = task.judge.tree.files.items()
    files = {p: c for p, c in judge if c and p != INDEX_FILE and not p.startswith(f"{SUITE}/")}
    files["task.toml"] = _toml(task.file, {"variants", "set_aside"}, {})
    files[ORIGIN_PATCH] = make_patch(task.app.source, task.solved)
    Tree(files).changed(_subfolder(task.folder, specs.FOLDER)).write(folder)


def _toml(file: Record, left_out: set[str], changes: dict[str, str]) -> bytes:
    fields = file.model_dump(mode="json", exclude=left_out, exclude_unset=True, exclude_none=True)
    return tomlkit.dumps(fields | changes).encode()


def _subfolder(folder: Path, name: str) -> Tree:
    return Tree.read(folder / name).under(name) if (folder / name).is_dir() else Tree()
