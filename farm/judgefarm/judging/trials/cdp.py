"""A minimal client for Chrome's DevTools protocol."""

import itertools
import json
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any
from urllib.request import ProxyHandler, build_opener

from websockets.sync.client import connect

from judgefarm.model.errors import JudgefarmError
from judgefarm_kit.browser.connection import Fields

TIMEOUT_S = 30


class CdpError(JudgefarmError):
    """The browser answered a call with an error."""


class Cdp:
    """A connection for one call at a time. Events arrive while `call` or `receive` waits."""

    def __init__(
        self, address: str, on_event: Callable[[str, Fields], None] = lambda *_: None
    ) -> None:
        if address.startswith("http"):
            with build_opener(ProxyHandler({})).open(f"{address}/json/version") as response:
                address = json.load(response)["webSocketDebuggerUrl"]
        self._opened = ExitStack()
        self._socket = self._opened.enter_context(
            connect(address, max_size=None, compression=None, proxy=None, ping_interval=None)
        )
        self._ids = itertools.count(1)
        self._on_event = on_event
        self._sessions: dict[str, str] = {}
        self.tab: str | None = None
        """The tab that calls go to."""

    def close(self) -> None:
        self._opened.close()

    def tabs(self) -> dict[str, str]:
        """Returns the title of each tab, by its id."""
        targets = self.call("Target.getTargets")["targetInfos"]
        return {each["targetId"]: each["title"] for each in targets if each["type"] == "page"}

    def attach(self, tab: str) -> None:
        if tab not in self._sessions:
            attached = self.call("Target.attachToTarget", targetId=tab, flatten=True)
            self._sessions[tab] = attached["sessionId"]
        self.tab = tab

    def post(self, method: str, **params: object) -> int:
        """Sends a call without waiting for the answer, and returns its id."""
        message = {"id": (id := next(self._ids)), "method": method, "params": params}
        if self.tab and not method.startswith("Target."):
            message["sessionId"] = self._sessions[self.tab]
        self._socket.send(json.dumps(message))
        return id

    def call(self, method: str, **params: object) -> Fields:
        id = self.post(method, **params)
        while (message := self.receive(TIMEOUT_S)).get("id") != id:
            pass
        if "error" in message:
            raise CdpError(f"{method}: {message['error']['message']}")
        return dict(message["result"])

    def evaluate(self, expression: str) -> Any:
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in answer:
            raise CdpError(answer["result"].get("description", "the page's script failed"))
        return answer["result"].get("value")

    def receive(self, seconds: float) -> Fields:
        """Returns the next message, or raises `TimeoutError`."""
        message: Fields = json.loads(self._socket.recv(seconds))
        if "method" in message and message.get("sessionId") == self._sessions.get(self.tab or ""):
            self._on_event(message["method"], message["params"])
        return message
