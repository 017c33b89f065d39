"""The folder that `serve` runs a Vite app from.

A dev server runs its folder's configuration and packages as the user. So it starts on the task's
own base, and only then gets the workspace's editable files, which are the ones that are judged.
"""

import logging
import threading
from pathlib import Path

from judgefarm.candidates.diffs import PatchRejected
from judgefarm.candidates.paths import is_editable
from judgefarm.catalog.folders import read_folder
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.errors import InputError
from judgefarm.model.tree import walk
from judgefarm.toolchain.dependencies import install_dependencies

log = logging.getLogger(__name__)

POLL_S = 0.15


class Mirror:
    def __init__(self, task: TaskFolder, workspace: Path, folder: Path) -> None:
        self.folder = folder
        self._task, self._workspace = task, workspace
        self._written = task.base.changed(task.configuration)
        self._stamps: object = None
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep_up, daemon=True)
        self._written.write(folder)
        (folder / "node_modules").symlink_to(install_dependencies(task.configuration))

    def follow(self) -> None:
        """Copy the workspace's changes now, and from now on."""
        self._update()
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        if self._thread.is_alive():
            self._thread.join()

    def _keep_up(self) -> None:
        while not self._closed.wait(POLL_S):
            self._update()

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
            tree = changes.applied_to(task.base).changed(task.configuration)
            tree.write_over(self._written, self.folder)
            self._written = tree
