"""The gate between a page and its server.

A page's `fetch` and XHR calls and its WebSockets wait here until the kit answers them, one at a
time and in order. So no verdict depends on which of two replies was faster.
"""

import re
import threading
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from judgefarm_kit.messages import (
    BROKEN,
    GOING_AWAY,
    NETWORK_FAILURE,
    PENDING,
    SWITCHING_PROTOCOLS,
    Part,
    Reply,
    Request,
)
from judgefarm_kit.streams import Stream, Streams

REQUEST_HEADER = "x-judgefarm-request"
# In a reply, it tells `page/streams.js` that the kit will supply the body.
STREAM_HEADER = "x-judgefarm-stream"
CONNECTIONS_PER_HOST = 6
POLL_S = 0.01

SOME = "(some of them)"


class ServerFault(Exception):
    """The mock API has raised the exception that is this one's cause."""


class Route:
    """A pattern `"METHOD /path"`, where `*` stands for any method or for one part of the path."""

    def __init__(self, text: str, where: Callable[[Request], object] | None = None) -> None:
        parts = re.fullmatch(r"([A-Z|]+|\*) (/[^\s?]*)", text)
        if not parts:
            raise ValueError(f'{text!r} is not a route; write one like "PATCH /api/tasks/*"')
        self._text = text
        self._methods = parts[1].split("|")
        path = re.escape(parts[2]).replace(r"\*\*", ".*").replace(r"\*", "[^/]+")
        self._path = re.compile(f"{path}/?")
        self._where = where
        self.answers: set[tuple[str, bytes, bool]] = set()
        """What `where` has said, with each request's address and body."""

    def __str__(self) -> str:
        return self._text if self._where is None else f"{self._text} {SOME}"

    def matches(self, request: Request) -> bool:
        is_method = request.method in self._methods or self._methods == ["*"]
        if not is_method or not self._path.fullmatch(request.path):
            return False
        if self._where is None:
            return True
        self.answers.add((request.url, request.body, is_chosen := bool(self._where(request))))
        return is_chosen


@dataclass(eq=False)
class Exchange:
    """A request on its way through the gate."""

    id: str
    request: Request
    time: int
    admitted: bool = False
    held_by: "Barrier | None" = None
    was_held: bool = False
    reply: Reply | None = None
    answered: threading.Event = field(default_factory=threading.Event)

    @property
    def is_parked(self) -> bool:
        """Whether the server has yet to begin its reply. An XHR gets only a complete one."""
        reply = self.reply
        return bool(reply and reply.rest and (reply.status == PENDING or self.id.endswith("xhr")))


@dataclass(eq=False)
class Barrier:
    route: Route
    reply_only: bool
    caught: list[Exchange] = field(default_factory=list)
    streams: list[Stream] = field(default_factory=list)
    """The connections that were open before it, whose parts it keeps back."""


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
        self.streams = Streams()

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
            reply = self._process(exchange)
            while reply.status == PENDING and not self._closed:
                reply = self._extend(exchange, POLL_S)
            return NETWORK_FAILURE if reply.status == PENDING else reply
        exchange.answered.wait()
        return exchange.reply if exchange.reply and not exchange.reply.rest else NETWORK_FAILURE

    def connect(self, id: str, handshake: Request) -> None:
        """Puts a WebSocket's handshake in line."""
        with self._arrival:
            if id not in self._dropped:
                self._waiting[id] = Exchange(id, handshake, self._now())

    @property
    def held(self) -> list[str]:
        """The requests that the judge or the server keeps waiting."""
        with self._arrival:
            return [id for id, each in self._waiting.items() if each.held_by or each.is_parked]

    @property
    def blocked(self) -> bool:
        """Whether held requests occupy every connection, so that no other can arrive."""
        return _fill_connections(self.held)

    @property
    def crowded(self) -> bool:
        """Whether waiting requests, held or not, occupy every connection."""
        return _fill_connections(list(self._waiting))

    def drop(self, ids: Sequence[str]) -> None:
        with self._arrival:
            self._dropped.update(ids)
            for id in ids:
                if exchange := self._waiting.pop(id, None):
                    if exchange.reply and exchange.reply.rest:
                        exchange.reply.rest.close(GOING_AWAY)
                    exchange.answered.set()

    def keep_only(self, ids: Collection[str]) -> None:
        """Hangs up on the long polls, streams and sockets that no page has any longer."""
        self.drop([each.id for each in self._parked if each.id not in ids])
        self.streams.keep_only(ids)

    def collect(self) -> None:
        """Takes in all that the server has sent on the connections that are open."""
        for exchange in self._parked:
            before = None
            while exchange.is_parked and exchange.reply is not before:
                before = exchange.reply
                assert before and before.rest
                before.rest.await_idle()
                self._extend(exchange, 0)
        self.streams.collect()

    def await_server(self, until: float) -> bool:
        """Waits for a server with timers of its own to send more, up to a `time.monotonic`."""
        parked = [
            e for e in self._parked if e.reply and e.reply.rest and e.reply.rest.is_in_wall_time
        ]
        while parked and time.monotonic() < until:
            if any(each.reply is not self._extend(each, POLL_S / len(parked)) for each in parked):
                return True
            if self.streams.await_parts(time.monotonic() + POLL_S):
                return True
        return self.streams.await_parts(until)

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
                exchange.held_by, exchange.was_held = barrier, True
                barrier.caught.append(exchange)
                if barrier.reply_only:
                    self._process(exchange)
        return True

    def next_in_line(self) -> Exchange | None:
        with self._arrival:
            free = (e for e in self._waiting.values() if not (e.held_by or e.is_parked))
            return next((each for each in free if each.admitted), None)

    def next_stream(self) -> str | None:
        """Returns the id of the oldest connection with parts that the page may have."""
        held = [stream for barrier in self.barriers for stream in barrier.streams]
        return next((id for id, s in self.streams.open.items() if s.unread and s not in held), None)

    def answer(self, exchange: Exchange) -> bool:
        """Lets the server answer a request. Returns whether the browser now gets a reply."""
        reply = exchange.reply or self._process(exchange)
        if exchange.is_parked:
            return False
        if is_socket := exchange.request.opens_socket:
            stream = self.streams.open[exchange.id] = Stream(exchange.request, reply.rest)
            stream.take_in([reply if reply.status == SWITCHING_PROTOCOLS else BROKEN])
        elif reply.rest:
            first: list[Part] = [reply.body] if reply.body else []
            self.streams.open[exchange.id] = Stream(exchange.request, reply.rest, first)
            exchange.reply = Reply(reply.status, [*reply.headers, (STREAM_HEADER, exchange.id)])
        with self._arrival:
            self._answered.add(exchange.id)
            del self._waiting[exchange.id]
        exchange.answered.set()
        return not is_socket

    def start_over(self) -> None:
        with self._arrival:
            waiting = list(self._waiting)
        self.drop(waiting)
        self.streams.keep_only(())
        self.streams.sent.clear()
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

    @property
    def _parked(self) -> list[Exchange]:
        with self._arrival:
            return [each for each in self._waiting.values() if each.is_parked]

    def _extend(self, exchange: Exchange, seconds: float) -> Reply:
        """Adds to a reply whatever has come of it since."""
        reply = exchange.reply
        assert reply
        try:
            if reply.rest and (parts := reply.rest.read(seconds)):
                was_pending, reply = reply.status == PENDING, reply.extended(parts)
                reply = self._stamp(exchange.request, reply) if was_pending else reply
        except ServerFault as error:
            self._crash, reply = error, NETWORK_FAILURE
        exchange.reply = reply
        return reply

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


def _fill_connections(ids: Sequence[str]) -> bool:
    return sum(not id.endswith("socket") for id in ids) >= CONNECTIONS_PER_HOST
