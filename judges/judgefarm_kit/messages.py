"""What passes between a page and its server: requests, replies, and the parts of a stream."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol
from urllib.parse import parse_qsl, unquote, urlsplit

SWITCHING_PROTOCOLS = 101
# The status of a reply that the server has not begun, as in a long poll.
PENDING = -1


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

    @property
    def opens_socket(self) -> bool:
        return self.headers.get("upgrade", "").lower() == "websocket"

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
    rest: Feed | None = None
    """What is yet to come, if the reply is not complete."""

    def header(self, name: str) -> str:
        return next((value for each, value in self.headers if each.lower() == name), "")

    @property
    def stays_open(self) -> bool:
        """Whether its head says that no end is to be waited for."""
        is_events = self.header("content-type").startswith("text/event-stream")
        return is_events or self.status == SWITCHING_PROTOCOLS

    def extended(self, parts: Sequence[Part]) -> Reply:
        """Returns the reply with further parts of its feed. A socket's messages are not such."""
        head = next((part for part in parts if isinstance(part, Reply)), self)
        body = b"".join([head.body, *(part for part in parts if isinstance(part, bytes))])
        end = next((part for part in parts if isinstance(part, End)), None)
        if end and (head.status == PENDING or (end == BROKEN and not head.stays_open)):
            return NETWORK_FAILURE
        return replace(head, body=body, rest=None if end else self.rest)


@dataclass(frozen=True)
class End:
    """The end of a stream or a WebSocket, with the latter's close code."""

    code: int = 1000
    reason: str = ""


NETWORK_FAILURE = Reply(0)
BROKEN = End(1006)
GOING_AWAY = End(1001)

Part = Reply | bytes | str | End
"""A reply's head, a piece of its body, a socket's message, or the end."""


class Feed(Protocol):
    """The server's side of a reply that is not complete, or of a WebSocket."""

    is_in_wall_time: bool
    """Whether the server's timers go by the machine's clock, and not by the page's."""

    def await_idle(self) -> None:
        """Waits until the server has done all that it can do for now."""

    def read(self, seconds: float) -> list[Part]:
        """Returns the parts that have come, waiting this long for the first.

        A socket's head comes alone, since its messages are no part of the reply.
        """

    def send(self, message: bytes | str) -> None: ...

    def close(self, end: End) -> None: ...
