"""Runs an app's Playwright suite with the `@playwright/test` that its lock file names."""

import json
import posixpath
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from judgefarm.model.errors import SetupError
from judgefarm.model.record import Record
from judgefarm.model.specs import Spec
from judgefarm.model.tree import Tree
from judgefarm.sandbox.processes import kill_tree, output_tail
from judgefarm.toolchain.dependencies import link_dependencies
from judgefarm.toolchain.managers import QUIET, path_with
from judgefarm.toolchain.node import NODE

SCRIPTS = Tree.read(Path(__file__).parent / "playwright")
PROGRAMS = ("@playwright/test/cli.js", "playwright/cli.js")


class SpecStep(Record):
    seconds: float
    text: str
    problem: str | None


class SpecEvent(Record):
    """A line that `playwright/reporter.cjs` writes."""

    kind: Literal["found", "passed", "failed", "error"]
    spec: Spec | None = None
    message: str = ""
    files: dict[str, Path] = {}
    """The trace and the screenshot of a failure."""
    steps: tuple[SpecStep, ...] = ()
    timed_out: bool = False


class SpecRunner:
    """A suite's files, laid out in an empty folder."""

    def __init__(self, folder: Path, files: Tree, config: str, node_modules: Path) -> None:
        self._folder = folder = folder.resolve()
        self._root = folder / "suite"
        programs = (node_modules / each for each in PROGRAMS)
        if not (program := next(filter(Path.is_file, programs), None)):
            raise SetupError("The app has specs, but does not depend on @playwright/test.")
        self._program = program
        parent, name = posixpath.split(config)
        self._config = posixpath.join(parent, "judgefarm.config.ts")
        wrapper = SCRIPTS.files["config.ts"].replace(b"./OWN_CONFIGURATION", f"./{name}".encode())
        files.changed(Tree({self._config: wrapper})).write(self._root)
        SCRIPTS.only(["reporter.cjs"]).write(folder)
        link_dependencies(node_modules, self._root)

    def list(self, env: Mapping[str, str]) -> Sequence[SpecEvent]:
        return self._call(["--list", "--pass-with-no-tests"], {"origin": "http://localhost"}, env)

    def run(
        self,
        specs: Sequence[Spec],
        settings: Mapping[str, object],
        env: Mapping[str, str],
        *,
        stops_at_failure: bool,
    ) -> Sequence[SpecEvent]:
        """Runs at least these tests. `settings` are those that `playwright/config.ts` reads."""
        patterns = [_pattern((posixpath.basename(each.file), *each.titles)) for each in specs]
        options = ["--max-failures=1"] if stops_at_failure else []
        return self._call(options, {**settings, "patterns": patterns}, env)

    def _call(
        self, options: Sequence[str], settings: Mapping[str, object], env: Mapping[str, str]
    ) -> Sequence[SpecEvent]:
        folder = self._folder
        events, log, settings_file = (folder / n for n in ("events", "log", "settings.json"))
        places = {"events": events, "root": self._root, "output": folder / "output"}
        places["reporter"] = folder / "reporter.cjs"
        settings_file.write_text(json.dumps({**settings, **places}, default=str), "utf-8")
        events.write_bytes(b"")
        own = {"PATH": path_with(None), "HOME": str(folder), "JUDGEFARM_SPECS": str(settings_file)}
        with log.open("wb") as output:
            process = subprocess.Popen(
                [NODE, self._program, "test", f"--config={self._config}", *options],
                cwd=self._root,
                env=QUIET | dict(env) | own | {"TZ": "UTC", "PWTEST_CACHE_DIR": f"{folder}/cache"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            status = process.wait()
        finally:
            kill_tree(process)
        found = list(map(SpecEvent.model_validate_json, events.read_bytes().splitlines()))
        if status and all(each.kind in ("found", "passed") for each in found):
            problem = f"Playwright ended with status {status}: {output_tail(log.read_bytes())}"
            found.append(SpecEvent(kind="error", message=problem.replace(f"{self._root}/", "")))
        return found


def _pattern(titles: Sequence[str]) -> str:
    """Returns a JavaScript pattern for a test's full title, which has any tags between these."""
    return ".*".join(re.sub(r"[\\^$.*+?()[\]{}|/]", r"\\\g<0>", each) for each in titles)
