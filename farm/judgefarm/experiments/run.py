"""One arm's go at one task, from an empty sandbox to the files that it leaves."""

from contextlib import AsyncExitStack, suppress
from pathlib import Path

from judgefarm.agents.conversation import Conversation
from judgefarm.agents.prepared import PreparedArm
from judgefarm.agents.prompts import prompts_for
from judgefarm.agents.workspace import read_workspace, serve_mock_api, start_workspace
from judgefarm.catalog.tasks import TaskFolder
from judgefarm.model.experiment import LimitsTable
from judgefarm.model.run import Price
from judgefarm.sandbox.channel import SandboxLost
from judgefarm.sandbox.sandbox import Sandbox


class ActiveRun(Conversation):
    """A run while it goes on."""

    def __init__(
        self, prepared: PreparedArm, task: TaskFolder, limits: LimitsTable, price: Price | None
    ) -> None:
        super().__init__(prepared, limits, price)
        self.task = task
        self.left: dict[str, bytes | None] | None = None
        """The workspace, unless it was lost."""

    async def prepare(self, stack: AsyncExitStack, scratch: Path) -> None:
        """All that comes before the clock starts."""
        task = self.task
        api_port = stack.enter_context(serve_mock_api(task, task.file.agent_scenario, scratch))
        sandbox = await stack.enter_async_context(Sandbox.open(self.prepared.specs[task.id]))
        url = await start_workspace(sandbox, task, api_port)
        await self.enter(sandbox, prompts_for(task, self.prepared.arm.tool_title, url), url)

    async def collect(self) -> None:
        with suppress(SandboxLost):
            await self.stop()
            self.left = await read_workspace(self._sandbox, self.task)
        if self.left is None and self.ending == "finished":
            self.ending, self.cause = "broke", "The workspace was lost before it could be read."
