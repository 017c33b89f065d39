"""Chrome's DevTools protocol, with nothing in between."""

import itertools
import json
from collections.abc import Callable
from typing import Any
from urllib.request import ProxyHandler, build_opener

from websockets.sync.client import connect

from judgefarm.model.errors import JudgefarmError
from judgefarm_kit.browser.connection import Fields

PATIENCE_S = 30


class CdpError(JudgefarmError):
    """The browser answered a call with an error."""


class Cdp:
    """One call at a time. Events are heard while a call or `listen` waits."""

    def __init__(self, address: str, hear: Callable[[str, Fields], None] = lambda *_: None) -> None:
        if address.startswith("http"):
            with build_opener(ProxyHandler({})).open(f"{address}/json/version") as about:
                address = json.load(about)["webSocketDebuggerUrl"]
        self._socket = connect(
            address, max_size=None, compression=None, proxy=None, ping_interval=None
        )
        self._ids = itertools.count(1)
        self._hear = hear
        self._sessions: dict[str, str] = {}
        self.tab: str | None = None
        """The one that calls go to."""

    def close(self) -> None:
        self._socket.close()

    def tabs(self) -> dict[str, str]:
        """Titles by id."""
        targets = self.call("Target.getTargets")["targetInfos"]
        return {each["targetId"]: each["title"] for each in targets if each["type"] == "page"}

    def attach(self, tab: str) -> None:
        if tab not in self._sessions:
            attached = self.call("Target.attachToTarget", targetId=tab, flatten=True)
            self._sessions[tab] = attached["sessionId"]
        self.tab = tab

    def post(self, method: str, **params: object) -> int:
        """Without waiting for the answer."""
        message = {"id": (id := next(self._ids)), "method": method, "params": params}
        if self.tab and not method.startswith("Target."):
            message["sessionId"] = self._sessions[self.tab]
        self._socket.send(json.dumps(message))
        return id

    def call(self, method: str, **params: object) -> Fields:
        id = self.post(method, **params)
        while (message := self.listen(PATIENCE_S)).get("id") != id:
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

    def listen(self, seconds: float) -> Fields:
        """The next message. Raises `TimeoutError` if there is none."""
        message: Fields = json.loads(self._socket.recv(seconds))
        if "method" in message and message.get("sessionId") == self._sessions.get(self.tab or ""):
            self._hear(message["method"], message["params"])
        return message
