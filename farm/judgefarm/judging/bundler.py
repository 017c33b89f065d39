"""Builds one Vite app's candidates, one after another, in a Node process."""

import json
import os
import posixpath
import re
import shutil
import subprocess
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from judgefarm.judging.regression.reach import Outline, OutlinedBuild
from judgefarm.judging.sites import Bundle
from judgefarm.model.app import Mode, additions_of
from judgefarm.model.errors import SetupError
from judgefarm.model.tree import Tree
from judgefarm.model.vite import SCRIPT, own_build, tree_to_build
from judgefarm.sandbox.processes import Crashed, Killed, kill_tree
from judgefarm.toolchain.dependencies import link_dependencies
from judgefarm_kit import Unmet

SCRIPTS = Path(__file__).parent / "vite"
PERMISSIONS = ("--permission", "--allow-addons", "--allow-worker", "--allow-child-process")
# Tailwind 4 reads these natively, past Node's permissions.
SCANNED = re.compile(rb"""(?:@source\s|\bsource\()\s*["']([^"'\n]{0,1000})["']""")

BuildKind = Literal["judged", "whole", "plain"]


class Bundler:
    """Builds in a folder that holds `workspace/`, its output, and a link to the dependencies.

    A plugin may remember what it has seen, or write files. So each build gets a new process and a
    new folder, unless `vite/configuration.mjs` finds that the app has no such plugin.
    """

    def __init__(
        self,
        folder: Path,
        node: Path,
        node_modules: Path,
        configuration: Tree,
        mode: Mode,
        kind: BuildKind,
    ) -> None:
        """`vite/bundle.mjs` explains the kinds."""
        self._folder = folder.resolve()
        self.workspace = self._folder / "workspace"
        self.output = self._folder / "bundle"
        self._node, self._node_modules = node, node_modules
        self._configuration = configuration
        self.mode = mode
        self._kind = kind
        self._process: subprocess.Popen[bytes] | None = None
        self._is_reusable = self._needs_outline = False
        self._outline: dict[str, Any] | None = None
        self._written = self._built = Tree()
        self._refusal: str | None = None

    @property
    def environment(self) -> dict[str, str]:
        own = own_build(self._configuration).env | additions_of(self._configuration).env
        return {"NODE_ENV": self.mode, "NO_COLOR": "1", "TMPDIR": os.fspath(self._folder)} | own

    def start(
        self, workspace: Tree, *, is_traced: bool = False, needs_outline: bool = False
    ) -> None:
        """Starts a build. The caller can do other work until it calls `finish`."""
        self._needs_outline = needs_outline
        tree = tree_to_build(workspace, self._configuration)
        self._refusal = _scan_outside(tree)
        if not (self._is_reusable and self._process and self._process.poll() is None):
            self._refusal = self._refusal or self._configure(tree)
        if not self._refusal:
            before, self._written = self._written, tree
            tree.write_over(before, self.workspace)
            self._send({"command": "build", "kind": self._kind, "isTraced": is_traced})

    def finish(self) -> Bundle:
        reply = {"refusal": self._refusal} if self._refusal else self._receive()
        if not self._is_reusable:
            # The process is gone by the time that the outline is asked for.
            is_needed = self._needs_outline and "refusal" not in reply
            self._outline = self._ask_for_outline() if is_needed else None
            self.close()
        if problem := reply.get("refusal"):
            raise Unmet("a workspace that builds", problem)
        self._built = Tree.read(self.output).changed(_libraries(reply["libraries"]))
        if not any(path.endswith(".html") for path in self._built.files):
            raise Unmet("a workspace that builds", "the build has no HTML page")
        return Bundle(self._built, reply["base"])

    def outline(self) -> OutlinedBuild | None:
        """Returns the last build's outline, if it was asked for and the build could be outlined."""
        if not self._needs_outline:
            return None
        outline = self._ask_for_outline() if self._is_reusable else self._outline
        return OutlinedBuild(Outline.model_validate(outline), self._built) if outline else None

    def lay_out(self, tree: Tree) -> None:
        """Makes the folder anew, with these files in its workspace."""
        shutil.rmtree(self._folder, ignore_errors=True)
        tree.write(self.workspace)
        link_dependencies(self._node_modules, self.workspace)
        (self._folder / "node_modules").symlink_to(self._node_modules)
        # The search for a file's tsconfig.json must not go on into the folders above.
        (self._folder / "tsconfig.json").write_text("{}")
        self._written = tree

    def close(self) -> None:
        process, self._process, self._is_reusable = self._process, None, False
        if process:
            kill_tree(process)

    def _configure(self, tree: Tree) -> str | None:
        """Starts a process, and returns the reason if it cannot load the configuration.

        That is code, and may list the workspace's files. So they are there, but scripts are empty.
        """
        self.close()
        trusted = self._configuration.files
        scripts = [path for path in tree.files if SCRIPT.search(path) and path not in trusted]
        self.lay_out(tree.changed(Tree(dict.fromkeys(scripts, b""))))
        for script in SCRIPTS.glob("*.mjs"):
            shutil.copy(script, self._folder)
        self._process = subprocess.Popen(
            [
                *(self._node, *PERMISSIONS, "--no-warnings"),
                *(f"--allow-fs-read={path}" for path in (self._folder, self._node_modules.parent)),
                f"--allow-fs-write={self._folder}",
                self._folder / "main.mjs",
            ],
            cwd=self.workspace,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # A plain build is made in the command's own process, whose terminal this is.
            stderr=subprocess.DEVNULL if self._kind == "plain" else None,
        )
        options = own_build(self._configuration).model_dump()
        self._send({"command": "configure", "files": list(trusted), "options": options})
        reply = self._receive()
        self._is_reusable = reply.get("isReusable", False)
        return reply.get("refusal")

    def _ask_for_outline(self) -> dict[str, Any] | None:
        self._send({"command": "outline"})
        return self._receive().get("outline")

    def _send(self, message: dict[str, object]) -> None:
        assert self._process and self._process.stdin
        try:
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()
        except BrokenPipeError as error:
            raise Killed("the bundler was killed") from error

    def _receive(self) -> dict[str, Any]:
        assert self._process and self._process.stdout
        if not (line := self._process.stdout.readline()):
            raise Crashed(f"the bundler ended with status {self._process.wait()}")
        reply: dict[str, Any] = json.loads(line)
        if problem := reply.get("crash"):
            raise SetupError(f"The bundler failed: {problem}")
        return reply


def _scan_outside(tree: Tree) -> str | None:
    """Returns a refusal if a file has Tailwind look for class names outside the workspace."""
    for path, content in tree.files.items():
        is_relevant = not SCRIPT.search(path) and b"source" in content
        for found in SCANNED.findall(content) if is_relevant else ():
            pattern = found.decode(errors="replace")
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), pattern))
            if target.startswith(("..", "/")) or re.search(
                r"[*{].*\.\.|node_modules.*\.\.", pattern
            ):
                return f"{path}: The source {pattern} lies outside the workspace"
    return None


@lru_cache(maxsize=2)
def _libraries(folder: str | None) -> Tree:
    """Reads a library bundle. Its folder is named after its content, and so never changes."""
    files = Tree.read(Path(folder)).files if folder else {}
    return Tree({f"@libraries/{path}": content for path, content in files.items()})
