"""Keeps several pairs in step, so that none is prepared or judged while another is timed.

Otherwise that work would begin as pairs end, and so fall on the slower arm's last steps.
"""

import asyncio


class Waves:
    """A barrier whose jobs may leave. Each meets the others before its runs, and after them."""

    def __init__(self, jobs: int) -> None:
        self._jobs, self._waiting = jobs, 0
        self._all_here = asyncio.Event()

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
