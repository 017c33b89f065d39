"""A long-lived Node process that builds one app's candidates, one after another."""

import json
import os
import shutil
import subprocess
from functools import lru_cache
from pathlib import Path
from typing import Any

from judgefarm.judging.regression.reach import Outline, OutlinedBuild
from judgefarm.judging.sites import Bundle
from judgefarm.model.app import Mode
from judgefarm.model.errors import SetupError
from judgefarm.model.tree import Tree
from judgefarm.sandbox.processes import Crashed, Killed
from judgefarm_kit import Unmet

SCRIPTS = Path(__file__).parent / "vite"


class Bundler:
    """Builds in a folder that holds `workspace/`, its output, and a link to the dependencies."""

    def __init__(
        self,
        folder: Path,
        node: Path,
        node_modules: Path,
        configuration: Tree,
        mode: Mode,
        *,
        cold: bool,
    ) -> None:
        self._folder = folder.resolve()
        self._workspace = self._folder / "workspace"
        self._configuration = configuration
        self.mode = mode
        self._cold = cold
        self._written = configuration
        self._built = Tree()
        self._ready = False
        shutil.rmtree(folder, ignore_errors=True)
        configuration.write(self._workspace)
        (self._workspace / "node_modules").mkdir()
        (folder / "node_modules").symlink_to(node_modules)
        for script in SCRIPTS.glob("*.mjs"):
            shutil.copy(script, folder)
        readable = (self._folder, node_modules.parent)
        self._process = subprocess.Popen(
            [
                node,
                "--permission",
                "--allow-addons",
                "--allow-worker",
                "--no-warnings",
                *(f"--allow-fs-read={path}" for path in readable),
                f"--allow-fs-write={self._folder}",
                self._folder / "main.mjs",
            ],
            cwd=self._workspace,
            env={"NODE_ENV": mode, "NO_COLOR": "1", "TMPDIR": os.fspath(self._folder)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    @property
    def usable(self) -> bool:
        return self._process.poll() is None

    def start(self, workspace: Tree, *, is_traced: bool = False) -> None:
        """Starts a build. The caller can do other work until it calls `finish`."""
        if not self._ready:
            # The configuration is code, so it is loaded before any candidate's file exists.
            if problem := self._receive().get("crash"):
                self.close()
                raise SetupError(f"The app's Vite configuration does not load: {problem}")
            self._ready = True
        tree = workspace.changed(self._configuration)
        before, self._written = self._written, tree
        tree.write_over(before, self._workspace)
        self._send({"command": "build", "isWhole": self._cold, "isTraced": is_traced})

    def finish(self) -> Bundle:
        reply = self._receive()
        if problem := reply.get("crash"):
            raise SetupError(f"The bundler failed: {problem}")
        if problem := reply.get("refusal"):
            raise Unmet("a workspace that builds", problem)
        self._built = Tree.read(self._folder / "bundle").changed(_libraries(reply["libraries"]))
        return Bundle(self._built)

    def outline(self) -> OutlinedBuild | None:
        """Returns the last build's outline, or None if it is too large or cannot be parsed."""
        self._send({"command": "outline"})
        outline = self._receive().get("outline")
        return OutlinedBuild(Outline.model_validate(outline), self._built) if outline else None

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _send(self, message: dict[str, object]) -> None:
        assert self._process.stdin
        try:
            print(json.dumps(message), file=self._process.stdin, flush=True)
        except BrokenPipeError as error:
            raise Killed("the bundler was killed") from error

    def _receive(self) -> dict[str, Any]:
        assert self._process.stdout
        if not (line := self._process.stdout.readline()):
            raise Crashed(f"the bundler ended with status {self._process.wait()}")
        reply: dict[str, Any] = json.loads(line)
        return reply


@lru_cache(maxsize=2)
def _libraries(folder: str | None) -> Tree:
    """Reads a library bundle. Its folder is named after its content, and so never changes."""
    files = Tree.read(Path(folder)).files if folder else {}
    return Tree({f"@libraries/{path}": content for path, content in files.items()})
