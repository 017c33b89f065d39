"""What runs in a slot's process: it keeps a browser and a bundler warm, and classifies faults."""

import errno
import shutil
import traceback
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import takewhile
from pathlib import Path

from judgefarm.judging.attempt import Attempt, BuildRefused
from judgefarm.judging.bundler import Bundler
from judgefarm.judging.chrome import Chrome
from judgefarm.judging.commands import CommandBuilder
from judgefarm.judging.deadline import DeadlinePassed, interrupted_after
from judgefarm.judging.engine import engine_digest
from judgefarm.judging.inspection import Cause, Findings, Suspicion
from judgefarm.judging.job import MIN_FREE_BYTES, Job, failed
from judgefarm.judging.loading import is_loaded
from judgefarm.judging.watchdog import TooSlow, Watchdog
from judgefarm.model.app import runs_commands
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.task import BUILT_IN
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import CheckpointResult, Verdict
from judgefarm.sandbox.processes import Crashed, Killed
from judgefarm.store.content import Content
from judgefarm.toolchain.inventory import find_damage
from judgefarm.toolchain.toolchain import Toolchain
from judgefarm_kit.browser.connection import BrowserLost, PageCrashed
from judgefarm_kit.browser.scripts import load_scripts
from judgefarm_kit.traffic import ServerFault
from judgefarm_kit.unmet import Runaway

MAX_BUNDLERS = 3
# An `OSError` is the machine's, such as a full disk or a fixture that is missing.
HARNESS_FAULTS = (BrowserLost, DeadlinePassed, InputError, Killed, OSError, ServerFault, SetupError)


class Slot:
    def __init__(self, toolchain: Toolchain, scratch: Path, app_uid: int | None = None) -> None:
        """`app_uid` is the user who runs a command app's commands in a throwaway container."""
        self._app_uid = app_uid
        self._toolchain = toolchain
        self._scratch = scratch
        # The scripts are read now, so that the hash is that of the code which this process runs.
        self._engine = engine_digest()
        load_scripts()
        self._running: tuple[Chrome, Watchdog] | None = None
        self._bundlers: dict[str, Bundler] = {}

    def inspect(self, job: Job) -> Findings:
        if job.case.inputs(self._engine) != job.inputs:
            reason = "judgefarm's own code changed during the batch; run it again."
            return Findings(verdict=job.error("setup", reason))
        if job.case.trial:
            return Findings(verdict=self._run_trial(job))
        attempt = Attempt(job, self._scratch)
        problem: BaseException | None = None
        try:
            with interrupted_after(job):
                self._run(job, attempt)
        except (Exception, DeadlinePassed) as error:
            problem = error
            # It may be in the middle of a build, whose reply must not reach the next case.
            if len(attempt.results) < len(BUILT_IN) and not isinstance(error, BuildRefused):
                self._drop_bundler(job)
        problem = self._browser_failure() or problem
        problem = self._machine_fault(job) or problem

        results, suspicion = attempt.results, None
        verdict = job.conclude([each for each in results if each.name in job.case.checkpoints])
        if problem:
            error_verdict = _error(job, results, problem)
            suspicion = _suspicion(attempt, problem)
            # What follows a failure only decides its score, so the page cannot undo it there.
            if attempt.failure_stands and (suspicion or error_verdict.fault == "exception"):
                suspicion = None
            else:
                verdict = error_verdict
                results = list(takewhile(lambda each: each.name != attempt.running, results))
        return Findings(
            verdict=verdict.model_copy(update={"checkpoints_s": round(attempt.checkpoints_s, 3)}),
            results=tuple(results),
            surveys=tuple(attempt.surveys),
            footprints=attempt.footprints,
            is_complete=not problem,
            suspicion=suspicion,
        )

    def _run_trial(self, job: Job) -> Verdict:
        # Only trials need its libraries.
        from judgefarm.judging.trials.attempt import TrialAttempt

        try:
            verdict = TrialAttempt(job, self._toolchain, self._scratch).run()
        except Exception as error:
            verdict = _error(job, (), error)
        return _error(job, (), fault) if (fault := self._full_disk()) else verdict

    def _run(self, job: Job, attempt: Attempt) -> None:
        configuration = Content(job.content).tree(job.case.app)
        if not runs_commands(configuration):
            attempt.run(self._bundler(job, configuration), *self._browser())
            return
        with closing(CommandBuilder(configuration, job.installed, self._app_uid)) as commands:
            needs_logs = True
            try:
                attempt.run(commands, *self._browser())
                needs_logs = attempt.has_failed or job.inspection.is_for_evidence
            finally:
                if job.inspects_candidate and needs_logs:
                    commands.save_logs(job.evidence)

    def _browser(self) -> tuple[Chrome, Watchdog]:
        self._browser_failure()
        if self._running is None:
            assert self._toolchain.browser
            chrome = Chrome(self._toolchain.browser, headed=self._toolchain.headed)
            self._running = chrome, Watchdog(chrome.connection)
        return self._running

    def _browser_failure(self) -> Exception | None:
        """Returns what broke the browser, if anything did. The next inspection gets a new one."""
        if self._running is None:
            return None
        chrome, watchdog = self._running
        watchdog.check_services()
        try:
            chrome.check()
        except (BrowserLost, Runaway) as failure:
            self._running = None
            chrome.close()
            return failure
        return None

    def _machine_fault(self, job: Job) -> SetupError | None:
        """Returns a fault that makes a good page misbehave, so that no finding counts."""
        # In a throwaway container, the app works in its installation.
        if not self._app_uid and (damage := find_damage(job.installed)):
            self._drop_bundler(job)
            return SetupError(f"{damage} Run `judgefarm doctor --fix`.")
        return self._full_disk()

    def _full_disk(self) -> SetupError | None:
        if shutil.disk_usage(self._scratch).free < MIN_FREE_BYTES:
            return SetupError(f"The disk that holds {self._scratch.parent} is full.")
        return None

    def _bundler(self, job: Job, configuration: Tree) -> Bundler:
        app, mode = job.case.app, job.case.settings.mode
        bundler = self._bundlers.pop(app, None)
        if bundler and bundler.mode != mode:
            bundler.close()
        if bundler is None or bundler.mode != mode:
            bundler = Bundler(
                self._scratch / f"app-{app[:16]}",
                self._toolchain.node,
                job.installed,
                configuration,
                mode,
                "whole" if self._toolchain.environment.mode == "cold" else "judged",
            )
        if len(self._bundlers) >= MAX_BUNDLERS:
            self._bundlers.pop(next(iter(self._bundlers))).close()
        self._bundlers[app] = bundler
        return bundler

    def _drop_bundler(self, job: Job) -> None:
        if bundler := self._bundlers.pop(job.case.app, None):
            bundler.close()


def _suspicion(attempt: Attempt, problem: BaseException) -> Suspicion | None:
    """Returns what the candidate may have caused, by the exception's class and never its text."""
    cause: Cause
    if isinstance(problem, Runaway):
        cause = "slowness" if isinstance(problem, TooSlow) else "limit"
        expected, observed = problem.expected, problem.observed
    elif isinstance(problem, BuildRefused):
        cause, expected, observed = "build", problem.expected, problem.observed
    elif isinstance(problem, PageCrashed | Crashed):
        cause, expected, observed = "crash", "an app that keeps running", str(problem)
    elif isinstance(problem, HARNESS_FAULTS) or attempt.running in BUILT_IN:
        return None
    else:
        cause, expected = "exception", "a page that the judge can read, as it can the reference's"
        observed = _describe(problem)
    return Suspicion(
        result=failed(attempt.running, expected, observed),
        cause=cause,
        may_be_chance=problem.may_be_chance if isinstance(problem, Runaway) else True,
        is_in_tour=attempt.is_in_tour,
    )


def _error(job: Job, results: Sequence[CheckpointResult], problem: BaseException) -> Verdict:
    if isinstance(problem, Killed | BrowserLost):
        return job.error("killed", str(problem), results)
    if isinstance(problem, SetupError):
        return job.error("setup", str(problem), results)
    if isinstance(problem, TooSlow | DeadlinePassed):
        return job.error("deadline", str(problem), results)
    if isinstance(problem, InputError | Runaway | BuildRefused):
        return job.error("task", str(problem), results)
    if isinstance(problem, OSError) and problem.errno == errno.ENOSPC:
        return job.error("setup", f"The disk that holds {job.evidence.parent} is full.")
    if job.inspects_candidate:
        with suppress(OSError):
            job.evidence.mkdir(parents=True, exist_ok=True)
            (job.evidence / "traceback.log").write_text(
                "".join(traceback.format_exception(problem)), "utf-8", "replace"
            )
    return job.error("exception", _describe(problem), results)


def _describe(problem: BaseException) -> str:
    if isinstance(problem, ServerFault) and problem.__cause__:
        problem = problem.__cause__
    frames = traceback.extract_tb(problem.__traceback__)
    loaded = [frame for frame in frames if is_loaded(frame.filename)] or frames
    place = f"{Path(loaded[-1].filename).name}, line {loaded[-1].lineno}"
    return f"{type(problem).__name__}: {problem} ({place})"
