"""A judge's view of the server: its requests, their timing and failure, and a mock API's data."""

import copy
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from judgefarm_kit.messages import Reply, Request
from judgefarm_kit.stage import Stage
from judgefarm_kit.steps import Step, Tables
from judgefarm_kit.traffic import Barrier, InjectedFailure, Route
from judgefarm_kit.unmet import Unmet

Row = dict[str, Any]
Where = Callable[[Request], object] | None


class Hold:
    """The requests that `Api.hold` has caught."""

    def __init__(self, stage: Stage, barrier: Barrier) -> None:
        self._stage = stage
        self._barrier = barrier

    @property
    def requests(self) -> list[Request]:
        """The requests that are still held, oldest first."""
        return [exchange.request for exchange in self._barrier.caught]

    def release(self, index: int = 0) -> None:
        """Answers one of `requests` and settles the page. -1 is the newest."""
        caught = self._barrier.caught
        place = index + 1 if index >= 0 else len(caught) + index + 1
        with self._stage.log.taking(_step(f"release no. {place} of", self._barrier.route)):
            if not 0 < place <= len(caught):
                raise Unmet("a request from the page, to answer now", f"{len(caught)} waiting")
            caught.pop(index).held_by = None
            self._stage.settle()


class Api:
    """The app's server: its mock API, or its own."""

    def __init__(self, stage: Stage, data: dict[str, list[Row]] | None) -> None:
        self._stage = stage
        self._data = data

    @property
    def data(self) -> dict[str, list[Row]]:
        """The live tables. Change them to arrange what the page will find."""
        self._stage.log.watch(self._tables)
        return self._tables

    @property
    def _tables(self) -> Tables:
        if self._data is None:
            raise LookupError("the app has no `mock_api`, so a judge has no tables to read")
        return self._data

    def now(self) -> datetime:
        """Returns the page's time, which is also the mock API's."""
        return self._stage.clock.datetime()

    def rows(self, table: str, /, **fields: object) -> list[Row]:
        """Returns copies of the rows that have these values."""
        return copy.deepcopy(self._matching(table, fields))

    def row(self, table: str, /, **fields: object) -> Row:
        """Returns the one row that has these values. None, or several, is a failure."""
        rows = self.rows(table, **fields)
        if len(rows) != 1:
            expected = f"one row of {table} with {fields}"
            with self._stage.log.taking(Step("expectation", f"expect {expected}")):
                raise Unmet(expected, f"{len(rows)} rows")
        return rows[0]

    def count(self, table: str, /, **fields: object) -> int:
        return len(self._matching(table, fields))

    def _matching(self, table: str, fields: Row) -> list[Row]:
        rows = self._tables[table]
        if rows and (unknown := set(fields).difference(*rows)):
            raise KeyError(f"the table {table!r} has no field {min(unknown)!r}")
        return [row for row in rows if all(row.get(k) == v for k, v in fields.items())]

    def requests(self, route: str, where: Where = None) -> list[Request]:
        """Returns the page's requests to a route such as `"PATCH /api/tasks/*"`, oldest first."""
        matches = Route(route, where).matches
        return [each.request for each in self._stage.traffic.log if matches(each.request)]

    def messages(self, route: str, where: Where = None) -> list[str | bytes]:
        """Returns what pages have sent over the WebSockets of a route such as `"GET /ws"`."""
        matches = Route(route, where).matches
        return [each for request, each in self._stage.traffic.streams.sent if matches(request)]

    def disconnect(self, route: str, where: Where = None) -> None:
        """Breaks off the open WebSockets and streams of a route, as a failing network does."""
        pattern = Route(route, where)
        with self._stage.log.taking(_step("disconnect", pattern)):
            if not self._stage.traffic.streams.cut(pattern.matches):
                raise Unmet(f"an open connection to {route}", "there is none")
            self._stage.settle()

    @contextmanager
    def hold(self, route: str, where: Where = None, *, reply_only: bool = False) -> Iterator[Hold]:
        """Keeps matching requests waiting, as a slow server does, and answers them on leaving.

        With `reply_only`, the server acts at once and only its reply is late. What the server sends
        on a matching stream or socket that is already open waits too.
        """
        barrier = Barrier(Route(route, where), reply_only)
        streams = self._stage.traffic.streams.open.values()
        barrier.streams = [each for each in streams if barrier.route.matches(each.request)]
        self._stage.log.note(_step("hold replies to" if reply_only else "hold", barrier.route))
        self._stage.traffic.barriers.append(barrier)
        try:
            yield Hold(self._stage, barrier)
        finally:
            self._stage.traffic.barriers.remove(barrier)
        with self._stage.log.taking(_step("stop holding", barrier.route)):
            while barrier.caught:
                barrier.caught.pop().held_by = None
            self._stage.settle()

    @contextmanager
    def fail(
        self,
        route: str,
        where: Where = None,
        *,
        status: int = 500,
        detail: str = "The server could not do that.",
        times: int | None = None,
    ) -> Iterator[None]:
        """Fails matching requests, or the first `times` of them. Status 0 is a network failure."""
        body = json.dumps({"detail": detail}).encode()
        reply = Reply(status, [("content-type", "application/json")], body)
        failure = InjectedFailure(Route(route, where), reply, times)
        how = f" with {status} {json.dumps(detail)}{'' if times is None else f', times={times}'}"
        self._stage.log.note(_step("fail", failure.route, how))
        self._stage.traffic.faults.append(failure)
        try:
            yield
        finally:
            self._stage.traffic.faults.remove(failure)
        self._stage.log.note(_step("stop failing", failure.route))


def _step(verb: str, route: Route, how: str = "") -> Step:
    return Step("server", f"{verb} {route}{how}", subjects=[route])
