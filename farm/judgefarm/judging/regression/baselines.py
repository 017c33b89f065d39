"""How a case's base and reference fare: inspected when first needed, and then remembered."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from itertools import count
from typing import Generic, TypeVar

from judgefarm.judging.inspection import Findings, Inspection
from judgefarm.judging.job import Job
from judgefarm.judging.regression.reach import Footprint
from judgefarm.judging.regression.survey import Survey, View
from judgefarm.model.errors import JudgefarmError
from judgefarm.model.regression import PREFIX
from judgefarm.model.specs import file_of
from judgefarm.model.verdict import Fault

T = TypeVar("T")

# One tree's surveys take about a megabyte.
MAX_SURVEYED_TREES = 96
MAX_OUTCOMES = 20_000
# Tracing the app checks costs as much as running them twice, so it pays only in a batch.
CASE_THAT_TRACES = 3
# The regression checks have a scenario and a viewport of their own.
TASK_SETTINGS = {"scenario", "viewport", "checkpoints", "scored_from"}


class BaselineError(JudgefarmError):
    """An inspection that the verdict depends on could not be made."""

    def __init__(self, fault: Fault, reason: str) -> None:
        super().__init__(reason)
        self.fault = fault


class _LruCache(Generic[T]):
    """A cache of the most recently used values. Several threads may share it."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: OrderedDict[Hashable, T] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
            return self._values.get(key)

    def put(self, key: Hashable, value: T) -> T:
        with self._lock:
            self._values[key] = value
            if len(self._values) > self._size:
                self._values.popitem(last=False)
        return value


class BaselineCache:
    """What the slots of one process have learnt about bases and references."""

    def __init__(self) -> None:
        self.surveys = _LruCache[tuple[Survey, ...]](MAX_SURVEYED_TREES)
        self.passed_checkpoints = _LruCache[frozenset[str]](MAX_OUTCOMES)
        self.holds = _LruCache[bool](MAX_OUTCOMES)
        self.footprints = _LruCache[dict[str, Footprint]](MAX_SURVEYED_TREES)
        self.cases_begun: dict[Hashable, Iterator[int]] = {}


class Baseline:
    """A job's base or reference, or its app's source.

    Its methods raise `BaselineError`, and that is never remembered.
    """

    def __init__(
        self,
        role: str,
        tree: str,
        job: Job,
        inspect: Callable[[Inspection], Findings],
        cache: BaselineCache,
    ) -> None:
        self._role = role
        self._tree = tree
        case = job.case
        self._checkpoints = case.settings.checkpoints
        self._inspect = inspect
        self._cache = cache
        settings = case.settings.model_dump_json(exclude=TASK_SETTINGS)
        self._key = (tree, case.app, case.mock_api, settings, job.environment)
        self._judge_key = (self._key, case.judge, case.settings)
        self._checks_key = (self._key, case.regression and case.regression.code)

    def surveys(self, views: tuple[View, ...]) -> tuple[Survey, ...]:
        key = (self._key, views)
        if (known := self._cache.surveys.get(key)) is not None:
            return known
        return self._cache.surveys.put(key, self._findings(Inspection(views=views)).surveys)

    def checkpoints_known_to_pass(self) -> frozenset[str]:
        """Returns the passed checkpoints if they are cached, without inspecting anything."""
        return self._cache.passed_checkpoints.get((self._judge_key, "")) or frozenset()

    def passes(self, checkpoint: str) -> bool:
        """Runs judge.py's checkpoints, or only one file's specs, since a failing spec is slow."""
        key = (self._judge_key, part := file_of(checkpoint))
        if (known := self._cache.passed_checkpoints.get(key)) is None:
            only = tuple(name for name in self._checkpoints if file_of(name) == part)
            results = self._findings(Inspection(runs_checkpoints=True, only=only)).results
            known = frozenset(result.name for result in results if result.status == "pass")
        return checkpoint in self._cache.passed_checkpoints.put(key, known)

    def holds(self, check: str) -> bool:
        """Whether it passes one of the app's own regression checks, named as in a verdict."""
        key = (self._checks_key, check)
        if (known := self._cache.holds.get(key)) is not None:
            return known
        results = self._findings(Inspection(app_checks=(check.removeprefix(PREFIX),))).results
        return self._cache.holds.put(key, results[-1].status == "pass")

    def passed_specs(self, names: tuple[str, ...]) -> frozenset[str]:
        """Runs these Playwright tests together, since one may depend on another."""
        key = (self._judge_key, names)
        if (known := self._cache.passed_checkpoints.get(key)) is not None:
            return known
        results = self._findings(Inspection(specs=names)).results
        met = frozenset(each.name.removeprefix(PREFIX) for each in results if each.status == "pass")
        return self._cache.passed_checkpoints.put(key, met.intersection(names))

    def footprints(self, checks: tuple[str, ...]) -> dict[str, Footprint]:
        """Returns the app checks' footprints, once enough cases have asked for them."""
        key = self._checks_key
        if next(self._cache.cases_begun.setdefault(key, count(1))) == CASE_THAT_TRACES:
            # Footprints only save time, so no verdict suffers for the lack of them.
            with suppress(BaselineError):
                found = self._findings(Inspection(app_checks=checks, is_traced=True))
                self._cache.footprints.put(key, found.footprints)
        return self._cache.footprints.get(key) or {}

    def _findings(self, inspection: Inspection) -> Findings:
        found = self._inspect(inspection.model_copy(update={"tree": self._tree}))
        verdict, cannot = found.verdict, f"The {self._role} cannot be checked"
        if verdict.fault:
            place = f"at {found.suspicion.result.name}, " if found.suspicion else ""
            raise BaselineError(verdict.fault, f"{cannot}: {place}{verdict.reason}")
        if not found.is_complete:
            raise BaselineError("task", f"{cannot}: its inspection broke off.")
        return found
