"""The only server that a judged page can reach.

The browser sends everything here, as to a proxy. The app's own origins and its pinned files are
answered, and all else is refused. So the page's address is the same in every attempt, whichever
port this listens on.
"""

import select
import socket
import ssl
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from http.client import responses
from urllib.parse import urlsplit

import h11
from websockets.protocol import Side
from websockets.utils import accept_key

from judgefarm.judging.frames import Frames
from judgefarm.model.app import ADDITIONS, additions_of, cdn_key
from judgefarm.model.tree import Tree
from judgefarm_kit.messages import (
    BROKEN,
    GOING_AWAY,
    NETWORK_FAILURE,
    SWITCHING_PROTOCOLS,
    End,
    Feed,
    Reply,
    Request,
)

HOST = "app.localhost"
ORIGIN = f"http://{HOST}"
LOOPBACK = ("localhost", "127.0.0.1", "0.0.0.0", "::1")
LONGEST_HEAD = 2**21
POLL_S = 0.01
HOP_HEADERS = (
    *("connection", "content-length", "keep-alive", "transfer-encoding", "date"),
    *("upgrade", "sec-websocket-accept"),
)
# Chrome repeats a request whose connection was merely closed, but not one answered like this.
MALFORMED = b"HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n"


def pinned_replies(configuration: Tree) -> dict[str, Reply]:
    """Returns the replies for an app's files from other hosts, by `cdn_key`."""
    shared = [("access-control-allow-origin", "*"), ("cache-control", "max-age=3600")]
    files, pins = configuration.files, additions_of(configuration).cdn
    return {
        key: Reply(200, [("content-type", pin.type), *shared], files[ADDITIONS + pin.sha256])
        for key, pin in pins.items()
    }


class Proxy:
    def __init__(
        self,
        handle: Callable[[Request], Reply],
        pinned: Mapping[str, Reply] | None = None,
        *,
        takes_localhost: bool = False,
    ) -> None:
        """With `takes_localhost`, the app also answers for every port of localhost."""
        self.handle = handle
        self.refused: list[str] = []
        self._pinned = pinned or {}
        self._other_names = LOOPBACK if takes_localhost else ()
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=128)
        self._address = self._listener.getsockname()
        self._closed = False
        threading.Thread(target=self._accept, name="proxy", daemon=True).start()

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self._address[1]}"

    def close(self) -> None:
        self._closed = True
        # Closing a socket does not wake the thread that is accepting on it.
        with suppress(OSError):
            socket.create_connection(self._address).close()

    def _accept(self) -> None:
        with self._listener:
            while not self._closed:
                client, _ = self._listener.accept()
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=self._serve, args=[client, ORIGIN], daemon=True).start()

    def _serve(self, client: socket.socket, origin: str) -> None:
        """Serves a connection. `origin` is for requests that name only a path."""
        http = h11.Connection(h11.SERVER, max_incomplete_event_size=LONGEST_HEAD)
        with client, suppress(OSError, ValueError, h11.ProtocolError):
            while request := _read_request(http, client, origin):
                if request.method == "CONNECT" and self._tunnel(client, request.url):
                    return
                if (reply := self._answer(request)).status == 0:
                    client.sendall(MALFORMED)
                    return
                client.sendall(b"".join(http.send(each) or b"" for each in _events(request, reply)))
                if reply.rest:
                    try:
                        self._relay(reply.rest, client, None if request.opens_socket else http)
                    finally:
                        reply.rest.close(GOING_AWAY)
                    return
                http.start_next_cycle()

    def _tunnel(self, client: socket.socket, target: str) -> bool:
        """Serves a tunnel to the app, as for a WebSocket, or to a host with pinned files."""
        host = cdn_key(f"//{target}")
        is_own = self._is_own(f"http://{host}") and not target.endswith(":443")
        if not is_own and not any(key.startswith(host) for key in self._pinned):
            return False
        client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        inner = client if is_own else _tls().wrap_socket(client, server_side=True)
        self._serve(inner, f"{'http' if is_own else 'https'}://{host[:-1]}")
        return True

    def _is_own(self, url: str) -> bool:
        scheme, host, *_ = parts = urlsplit(url)
        is_app = host == HOST or host.endswith(f".{HOST}") or parts.hostname in self._other_names
        return scheme == "http" and is_app

    def _answer(self, request: Request) -> Reply:
        if self._is_own(request.url):
            return self.handle(request)
        if request.method == "GET" and (reply := self._pinned.get(cdn_key(request.url))):
            return reply
        self.refused.append(f"{request.method} {request.url[:200]}")
        return NETWORK_FAILURE

    def _relay(self, feed: Feed, client: socket.socket, http: h11.Connection | None) -> None:
        """Passes a stream on as it comes, or without `http` a socket, until either side ends."""
        frames = Frames(client, Side.SERVER)
        while not self._closed:
            for part in feed.read(POLL_S):
                if http is None and not isinstance(part, Reply):
                    frames.send(part)
                elif http and part != BROKEN:
                    event = h11.Data(part) if isinstance(part, bytes) else h11.EndOfMessage()
                    client.sendall(http.send(event) or b"")
                if isinstance(part, End):
                    return
            if select.select([client], [], [], 0)[0]:
                data = client.recv(2**16)
                for message in frames.decode(data) if data and not http else [BROKEN]:
                    if isinstance(message, End):
                        feed.close(message)
                        return
                    feed.send(message)


@cache
def _tls() -> ssl.SSLContext:
    """Returns a context with a throwaway certificate, which the browser is told to accept."""
    # Importing it is slow, and few apps have pinned files.
    import trustme

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert(HOST).configure_cert(context)
    return context


def _read_request(http: h11.Connection, client: socket.socket, origin: str) -> Request | None:
    """Returns the next request, or None once the client has closed its connection."""
    events = []
    while not isinstance(event := http.next_event(), h11.EndOfMessage):
        if isinstance(event, h11.ConnectionClosed):
            return None
        if event is h11.NEED_DATA:
            http.receive_data(client.recv(2**16))
        else:
            events.append(event)
    head = events[0]
    assert isinstance(head, h11.Request)
    body = b"".join(each.data for each in events if isinstance(each, h11.Data))
    headers = {name.decode(): value.decode("latin-1") for name, value in head.headers}
    if headers.pop("transfer-encoding", None):
        headers["content-length"] = str(len(body))
    target = head.target.decode()
    url = origin + target if target[0] == "/" else target
    return Request(head.method.decode(), url, headers, body)


def _events(request: Request, reply: Reply) -> list[h11.Event]:
    """Returns what can be sent of a reply so far."""
    body = b"" if reply.status in (204, 304) else reply.body
    own = [each for each in reply.headers if each[0].lower() not in HOP_HEADERS]
    if is_socket := reply.status == SWITCHING_PROTOCOLS:
        key = accept_key(request.headers.get("sec-websocket-key", ""))
        own += [("upgrade", "websocket"), ("connection", "upgrade"), ("sec-websocket-accept", key)]
    else:
        own.append(("connection", "close") if reply.rest else ("content-length", str(len(body))))
    headers = [(name.encode(), value.strip().encode("latin-1")) for name, value in own]
    kind = h11.InformationalResponse if is_socket else h11.Response
    head = kind(status_code=reply.status, headers=headers, reason=responses.get(reply.status, ""))
    data = [] if is_socket else [h11.Data(b"" if request.method == "HEAD" else body)]
    return [head, *data] if reply.rest else [head, *data, h11.EndOfMessage()]
