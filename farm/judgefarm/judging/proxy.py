"""The only server that a judged page can reach.

The browser sends everything here, as to a proxy. The app's own origins are answered and all else
is refused. So the page's address is the same in every attempt, whichever port this listens on.
"""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from http.client import responses

import h11

from judgefarm_kit.traffic import NETWORK_FAILURE, Reply, Request

HOST = "app.localhost"
ORIGIN = f"http://{HOST}"
LONGEST_HEAD = 2**21
HOP_HEADERS = ("connection", "content-length", "keep-alive", "transfer-encoding", "date")
# Chrome repeats a request whose connection was merely closed, but not one answered like this.
MALFORMED = b"HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n"


class Proxy:
    def __init__(self, handle: Callable[[Request], Reply]) -> None:
        self.handle = handle
        self.refused: list[str] = []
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
                threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        http = h11.Connection(h11.SERVER, max_incomplete_event_size=LONGEST_HEAD)
        with client, suppress(OSError, h11.ProtocolError):
            while request := _read_request(http, client):
                if (reply := self._answer(request)).status == 0:
                    client.sendall(MALFORMED)
                    return
                client.sendall(b"".join(http.send(each) or b"" for each in _events(request, reply)))
                http.start_next_cycle()

    def _answer(self, request: Request) -> Reply:
        scheme, _, rest = request.url.partition("://")
        host = rest.partition("/")[0]
        if scheme == "http" and (host == HOST or host.endswith(f".{HOST}")):
            return self.handle(request)
        self.refused.append(f"{request.method} {request.url[:200]}")
        return NETWORK_FAILURE


def _read_request(http: h11.Connection, client: socket.socket) -> Request | None:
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
    # A command app's server calls the mock API directly, not as through a proxy.
    target = head.target.decode()
    return Request(
        head.method.decode(), ORIGIN + target if target[0] == "/" else target, headers, body
    )


def _events(request: Request, reply: Reply) -> list[h11.Event]:
    body = b"" if reply.status in (204, 304) else reply.body
    own = [each for each in reply.headers if each[0].lower() not in HOP_HEADERS]
    headers = [(name.encode(), value.strip().encode("latin-1")) for name, value in own]
    headers.append((b"content-length", b"%d" % len(body)))
    head = h11.Response(
        status_code=reply.status, headers=headers, reason=responses.get(reply.status, "")
    )
    return [head, h11.Data(b"" if request.method == "HEAD" else body), h11.EndOfMessage()]
