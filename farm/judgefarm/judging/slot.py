"""A slot from the inside: it keeps a browser and a bundler warm, and decides fail from error."""

import errno
import shutil
import traceback
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import takewhile
from pathlib import Path

from playwright.sync_api import Playwright, sync_playwright

from judgefarm.judging.attempt import Attempt
from judgefarm.judging.bundler import Bundler
from judgefarm.judging.chrome import Chrome
from judgefarm.judging.commands import Commands
from judgefarm.judging.job import LEAST_FREE_BYTES, Findings, Job, engine_digest, failed
from judgefarm.judging.loading import is_loaded
from judgefarm.judging.processes import Killed
from judgefarm.judging.regression.app_checks import trace_script
from judgefarm.judging.regression.tour import survey_script
from judgefarm.model.app import runs_commands
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.task import BUILT_IN
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import CheckpointResult, Verdict
from judgefarm.store.content import Content
from judgefarm.toolchain.toolchain import Toolchain
from judgefarm_kit import Unmet
from judgefarm_kit.tabs import page_script

MOST_BUNDLERS = 3


class Slot:
    def __init__(self, toolchain: Toolchain, scratch: Path, app_uid: int | None = None) -> None:
        """`app_uid` is given in a throwaway container: who runs a command app's commands."""
        self._app_uid = app_uid
        self._toolchain = toolchain
        self._scratch = scratch
        # All are read now, so that the hash is that of the code which this process runs.
        self._engine = engine_digest()
        page_script()
        survey_script()
        trace_script()
        self._playwright: Playwright | None = None
        self._chrome: Chrome | None = None
        self._bundlers: dict[str, Bundler] = {}

    def inspect(self, job: Job) -> Findings:
        found = self.try_once(job)
        # The first time may have been the fault of a browser that had grown old.
        return self.try_once(job) if found.past_limit else found

    def try_once(self, job: Job) -> Findings:
        if job.case.inputs(self._engine) != job.inputs:
            reason = "judgefarm's own code changed during the batch; run it again."
            return Findings(verdict=job.error("setup", reason))
        if job.case.trial:
            return Findings(verdict=self._try_driver(job))
        attempt = Attempt(job, self._scratch)
        problem = None
        try:
            self._run(job, attempt)
        except Exception as error:
            problem = error
            # It may be in the middle of a build, whose answer must not reach the next case.
            if len(attempt.results) < len(BUILT_IN) and job.case.app in self._bundlers:
                self._bundlers.pop(job.case.app).close()

        chrome, breach = self._chrome, None
        if chrome and not chrome.is_healthy():
            chrome.kill()
            self._chrome, breach = None, chrome.breach
            problem = Killed(
                chrome.disturbance or "the browser was killed, or a page's process was"
            )
        results = _breached(attempt, breach) if breach else attempt.results
        verdict = job.conclude([each for each in results if each.name in job.case.checkpoints])
        if problem and not breach:
            faulty = _error(job, results, problem)
            # What follows a failure only decides its score, so an exception there cannot undo it.
            verdict = verdict if attempt.failure_stands and faulty.fault == "exception" else faulty
        verdict = self._disk_error(job) or verdict
        return Findings(
            verdict=verdict.model_copy(update={"checkpoints_s": round(attempt.checkpoints_s, 3)}),
            results=tuple(results),
            surveys=tuple(attempt.surveys),
            footprints=attempt.footprints,
            is_complete=not problem,
            past_limit=breach is not None,
        )

    def _try_driver(self, job: Job) -> Verdict:
        # Only trials need its libraries.
        from judgefarm.judging.trial import TrialAttempt

        try:
            verdict = TrialAttempt(job, self._toolchain, self._scratch).run()
        except Exception as error:
            verdict = _error(job, (), error)
        return self._disk_error(job) or verdict

    def _disk_error(self, job: Job) -> Verdict | None:
        """A browser that cannot write misbehaves in ways that look like the page's fault."""
        if shutil.disk_usage(self._scratch).free < LEAST_FREE_BYTES:
            return job.error("setup", f"The disk that holds {self._scratch.parent} is full.")
        return None

    def _run(self, job: Job, attempt: Attempt) -> None:
        configuration = Content(job.content).tree(job.case.app)
        if not runs_commands(configuration):
            attempt.run(self._bundler(job, configuration), self._browser())
            return
        commands = Commands(configuration, job.installed, self._app_uid, lambda: attempt.back_door)
        with closing(commands):
            is_sound = False
            try:
                attempt.run(commands, self._browser())
                is_sound = not attempt.has_failed and not job.inspection.is_for_evidence
            finally:
                if job.is_of_candidate and not is_sound:
                    commands.save_logs(job.evidence)

    def _browser(self) -> Chrome:
        self._playwright = self._playwright or sync_playwright().start()
        path, headed = self._toolchain.browser, self._toolchain.headed
        assert path
        self._chrome = self._chrome or Chrome(self._playwright, path, headed=headed)
        return self._chrome

    def _bundler(self, job: Job, configuration: Tree) -> Bundler:
        app, mode = job.case.app, job.case.settings.mode
        bundler = self._bundlers.pop(app, None)
        if bundler and bundler.mode != mode:
            bundler.close()
        if bundler is None or not bundler.usable:
            bundler = Bundler(
                self._scratch / f"app-{app[:16]}",
                self._toolchain.node,
                job.installed,
                configuration,
                mode,
                cold=self._toolchain.environment.mode == "cold",
            )
        if len(self._bundlers) >= MOST_BUNDLERS:
            self._bundlers.pop(next(iter(self._bundlers))).close()
        self._bundlers[app] = bundler
        return bundler


def _breached(attempt: Attempt, breach: Unmet) -> list[CheckpointResult]:
    earlier = takewhile(lambda result: result.name != attempt.running, attempt.results)
    return [*earlier, failed(attempt.running, breach.expected, breach.observed)]


def _error(job: Job, results: Sequence[CheckpointResult], problem: Exception) -> Verdict:
    if isinstance(problem, Killed):
        return job.error("killed", str(problem), results)
    if isinstance(problem, SetupError):
        return job.error("setup", str(problem), results)
    if isinstance(problem, InputError):
        return job.error("task", str(problem), results)
    if isinstance(problem, OSError) and problem.errno == errno.ENOSPC:
        return job.error("setup", f"The disk that holds {job.evidence.parent} is full.")
    with suppress(OSError):
        job.evidence.mkdir(parents=True, exist_ok=True)
        (job.evidence / "traceback.log").write_text(
            "".join(traceback.format_exception(problem)), "utf-8", "replace"
        )
    frames = traceback.extract_tb(problem.__traceback__)
    loaded = [frame for frame in frames if is_loaded(frame.filename)] or frames
    place = f"{Path(loaded[-1].filename).name}, line {loaded[-1].lineno}"
    return job.error("exception", f"{type(problem).__name__}: {problem} ({place})", results)
