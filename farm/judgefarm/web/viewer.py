"""Serves the pages on a local store, to this user on this machine only, and without a token."""

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path

from fastapi import FastAPI
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from judgefarm.farm.compose import LOOPBACK
from judgefarm.farm.discovery import find_farm
from judgefarm.farm.protocol import FarmStatus
from judgefarm.model.batch import StoredBatch
from judgefarm.model.errors import SetupError
from judgefarm.sandbox.listening import NO_TELEMETRY, listen, run
from judgefarm.store.store import Store
from judgefarm.web.replay_queue import ReplayQueue
from judgefarm.web.routes import page_routes
from judgefarm.web.site import NO_SUCH_PAGE, WebContext, problem_page

DEFAULT_PORT = 8760
SOCKETS = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))


def serve_pages(
    store: Store,
    port: int | None,
    announce: Callable[[str], None],
    replay: Callable[[str], None],
    farm: str | None,
    *,
    local: bool,
) -> None:
    """Serves the pages until it is interrupted, after passing their address to `announce`.

    `replay` makes the replay of an attempt, given its id.
    """

    def farm_status() -> FarmStatus | None:
        if local or not (connection := find_farm(farm)):
            return None
        with closing(connection):
            return connection.status()

    def state_of(batch: StoredBatch) -> str:
        if not batch.finished and store.is_running(batch.batch):
            return "running"
        # The batch is read again, since it may have finished just now.
        is_finished = batch.finished or context.batch(batch.batch).finished
        return "finished" if is_finished else "interrupted"

    context = WebContext(store, farm_status, state_of, ReplayQueue(replay))
    app = FastAPI(openapi_url=None, telemetry=NO_TELEMETRY)
    # Or any web site could point a name of its own at this machine, and read the store.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])
    app.add_middleware(OwnUserOnly)
    app.add_exception_handler(404, lambda *_: problem_page(404, NO_SUCH_PAGE))
    app.add_exception_handler(405, lambda *_: problem_page(405, NO_SUCH_PAGE))
    app.include_router(page_routes(context))
    # Loaded now, or the first report would wait for NumPy and SciPy, however small it is.
    import_module("judgefarm.reports.rendering.renderer")
    with _listen(port) as listener:
        announce(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
        run(app, listener)


def open_browser(address: str) -> None:
    # Without a desktop, Python would start a text browser in this terminal.
    if sys.platform == "darwin" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(SetupError):
            return listen(LOOPBACK, DEFAULT_PORT)
    return listen(LOOPBACK, port or 0)


class OwnUserOnly:
    """A middleware that keeps out this machine's other users, since the viewer has no token."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and _is_other_user(scope["client"][1], scope["server"][1]):
            app = PlainTextResponse("Only the user who started `view` may read these pages.", 403)
        await app(scope, receive, send)


def _is_other_user(client_port: int, server_port: int) -> bool:
    """Returns whether another user owns a socket. Only Linux tells, and not for a relayed port."""
    ends = (f"{client_port:04X}", f"{server_port:04X}")
    for table in filter(Path.exists, SOCKETS):
        for line in table.read_text().splitlines():
            _, local, remote, _, _, _, _, owner, *_ = line.split()
            if (local[-4:], remote[-4:]) == ends and int(owner) not in (0, os.geteuid()):
                return True
    return False
