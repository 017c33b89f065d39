"""Makes a driver of an experiment's arm."""

import asyncio
import logging
from dataclasses import replace
from pathlib import Path

from judgefarm.agents.arms import arm_of, prefix_errors
from judgefarm.agents.preflight import preflight
from judgefarm.agents.prepared import PreparedArm
from judgefarm.catalog.toml import read_toml
from judgefarm.model.errors import InputError, suggest
from judgefarm.model.experiment import ExperimentFile
from judgefarm.model.run import price_of
from judgefarm.model.tree import Tree
from judgefarm.model.trial import DriverCommand
from judgefarm.sandbox.secrets import Secrets
from judgefarm.sandbox.software import Origin, Software
from judgefarm.trials.driver import Driver
from judgefarm.trials.programs.arm import INSTALLED, InstalledArm

log = logging.getLogger(__name__)

COMMAND = ("{python}", "-P", "-m", "judgefarm.trials.programs.arm", "{folder}/arm.json")


def arm_driver(path: Path, name: str, origin: Origin) -> Driver:
    file = read_toml(path, ExperimentFile)
    with prefix_errors(path):
        if name not in file.arms:
            raise InputError(f"there is no arm {name!r}. {suggest(name, file.arms)}")
        arm = arm_of(name, file, origin)
        price = price_of([arm.agent.model], file.prices)
        if file.limits.run_spend and not price:
            raise InputError(f"`prices`: `run_spend` needs one for the model of the arm {name!r}.")
    if file.limits.total_spend:
        log.warning("`total_spend` limits only `pair`. `run_spend` limits each attempt here too.")

    prepared = PreparedArm(arm, Secrets(()), None)
    spec = prepared.spec_for(Tree())
    asyncio.run(preflight(prepared, [(spec, None)]))
    agent, tool = Software(arm.agent_software.command), Software(arm.tool_software.command)
    without_archives = replace(arm, agent_software=agent, tool_software=tool)
    installed = InstalledArm(without_archives, spec, price, file.limits.run_spend)
    return Driver(
        name,
        {"kind": "arm"} | {part: value for part, value in prepared.setup.items() if value},
        DriverCommand(command=COMMAND, has_browser=False, is_ours=True),
        {"arm.json": INSTALLED.dump_json(installed)},
        is_synthetic=file.synthetic,
        seconds=file.limits.run_seconds,
    )
