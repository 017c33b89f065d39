"""The replies that stay open, and WebSockets.

Their parts do not go through the browser's network, whose timing the kit cannot see. The kit waits
until the server is idle, and hands what has come to `page/streams.js`, one connection at a time.
"""

import time
from base64 import b64encode
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from judgefarm_kit.messages import BROKEN, GOING_AWAY, End, Feed, Part, Reply, Request

POLL_S = 0.01


@dataclass(eq=False)
class Stream:
    request: Request
    feed: Feed | None
    """None once the server's side has ended."""
    unread: list[Part] = field(default_factory=list)

    def take_in(self, parts: list[Part]) -> bool:
        self.unread += parts
        if any(isinstance(part, End) for part in parts):
            self.end(GOING_AWAY)
        return bool(parts)

    def end(self, end: End) -> None:
        feed, self.feed = self.feed, None
        if feed:
            feed.close(end)
            feed.await_idle()


class Streams:
    """The open connections by their request's id, oldest first. Only the judge's thread uses it."""

    def __init__(self) -> None:
        self.open: dict[str, Stream] = {}
        self.sent: list[tuple[Request, bytes | str]] = []
        """The messages that pages have sent over sockets."""

    def collect(self) -> None:
        for stream in self.open.values():
            while stream.feed:
                stream.feed.await_idle()
                if not stream.take_in(stream.feed.read(0)):
                    break

    def await_parts(self, until: float) -> bool:
        """Waits for a server with timers of its own to send more, up to a `time.monotonic`."""
        live = [(each, f) for each in self.open.values() if (f := each.feed) and f.is_in_wall_time]
        while live and time.monotonic() < until:
            if any(stream.take_in(feed.read(POLL_S / len(live))) for stream, feed in live):
                return True
        return False

    def send(self, id: str, message: bytes | str | End) -> None:
        """Passes on what a page has sent, and lets the server finish with it."""
        if not (stream := self.open.get(id)) or not stream.feed:
            return
        if isinstance(message, End):
            stream.end(message)
            stream.unread = [message]
        else:
            self.sent.append((stream.request, message))
            stream.feed.send(message)
            stream.feed.await_idle()

    def cut(self, matches: Callable[[Request], bool]) -> int:
        """Breaks off the matching connections, as a network does. Returns how many there were."""
        found = [each for each in self.open.values() if each.feed and matches(each.request)]
        for stream in found:
            stream.end(BROKEN)
            stream.unread.append(BROKEN)
        return len(found)

    def keep_only(self, ids: Collection[str]) -> None:
        """Closes the connections that no page has any longer."""
        for id in [id for id in self.open if id not in ids]:
            self.open.pop(id).end(GOING_AWAY)

    def take(self, id: str) -> list[dict[str, object]]:
        """Returns a connection's unread parts, in the form that `page/streams.js` reads."""
        stream = self.open[id]
        parts, stream.unread = stream.unread, []
        if not stream.request.opens_socket:
            # Where the server's writes were cut into pieces is chance.
            body = b"".join(part for part in parts if isinstance(part, bytes))
            parts = [body, *(part for part in parts if isinstance(part, End))]
        return [{"id": id} | _encode(part) for part in parts]


def _encode(part: Part) -> dict[str, object]:
    if isinstance(part, Reply):
        return {"protocol": part.header("sec-websocket-protocol")}
    if isinstance(part, End):
        return {"code": part.code, "reason": part.reason}
    return {"text": part} if isinstance(part, str) else {"bytes": b64encode(part).decode()}
