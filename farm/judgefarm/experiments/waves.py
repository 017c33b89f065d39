"""Keeps several pairs in step, so that none is judged or launched again while another is timed.

Otherwise that work would begin as pairs end, and so fall on the slower arm's last steps. Within a
wave, pairs are prepared in turn and start at once: that falls on both arms' first steps alike.
"""

import asyncio

from judgefarm.dispatch.pool import usable_cores


class Waves:
    """A barrier whose jobs may leave. Each meets the others before its launch, and after it."""

    def __init__(self, jobs: int) -> None:
        self._jobs, self._waiting = jobs, 0
        self._all_here = asyncio.Event()
        self.turn_to_prepare = asyncio.Semaphore(max(1, usable_cores() // 2))

    async def meet(self) -> None:
        all_here = self._all_here
        self._waiting += 1
        self._release()
        await all_here.wait()

    def leave(self) -> None:
        self._jobs -= 1
        self._release()

    def _release(self) -> None:
        if self._waiting >= self._jobs:
            self._all_here.set()
            self._waiting, self._all_here = 0, asyncio.Event()
