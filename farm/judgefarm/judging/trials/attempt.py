"""Makes one attempt of a trial: serves a fresh site, runs the driver, and checks the server."""

import shutil
import subprocess
import time
from contextlib import closing
from pathlib import Path

from judgefarm.judging.checkpoints import fixtures_of, run_checkpoint
from judgefarm.judging.evidence import request_lines
from judgefarm.judging.job import Job, failed, passed
from judgefarm.judging.loading import load_judge, load_stored
from judgefarm.judging.mock_api import PREFIX, MockApi, SiteClock
from judgefarm.judging.proxy import Proxy
from judgefarm.judging.sites import Bundle
from judgefarm.judging.steps import logged_steps, save_steps
from judgefarm.judging.trials.driver import DriverResult, drive
from judgefarm.judging.trials.recorder import Recorder
from judgefarm.model.errors import SetupError
from judgefarm.model.steps import Steps
from judgefarm.model.tree import Tree
from judgefarm.model.trial import ARCHIVE, ENDS
from judgefarm.model.verdict import CheckpointResult, Verdict
from judgefarm.sandbox.processes import Killed
from judgefarm.store.content import Content
from judgefarm.toolchain.toolchain import Toolchain
from judgefarm_kit import Api
from judgefarm_kit.clock import Clock
from judgefarm_kit.messages import Reply, Request
from judgefarm_kit.stage import Stage, current_stage
from judgefarm_kit.steps import Step
from judgefarm_kit.traffic import Traffic

# A driver may end the moment it has pressed the last button.
QUIET_S, MAX_WAITS = 0.4, 8
# The heading of the steps before the first checkpoint. No checkpoint's name has a space.
DRIVER_STEPS = "the driver"


class TrialAttempt:
    def __init__(self, job: Job, toolchain: Toolchain, scratch: Path) -> None:
        assert job.case.trial
        self._job, self._trial = job, job.case.trial
        self._toolchain, self._scratch = toolchain, scratch
        self._content = Content(job.content)
        self._start = round(job.case.settings.start.timestamp() * 1000)
        self._began = time.monotonic()
        self._clock = Clock(self._start)
        self._pages = Bundle(self._content.tree(job.case.candidate.base))
        self._traffic = Traffic(self._serve, self._now)
        self._backend: MockApi | Recorder = Recorder()
        self._stage = Stage("", self._clock, self._traffic)

    def run(self) -> Verdict:
        case, trial = self._job.case, self._trial
        if case.mock_api:
            package = load_stored(self._content, case.mock_api, self._scratch)
            self._backend = MockApi(package, case.settings.scenario, SiteClock(self._clock))
        folder = Path(trial.folder) if trial.folder else self._unpack_driver()
        proxy = Proxy(self._traffic.handle)
        url = f"{proxy.address}/"
        driving = drive(folder, self._toolchain, case.task, trial.goal, url, trial.seconds)
        log = self._stage.log
        log.begin_checkpoint(DRIVER_STEPS)
        log.note(Step("action", f"give {trial.driver} the goal: {trial.goal}"))
        with closing(proxy), driving as result:
            self._now()
            log.note(Step("action", f"the driver is done: {result.failure or 'it exited with 0'}"))
            self._await_quiet()
            self._traffic.close()
            requests = request_lines(self._traffic.log, self._start)
            self._save_evidence(result.logs | {"requests.log": requests})
            verdict = self._conclude(result)
            if verdict.status == "fail" and result.browser:
                if result.browser.was_killed:
                    raise Killed("the browser was killed")
                self._save_evidence({"screenshot.png": result.browser.screenshot() or b""})
        return verdict.model_copy(update={"call_seconds": result.call_seconds})

    def _conclude(self, result: DriverResult) -> Verdict:
        """Returns the verdict, and keeps the steps unless it is a pass."""
        token, has_passed = current_stage.set(self._stage), False
        try:
            verdict = self._job.conclude(self._check(result))
            has_passed = verdict.status == "pass"
            return verdict
        finally:
            current_stage.reset(token)
            if not has_passed:
                start = (
                    f"site {self._job.case.task}, condition {self._trial.condition}, in wall time"
                )
                steps = logged_steps(self._stage, self._start)
                save_steps(self._job.evidence, Steps(start, tuple(steps.values())))

    def _check(self, result: DriverResult) -> list[CheckpointResult]:
        if result.exclusion_reason:
            raise SetupError(result.exclusion_reason)
        self._traffic.raise_crash()
        judge = load_judge(self._content.tree(self._job.case.judge), self._scratch)
        arguments = {
            "api": lambda: Api(self._stage, self._backend.data),
            "fixtures": lambda: fixtures_of(judge),
        }
        results: list[CheckpointResult] = []
        for name in self._job.case.settings.checkpoints:
            self._stage.log.begin_checkpoint(name)
            results.append(run_checkpoint(judge, name, arguments))
            if results[-1].status == "fail":
                break
        wanted = f"a driver that ends in good order within {self._trial.seconds:g} s"
        return [*results, failed(ENDS, wanted, result.failure) if result.failure else passed(ENDS)]

    def _now(self) -> int:
        """Moves the site's clock on and returns it, since a driver works in real time."""
        self._clock.now = self._start + round((time.monotonic() - self._began) * 1000)
        return self._clock.now

    def _serve(self, request: Request) -> Reply:
        return (self._backend if request.path.startswith(PREFIX) else self._pages).serve(request)

    def _await_quiet(self) -> None:
        for _ in range(MAX_WAITS):
            seen = len(self._traffic.log)
            time.sleep(QUIET_S)
            if len(self._traffic.log) == seen:
                return

    def _unpack_driver(self) -> Path:
        """Unpacks the driver afresh for each attempt, since it may write to its folder."""
        shutil.rmtree(folder := self._scratch / "driver", ignore_errors=True)
        self._content.tree(self._job.case.candidate.changes).write(folder)
        if (folder / ARCHIVE).exists():
            subprocess.run(["tar", "-xzf", ARCHIVE], cwd=folder, check=True)
        return folder

    def _save_evidence(self, files: dict[str, bytes]) -> None:
        Tree(files).only(name for name in files if files[name]).write(self._job.evidence)
