"""Passes a page's requests and WebSockets on to a command app's own server."""

import select
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

import h11
from websockets.protocol import Side
from websockets.utils import generate_key

from judgefarm.judging.frames import Frames
from judgefarm_kit.messages import BROKEN, PENDING, End, Part, Reply, Request
from judgefarm_kit.traffic import REQUEST_HEADER

POLL_S = 0.01
LONGEST_HEAD = 2**21
# A server that has been idle this long over a reply is taken to be waiting for something to happen.
READ_PATIENCE_S, WRITE_PATIENCE_S = 2, 5
# The kit could not read a stream that is compressed.
LEFT_OUT = ("accept-encoding", "proxy-connection", "sec-websocket-extensions")


class AppServer:
    """The server at a port. It learns which routes stay open, and then waits for them no more."""

    def __init__(self, port: int, is_idle: Callable[[], bool]) -> None:
        self._port = port
        self._is_idle = is_idle
        self._stay_open: set[tuple[str, str]] = set()

    def serve(self, request: Request) -> Reply:
        """Returns a reply once it is complete, or is not going to be. Raises `OSError`."""
        feed = _Connection(request, self._port, self._is_idle)
        route = (request.method, request.path)
        patience = READ_PATIENCE_S if request.method == "GET" else WRITE_PATIENCE_S
        patience *= route not in self._stay_open
        is_gated = REQUEST_HEADER in request.headers
        is_page = "text/html" in request.headers.get("accept", "")
        parts, idle_s = feed.read(POLL_S), 0.0
        while not (parts and isinstance(parts[-1], End)):
            if parts and isinstance(head := parts[0], Reply):
                is_live = not (is_gated or is_page or head.header("content-length"))
                if head.stays_open or is_live:
                    break
            began, is_idle = time.monotonic(), is_gated and self._is_idle()
            if is_idle and idle_s >= patience:
                parts += (last := feed.read(0))
                if not last or patience:
                    self._stay_open.add(route)
                    break
            else:
                parts += feed.read(POLL_S)
                idle_s += (time.monotonic() - began) * is_idle
        if parts == [BROKEN]:
            raise ConnectionResetError
        return Reply(PENDING, rest=feed).extended(parts)


class _Connection:
    """One request's connection, which is the `Feed` of its reply."""

    is_in_wall_time = True

    def __init__(self, request: Request, port: int, is_idle: Callable[[], bool]) -> None:
        self._is_idle = is_idle
        self._is_page = "text/html" in request.headers.get("accept", "")
        self._http = h11.Connection(h11.CLIENT, max_incomplete_event_size=LONGEST_HEAD)
        self._frames: Frames | None = None
        self._after_head: list[Part] = []
        self._socket = socket.create_connection(("localhost", port))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        events = (_head_of(request), h11.Data(request.body), h11.EndOfMessage())
        # A server may answer, and close, before it has read a large body.
        with suppress(ConnectionError):
            self._socket.sendall(b"".join(self._http.send(each) or b"" for each in events))

    def await_idle(self) -> None:
        while not self._is_idle():
            time.sleep(POLL_S / 10)

    def read(self, seconds: float) -> list[Part]:
        parts, self._after_head = self._after_head, []
        try:
            while (
                self._is_open and select.select([self._socket], [], [], 0 if parts else seconds)[0]
            ):
                data = self._socket.recv(2**18)
                if hasattr(socket, "TCP_QUICKACK"):
                    # A server that has not set TCP_NODELAY holds its next write until this.
                    self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
                if self._frames:
                    parts += self._frames.decode(data) if data else [BROKEN]
                else:
                    parts += self._decode(data)
                    if self._frames:
                        break
                if parts and isinstance(parts[-1], End):
                    break
        except (OSError, ValueError, h11.ProtocolError):
            parts.append(BROKEN)
        if parts and isinstance(parts[-1], End):
            self._socket.close()
        return parts

    def send(self, message: bytes | str) -> None:
        if self._frames:
            self._frames.send(message)

    def close(self, end: End) -> None:
        if self._frames:
            self._frames.send(end)
        self._socket.close()

    @property
    def _is_open(self) -> bool:
        return self._socket.fileno() >= 0

    def _decode(self, data: bytes) -> list[Part]:
        self._http.receive_data(data)
        parts: list[Part] = []
        while (event := self._http.next_event()) not in (h11.NEED_DATA, h11.PAUSED):
            if isinstance(event, h11.Data):
                parts.append(bytes(event.data))
            elif isinstance(event, h11.EndOfMessage):
                return [*parts, End()]
            elif isinstance(event, h11.Response) or self._http.their_state is h11.SWITCHED_PROTOCOL:
                assert isinstance(event, h11.Response | h11.InformationalResponse)
                headers = [(name.decode(), text.decode("latin-1")) for name, text in event.headers]
                # A page from the cache would start at the time of its first visit.
                headers += [("cache-control", "no-store")] if self._is_page else []
                parts.append(Reply(event.status_code, headers))
        if self._http.their_state is h11.SWITCHED_PROTOCOL:
            self._frames = Frames(self._socket, Side.CLIENT)
            self._after_head += self._frames.decode(self._http.trailing_data[0])
        return parts


def _head_of(request: Request) -> h11.Request:
    url = urlsplit(request.url)
    headers = {"host": url.netloc} | {k: v for k, v in request.headers.items() if k not in LEFT_OUT}
    if request.opens_socket:
        headers |= {"sec-websocket-key": generate_key(), "sec-websocket-version": "13"}
    return h11.Request(
        method=request.method,
        target=url._replace(scheme="", netloc="").geturl(),
        headers=[(name.encode(), value.encode("latin-1")) for name, value in headers.items()],
    )
