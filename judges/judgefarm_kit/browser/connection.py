"""The DevTools protocol. It has one thread: events are handled while a caller waits."""

from __future__ import annotations

import itertools
import json
import os
import select
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO, Any

POLL_S = 0.05
CHUNK_BYTES = 2**18
# For `Target.setAutoAttach`: each new tab or worker waits until the kit has set it up.
AUTO_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}

Fields = dict[str, Any]
Listener = Callable[[Fields], object]


class BrowserLost(Exception):
    """The browser, or one of its processes, has ended or was disturbed by the machine."""


class PageCrashed(BrowserLost):
    """A page's process has crashed by itself, which the page may have caused."""


class ProtocolError(Exception):
    """Chrome refused a call, most often because its tab or document has gone."""


@dataclass
class Call:
    method: str
    session: str | None
    then: Listener | None
    result: Fields = field(default_factory=dict)
    error: str | None = None
    is_done: bool = False


class Connection:
    def __init__(self, to_chrome: IO[bytes], from_chrome: IO[bytes]) -> None:
        self._to_chrome = to_chrome
        self._from_chrome = from_chrome
        self._unread = bytearray()
        self._ids = itertools.count(1)
        self._calls: dict[int, Call] = {}
        self._sessions: dict[str | None, Session] = {}
        self.failure: Exception | None = None
        """The error that every wait raises once it is set. Any thread may set it."""
        self.waiting_since: float | None = None
        """When the kit began to wait for the page, by `time.monotonic`."""

    def attach(self, id: str | None, listeners: Mapping[str, Listener]) -> Session:
        """Registers a session and its listeners. The browser's own session has no id."""
        self._sessions[id] = Session(self, id, listeners)
        return self._sessions[id]

    def post(self, call: Call, params: Mapping[str, object]) -> Call:
        if call.session not in self._sessions:
            self._finish(call, {"error": {"message": "the target has closed"}})
            return call
        message = {"id": (id := next(self._ids)), "method": call.method, "params": params}
        if call.session:
            message["sessionId"] = call.session
        self._calls[id] = call
        try:
            self._to_chrome.write(json.dumps(message).encode() + b"\0")
            self._to_chrome.flush()
        except OSError:
            self.fail(BrowserLost("the browser was killed"))
        return call

    def wait(self, until: Callable[[], object], seconds: float | None = None) -> bool:
        """Handles events until a condition holds. Returns False if `seconds` pass first."""
        give_up = None if seconds is None else time.monotonic() + seconds
        with self.waiting():
            while True:
                if self.failure:
                    raise self.failure
                if until():
                    return True
                if give_up and time.monotonic() > give_up:
                    return False
                if select.select([self._from_chrome], [], [], POLL_S)[0]:
                    self._receive()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Counts the whole block as one wait for the page."""
        outer = self.waiting_since
        self.waiting_since = outer or time.monotonic()
        try:
            yield
        finally:
            self.waiting_since = outer

    def fail(self, failure: Exception) -> None:
        self.failure = self.failure or failure

    def _receive(self) -> None:
        if not (chunk := os.read(self._from_chrome.fileno(), CHUNK_BYTES)):
            self.fail(BrowserLost("the browser was killed"))
        self._unread += chunk
        if b"\0" in chunk:
            *messages, self._unread = self._unread.split(b"\0")
            for message in messages:
                self._dispatch(json.loads(message.decode(errors="replace")))

    def _dispatch(self, message: Fields) -> None:
        if "id" in message:
            if call := self._calls.pop(message["id"], None):
                self._finish(call, message)
            return
        if message["method"] == "Target.detachedFromTarget":
            self._detach(message["params"]["sessionId"])
        session = self._sessions.get(message.get("sessionId"))
        if session and (listener := session.listeners.get(message["method"])):
            listener(message.get("params", {}))

    def _detach(self, session_id: str) -> None:
        if session := self._sessions.pop(session_id, None):
            session.is_closed = True
            self.abandon_calls(session)

    def abandon_calls(self, session: Session) -> None:
        for id in [id for id, call in self._calls.items() if call.session == session.id]:
            self._finish(self._calls.pop(id), {"error": {"message": "the target has closed"}})

    def _finish(self, call: Call, reply: Fields) -> None:
        call.result, call.error = reply.get("result", {}), reply.get("error", {}).get("message")
        call.is_done = True
        if call.then:
            call.then(call.result)


@dataclass
class Session:
    """The browser, a tab or a worker. A listener may `post`, but never `send` or wait."""

    connection: Connection
    id: str | None
    listeners: Mapping[str, Listener]
    is_closed: bool = False

    def post(self, method: str, then: Listener | None = None, /, **params: object) -> Call:
        """Sends without waiting. `then` gets the result, which is empty if the call is refused."""
        return self.connection.post(Call(method, self.id, then), params)

    def send(self, method: str, /, **params: object) -> Fields:
        return self.result_of(self.post(method, **params))

    def result_of(self, call: Call) -> Fields:
        self.connection.wait(lambda: call.is_done)
        if call.error is not None:
            raise ProtocolError(f"{call.method}: {call.error}")
        return call.result
