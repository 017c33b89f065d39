"""Decides whether a candidate is to blame for what went wrong in its inspection.

A slot cannot tell. A page may spin because the machine is overloaded, a build may fail on a damaged
cache, and a judge may raise through a fault of its own. So a tree that is known to be good is put
through the same on the same slot. If that is healthy and the candidate goes wrong again, it fails.
"""

import time
from collections.abc import Callable

from judgefarm.judging.inspection import Findings, Inspection, Suspicion
from judgefarm.judging.job import Job
from judgefarm.model.regression import PREFIX
from judgefarm.model.specs import is_spec

# A good tree that needs more than this share of the deadline shows a machine that is too slow.
HEALTHY_SHARE = 0.25

Inspect = Callable[[Inspection], Findings]


def inspect_candidate(job: Job, inspection: Inspection, inspect: Inspect) -> Findings:
    """Inspects the candidate, and resolves any suspicion into a failure or an error."""
    found = inspect(inspection)
    if not (suspicion := found.suspicion):
        return found
    name, regression = suspicion.result.name, job.case.regression
    if regression and name != "builds":
        role, tree = "reference", regression.reference
    elif suspicion.cause == "exception":
        return _as_error(found)
    else:
        role, tree = "base", job.case.candidate.base

    began = time.monotonic()
    good = inspect(_suspected_part(inspection, suspicion).model_copy(update={"tree": tree}))
    is_slow = time.monotonic() - began > HEALTHY_SHARE * job.case.settings.limits.deadline_seconds
    if suspicion.cause == "exception" and (good.suspicion or good.verdict.status == "fail"):
        return _as_error(found)
    if fault := good.verdict.fault:
        reason = f"The {role} cannot be checked on this slot: {good.verdict.reason}"
        return _as_error(found, fault=fault, reason=reason)
    if suspicion.cause == "slowness" and is_slow:
        return _as_error(found)
    if suspicion.may_be_chance:
        again = inspect(inspection).suspicion
        if not again or again.result.name != name:
            return _as_error(found, fault="killed")

    results = (*found.results, suspicion.result)
    verdict = job.conclude([each for each in results if each.name in job.case.checkpoints])
    verdict = verdict.model_copy(update={"checkpoints_s": found.verdict.checkpoints_s})
    update = {"verdict": verdict, "results": results, "suspicion": None}
    return found.model_copy(update=update | {"hung_or_crashed": suspicion.cause != "exception"})


def _suspected_part(inspection: Inspection, suspicion: Suspicion) -> Inspection:
    name = suspicion.result.name
    if name == "builds":
        return Inspection()
    if suspicion.cause == "slowness":
        return inspection
    if not name.startswith(PREFIX):
        return Inspection(runs_checkpoints=True)
    if suspicion.is_in_tour:
        return Inspection(views=inspection.views)
    if is_spec(name):
        return Inspection(specs=inspection.specs)
    return Inspection(app_checks=(name.removeprefix(PREFIX),))


def _as_error(found: Findings, **changes: str) -> Findings:
    verdict = found.verdict.model_copy(update=changes)
    return found.model_copy(update={"verdict": verdict, "suspicion": None})
