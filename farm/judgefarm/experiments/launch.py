"""Launches a pair: its runs start together, and each leaves the files of its workspace."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, nullcontext, suppress
from pathlib import Path

from judgefarm.agents.conversation import Conversation
from judgefarm.agents.prepared import PreparedArm
from judgefarm.agents.prompts import prompts_for
from judgefarm.agents.workspace import read_workspace, serve_mock_api, start_workspace
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.experiments.waves import Waves
from judgefarm.model.errors import JudgefarmError, SetupError
from judgefarm.model.experiment import LimitsTable
from judgefarm.model.run import Price
from judgefarm.model.run_record import ARM_ENDINGS, PROVIDER_ENDINGS
from judgefarm.sandbox.channel import SandboxLost
from judgefarm.sandbox.sandbox import Sandbox


class NotReady(JudgefarmError):
    """A container or a dev server did not start. No prompt was sent."""


class ActiveRun(Conversation):
    """One arm's run of one task, from an empty sandbox to the files that it leaves."""

    def __init__(
        self, prepared: PreparedArm, task: TaskFolder, limits: LimitsTable, price: Price | None
    ) -> None:
        super().__init__(prepared, limits, price)
        self.task = task
        self.files: dict[str, bytes | None] | None = None
        """The workspace's files once the run has ended, unless they were lost."""

    async def prepare(self, stack: AsyncExitStack, scratch: Path) -> None:
        """Starts the sandbox, the app and its mock API, before the clock starts."""
        task = self.task
        api_port = stack.enter_context(serve_mock_api(task, task.file.agent_scenario, scratch))
        sandbox = await stack.enter_async_context(Sandbox.open(self.prepared.specs[task.id]))
        url = await start_workspace(sandbox, task, api_port)
        if (tool := self.prepared.arm.tool) and tool.is_outside:
            url = await sandbox.url_on_both_sides(url)
        await self.attach(sandbox, prompts_for(task, tool, url), url)

    async def collect(self) -> None:
        with suppress(SandboxLost):
            await self.stop()
            self.files = await read_workspace(self._sandbox, self.task)
        if self.files is None and self.ending == "finished":
            self.ending, self.cause = "broke", "The workspace was lost before it could be read."


def is_discarded(runs: Sequence[ActiveRun]) -> bool:
    """Returns whether a launch was cut short with no arm at fault, and so does not count."""
    endings = {run.ending for run in runs}
    return bool(endings & {*PROVIDER_ENDINGS, "stopped"}) and not endings & ARM_ENDINGS


async def launch(
    runs: Sequence[ActiveRun], scratch: Path, in_budget: Callable[[], bool], waves: Waves | None
) -> None:
    """Runs all at once. `in_budget` is called as they spend, and once more at the end."""
    async with AsyncExitStack() as stack:
        for run in runs:
            await run.prepared.renew_login(run.limits.run_seconds)
        async with waves.turn_to_prepare if waves else nullcontext():
            preparing = (run.prepare(stack, scratch) for run in runs)
            problems = await asyncio.gather(*preparing, return_exceptions=True)
        for problem in filter(None, problems):
            raise NotReady(problem) if isinstance(problem, SetupError) else problem

        def stop_all() -> None:
            for task in tasks:
                task.cancel()

        def on_spend() -> None:
            if not in_budget():
                stop_all()

        tasks = [asyncio.create_task(run.run(on_spend)) for run in runs]
        try:
            pending = set(tasks)
            while pending:
                done, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
                # What an ended run left running would slow its partners.
                for run, task in zip(runs, tasks, strict=True):
                    if task in done:
                        if not task.cancelled():
                            task.result()
                        await run.collect()
                endings = {run.ending for run in runs}
                if endings & PROVIDER_ENDINGS and not endings & ARM_ENDINGS:
                    stop_all()
        finally:
            stop_all()
            await asyncio.wait(tasks)
            in_budget()
