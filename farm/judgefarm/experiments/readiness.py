"""Gets every arm ready, and tries it."""

import asyncio
import logging
from contextlib import ExitStack

from judgefarm.agents.preflight import PreflightResult, preflight
from judgefarm.agents.prepared import PreparedArm
from judgefarm.agents.presets import READINGS
from judgefarm.agents.scripted.model import ScriptedModel
from judgefarm.agents.scripted.solver import Solver
from judgefarm.experiments.plan import ExperimentPlan
from judgefarm.model.errors import SetupError
from judgefarm.sandbox.secrets import Secrets

log = logging.getLogger(__name__)


def prepare_arms(
    plan: ExperimentPlan, secrets: Secrets, stack: ExitStack
) -> dict[str, PreparedArm]:
    """A missing key is told before anything is installed. Scripted models end with `stack`."""
    solvers = {arm.name: Solver(plan.tasks) for arm in plan.arms if plan.is_scripted}
    urls = {name: stack.enter_context(ScriptedModel(s).listening()) for name, s in solvers.items()}
    prepared_arms = {arm.name: PreparedArm(arm, secrets, urls.get(arm.name)) for arm in plan.arms}
    tasks = {task.app.name: task for task in plan.tasks}.values()
    for prepared in prepared_arms.values():
        prepared.install(plan.tasks)

    presets = {arm.name: arm.tool.preset or "" for arm in plan.arms if arm.tool}
    # All arms read the page or none does, or the script would make one of them look cheaper.
    can_read = all(preset in READINGS for preset in presets.values())
    readings = {name: READINGS[preset] for name, preset in presets.items() if can_read}

    async def try_out(prepared: PreparedArm) -> PreflightResult:
        findings = [await preflight(prepared, prepared.specs[task.id], task) for task in tasks]
        return findings[0]

    async def try_all() -> list[PreflightResult | BaseException]:
        return await asyncio.gather(*map(try_out, prepared_arms.values()), return_exceptions=True)

    for (name, prepared), found in zip(prepared_arms.items(), asyncio.run(try_all()), strict=True):
        if isinstance(found, SetupError):
            problem = secrets.redact_text(str(found))
            raise SetupError(f"The arm {name!r} failed its preflight; nothing was spent. {problem}")
        if isinstance(found, BaseException):
            raise found
        prepared.versions = found.versions
        if name in solvers and found.opening:
            solvers[name].visit = [found.opening, *filter(None, [readings.get(name)])]
        versions = ", ".join(f"{part} {said}" for part, said in found.versions.items() if said)
        log.info("The arm %s is ready: %s.", name, versions)
    return prepared_arms
