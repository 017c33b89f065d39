"""Has an arm's agent operate a site, in a sandbox like that of a paired run."""

import asyncio
import json
import os
import signal
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from judgefarm.agents.arms import Arm
from judgefarm.agents.conversation import Conversation
from judgefarm.agents.prepared import PreparedArm
from judgefarm.agents.prompts import SERVER, site_prompt
from judgefarm.model.errors import ExitStatus, SetupError
from judgefarm.model.experiment import LimitsTable
from judgefarm.model.run import Price
from judgefarm.model.run_record import PROVIDER_ENDINGS
from judgefarm.model.tree import Tree
from judgefarm.model.trial import CALL_SECONDS, RESULT_FILE, TRY_AGAIN
from judgefarm.sandbox.channel import SandboxLost
from judgefarm.sandbox.sandbox import Sandbox
from judgefarm.sandbox.secrets import Secrets
from judgefarm.sandbox.specs import SandboxSpec

NO_LIMIT_S = 10**9


@dataclass(frozen=True)
class InstalledArm:
    """An arm, without the archives that are in its spec by now."""

    arm: Arm
    spec: SandboxSpec
    price: Price | None
    run_spend: float | None


INSTALLED = TypeAdapter(InstalledArm)


async def run_agent(installed: InstalledArm, secrets: Secrets) -> Conversation:
    """Runs the agent until it ends or SIGTERM arrives, which is how the time limit is set."""
    prepared = PreparedArm(installed.arm, secrets, None)
    prepared.specs[os.environ["SITE"]] = installed.spec
    await prepared.renew_login(float(os.environ["TIME_LIMIT"]))
    limits = LimitsTable(run_seconds=NO_LIMIT_S, run_spend=installed.run_spend)
    conversation = Conversation(prepared, limits, installed.price)
    async with Sandbox.open(installed.spec) as sandbox:
        url = await sandbox.url_inside(os.environ["URL"])
        prompt = site_prompt(os.environ["GOAL"], installed.arm.tool, url)
        await conversation.attach(sandbox, [prompt], url)
        task = asyncio.create_task(conversation.run(lambda: None))
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        with suppress(asyncio.CancelledError):
            await task
        with suppress(SandboxLost):
            await conversation.stop()
    return conversation


def main(file: Path) -> int:
    secrets = Secrets(())
    try:
        run = asyncio.run(run_agent(INSTALLED.validate_json(file.read_bytes()), secrets))
    except SetupError as error:
        print(secrets.redact_text(" ".join(str(error).split())))
        return TRY_AGAIN
    measures, prefix = run.measures, f"{SERVER}."
    uses = (use for use in measures.by_tool or () if use.name.startswith(prefix))
    result = {"cost": run.spend, "ending": run.ending, **measures.model_dump(mode="json")}
    result[CALL_SECONDS] = {use.name.removeprefix(prefix): use.seconds for use in uses}
    files = run.logs | {RESULT_FILE: json.dumps(result).encode()}
    Tree({n: secrets.redact(c) for n, c in files.items()}).write(Path(os.environ["OUTPUT"]))
    print(secrets.redact_text(" ".join(f"{run.ending}. {run.cause}".split())))
    if run.ending in PROVIDER_ENDINGS:
        return TRY_AGAIN
    return ExitStatus.OK if run.ending == "finished" else ExitStatus.FAILED


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
