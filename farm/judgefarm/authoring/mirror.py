"""Keeps a copy of a workspace that is safe to serve."""

import json
import logging
import threading
from pathlib import Path

from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.paths import is_editable
from judgefarm.candidates.workspaces import read_folder
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.judging.bundler import SCRIPTS
from judgefarm.model.errors import InputError
from judgefarm.model.tree import walk
from judgefarm.model.vite import tree_to_build
from judgefarm.toolchain.dependencies import install_dependencies

log = logging.getLogger(__name__)

# Only hot reloading waits for this. Opening a page updates the copy first.
POLL_S = 0.4


class Mirror:
    """The folder that a Vite app is served from.

    A dev server runs its folder's configuration and packages as the user. So it starts on the
    task's own base, and only then gets the workspace's editable files, the ones that are judged.
    """

    def __init__(self, task: TaskFolder, workspace: Path, folder: Path) -> None:
        self.folder, self.node_modules = folder, install_dependencies(task.configuration)
        self._task, self._workspace = task, workspace
        self._written = tree_to_build(task.base, task.configuration)
        self._stamps: object = None
        self._version = 0
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._poll, daemon=True)
        self._written.write(folder)
        (folder / "node_modules").symlink_to(self.node_modules)

    @property
    def rules(self) -> str:
        """Tells the dev server which files may run, since a style sheet too can name a script."""
        trusted = [self.folder / path for path in self._task.configuration.files]
        rules = {
            "guard": SCRIPTS / "no-code.mjs",
            "trusted": trusted,
            "dependencies": self.node_modules.parent,
        }
        return json.dumps(rules, default=str)

    def follow(self) -> None:
        """Copies the workspace's changes now, and from now on."""
        self.update()
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        if self._thread.is_alive():
            self._thread.join()

    def _poll(self) -> None:
        while not self._closed.wait(POLL_S):
            self.update()

    def update(self) -> int:
        """Copies the workspace's changes, and returns a number that differs for each new state."""
        with self._lock:
            self._update()
            return self._version

    def _update(self) -> None:
        task = self._task
        editable = task.app.file.editable
        try:
            found = ((n, p.lstat()) for n, p in walk(self._workspace) if is_editable(n, editable))
            stamps = [(name, each.st_size, each.st_ctime_ns) for name, each in found]
            if stamps == self._stamps:
                return
            self._stamps = stamps
            changes = read_folder(task.base, self._workspace, editable)
        except PatchRejected as refusal:
            log.warning("The last change is not served: %s.", refusal)
        except (OSError, InputError):
            # An editor was just replacing a file.
            self._stamps = None
        else:
            tree = tree_to_build(changes.applied_to(task.base), task.configuration)
            tree.write_over(self._written, self.folder)
            self._version += tree != self._written
            self._written = tree
