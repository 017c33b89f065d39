"""Installs every arm of an experiment, and runs its preflight."""

import asyncio
import logging
from contextlib import ExitStack

from judgefarm.agents.preflight import preflight
from judgefarm.agents.prepared import PreparedArm
from judgefarm.agents.presets import SNAPSHOT_CALLS
from judgefarm.agents.scripted.model import ScriptedModel
from judgefarm.agents.scripted.solver import Solver
from judgefarm.experiments.plan import ExperimentPlan
from judgefarm.model.experiment import BrowserCall
from judgefarm.sandbox.secrets import Secrets

log = logging.getLogger(__name__)


def prepare_arms(
    plan: ExperimentPlan, secrets: Secrets, stack: ExitStack
) -> dict[str, PreparedArm]:
    """Returns the arms by name. A missing key is reported before anything is installed.

    Scripted models are served until `stack` closes.
    """
    solvers = {arm.name: Solver(plan.tasks) for arm in plan.arms if plan.is_scripted}
    urls = {name: stack.enter_context(ScriptedModel(s).listening()) for name, s in solvers.items()}
    arms = {arm.name: PreparedArm(arm, secrets, urls.get(arm.name)) for arm in plan.arms}
    tasks = {task.app.name: task for task in plan.tasks}.values()
    for prepared in arms.values():
        prepared.install(plan.tasks)

    presets = {arm.name: arm.tool.preset or "" for arm in plan.arms if arm.tool}
    # All arms read the page or none does, or the script would make one of them look cheaper.
    can_read = all(preset in SNAPSHOT_CALLS for preset in presets.values())
    snapshots = {name: [SNAPSHOT_CALLS[preset]] for name, preset in presets.items() if can_read}

    async def check_all() -> list[BrowserCall | BaseException | None]:
        checks = (preflight(a, [(a.specs[t.id], t) for t in tasks]) for a in arms.values())
        return await asyncio.gather(*checks, return_exceptions=True)

    for (name, prepared), result in zip(arms.items(), asyncio.run(check_all()), strict=True):
        if isinstance(result, BaseException):
            raise result
        if name in solvers and result and (tool := prepared.arm.tool):
            solvers[name].command = tool.name
            solvers[name].visit = [result, *snapshots.get(name, ())]
        versions = ", ".join(f"{part} {each}" for part, each in prepared.versions.items() if each)
        log.info("The arm %s is ready: %s.", name, versions)
    return arms
