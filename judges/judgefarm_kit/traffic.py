"""The gate between a page and its server.

A page's `fetch` and XHR calls wait here until the kit answers them, one at a time and in the
order in which they were made. So no verdict depends on which of two replies was faster.
"""

import json
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

REQUEST_HEADER = "x-judgefarm-request"
CONNECTIONS_PER_HOST = 6


@dataclass(frozen=True)
class Request:
    """A request that the page sent. Header names are in lower case."""

    method: str
    url: str
    headers: Mapping[str, str] = field(repr=False)
    body: bytes = field(repr=False)

    @property
    def path(self) -> str:
        return unquote(urlsplit(self.url).path)

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.url).query, keep_blank_values=True))

    def json(self) -> Any:
        """Returns the body as JSON, or None if it is not JSON."""
        try:
            return json.loads(self.body)
        except ValueError:
            return None


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Sequence[tuple[str, str]] = ()
    body: bytes = b""


NETWORK_FAILURE = Reply(0)


class ServerFault(Exception):
    """The mock API has raised the exception that is this one's cause."""


class Route:
    """A pattern `"METHOD /path"`, where `*` stands for any method or for one part of the path."""

    def __init__(self, text: str, where: Callable[[Request], object] | None = None) -> None:
        parts = re.fullmatch(r"([A-Z|]+|\*) (/[^\s?]*)", text)
        if not parts:
            raise ValueError(f'{text!r} is not a route; write one like "PATCH /api/tasks/*"')
        self._methods = parts[1].split("|")
        path = re.escape(parts[2]).replace(r"\*\*", ".*").replace(r"\*", "[^/]+")
        self._path = re.compile(f"{path}/?")
        self._where = where

    def matches(self, request: Request) -> bool:
        return (
            (request.method in self._methods or self._methods == ["*"])
            and self._path.fullmatch(request.path) is not None
            and (self._where is None or bool(self._where(request)))
        )


@dataclass(eq=False)
class Exchange:
    """A request on its way through the gate."""

    id: str
    request: Request
    time: int
    admitted: bool = False
    held_by: "Barrier | None" = None
    reply: Reply | None = None
    answered: threading.Event = field(default_factory=threading.Event)


@dataclass(eq=False)
class Barrier:
    route: Route
    reply_only: bool
    caught: list[Exchange] = field(default_factory=list)


@dataclass(eq=False)
class InjectedFailure:
    route: Route
    reply: Reply
    times: int | None


class Traffic:
    """The gate itself. Server threads call `handle`, and the judge's thread calls all else."""

    def __init__(
        self,
        serve: Callable[[Request], Reply],
        now: Callable[[], int],
        stamp: Callable[[Request, Reply], Reply] = lambda _, reply: reply,
    ) -> None:
        self._serve = serve
        self._stamp = stamp
        self._now = now
        self._arrival = threading.Condition()
        self._waiting: dict[str, Exchange] = {}
        self._answered: set[str] = set()
        self._dropped: set[str] = set()
        self._closed = False
        self._crash: Exception | None = None
        self.barriers: list[Barrier] = []
        self.faults: list[InjectedFailure] = []
        self.log: list[Exchange] = []

    def handle(self, request: Request) -> Reply:
        exchange = Exchange(request.headers.get(REQUEST_HEADER, ""), request, self._now())
        with self._arrival:
            if self._closed or exchange.id in self._dropped:
                return NETWORK_FAILURE
            # A redirected request comes back under the id that was already answered.
            gated = bool(exchange.id) and exchange.id not in self._answered
            if gated:
                self._waiting[exchange.id] = exchange
                self._arrival.notify_all()
        if not gated:
            self.log.append(exchange)
            return self._process(exchange)
        exchange.answered.wait()
        return exchange.reply or NETWORK_FAILURE

    @property
    def held(self) -> list[str]:
        with self._arrival:
            return [id for id, exchange in self._waiting.items() if exchange.held_by]

    @property
    def blocked(self) -> bool:
        """Whether held requests occupy every connection, so that no other can arrive."""
        return len(self.held) >= CONNECTIONS_PER_HOST

    @property
    def crowded(self) -> bool:
        """Whether waiting requests, held or not, occupy every connection."""
        return len(self._waiting) >= CONNECTIONS_PER_HOST

    def drop(self, ids: Sequence[str]) -> None:
        with self._arrival:
            self._dropped.update(ids)
            for id in ids:
                if exchange := self._waiting.pop(id, None):
                    exchange.answered.set()

    def admit(self, sent: Sequence[str]) -> bool:
        """Admits the requests that pages report, in order. Returns False while one is under way."""

        def all_here() -> bool:
            return self.crowded or all(id in self._waiting or id in self._answered for id in sent)

        with self._arrival:
            if not self._arrival.wait_for(all_here, timeout=0.05):
                return False
            # A request that no page reports was sent by a document that has since gone.
            order = [id for id in self._waiting if id not in sent or self._waiting[id].admitted]
            order += [id for id in sent if id in self._waiting and id not in order]
            self._waiting = {id: self._waiting[id] for id in order}
            fresh = [exchange for exchange in self._waiting.values() if not exchange.admitted]
        for exchange in fresh:
            exchange.admitted = True
            exchange.time = self._now()
            self.log.append(exchange)
            barrier = next((b for b in self.barriers if b.route.matches(exchange.request)), None)
            if barrier:
                exchange.held_by = barrier
                barrier.caught.append(exchange)
                if barrier.reply_only:
                    self._process(exchange)
        return True

    def next_in_line(self) -> Exchange | None:
        with self._arrival:
            return next((e for e in self._waiting.values() if e.admitted and not e.held_by), None)

    def answer(self, exchange: Exchange) -> None:
        if exchange.reply is None:
            self._process(exchange)
        with self._arrival:
            self._answered.add(exchange.id)
            del self._waiting[exchange.id]
        exchange.answered.set()

    def start_over(self) -> None:
        with self._arrival:
            waiting = list(self._waiting)
        self.drop(waiting)
        self.log.clear()

    def raise_crash(self) -> None:
        """Raises any exception of the server's: it is our fault, and must not look like a 500."""
        if self._crash:
            raise self._crash

    def close(self) -> None:
        with self._arrival:
            self._closed = True
            for exchange in self._waiting.values():
                exchange.answered.set()

    def _process(self, exchange: Exchange) -> Reply:
        request = exchange.request
        try:
            fault = next(
                (f for f in self.faults if f.times != 0 and f.route.matches(request)), None
            )
            if fault and fault.times:
                fault.times -= 1
            exchange.reply = self._stamp(request, fault.reply if fault else self._serve(request))
        except Exception as error:
            self._crash = error
            exchange.reply = NETWORK_FAILURE
        return exchange.reply
