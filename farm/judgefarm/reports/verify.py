"""Computes a JSON report again from the rows that it carries."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter, ValidationError

from judgefarm.catalog.problems import explain
from judgefarm.model.batch import BadRow
from judgefarm.model.errors import InputError, JudgefarmError
from judgefarm.model.report import (
    AnyReport,
    ComparisonSettings,
    GradedPrediction,
    GradedVariant,
    PairSettings,
    PredictionSettings,
    SidedRow,
    TrialRow,
)
from judgefarm.model.run import Run
from judgefarm.model.text import decode
from judgefarm.reports.audit import audit_report
from judgefarm.reports.comparison import comparison_report
from judgefarm.reports.first_rules import restate_by_first_rules
from judgefarm.reports.pairs import pair_report
from judgefarm.reports.predictions import prediction_report
from judgefarm.reports.trials import trial_report

NEWEST = {"format": 1, "rules": 2}
KINDS = ("pairs", "predictions", "audit", "trials", "trial-comparison")
# Sums and quantiles differ in their last digits between machines.
TOLERANCE = 1e-9
ABSENT = object()


class _Unsound(JudgefarmError):
    """No report could have been made of these rows or settings."""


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
    if fields.get("kind") not in KINDS or "rows" not in fields:
        raise InputError(f"{name} is JSON, but no report: it needs a known `kind`, and `rows`.")
    return fields


def first_difference(document: dict[str, Any]) -> str | None:
    try:
        report = _recompute(document)
    except (_Unsound, InputError) as error:
        return str(error)
    computed = report.model_dump(mode="json", exclude={"rows"})
    if "rules" not in document:
        restate_by_first_rules(computed, report)
    stated = {name: value for name, value in document.items() if name != "rows"}
    digests = stated.pop("digest", ABSENT), computed.pop("digest")
    found = next(_differences(stated, computed, ""), None)
    if digests[0] == digests[1]:
        return found
    mismatch = f"digest: the report says {_shown(digests[0])}, but its rows hash to {digests[1]}."
    return f"{mismatch} Then {found}" if found else mismatch


def _without_repeats(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two, one reader takes the first and another the last."""
    if len(fields := dict(members)) < len(members):
        ((name, _),) = Counter(name for name, _ in members).most_common(1)
        raise ValueError(f"an object has the field {name!r} twice")
    return fields


def _recompute(document: dict[str, Any]) -> AnyReport:
    def field(name: str, kind: Any) -> Any:
        try:
            return TypeAdapter(kind).validate_python(document.get(name))
        except ValidationError as error:
            problem = error.errors()[0]
            problem["loc"] = (name, *problem["loc"])
            raise _Unsound(explain(problem)) from error

    source = field("source", str)
    if document["kind"] == "audit":
        return audit_report(field("rows", list[GradedVariant]), source)
    if document["kind"] == "trials":
        return trial_report(field("rows", list[TrialRow]), source)
    if document["kind"] == "trial-comparison":
        sided = field("rows", list[SidedRow])
        return comparison_report(sided, field("settings", ComparisonSettings), source)
    if document["kind"] == "predictions":
        rows = field("rows", list[GradedPrediction])
        bad = field("bad_rows", list[BadRow]) if "rules" in document else []
        return prediction_report(rows, bad, field("settings", PredictionSettings), source)
    runs, settings = field("rows", list[Run]), field("settings", PairSettings)
    seen = set()
    for number, run in enumerate(runs):
        if run.place in seen or run.arm not in (settings.baseline, settings.treatment):
            raise _Unsound(f"rows.{number} repeats an earlier row, or is of a third arm.")
        seen.add(run.place)
    return pair_report(runs, settings, source)


def _differences(stated: object, computed: object, path: str) -> Iterator[str]:
    if isinstance(stated, list) and isinstance(computed, list):
        stated, computed = dict(enumerate(stated)), dict(enumerate(computed))
    if isinstance(stated, dict) and isinstance(computed, dict):
        for name in computed | stated:
            sides = stated.get(name, ABSENT), computed.get(name, ABSENT)
            yield from _differences(*sides, f"{path}.{name}" if path else name)
    elif not _agree(stated, computed):
        yield f"{path}: the report says {_shown(stated)}, but its rows give {_shown(computed)}."


def _agree(stated: object, computed: object) -> bool:
    if isinstance(computed, float) and isinstance(stated, float):
        return math.isclose(stated, computed, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return stated == computed and isinstance(stated, bool) == isinstance(computed, bool)


def _shown(value: object) -> str:
    return "nothing" if value is ABSENT else f"{json.dumps(value):.200}"
