"""Everything that one attempt's pages share: the clock, the traffic, and settling."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import replace
from typing import Any, TypeVar

from judgefarm_kit.browser.connection import Connection, ProtocolError
from judgefarm_kit.browser.window import Browser, Window, WindowOptions
from judgefarm_kit.browser.worlds import PageWorld
from judgefarm_kit.clock import Clock
from judgefarm_kit.page_state import Handshake, PageState
from judgefarm_kit.steps import StepLog
from judgefarm_kit.traffic import Traffic
from judgefarm_kit.unmet import Unmet

T = TypeVar("T")

SETTLE_MS = 1000
RETRY_MS = 3000
RETRY_STEP_MS = 500
# Past this many in one settling, each request costs page time, so that a storm of them ends.
FREE_REQUESTS = 60
REQUEST_COST_MS = 50
MAX_ROUNDS_AT_ONE_INSTANT = 50
NEW_TAB_WAIT_S = 5


class Stage:
    """The shared state of one attempt. Judges meet it only through `User` and `Api`."""

    def __init__(self, origin: str, clock: Clock, traffic: Traffic) -> None:
        self.origin = origin
        self.clock = clock
        self.traffic = traffic
        self.settle_ms = SETTLE_MS
        self.windows: list[Window] = []
        self.console: list[str] = []
        self.last_used: Window | None = None
        self.log = StepLog(clock, traffic)
        self._storm = False
        self._added_at = 0

    def open_first_window(self, browser: Browser, options: WindowOptions) -> Window:
        self._browser = browser
        self.windows.append(Window(browser, options, self.clock, self.console))
        return self.windows[0]

    def open_another_window(self, timezone: str | None, locale: str | None) -> Window:
        first = self.windows[0].options
        options = replace(
            first,
            timezone=timezone or first.timezone,
            locale=locale or first.locale,
            seed=str(len(self.windows)),
        )
        self.windows.append(Window(self._browser, options, self.clock, self.console))
        return self.windows[-1]

    def start_over(self, now: int) -> None:
        """Forgets all that has happened, and keeps only the first window, as if it were new."""
        while len(self.windows) > 1:
            self.windows.pop().close()
        if self.last_used:
            # Requests that wait may occupy every connection.
            self.traffic.start_over()
            self.windows[0].start_over(self.origin)
        self.traffic.start_over()
        self.clock.start_over(now)
        self.settle_ms, self.last_used, self._storm = SETTLE_MS, None, False
        self._added_at = 0
        self.console.clear()
        self.log.start_over()

    def close(self) -> None:
        while self.windows:
            self.windows.pop().close()

    def retry(self, read: Callable[[], T], retry_on: type[Unmet], ms: int = RETRY_MS) -> T:
        """Calls `read` until it stops raising, while up to `ms` of page time pass."""
        while ms > 0 and self.last_used:
            step = min(ms, RETRY_STEP_MS)
            # A server with timers of its own gets as much wall time as the page gets page time.
            give_up = time.monotonic() + step / 1000
            while True:
                with suppress(retry_on):
                    return read()
                if not self.traffic.await_server(give_up):
                    break
                self.settle(0, acted=False)
            self.settle(step, acted=False)
            ms -= RETRY_STEP_MS
        return read()

    def settle(self, ms: int | None = None, *, paint: bool = True, acted: bool = True) -> None:
        """Lets exactly `ms` of page time pass, answering each request that is not held.

        `paint` waits for real frames where the page changed; `acted` says that it may have.
        """
        if not self.windows:
            # A trial's checkpoints have only the server, and the driver's time is over.
            return
        with self._connection.waiting():
            self._run_until(self.clock.now + (self.settle_ms if ms is None else ms), paint, acted)
        for window in self.windows:
            for tab in window.tabs:
                tab.begin_action()

    def let_user_react(self) -> None:
        """Lets a millisecond pass if something has appeared at this very instant.

        No person is so quick, and Vue drops an event that is no later than its handler.
        """
        if self._added_at == self.clock.now and self.settle_ms:
            self.settle(1, acted=False)

    def await_documents(self, until: Callable[[], object] = lambda: True) -> bool:
        """Waits for navigations, new tabs and a condition. Returns whether it had to wait."""

        def have_loaded() -> bool:
            # The new document may need a connection that the old one's requests occupy.
            is_loading = any(window.is_loading for window in self.windows) or not until()
            if is_loading and self.traffic.crowded and self.traffic.admit([]):
                while exchange := self.traffic.next_in_line():
                    self.traffic.answer(exchange)
            return not is_loading

        def have_opened() -> bool:
            return not any(window.announced for window in self.windows)

        if have_opened() and have_loaded():
            return False
        # A tab that a page has asked for never appears if, say, the browser refuses its address.
        if not self._connection.wait(have_opened, NEW_TAB_WAIT_S):
            for window in self.windows:
                window.announced.clear()
        return self._connection.wait(have_loaded)

    @property
    def _connection(self) -> Connection:
        return self.windows[0].connection

    def _run_until(self, end: int, paint: bool, acted: bool) -> None:
        clock, traffic = self.clock, self.traffic
        answered: list[str] = []
        parts: list[dict[str, object]] = []
        kept: list[str] = []
        # A storm that outlasted the last settling gets no new allowance.
        answers, self._storm = (FREE_REQUESTS + 1 if self._storm else 0), False
        rounds = 0
        while True:
            self.await_documents()
            self._let_server_run()
            stop = min([end, *self._next_events()])
            worlds = [(window, world) for window in self.windows for world in window.page_worlds]
            # One document can run ahead by itself; several must keep step.
            runs_ahead = len(worlds) == 1 and not self._has_traffic and answers <= FREE_REQUESTS
            until, held = stop if runs_ahead else clock.now, traffic.held
            options = {
                "until": until,
                "held": held + kept,
                "blocked": traffic.blocked or answers > FREE_REQUESTS,
                "answered": answered,
                "parts": parts,
                "paint": paint,
                "acted": acted,
            }
            reports = [(each[0], state) for each in worlds if (state := self._run(*each, options))]
            states = [state for _, state in reports]
            answered, parts, acted = [], [], False
            clock.now = max([clock.now, *(min(state.now, int(until)) for state in states)])
            self._added_at = max([0, *(state.added_at for state in states)])
            kept = [id for state in states for id in state.kept]
            self._pass_on(reports)
            if not traffic.admit([id for s in states for id in s.requests if id not in kept]):
                continue
            self._let_server_run()
            traffic.raise_crash()

            if self._has_traffic:
                answers += 1
                if answers > FREE_REQUESTS:
                    if clock.now >= end:
                        self._storm = True
                        return
                    clock.now = min(end, clock.now + REQUEST_COST_MS)
                answered, parts = self._deliver_next()
                continue
            # A message between documents, or a newly held request, needs another round.
            has_messages = len(worlds) > 1 and any(state.has_posted for state in states)
            has_changed = has_messages or any(state.is_interrupted for state in states)
            rounds += 1
            if traffic.held != held or (has_changed and rounds < MAX_ROUNDS_AT_ONE_INSTANT):
                continue
            if clock.now < end:
                due = min([end, *self._next_events(), *(state.due for state in states)])
                clock.now, rounds = max(clock.now + 1, int(due)), 0
                self._catch_up()
            elif not self.await_documents():
                self._expire_cookies()
                return

    def _catch_up(self) -> None:
        """Sets the clocks of those that run later, since a message may reach them before that."""
        for world in (each for window in self.windows for each in window.page_worlds[1:]):
            with suppress(ProtocolError):
                world.call("catchUp", self.clock.now)

    @property
    def _has_traffic(self) -> bool:
        return bool(self.traffic.next_stream() or self.traffic.next_in_line())

    def _let_server_run(self) -> None:
        self.clock.ring_alarms()
        self.traffic.collect()

    def _next_events(self) -> list[float]:
        """Returns the page times at which the kit has something to do."""
        return [*self._expire_cookies(), *self.clock.alarm_times]

    def _pass_on(self, reports: Sequence[tuple[Window, PageState]]) -> None:
        """Tells the server what the pages have sent over sockets, and what they have closed."""
        traffic = self.traffic
        traffic.drop([id for _, state in reports for id in state.dropped])
        for window, state in reports:
            for id, message in state.outbox:
                if isinstance(message, Handshake):
                    traffic.connect(id, window.handshake(message.url, message.protocols))
                else:
                    traffic.streams.send(id, message)
        traffic.keep_only({id for _, each in reports for id in (*each.requests, *each.streams)})

    def _deliver_next(self) -> tuple[list[str], list[dict[str, object]]]:
        """Returns the request that has now been answered, or else one connection's new parts."""
        if exchange := self.traffic.next_in_line():
            if self.traffic.answer(exchange):
                return [exchange.id], []
            # Finding out that a server keeps a request open takes a while, and is no stall.
            if exchange.is_parked:
                self._connection.waiting_since = time.monotonic()
            return [], []
        id = self.traffic.next_stream()
        return [], self.traffic.streams.take(id) if id else []

    def _run(self, window: Window, world: PageWorld, options: dict[str, Any]) -> PageState | None:
        """Runs one document or worker. Returns None for a document that runs no scripts."""
        try:
            answer = world.call("run", options)
        except ProtocolError:
            # It has gone, and what takes its place has yet to run.
            return PageState(self.clock.now)
        if answer is None:
            return None
        state = PageState.of(answer)
        self.clock.expiries.update(state.expiries)
        window.downloads.announced += state.downloads
        return state

    def _expire_cookies(self) -> list[float]:
        """Deletes the cookies that have expired, and returns when the others will."""
        if past := {time for time in self.clock.expiries.copy() if time <= self.clock.now}:
            self.clock.expiries -= past
            for window in self.windows:
                window.expire_cookies()
        return list(self.clock.expiries)


current_stage: ContextVar[Stage] = ContextVar("current_stage")
