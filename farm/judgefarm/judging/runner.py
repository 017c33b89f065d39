"""One case in, one verdict out: has a slot inspect the candidate, and compares it with baselines.

A slot inspects one tree at a time and knows of no other. That keeps a candidate's code apart from
the reference, and lets all slots share what is known about a base.
"""

import threading
import time
from collections.abc import Iterator
from itertools import chain

from judgefarm.judging.blame import inspect_candidate
from judgefarm.judging.inspection import Findings, Inspection
from judgefarm.judging.job import Inspector, Job, failed, passed, skipped
from judgefarm.judging.regression.baselines import Baseline, BaselineCache, BaselineError
from judgefarm.judging.regression.page_rules import RULES, Loss, ViewComparison
from judgefarm.judging.regression.survey import views_of
from judgefarm.judging.steps import end_steps
from judgefarm.model.regression import PREFIX, Regression
from judgefarm.model.specs import is_spec
from judgefarm.model.verdict import CheckpointResult, Verdict


class CaseRunner:
    def __init__(self, inspector: Inspector, cache: BaselineCache) -> None:
        self._inspector = inspector
        self._cache = cache

    def judge(self, job: Job, cancelled: threading.Event) -> Verdict:
        began = time.monotonic()
        verdict = _CaseJudging(job, self._inspector, self._cache, cancelled).verdict()
        end_steps(job.evidence, verdict)
        return verdict.model_copy(update={"duration_s": round(time.monotonic() - began, 3)})

    def close(self) -> None:
        self._inspector.close()


class _CaseJudging:
    def __init__(
        self, job: Job, inspector: Inspector, cache: BaselineCache, cancelled: threading.Event
    ) -> None:
        self._job = job
        self._inspector = inspector
        self._cache = cache
        self._cancelled = cancelled
        self._base = self._baseline("base", job.case.candidate.base)

        regression = job.case.regression
        self._views = views_of(regression.pages) if regression else ()
        self._app_checks = regression.app_checks if regression else ()
        self._specs = regression.specs if regression else ()

        self._evidence_from: Inspection | None = None

    def verdict(self) -> Verdict:
        source = self._job.case.source and self._baseline("source", self._job.case.source)
        self._footprints = source.footprints(self._app_checks) if source else {}
        self._found = self._inspect_candidate(
            Inspection(
                runs_checkpoints=True,
                base_passes=self._base.checkpoints_known_to_pass(),
                views=self._views,
                app_checks=self._app_checks,
                specs=self._specs,
                footprints=self._footprints,
            )
        )
        job, own = self._job, self._found.verdict
        if job.case.trial or not own.score:
            return own
        try:
            verdict = self._with_regression_checks() if own.status == "pass" else self._scored()
        except BaselineError as problem:
            # A failure stands, unless another try may yet give it its score.
            if own.status == "fail" and problem.fault in ("task", "exception"):
                return own.model_copy(update={"score": 0.0})
            verdict = job.error(problem.fault, str(problem), self._own_results)
        return verdict.model_copy(update={"checkpoints_s": own.checkpoints_s})

    @property
    def _own_results(self) -> list[CheckpointResult]:
        return [each for each in self._found.results if not each.name.startswith(PREFIX)]

    def _with_regression_checks(self) -> Verdict:
        regression = self._job.case.regression
        verdict = self._job.conclude([*self._own_results, *self._regression_results(regression)])
        if self._evidence_from:
            self._inspect(self._evidence_from)
        broke = verdict.first_failed
        if broke and regression and regression.ignores_base and not self._worked_before(broke):
            return verdict
        return verdict.model_copy(update={"broke": broke})

    def _worked_before(self, check: str) -> bool:
        if (name := check.removeprefix(PREFIX)) in self._specs:
            return name in self._base.passed_specs(self._specs)
        return name not in self._app_checks or self._base.holds(check)

    def _scored(self) -> Verdict:
        """Returns a failure, with its partial score only if nothing that worked is broken."""
        own = self._found.verdict
        failures = (each.name for each in self._own_results if each.status == "fail")
        broke = next(filter(self._base.passes, failures), None)
        if not broke and self._found.is_complete:
            checks = self._job.case.regression
            # A fix of one fault in several has broken nothing by leaving the others.
            checks = checks and checks.model_copy(update={"ignores_base": False})
            results = self._regression_results(checks)
            if not (broke := next((each.name for each in results if each.status == "fail"), None)):
                return own
        return own.model_copy(update={"score": 0.0, "broke": broke})

    def _regression_results(self, regression: Regression | None) -> Iterator[CheckpointResult]:
        """Yields results up to the first failure. A check that is not required is `skipped`."""
        if regression:
            kinds = (self._page_results, self._app_results, self._spec_results)
            for result in chain.from_iterable(kind(regression) for kind in kinds):
                yield result
                if result.status == "fail":
                    return

    def _page_results(self, regression: Regression) -> Iterator[CheckpointResult]:
        if not self._views:
            return
        # Even where the candidate ran away, the fault is ours if the base does so too.
        self._base.surveys(self._views)
        if len(self._found.surveys) < len(self._views):
            yield self._found.results[-1]
        for name in regression.page_checks:
            if loss := self._first_loss(regression, name):
                so_far = self._views[: self._views.index(loss.view) + 1]
                views = tuple(view for view in so_far if view.page == loss.view.page)
                self._evidence_from = Inspection(views=views, is_for_evidence=True)
                yield failed(PREFIX + name, loss.expected, loss.observed)
            else:
                yield passed(PREFIX + name)

    def _first_loss(self, regression: Regression, check: str) -> Loss | None:
        def against(*baselines: Baseline) -> Loss | None:
            good = (baseline.surveys(self._views) for baseline in baselines)
            views = [
                ViewComparison(own, others, regression.open_texts)
                for own, *others in zip(self._found.surveys, *good, strict=True)
            ]
            return next(RULES[check](views), None)

        def shows_anything(baseline: Baseline) -> bool:
            return any(each.texts or each.controls for each in baseline.surveys(self._views))

        # The reference can only make a loss acceptable, so most cases never need it.
        if not against(self._base):
            return None
        reference = self._baseline("reference", regression.reference)
        if shows_anything(self._base) and not shows_anything(reference):
            raise BaselineError("task", "The reference cannot be checked: all its pages are blank.")
        return against(self._base, reference)

    def _app_results(self, regression: Regression) -> Iterator[CheckpointResult]:
        reference = self._baseline("reference", regression.reference)
        baselines = (reference,) if regression.ignores_base else (self._base, reference)
        found = self._found
        for index, check in enumerate(self._app_checks):
            name = PREFIX + check
            if all(each.name != name for each in found.results):
                # The last inspection ended at a check that has turned out not to be required.
                rest = self._app_checks[index:]
                found = self._inspect_further(
                    Inspection(app_checks=rest, footprints=self._footprints)
                )
            result = next((each for each in found.results if each.name == name), found.results[-1])
            if result.status == "pass":
                yield result
            elif found.hung_or_crashed:
                yield result.model_copy(update={"name": name})
            elif all(each.holds(name) for each in baselines):
                self._evidence_from = Inspection(app_checks=(check,), is_for_evidence=True)
                yield result.model_copy(update={"name": name})
            else:
                yield skipped(name)

    def _spec_results(self, regression: Regression) -> Iterator[CheckpointResult]:
        def results_of(found: Findings) -> dict[str, CheckpointResult]:
            own = (each for each in found.results if each.name.startswith(PREFIX))
            return {each.name.removeprefix(PREFIX): each for each in own if is_spec(each.name)}

        required, results = self._specs, results_of(self._found)
        # Most suites pass whole, and then neither baseline is needed.
        if sum(each.status == "pass" for each in results.values()) < len(required):
            on_reference = self._baseline("reference", regression.reference).passed_specs(required)
            required = tuple(name for name in required if name in on_reference)
            on_base = required if regression.ignores_base else self._base.passed_specs(required)
            required = tuple(name for name in required if name in on_base)
        has_failed = any(results[name].status == "fail" for name in required if name in results)
        if not has_failed and not results.keys() >= set(required):
            results = results_of(self._inspect_further(Inspection(specs=required)))
        # Playwright stops at a failure, which need not be the first of these that has no result.
        for name in self._specs:
            if name not in required or name not in results:
                yield skipped(PREFIX + name)
                continue
            if results[name].status == "fail":
                so_far = required[: required.index(name) + 1]
                self._evidence_from = Inspection(specs=so_far, is_for_evidence=True)
            yield results[name]

    def _inspect_further(self, inspection: Inspection) -> Findings:
        found = self._inspect_candidate(inspection)
        if found.verdict.fault:
            raise BaselineError(found.verdict.fault, found.verdict.reason or "")
        return found

    def _baseline(self, role: str, tree: str) -> Baseline:
        return Baseline(role, tree, self._job, self._inspect, self._cache)

    def _inspect_candidate(self, inspection: Inspection) -> Findings:
        return inspect_candidate(self._job, inspection, self._inspect)

    def _inspect(self, inspection: Inspection) -> Findings:
        job = self._job.model_copy(update={"inspection": inspection})
        return self._inspector.inspect(job, self._cancelled)
