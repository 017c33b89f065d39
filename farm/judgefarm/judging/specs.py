"""Runs Playwright specs against a build, in a browser of their own and in wall time."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from judgefarm.judging.chrome import Chrome
from judgefarm.judging.job import Job, failed, passed
from judgefarm.judging.proxy import ORIGIN
from judgefarm.judging.session import AppSession
from judgefarm.judging.steps import save_steps
from judgefarm.judging.watchdog import Watchdog
from judgefarm.model.app import SOURCE, additions_of, runs_commands
from judgefarm.model.errors import SetupError
from judgefarm.model.specs import SUITE, suite_of
from judgefarm.model.steps import NOT_MET, LoggedStep, Steps
from judgefarm.model.verdict import CheckpointResult
from judgefarm.sandbox.playwright_test import SpecEvent, SpecRunner
from judgefarm.sandbox.processes import Crashed
from judgefarm.store.content import Content
from judgefarm.toolchain.browser_sandbox import sandbox_flags
from judgefarm.toolchain.dependencies import install_dependencies

EVIDENCE = {"trace": "trace.zip", "screenshot": "screenshot.png"}
# A page can put these words into a message too. That only has its case looked at again.
BROWSER_LOST = re.compile(
    "browserType.launch|Target crashed|Page crashed|browser has been closed|ERR_NETWORK_CHANGED"
    "|[wW]orker process exited unexpectedly"
)


class Specs:
    """A case's suite, in one inspection."""

    def __init__(
        self, job: Job, session: AppSession, chrome: Chrome, watchdog: Watchdog, cleanup: ExitStack
    ) -> None:
        content = Content(job.content)
        judge, configuration = content.tree(job.case.judge), content.tree(job.case.app)
        suite = suite_of(judge)
        assert suite
        self._specs, self._env = suite.specs, additions_of(configuration).env
        self._session, self._chrome, self._watchdog = session, chrome, watchdog
        installed = job.installed
        if runs_commands(configuration):
            # The app's commands can change their own `node_modules`, so the specs have another.
            installed = install_dependencies(configuration.within(SOURCE))
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="specs-")))
        self._runner = SpecRunner(folder, judge.within(SUITE), suite.config, installed)
        self._failure: SpecEvent | None = None

    def run(
        self, names: Sequence[str], scenario: str, *, stops_at_failure: bool
    ) -> dict[str, CheckpointResult]:
        """Runs tests on fresh data, and returns the results of those that ran, in that order."""
        path, wanted = self._chrome.path, {self._specs[name]: name for name in names}
        settings = {"origin": ORIGIN, "browser": path, "isSandboxed": not sandbox_flags(path)}
        with self._session.in_wall_time(scenario) as proxy, self._watchdog.relaxed():
            settings["proxy"] = proxy.address
            events = self._runner.run(
                list(wanted), settings, self._env, stops_at_failure=stops_at_failure
            )
        self._chrome.check()
        failures = [each for each in events if each.kind == "failed"]
        for lost in (e for e in failures if not e.timed_out and BROWSER_LOST.search(e.message)):
            raise Crashed(f"the browser of the specs was lost: {lost.message}")
        self._failure = next(iter(failures), None)
        results = {
            wanted[each.spec]: self._result(wanted[each.spec], each)
            for each in events
            if each.spec in wanted and each.spec and each.kind != "found"
        }
        missing = [name for name in names if name not in results]
        if missing and not self._failure:
            problems = (each.message for each in events if each.kind == "error")
            raise SetupError(f"Playwright did not run {missing[0]}: {next(problems, 'it is gone')}")
        # What a test depends on has failed, such as the project that signs in.
        if self._failure and all(each.status == "pass" for each in results.values()):
            results |= {name: self._result(name, self._failure) for name in missing[:1]}
        return results

    def save_evidence(self, folder: Path, checkpoint: str) -> None:
        """Keeps the steps, the trace and the screenshot of the last run's first failure."""
        if failure := self._failure:
            steps = (
                LoggedStep(
                    checkpoint,
                    each.seconds,
                    each.text,
                    (NOT_MET + each.problem,) if each.problem else (),
                )
                for each in failure.steps
            )
            save_steps(folder, Steps("a Playwright test, in wall time", tuple(steps)))
        files = self._failure.files if self._failure else {}
        for name in files.keys() & EVIDENCE.keys():
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(files[name], folder / EVIDENCE[name])

    def _result(self, name: str, event: SpecEvent) -> CheckpointResult:
        if event.kind == "passed":
            return passed(name)
        return failed(name, f"{event.spec} passes", event.message)
