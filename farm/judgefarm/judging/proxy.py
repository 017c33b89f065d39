"""The only server that a judged page can reach.

The browser sends everything here, as to a proxy. The app's own origins are answered and all else
is refused. So the page's address is the same in every attempt, whichever port this listens on.
"""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from typing import Any

from judgefarm_kit.traffic import Reply, Request

HOST = "app.localhost"
ORIGIN = f"http://{HOST}"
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
                threading.Thread(
                    target=self._talk, args=self._listener.accept(), daemon=True
                ).start()

    def _talk(self, connection: socket.socket, address: Any) -> None:
        with connection, suppress(OSError):
            _Handler(connection, address, self)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, connection: socket.socket, address: Any, proxy: Proxy) -> None:
        self._proxy = proxy
        server: Any = None
        super().__init__(connection, address, server)

    def _answer(self) -> None:
        # A command app's server calls the mock API directly, not as through a proxy.
        if self.path.startswith("/"):
            self.path = ORIGIN + self.path
        scheme, _, rest = self.path.partition("://")
        host = rest.partition("/")[0]
        reply = Reply(0)
        if scheme == "http" and (host == HOST or host.endswith(f".{HOST}")):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            headers = {name.lower(): value for name, value in self.headers.items()}
            reply = self._proxy.handle(Request(self.command, self.path, headers, body))
        else:
            self._proxy.refused.append(f"{self.command} {self.path[:200]}")
        if reply.status == 0:
            self.close_connection = True
            self.wfile.write(MALFORMED)
            return
        self.send_response_only(reply.status)
        for name, value in reply.headers:
            if name.lower() not in HOP_HEADERS:
                self.send_header(name, value)
        has_body = reply.status not in (204, 304)
        self.send_header("content-length", str(len(reply.body) if has_body else 0))
        self.end_headers()
        if has_body and self.command != "HEAD":
            self.wfile.write(reply.body)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = _answer
    do_CONNECT = _answer

    def log_message(self, format: str, *args: Any) -> None:
        pass
