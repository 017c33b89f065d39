"""An event loop for mock APIs that tells other threads when it has nothing left to do."""

import asyncio
import selectors
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import anyio.to_thread

# A reply is waited for across a real timer of up to this length. A longer one is a long poll's.
LONGEST_TIMER_S = 2


class _Selector(selectors.DefaultSelector):
    """A loop asks its selector to block exactly when none of its callbacks is ready."""

    def __init__(self, before_blocking: Callable[[float | None], None]) -> None:
        super().__init__()
        self._before_blocking = before_blocking

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if ready := super().select(0):
            return ready
        if timeout != 0:
            self._before_blocking(timeout)
        return super().select(timeout)


class IdleLoop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        super().__init__(_Selector(self._notify))
        self._waiters: list[tuple[threading.Event, Callable[[], bool]]] = []
        self._in_executor: set[asyncio.Future[Any]] = set()
        self._thread_pool: anyio.CapacityLimiter | None = None
        self.create_task(self._find_thread_pool())

    def when_idle(self, event: threading.Event, awaits_timers: Callable[[], bool]) -> None:
        """Sets an event once the loop is idle. Only the loop's own thread may call this."""
        self._waiters.append((event, awaits_timers))

    def await_idle(self) -> None:
        self.call_soon_threadsafe(self.when_idle, is_idle := threading.Event(), lambda: False)
        is_idle.wait()

    def run_in_executor(self, *arguments: Any) -> asyncio.Future[Any]:  # type: ignore[override]
        self._in_executor.add(future := super().run_in_executor(*arguments))
        future.add_done_callback(self._in_executor.discard)
        return future

    async def _find_thread_pool(self) -> None:
        """Finds the pool in which Starlette runs the routes that are plain functions."""
        self._thread_pool = anyio.to_thread.current_default_thread_limiter()

    def _notify(self, timeout: float | None) -> None:
        if self._in_executor or (self._thread_pool and self._thread_pool.borrowed_tokens):
            return
        has_timer = timeout is not None and timeout <= LONGEST_TIMER_S
        for event, awaits_timers in self._waiters:
            if not (has_timer and awaits_timers()):
                event.set()
        self._waiters = [each for each in self._waiters if not each[0].is_set()]


@cache
def shared_loop() -> IdleLoop:
    # Requests come from several threads, and an app's tasks may outlast one.
    loop = IdleLoop()
    threading.Thread(target=loop.run_forever, name="mock-api", daemon=True).start()
    return loop
