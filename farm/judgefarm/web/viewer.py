"""Serves the pages on a local store, to this user on this machine only, and without a token."""

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from importlib import import_module

from fastapi import FastAPI
from starlette.middleware.trustedhost import TrustedHostMiddleware

from judgefarm.farm.compose import LOOPBACK
from judgefarm.farm.discovery import find_farm
from judgefarm.farm.protocol import FarmStatus
from judgefarm.model.batch import StoredBatch
from judgefarm.model.errors import SetupError
from judgefarm.sandbox.listening import NO_TELEMETRY, listen, run
from judgefarm.store.store import Store
from judgefarm.web.own_user import OwnUserOnly
from judgefarm.web.routes import page_routes
from judgefarm.web.site import WebContext, problem_page

USUAL_PORT = 8760


def serve_pages(
    store: Store,
    port: int | None,
    announce: Callable[[str], None],
    farm: str | None,
    *,
    local: bool,
) -> None:
    """Until it is interrupted."""

    def farm_status() -> FarmStatus | None:
        if local or not (connection := find_farm(farm)):
            return None
        with closing(connection):
            return connection.status()

    def state_of(batch: StoredBatch) -> str:
        if not batch.finished and store.is_running(batch.batch):
            return "running"
        # Asked again, since it may have finished just now.
        return "finished" if batch.finished or site.batch(batch.batch).finished else "interrupted"

    site = WebContext(store, farm_status, state_of)
    app = FastAPI(openapi_url=None, telemetry=NO_TELEMETRY)
    # Or any web site could point a name of its own at this machine, and read the store.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])
    app.add_middleware(OwnUserOnly)
    app.add_exception_handler(404, lambda *_: problem_page(404, "There is no such page."))
    app.include_router(page_routes(site))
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
            return listen(LOOPBACK, USUAL_PORT)
    return listen(LOOPBACK, port or 0)
