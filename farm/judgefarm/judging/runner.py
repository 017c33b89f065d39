"""One case in, one verdict out: has a slot inspect the candidate, and compares it with baselines.

A slot inspects one tree at a time and knows of no other. That keeps a candidate's code apart from
the reference, and lets all slots share what is known about a base.
"""

import threading
import time
from collections.abc import Iterator
from functools import cached_property

from judgefarm.judging.job import Findings, Inspection, Inspector, Job, failed, passed, skipped
from judgefarm.judging.regression.baselines import Baseline, BaselineCache, Unchecked
from judgefarm.judging.regression.page_rules import RULES, Loss, ViewComparison
from judgefarm.judging.regression.survey import views_of
from judgefarm.model.regression import PREFIX, Regression
from judgefarm.model.verdict import CheckpointResult, Verdict


class CaseRunner:
    def __init__(self, inspector: Inspector, cache: BaselineCache) -> None:
        self._inspector = inspector
        self._cache = cache

    def judge(self, job: Job, cancelled: threading.Event) -> Verdict:
        began = time.monotonic()
        verdict = _Judging(job, self._inspector, self._cache, cancelled).verdict()
        return verdict.model_copy(update={"duration_s": round(time.monotonic() - began, 3)})

    def close(self) -> None:
        self._inspector.close()


class _Judging:
    def __init__(
        self, job: Job, inspector: Inspector, cache: BaselineCache, cancelled: threading.Event
    ) -> None:
        self._job = job
        self._inspector = inspector
        self._cache = cache
        self._cancelled = cancelled
        self._base = Baseline("base", job.case.candidate.base, job, self._inspect, cache)
        regression = job.case.regression
        self._views = views_of(regression.pages) if regression else ()
        self._app_checks = regression.app_checks if regression else ()
        self._evidence_from: Inspection | None = None

    def verdict(self) -> Verdict:
        job, own = self._job, self._found.verdict
        if job.case.trial or not own.score:
            return own
        try:
            verdict = self._with_regression_checks() if own.status == "pass" else self._scored()
        except Unchecked as problem:
            # A failure stands, unless another try may yet give it its score.
            if own.status == "fail" and problem.fault in ("task", "exception"):
                return own.model_copy(update={"score": 0.0})
            verdict = job.error(problem.fault, str(problem), self._own_results)
        return verdict.model_copy(update={"checkpoints_s": own.checkpoints_s})

    @cached_property
    def _found(self) -> Findings:
        tree = self._job.case.source
        source = Baseline("source", tree, self._job, self._inspect, self._cache) if tree else None
        found = self._inspect(
            Inspection(
                runs_checkpoints=True,
                views=self._views,
                app_checks=self._app_checks,
                footprints=source.footprints() if source else {},
            )
        )
        if source and found.is_complete and any(r.name.startswith(PREFIX) for r in found.results):
            source.note_full_run(self._app_checks)
        return found

    @property
    def _own_results(self) -> list[CheckpointResult]:
        return [each for each in self._found.results if not each.name.startswith(PREFIX)]

    def _with_regression_checks(self) -> Verdict:
        results = [*self._own_results, *self._regression_results()]
        if self._evidence_from and not self._found.past_limit:
            self._inspect(self._evidence_from)
        verdict = self._job.conclude(results)
        return verdict.model_copy(update={"broke": verdict.first_failed})

    def _scored(self) -> Verdict:
        """A failure keeps its partial score only if nothing that worked before is broken."""
        own = self._found.verdict
        failures = (each.name for each in self._own_results if each.status == "fail")
        broke = next((name for name in failures if name in self._base.passed_checkpoints()), None)
        if not broke and self._found.is_complete:
            results = self._regression_results()
            if not (broke := next((each.name for each in results if each.status == "fail"), None)):
                return own
        return own.model_copy(update={"score": 0.0, "broke": broke})

    def _regression_results(self) -> Iterator[CheckpointResult]:
        """Up to the first that fails. One that is not required of this candidate is `skipped`."""
        if not (regression := self._job.case.regression):
            return
        results = {each.name: each for each in self._found.results}
        if self._views:
            # Even where the candidate ran away, the fault is ours if the base does so too.
            self._base.surveys(self._views)
        for name in regression.names:
            if name.removeprefix(PREFIX) in regression.page_checks and name not in results:
                result = self._page_result(regression, name)
            else:
                result = self._app_result(regression, results[name])
            yield result
            if result.status == "fail":
                return

    def _page_result(self, regression: Regression, name: str) -> CheckpointResult:
        def first_loss(*baselines: Baseline) -> Loss | None:
            good = (baseline.surveys(self._views) for baseline in baselines)
            views = [
                ViewComparison(own, others, regression.open_texts)
                for own, *others in zip(self._found.surveys, *good, strict=True)
            ]
            return next(RULES[name.removeprefix(PREFIX)](views), None)

        # The reference can only excuse a loss, so most cases never need it.
        if not first_loss(self._base):
            return passed(name)
        reference = self._reference(regression)
        if self._shows_anything(self._base) and not self._shows_anything(reference):
            raise Unchecked("task", "The reference cannot be checked: all its pages are blank.")
        if not (loss := first_loss(self._base, reference)):
            return passed(name)
        so_far = self._views[: self._views.index(loss.view) + 1]
        views = tuple(view for view in so_far if view.page == loss.view.page)
        self._evidence_from = Inspection(views=views, is_for_evidence=True)
        return failed(name, loss.expected, loss.observed)

    def _app_result(self, regression: Regression, result: CheckpointResult) -> CheckpointResult:
        check = result.name.removeprefix(PREFIX)
        if result.status == "pass" or check not in regression.app_checks:
            return result
        is_required = all(b.holds(result.name) for b in (self._base, self._reference(regression)))
        ran_away = self._found.past_limit and result is self._found.results[-1]
        if not is_required and not ran_away:
            return skipped(result.name)
        self._evidence_from = Inspection(app_checks=(check,), is_for_evidence=True)
        return result

    def _shows_anything(self, baseline: Baseline) -> bool:
        return any(each.texts or each.controls for each in baseline.surveys(self._views))

    def _reference(self, regression: Regression) -> Baseline:
        return Baseline("reference", regression.reference, self._job, self._inspect, self._cache)

    def _inspect(self, inspection: Inspection) -> Findings:
        job = self._job.model_copy(update={"inspection": inspection})
        return self._inspector.inspect(job, self._cancelled)
