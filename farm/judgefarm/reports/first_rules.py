"""Lets `verify` check a published report without the field `rules`, by the rules of its day."""

from typing import Any

from judgefarm.model.report import AnyReport
from judgefarm.reports.gates import against_limit
from judgefarm.reports.measures import PASS_RATE


def restate_by_first_rules(fields: dict[str, Any], report: AnyReport) -> None:
    """Changes a report's JSON: gates go by their interval, and only missing tasks are failed."""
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
        for model in (*fields["models"].values(), *(fields["before"] or {}).values()):
            del model["bad_rows"]
            rate, tasks = model["pass_rate"]["rate"] or 0, model["pass_rate"]["tasks"]
            counted = tasks + len(model["missing_tasks"])
            model["pass_rate_with_missing"] = rate * tasks / counted if counted else None
