"""Calls an app's mock API in process. See docs/reference/catalogs.md for its interface."""

import asyncio
import queue
import threading
from collections.abc import MutableMapping
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta
from types import ModuleType
from typing import Any
from urllib.parse import urlsplit

from judgefarm.judging.idle_loop import shared_loop
from judgefarm.model.errors import InputError, suggest
from judgefarm_kit.clock import Clock
from judgefarm_kit.messages import BROKEN, PENDING, SWITCHING_PROTOCOLS, End, Part, Reply, Request
from judgefarm_kit.traffic import ServerFault

PREFIX = "/api/"

Message = MutableMapping[str, Any]
_current_call: ContextVar["_Call | None"] = ContextVar("current_call", default=None)


def create_backend(package: ModuleType, scenario: str, clock: object) -> Any:
    if scenario not in package.SCENARIOS:
        hint = suggest(scenario, package.SCENARIOS)
        raise InputError(f"The mock API has no scenario {scenario!r}. {hint}")
    return package.create(scenario, clock)


class WallClock:
    """The clock of a mock API that serves a person, an agent or a Playwright spec."""

    def __init__(self, shift: timedelta = timedelta()) -> None:
        self._shift = shift

    def now(self) -> datetime:
        return datetime.now(UTC) + self._shift

    async def sleep(self, seconds: float) -> None:
        await self.wait(seconds)

    async def wait(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


class SiteClock(WallClock):
    """The clock of a mock API under a trial, which has the date of a judged page."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock

    def now(self) -> datetime:
        return self._clock.datetime()

    async def sleep(self, seconds: float) -> None:
        """Waits only in a stream or a socket: a request is slow only while a judge holds it."""
        if (call := _current_call.get()) and call.is_streaming:
            await self.wait(seconds)


class PageClock(SiteClock):
    """The clock of a mock API under a judge."""

    async def wait(self, seconds: float) -> None:
        loop, rung = shared_loop(), asyncio.Event()

        def ring() -> None:
            loop.call_soon_threadsafe(rung.set)
            loop.await_idle()

        self._clock.call_later(round(seconds * 1000), ring)
        await rung.wait()


class MockApi:
    """A mock API with a fresh set of data, for one attempt."""

    def __init__(self, package: ModuleType, scenario: str, clock: WallClock) -> None:
        self._backend = create_backend(package, scenario, clock)
        self.data: dict[str, list[dict[str, Any]]] = self._backend.data
        self._open: list[_Call] = []

    def serve(self, request: Request) -> Reply:
        """Returns the reply once it is complete, or once the mock API has nothing more to do."""
        call = _Call(self._backend, request)
        call.start()
        if (reply := Reply(PENDING, rest=call).extended(call.read(0))).rest:
            self._open.append(call)
        return reply

    def close(self) -> None:
        for call in self._open:
            call.close(BROKEN)
            call.cancel()


class _Call:
    """One request or WebSocket, as an ASGI call. It is the `Feed` of its reply."""

    is_in_wall_time = False

    def __init__(self, backend: Any, request: Request) -> None:
        self._backend, self._request = backend, request
        self._loop = shared_loop()
        self._inbox: asyncio.Queue[Message] = asyncio.Queue()
        self._parts: queue.SimpleQueue[Part | Exception] = queue.SimpleQueue()
        self._head: Reply | None = None
        self._has_ended = False

    @property
    def is_streaming(self) -> bool:
        return self._head is not None and not self._has_ended

    def start(self) -> None:
        has_paused = threading.Event()

        def begin() -> None:
            self._task = self._loop.create_task(self._run())
            self._task.add_done_callback(lambda _: has_paused.set())
            self._loop.when_idle(has_paused, lambda: not (self._head and self._head.stays_open))

        self._loop.call_soon_threadsafe(begin)
        has_paused.wait()

    def await_idle(self) -> None:
        self._loop.await_idle()

    def read(self, seconds: float) -> list[Part]:
        parts: list[Part] = []
        with suppress(queue.Empty):
            while not (parts and isinstance(parts[0], Reply) and self._request.opens_socket):
                if isinstance(part := self._parts.get(timeout=0 if parts else seconds), Exception):
                    raise ServerFault from part
                parts.append(part)
        if not self._has_ended or self._parts.empty():
            return parts
        # The call may have raised since it sent the end.
        return parts if self._request.opens_socket else parts + self.read(0)

    def send(self, message: bytes | str) -> None:
        self._receive(
            {"type": "websocket.receive", "text" if isinstance(message, str) else "bytes": message}
        )

    def close(self, end: End) -> None:
        if self._request.opens_socket:
            self._receive({"type": "websocket.disconnect", "code": end.code, "reason": end.reason})
        elif not self._has_ended:
            self.cancel()
        self._end(end)

    def cancel(self) -> None:
        self._loop.call_soon_threadsafe(self._task.cancel)

    async def _run(self) -> None:
        _current_call.set(self)
        request = self._request
        first = {"type": "http.request", "body": request.body}
        self._inbox.put_nowait({"type": "websocket.connect"} if request.opens_socket else first)
        try:
            await self._backend(_scope(request), self._inbox.get, self._take)
        except Exception as error:
            # A socket's handler commonly ends by the exception that tells it of a disconnection.
            if not (self._has_ended and request.opens_socket):
                self._parts.put(error)
        self._end(End() if request.opens_socket else BROKEN)

    async def _take(self, message: Message) -> None:
        kind = message["type"]
        headers = [(k.decode(), v.decode("latin-1")) for k, v in message.get("headers") or ()]
        if self._has_ended:
            return
        if kind in ("http.response.start", "websocket.accept"):
            protocol = message.get("subprotocol")
            headers += [("sec-websocket-protocol", protocol)] if protocol else []
            self._head = Reply(message.get("status", SWITCHING_PROTOCOLS), headers)
            self._parts.put(self._head)
        elif kind == "http.response.body":
            self._parts.put(bytes(message.get("body", b"")))
            if not message.get("more_body"):
                self._end(End())
        elif kind == "websocket.send":
            self._parts.put(message["bytes"] if message.get("text") is None else message["text"])
        elif kind == "websocket.close":
            self.close(End(message.get("code", 1000), message.get("reason") or ""))

    def _receive(self, message: Message) -> None:
        self._loop.call_soon_threadsafe(self._inbox.put_nowait, message)

    def _end(self, end: End) -> None:
        if not self._has_ended:
            self._has_ended = True
            self._parts.put(end)


def _scope(request: Request) -> dict[str, Any]:
    url = urlsplit(request.url)
    protocols = request.headers.get("sec-websocket-protocol", "").replace(",", " ").split()
    return {
        **(
            {"type": "websocket", "scheme": "ws", "subprotocols": protocols}
            if request.opens_socket
            else {"type": "http", "scheme": "http", "method": request.method}
        ),
        "asgi": {"version": "3.0", "spec_version": "2.4"},
        "http_version": "1.1",
        "path": request.path,
        "raw_path": url.path.encode(),
        "root_path": "",
        "query_string": url.query.encode(),
        "headers": [(k.encode(), v.encode("latin-1")) for k, v in request.headers.items()],
        "client": ("127.0.0.1", 0),
        "server": (url.hostname, 80),
    }
