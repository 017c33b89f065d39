"""A task's files with the running app and a browser, for an agent loop of the user's own."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

from judgefarm.authoring.checkout import check_out
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.errors import SetupError
from judgefarm.model.verdict import Verdict
from judgefarm.sandbox.processes import Killed, ParentDeathGuard
from judgefarm.store.store import Store
from judgefarm.toolchain.toolchain import find_toolchain


class Workspace:
    """What `Client.workspace` returns. Closing it, or the death of this process, removes it."""

    path: Path
    """A git repository with the task's base. Edit its files."""
    url: str
    """The app, which follows the edits, with its own mock API."""
    cdp_url: str
    """The address at which Playwright or another tool connects to a browser that shows the app."""
    prompts: tuple[str, ...]
    """What to tell the agent, one for each round."""

    def __init__(
        self, task: TaskFolder, store: Store, judge: Callable[[Path, bool, float | None], Verdict]
    ) -> None:
        # These import a web server and the kit, which a program that only judges does not need.
        from judgefarm.authoring.serve import ServeOptions, serve_workspace
        from judgefarm.judging.trials.browser import DriverBrowser

        if (toolchain := find_toolchain()).problem:
            raise SetupError(toolchain.problem)
        self._judge = judge
        with ExitStack() as stack:
            guards = stack.enter_context(ExitStack())
            root = Path(tempfile.mkdtemp(prefix="judgefarm-workspace-"))
            stack.callback(shutil.rmtree, root, ignore_errors=True)
            guards.callback(ParentDeathGuard(root).close)
            browser = stack.enter_context(closing(DriverBrowser(toolchain, root)))
            self.path, self.prompts = root / task.id, tuple(task.summary.prompts)
            check_out(task, self.path, store, None)
            options = ServeOptions(task.file.agent_scenario, 0, scratch=root)
            self.url = stack.enter_context(serve_workspace(task, self.path, options)).url
            try:
                browser.open(self.url)
            except Killed as error:
                raise SetupError(f"The workspace is not ready, since {error}.") from error
            self.cdp_url = browser.address
            self._release = weakref.finalize(self, _release, stack.pop_all(), os.getpid())

    def judge(self, *, fresh: bool = False, timeout: float | None = None) -> Verdict:
        """Returns the verdict on the files as they are now. The app and the browser go on."""
        if not self._release.alive:
            raise RuntimeError("This workspace is closed.")
        return self._judge(self.path, fresh, timeout)

    def close(self) -> None:
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _release(opened: ExitStack, owner: int) -> None:
    # A forked child leaves the workspace to its parent.
    if os.getpid() == owner:
        opened.close()
