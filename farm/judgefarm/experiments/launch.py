"""Starts a pair's runs together, and decides whether it stands."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from pathlib import Path

from judgefarm.experiments.run import ActiveRun
from judgefarm.model.errors import JudgefarmError, SetupError
from judgefarm.model.run_record import Ending

# No fault of the arm's, and no measure of it.
VOID: tuple[Ending, ...] = ("rate limit", "refused", "unanswered")
# A second try would let an arm that hangs or dies now and then show only its good runs.
FINAL: tuple[Ending, ...] = ("time limit", "spend limit", "context limit", "tool died", "crashed")


class NotReady(JudgefarmError):
    """A container or a dev server did not start. No prompt was sent."""


def is_void(runs: Sequence[ActiveRun]) -> bool:
    endings = {run.ending for run in runs}
    return bool(endings.intersection((*VOID, "stopped"))) and not endings.intersection(FINAL)


async def launch(runs: Sequence[ActiveRun], scratch: Path, may_go_on: Callable[[], bool]) -> None:
    """`may_go_on` is asked as the runs spend, and once more at the end."""
    async with AsyncExitStack() as stack:
        for run in runs:
            await run.prepared.renew_login(run.limits.run_seconds)
        preparing = (run.prepare(stack, scratch) for run in runs)
        for problem in filter(None, await asyncio.gather(*preparing, return_exceptions=True)):
            raise NotReady(problem) if isinstance(problem, SetupError) else problem

        def stop_all() -> None:
            for task in going:
                task.cancel()

        def on_spend() -> None:
            if not may_go_on():
                stop_all()

        going = [asyncio.create_task(run.go(on_spend)) for run in runs]
        try:
            pending = set(going)
            while pending:
                done, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
                # What an ended run left running would slow its partners.
                for run, task in zip(runs, going, strict=True):
                    if task in done:
                        if not task.cancelled():
                            task.result()
                        await run.collect()
                endings = {run.ending for run in runs}
                if endings.intersection(VOID) and not endings.intersection(FINAL):
                    stop_all()
        finally:
            stop_all()
            await asyncio.wait(going)
            may_go_on()
