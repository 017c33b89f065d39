"""One inspection of a tree: build it, serve it, run the checkpoints and the regression checks."""

import time
from contextlib import ExitStack
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from types import ModuleType

from judgefarm.judging.bundler import Bundler
from judgefarm.judging.checkpoints import Providers, fixtures_of, run_checkpoint
from judgefarm.judging.chrome import Chrome
from judgefarm.judging.commands import CommandBuilder
from judgefarm.judging.deadline import DeadlinePassed
from judgefarm.judging.job import Job, failed, passed
from judgefarm.judging.loading import load_judge
from judgefarm.judging.regression.app_checks import TRACE_SCRIPT, AppChecks
from judgefarm.judging.regression.reach import Footprint, OutlinedBuild
from judgefarm.judging.regression.survey import Survey
from judgefarm.judging.regression.tour import survey
from judgefarm.judging.session import AppSession
from judgefarm.judging.specs import Specs
from judgefarm.judging.watchdog import Watchdog
from judgefarm.model.regression import PREFIX
from judgefarm.model.specs import is_spec
from judgefarm.model.task import REPORT
from judgefarm.model.tree import Tree
from judgefarm.model.verdict import CheckpointResult
from judgefarm.store.content import Content
from judgefarm_kit import Report, Unmet

TOUR = "regression: the tour of the pages"


class BuildRefused(Unmet):
    """The tree does not build, or its server does not start."""


class Attempt:
    def __init__(self, job: Job, scratch: Path) -> None:
        self._job = job
        self._scratch = scratch
        self._content = Content(job.content)
        self.results: list[CheckpointResult] = []
        self.surveys: list[Survey] = []
        self.footprints: dict[str, Footprint] = {}
        self.running = "builds"
        """The checkpoint or regression check that is under way, or that ran last."""
        self.is_in_tour = False
        self.checkpoints_s = 0.0
        self.failure_stands = False
        """Whether a checkpoint has failed, and no fault of the mock API's was behind it."""
        self._saves_evidence = job.inspects_candidate or job.inspection.is_replay
        self._spec_results: dict[str, CheckpointResult] = {}

    @property
    def has_failed(self) -> bool:
        """Whether it has failed at one of the task's checkpoints."""
        own = self._job.case.checkpoints
        return any(result.status == "fail" and result.name in own for result in self.results)

    def run(self, builder: Bundler | CommandBuilder, chrome: Chrome, watchdog: Watchdog) -> None:
        job = self._job
        workspace = self._workspace()
        self.results.append(passed("applies"))
        judge = load_judge(self._content.tree(job.case.judge), self._scratch)

        self._chrome, self._watchdog = chrome, watchdog
        with ExitStack() as cleanup:
            self._cleanup = cleanup
            cleanup.enter_context(watchdog.watching(job.case.settings.limits))
            if isinstance(builder, Bundler):
                is_traced, outlined = job.inspection.is_traced, job.inspection.needs_outline
                builder.start(workspace, is_traced=is_traced, needs_outline=outlined)
            else:
                builder.start(workspace)
            self._session = session = AppSession(job, self._scratch, chrome, cleanup)
            try:
                if isinstance(builder, Bundler):
                    session.site = builder.finish()
                else:
                    session.site = builder.finish(session.serve_api_directly())
            except Unmet as unmet:
                raise BuildRefused(unmet.expected, unmet.observed) from unmet
            self.results.append(passed("builds"))
            try:
                self._inspect(judge, workspace, builder)
                session.stage.traffic.raise_crash()
            except BaseException as error:
                self._save_evidence(is_hurried=isinstance(error, DeadlinePassed))
                raise

    def _workspace(self) -> Tree:
        if tree := self._job.inspection.tree:
            return self._content.tree(tree)
        candidate = self._job.case.candidate
        changes = self._content.tree(candidate.changes)
        return self._content.tree(candidate.base).changed(changes, candidate.deleted)

    def _inspect(
        self, judge: ModuleType, workspace: Tree, builder: Bundler | CommandBuilder
    ) -> None:
        inspection = self._job.inspection
        if inspection.runs_checkpoints:
            report = workspace.files.get(REPORT, b"").decode(errors="replace")
            providers = {"report": lambda: Report(report), "fixtures": lambda: fixtures_of(judge)}
            if not self._run_checkpoints(judge, self._session.providers | providers):
                return
        self._tour()
        self._run_app_checks(builder)
        self._run_regression_specs()
        if inspection.is_for_evidence:
            self._save_evidence()

    def _run_checkpoints(self, judge: ModuleType, providers: Providers) -> bool:
        """Returns whether anything that comes after them can still count."""
        job, session = self._job, self._session
        waiting = list(job.checkpoints)
        began = time.monotonic()
        try:
            while waiting and not self.has_failed:
                self._run_checkpoint(judge, self._begin(waiting.pop(0)), providers)
        finally:
            self.checkpoints_s = time.monotonic() - began
        session.stage.traffic.raise_crash()
        if not self.has_failed:
            return True
        self.failure_stands = True
        self._save_evidence()
        if job.inspection.is_replay or (
            job.inspects_candidate and not job.conclude(self.results).score
        ):
            return False
        # A partial score depends on the later checkpoints too, if the base passes them.
        for name in waiting:
            if self._has_broken_something():
                break
            self._begin(name)
            try:
                if self.results[-1].status == "fail" and not is_spec(name):
                    session.recover()
                self._run_checkpoint(judge, name, providers)
            except Exception as error:
                # It may depend on something that the failed checkpoint was to leave behind.
                self._chrome.check()
                self.results.append(failed(name, "a checkpoint that can be run", repr(error)))
        return not self._has_broken_something()

    def _run_checkpoint(self, judge: ModuleType, name: str, providers: Providers) -> None:
        if not is_spec(name):
            self.results.append(run_checkpoint(judge, name, providers))
            return
        # One run of Playwright takes the following tests along, up to the first that fails.
        scenario = self._job.case.settings.scenario
        while name not in self._spec_results:
            names = [n for n in self._job.checkpoints if is_spec(n) and n not in self._spec_results]
            stops = self._job.inspects_candidate
            self._spec_results |= self._specs.run(names, scenario, stops_at_failure=stops)
        self.results.append(self._spec_results[name])

    @cached_property
    def _specs(self) -> Specs:
        return Specs(self._job, self._session, self._chrome, self._watchdog, self._cleanup)

    def _run_regression_specs(self) -> None:
        names, last = self._job.inspection.specs, self.results[-1]
        if names and not (last.status == "fail" and last.name.startswith(PREFIX)):
            self._begin(PREFIX + names[0])
            found = self._specs.run(names, "default", stops_at_failure=self._job.inspects_candidate)
            self.results += (r.model_copy(update={"name": PREFIX + n}) for n, r in found.items())

    def _has_broken_something(self) -> bool:
        last = self.results[-1]
        return last.status == "fail" and last.name in self._job.inspection.base_passes

    def _tour(self) -> None:
        regression, views = self._job.case.regression, self._job.inspection.views
        if not regression or not views:
            return
        self._begin(regression.names[0], TOUR)
        self.is_in_tour = True
        self._session.start_over()
        for before, view in pairwise((None, *views)):
            assert view
            self._begin(regression.names[0], TOUR)
            self.surveys.append(survey(self._session, view, before))
        self.is_in_tour = False

    def _run_app_checks(self, builder: Bundler | CommandBuilder) -> None:
        inspection, regression = self._job.inspection, self._job.case.regression
        if not regression or not regression.code or not inspection.app_checks:
            return
        module = load_judge(self._content.tree(regression.code), self._scratch)
        checks = AppChecks(module, self._session)
        known = inspection.footprints
        build = builder.outline() if isinstance(builder, Bundler) else None
        if inspection.is_traced:
            self._trace(checks, build)
            return
        for name in inspection.app_checks:
            self._begin(PREFIX + name)
            is_out_of_reach = build and name in known and build.matches(known[name])
            result = passed(name) if is_out_of_reach else checks.run(name)
            self.results.append(result.model_copy(update={"name": self.running}))
            if result.status == "fail":
                return

    def _trace(self, checks: AppChecks, build: OutlinedBuild | None) -> None:
        tab = self._session.tab
        tab.session.send("Page.addScriptToEvaluateOnNewDocument", source=TRACE_SCRIPT)
        for name in self._job.inspection.app_checks:
            self._begin(PREFIX + name)
            if build and (reach := checks.trace(name)):
                self.footprints[name] = build.footprint(reach)

    def _begin(self, name: str, heading: str | None = None) -> str:
        self.running = name
        self._session.stage.log.begin_checkpoint(heading or name)
        self._watchdog.begin_checkpoint()
        return name

    def _save_evidence(self, *, is_hurried: bool = False) -> None:
        """Saves the evidence only once, so that it shows the first failure."""
        if self._saves_evidence:
            self._session.save_evidence(self._job.evidence, is_hurried=is_hurried)
            if is_spec(self.running):
                failures = (each.name for each in self.results if each.status == "fail")
                self._specs.save_evidence(self._job.evidence, next(failures, self.running))
        self._saves_evidence = False
