"""Checks a JSON report by recomputing it from its rows."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from pydantic import TypeAdapter, ValidationError

from judgefarm.catalog.problems import explain
from judgefarm.model.errors import InputError
from judgefarm.model.reports import AnyReport
from judgefarm.model.reports.batches import AuditReport, PredictionReport
from judgefarm.model.reports.pairs import PairReport
from judgefarm.model.reports.rates import RateReport
from judgefarm.model.reports.trials import TrialComparison, TrialReport
from judgefarm.model.text import decode
from judgefarm.reports.audit import audit_report
from judgefarm.reports.comparison import comparison_report
from judgefarm.reports.gates import against_limit
from judgefarm.reports.measures import PASS_RATE
from judgefarm.reports.pairs import pair_report
from judgefarm.reports.predictions import prediction_report
from judgefarm.reports.rates import rate_report
from judgefarm.reports.trials import trial_report

NEWEST = {"format": 1, "rules": 2}
KINDS: dict[str, tuple[type[AnyReport], Callable[..., AnyReport]]] = {
    "pairs": (PairReport, pair_report),
    "runs": (RateReport, rate_report),
    "predictions": (PredictionReport, prediction_report),
    "audit": (AuditReport, audit_report),
    "trials": (TrialReport, trial_report),
    "trial-comparison": (TrialComparison, comparison_report),
}
# Sums and quantiles differ in their last digits between machines.
TOLERANCE = 1e-9
ABSENT = object()


def read_report(content: bytes, name: str) -> dict[str, Any]:
    try:
        document = json.loads(decode(content), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{name} is not a JSON report, such as `judgefarm report --json` prints: {error}."
        ) from error
    fields = document if isinstance(document, dict) else {}
    for part, newest in NEWEST.items():
        if isinstance(version := fields.get(part), int) and version > newest:
            raise InputError(
                f"{name} has {part} {version}; it needs a newer judgefarm than this one."
            )
    if str(fields.get("kind")) not in KINDS or "rows" not in fields:
        raise InputError(f"{name} is JSON, but no report: it needs a known `kind`, and `rows`.")
    return fields


def first_difference(document: dict[str, Any]) -> str | None:
    try:
        report = _recompute(document)
    except InputError as error:
        return str(error)
    computed = report.model_dump(mode="json", exclude={"rows"})
    if "rules" not in document:
        _restate_by_first_rules(computed, report)
    stated = {name: value for name, value in document.items() if name != "rows"}
    digests = stated.pop("digest", ABSENT), computed.pop("digest")
    found = next(_differences(stated, computed, ""), None)
    if digests[0] == digests[1]:
        return found
    mismatch = f"digest: the report says {_quoted(digests[0])}, but its rows hash to {digests[1]}."
    return f"{mismatch} Then {found}" if found else mismatch


def _without_repeats(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuses a repeated field, since some JSON readers take the first and others the last."""
    if len(fields := dict(members)) < len(members):
        ((name, _),) = Counter(name for name, _ in members).most_common(1)
        raise ValueError(f"an object has the field {name!r} twice")
    return fields


def _recompute(document: dict[str, Any]) -> AnyReport:
    kind, compute = KINDS[document["kind"]]
    # A report by the first rules lists no bad rows.
    values = document if "rules" in document else document | {"bad_rows": []}
    types: dict[str, Any] = {name: field.annotation for name, field in kind.model_fields.items()}
    inputs: dict[str, Any] = {}
    for name in ("source", "rows", "bad_rows", "settings"):
        try:
            if name in types:
                inputs[name] = TypeAdapter(types[name]).validate_python(values.get(name))
        except ValidationError as error:
            problem = error.errors()[0]
            problem["loc"] = (name, *problem["loc"])
            raise InputError(explain(problem)) from error
    rows, seen = inputs.pop("rows"), set()
    for number, run in enumerate(rows if kind in (PairReport, RateReport) else ()):
        if run.place in seen or (kind is PairReport and run.arm not in inputs["settings"].arms):
            raise InputError(f"rows.{number} repeats an earlier row, or is of a third arm.")
        seen.add(run.place)
    return compute(rows, **inputs)


def _restate_by_first_rules(fields: dict[str, Any], report: AnyReport) -> None:
    """Rewrites a report's JSON by the rules that held before it had the field `rules`.

    Gates went by their interval alone, and only missing tasks counted as failed.
    """
    del fields["rules"]
    if report.kind == "pairs":
        del fields["pass_rate_with_missing"]
        estimates = {**report.metrics, PASS_RATE: report.pass_difference}
        fields["gates"] = [
            {**dict(gate), "result": against_limit(gate, estimates[gate.metric])}
            for gate in report.settings.gates
        ]
    elif report.kind == "predictions":
        del fields["bad_rows"]
        for result in (*fields["models"].values(), *(fields["before"] or {}).values()):
            del result["bad_rows"]
            rate, tasks = result["pass_rate"]["rate"] or 0, result["pass_rate"]["tasks"]
            counted = tasks + len(result["missing_tasks"])
            result["pass_rate_with_missing"] = rate * tasks / counted if counted else None


def _differences(stated: object, computed: object, path: str) -> Iterator[str]:
    if isinstance(stated, list) and isinstance(computed, list):
        stated, computed = dict(enumerate(stated)), dict(enumerate(computed))
    if isinstance(stated, dict) and isinstance(computed, dict):
        for name in computed | stated:
            sides = stated.get(name, ABSENT), computed.get(name, ABSENT)
            yield from _differences(*sides, f"{path}.{name}" if path else name)
    elif not _agree(stated, computed):
        yield f"{path}: the report says {_quoted(stated)}, but its rows give {_quoted(computed)}."


def _agree(stated: object, computed: object) -> bool:
    if isinstance(computed, float) and isinstance(stated, float):
        return math.isclose(stated, computed, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return stated == computed and isinstance(stated, bool) == isinstance(computed, bool)


def _quoted(value: object) -> str:
    return "nothing" if value is ABSENT else f"{json.dumps(value):.200}"
