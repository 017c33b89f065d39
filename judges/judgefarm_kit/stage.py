"""Everything that one attempt's pages share: the clock, the traffic, and settling."""

import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from playwright.sync_api import BrowserContext, Error, Frame

from judgefarm_kit.tabs import Tab, Window
from judgefarm_kit.traffic import Traffic
from judgefarm_kit.unmet import Unmet

T = TypeVar("T")

SETTLE_MS = 1000
PATIENCE_MS = 3000
PATIENCE_STEP_MS = 500
# Past this many in one settling, each request costs page time, so that a storm of them ends.
FREE_REQUESTS = 60
REQUEST_COST_MS = 50
MOST_NAVIGATIONS = 30
MOST_ROUNDS_AT_ONE_INSTANT = 50
MOST_LOG_LINES = 2000
NEW_TAB_WAIT_S = 10
GONE = ("context was destroyed", "detached", "Cannot find context")


@dataclass
class Clock:
    """Page time, in milliseconds since the epoch."""

    now: int

    def datetime(self) -> datetime:
        return datetime.fromtimestamp(self.now / 1000, UTC)


class Stage:
    """The harness builds one for each attempt. Judges meet it only through `User` and `Api`."""

    def __init__(
        self,
        origin: str,
        clock: Clock,
        traffic: Traffic,
        new_context: Callable[[dict[str, Any]], BrowserContext],
        scratch: Path,
    ) -> None:
        self.origin = origin
        self.clock = clock
        self.traffic = traffic
        self.scratch = scratch
        self.settle_ms = SETTLE_MS
        self.windows: list[Window] = []
        self.console: list[str] = []
        self.last_used: Window | None = None
        self._new_context = new_context
        self._storm = False

    def open_window(self, **options: Any) -> Window:
        self.windows.append(Window(self._new_context(options), self.clock.now, self._log))
        return self.windows[-1]

    def start_over(self, now: int) -> None:
        """Forget all that has happened, and keep only the first window, as a new one would be."""
        for window in self.windows[1:]:
            window.context.close()
        del self.windows[1:]
        if self.last_used:
            # Requests that wait may occupy every connection.
            self.traffic.start_over()
            self.windows[0].start_over(self.origin)
        self.traffic.start_over()
        self.clock.now, self.settle_ms, self.last_used, self._storm = now, SETTLE_MS, None, False
        self.console.clear()

    def patiently(self, read: Callable[[], T], retry_on: type[Unmet], ms: int = PATIENCE_MS) -> T:
        """Call `read` until it stops raising, while up to `ms` of page time pass."""
        while ms > 0 and self.last_used:
            with suppress(retry_on):
                return read()
            self.settle(min(ms, PATIENCE_STEP_MS), acted=False)
            ms -= PATIENCE_STEP_MS
        return read()

    def settle(self, ms: int | None = None, *, paint: bool = True, acted: bool = True) -> None:
        """Let exactly `ms` of page time pass, answering each request that is not held.

        `paint` waits for real frames where the page changed; `acted` says that it may have.
        """
        end = self.clock.now + (self.settle_ms if ms is None else ms)
        answered: list[str] = []
        # A storm that outlasted the last settling gets no new allowance.
        answers, self._storm = (FREE_REQUESTS + 1) * self._storm, False
        rounds = 0
        for tab in self._tabs():
            tab.navigations = 0
        while True:
            self._await_documents()
            frames = [frame for tab in self._tabs() for frame in tab.page.frames]
            # One document can run ahead by itself; several must keep step.
            alone = len(frames) == 1 and not self.traffic.next_in_line()
            orders = {
                "until": end if alone else self.clock.now,
                "held": self.traffic.held,
                "blocked": self.traffic.blocked,
                "answered": answered,
                "paint": paint,
                "acted": acted,
            }
            if answers > FREE_REQUESTS:
                orders |= {"until": self.clock.now, "blocked": True}
            results = [self._run(frame, orders) for frame in frames]
            states = [state for state in results if state]
            answered, acted = [], False
            self.clock.now = max([self.clock.now, *(int(state["now"]) for state in states)])
            self.traffic.drop([id for state in states for id in state["dropped"]])
            sent = [id for state in states for id in state["requests"]]
            if not self.traffic.admit(sent):
                continue
            self.traffic.raise_crash()

            if exchange := self.traffic.next_in_line():
                answers += 1
                if answers > FREE_REQUESTS:
                    if self.clock.now >= end:
                        self._storm = True
                        return
                    self.clock.now = min(end, self.clock.now + REQUEST_COST_MS)
                self.traffic.answer(exchange)
                answered = [exchange.id]
                continue
            changed = None in results or any(state["interrupted"] for state in states)
            # A message between documents, or a newly held request, needs another round.
            talking = len(frames) > 1 and any(state["busy"] for state in states)
            newly_held = self.traffic.held != orders["held"]
            rounds += 1
            if newly_held or ((changed or talking) and rounds < MOST_ROUNDS_AT_ONE_INSTANT):
                continue
            if self.clock.now < end:
                due = min([end, *(state["next"] for state in states)])
                self.clock.now, rounds = max(self.clock.now + 1, int(due)), 0
                continue
            if paint:
                for tab in self._tabs():
                    tab.hear()
            if not self._await_documents():
                return

    def _tabs(self) -> list[Tab]:
        return [tab for window in self.windows for tab in window.tabs]

    def _run(self, frame: Frame, orders: dict[str, Any]) -> dict[str, Any] | None:
        """Run one document. None if it went away meanwhile."""
        if not frame.url:
            # A lazy frame out of view has no document yet, and evaluating would wait for one.
            return {}
        try:
            state: dict[str, Any] = frame.evaluate("o => window.__judgefarm?.run(o) ?? {}", orders)
        except Error as error:
            browser = frame.page.context.browser
            closed_itself = frame.page.is_closed() and browser and browser.is_connected()
            if closed_itself or any(sign in error.message for sign in GONE):
                return None
            raise
        if state.get("downloads"):
            for window in self.windows:
                window.download_announced |= window.context is frame.page.context
        return state

    def _await_documents(self) -> bool:
        """Wait for navigations and new tabs. Tells whether there were any."""
        waited = False
        give_up = time.monotonic() + NEW_TAB_WAIT_S
        while True:
            tabs = self._tabs()
            for tab in tabs:
                if tab.navigations > MOST_NAVIGATIONS:
                    raise Unmet("a page that comes to rest", "it loads itself again and again")
            for window in self.windows:
                # An announced tab never appears if, say, its address turns out to be a download.
                if window.download_announced or time.monotonic() > give_up:
                    window.tabs_announced = 0
            opening = any(window.tabs_announced > 0 for window in self.windows)
            if not opening and not any(tab.loading for tab in tabs):
                return waited
            waited = True
            # The new document may need a connection that the old one's requests occupy.
            if self.traffic.crowded and self.traffic.admit([]):
                while exchange := self.traffic.next_in_line():
                    self.traffic.answer(exchange)
            self.listen()

    def listen(self, ms: float = 3) -> None:
        """Receive the browser's events for a moment of wall time."""
        window = self.windows[0]
        page = window.current.page
        try:
            page.wait_for_timeout(ms)
        except Error:
            if not page.is_closed():
                raise

    def _log(self, line: str) -> None:
        if len(self.console) < MOST_LOG_LINES:
            self.console.append(line[:2000])


current_stage: ContextVar[Stage] = ContextVar("current_stage")
