"""A socket for the server or the viewer, and the loop that serves it."""

import gc
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from fastapi import FastAPI
from fastapi.telemetry import TelemetryConfig

from judgefarm.model.errors import SetupError

NO_TELEMETRY = TelemetryConfig(tracing=False, metrics=False, logs=False, auto_configure=False)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise SetupError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    # Its connections inherit this. Without it, each answer's body waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serves the app until the process is interrupted."""
    # What is loaded by now stays, and need not be searched for cycles again and again.
    gc.freeze()
    _server(app).run([listener])


@contextmanager
def running(app: FastAPI, listener: socket.socket) -> Iterator[None]:
    """Serves the app in a thread for the length of the block."""
    server = _server(app)
    (thread := threading.Thread(target=server.run, args=[[listener]], daemon=True)).start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()


def _server(app: FastAPI) -> uvicorn.Server:
    options = uvicorn.Config(
        app,
        log_level="warning",
        ws="none",
        proxy_headers=False,
        access_log=False,
        # Streams never end by themselves. Their clients reconnect.
        timeout_graceful_shutdown=2,
        timeout_keep_alive=75,
    )
    return uvicorn.Server(options)
