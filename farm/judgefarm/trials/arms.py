"""An arm of an experiment as a driver."""

import asyncio
import logging
from dataclasses import replace
from pathlib import Path

from judgefarm.agents.arms import arm_of
from judgefarm.agents.preflight import preflight
from judgefarm.agents.prepared import PreparedArm
from judgefarm.catalog.toml import read_toml
from judgefarm.model.errors import InputError, SetupError, suggest
from judgefarm.model.experiment import ExperimentFile
from judgefarm.model.run import price_of
from judgefarm.model.tree import Tree
from judgefarm.model.trial import DriverCommand
from judgefarm.sandbox.secrets import Secrets
from judgefarm.sandbox.software import Origin, Software
from judgefarm.trials.driver import Driver
from judgefarm.trials.programs.arm import INSTALLED, Installed

log = logging.getLogger(__name__)

COMMAND = ("{python}", "-P", "-m", "judgefarm.trials.programs.arm", "{folder}/arm.json")


def arm_driver(path: Path, name: str, origin: Origin) -> Driver:
    file = read_toml(path, ExperimentFile)
    try:
        if name not in file.arms:
            raise InputError(f"there is no arm {name!r}. {suggest(name, file.arms)}")
        arm = arm_of(name, file, origin)
        price = price_of([arm.agent.model], file.prices)
        if file.limits.run_spend and not price:
            raise InputError(f"`prices`: `run_spend` needs one for the model of the arm {name!r}.")
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if file.limits.total_spend:
        log.warning("`total_spend` limits only `pair`. `run_spend` limits each attempt here too.")

    prepared = PreparedArm(arm, secrets := Secrets(()), None)
    spec = prepared.spec_for(Tree())
    try:
        versions = asyncio.run(preflight(prepared, spec, None)).versions
    except SetupError as error:
        problem = secrets.redact_text(str(error))
        raise SetupError(
            f"The arm {name!r} failed its preflight; nothing was spent. {problem}"
        ) from None
    setup = {"kind": "arm", **arm.setup, **{f"{n}_version": v for n, v in versions.items()}}
    light = replace(
        arm,
        agent_software=Software(arm.agent_software.command),
        tool_software=Software(arm.tool_software.command),
    )
    return Driver(
        name,
        {part: value for part, value in setup.items() if value},
        DriverCommand(command=COMMAND, has_browser=False, is_ours=True),
        {"arm.json": INSTALLED.dump_json(Installed(light, spec, price, file.limits.run_spend))},
        is_synthetic=file.synthetic,
        seconds=file.limits.run_seconds,
    )
