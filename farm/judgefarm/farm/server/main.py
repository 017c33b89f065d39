"""Puts the server together, and runs it."""

import logging
import secrets
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi_offline import FastAPIOffline
from filelock import FileLock, Timeout

from judgefarm.farm.protocol import url_host, worker_token
from judgefarm.farm.queues import RedisQueues
from judgefarm.farm.server.auth import HEALTH, AuthMiddleware
from judgefarm.farm.server.private import private_routes
from judgefarm.farm.server.public import public_routes
from judgefarm.farm.server.scheduler import Scheduler
from judgefarm.model.errors import InputError, SetupError
from judgefarm.sandbox.listening import NO_TELEMETRY, listen, run
from judgefarm.store.store import Store, StoreError
from judgefarm.toolchain.files import write_atomically

log = logging.getLogger(__name__)

AddPages = Callable[[FastAPI, Scheduler], None]

SHORTEST_TOKEN = 16
ABOUT = (
    "Follow and cancel a farm's batches, and fetch what they left. Batches are submitted by the "
    "`judgefarm` command or by `judgefarm.Client`. Every route but the health check needs the "
    "farm's token, whose holder can run code on the workers."
)


def create_app(scheduler: Scheduler, token: str, add_pages: AddPages) -> FastAPI:
    app = FastAPIOffline(
        title="judgefarm",
        version=version("judgefarm"),
        description=ABOUT,
        redoc_url=None,
        telemetry=NO_TELEMETRY,
        swagger_ui_parameters={"validatorUrl": None, "defaultModelsExpandDepth": 0},
    )
    app.add_middleware(AuthMiddleware, token=token)
    app.include_router(private_routes(scheduler))
    app.include_router(public_routes(scheduler), tags=["farm"])
    add_pages(app, scheduler)

    @app.get(HEALTH, tags=["farm"])
    async def health() -> dict[str, bool]:
        """Answers for as long as the server runs. It needs no token."""
        return {"ok": True}

    def explain(_: Request, error: Exception) -> JSONResponse:
        # Callers retry after a 507, since disk space can be freed. A 424 ends their attempt.
        status = 507 if isinstance(error, StoreError) else 424
        status = 400 if isinstance(error, InputError) else status
        return JSONResponse({"detail": str(error)}, status)

    def explain_invalid(_: Request, error: Exception) -> JSONResponse:
        """Replaces FastAPI's own response, which repeats input that JSON may be unable to hold."""
        assert isinstance(error, RequestValidationError)
        first = error.errors()[0]
        return JSONResponse({"detail": f"{first['loc'][-1]!a}: {first['msg']}."}, 422)

    app.add_exception_handler(RequestValidationError, explain_invalid)
    app.add_exception_handler(InputError, explain)
    app.add_exception_handler(SetupError, explain)
    return app


def serve(
    folder: Path,
    redis: str,
    address: tuple[str, int],
    token: str | None,
    lease_s: float,
    add_pages: AddPages,
) -> None:
    """Runs the server until it is interrupted."""
    host, port = address
    queues = RedisQueues(redis)
    with closing(Store(folder)) as store, _server_lock(store), listen(host, port) as listener:
        scheduler = Scheduler(store, queues, lease_s)
        app = create_app(scheduler, _token(store, token), add_pages)
        stopping = threading.Event()
        threading.Thread(target=scheduler.run, args=[stopping], daemon=True).start()
        port = listener.getsockname()[1]
        log.info("Serving %s at http://%s:%d", store.folder, url_host(host), port)
        try:
            run(app, listener)
        finally:
            stopping.set()


def _token(store: Store, given: str | None) -> str:
    file = store.folder / "token"
    if not given:
        with store.translating_errors():
            if not file.exists():
                write_atomically(file, secrets.token_hex(24).encode(), mode=0o600)
            log.info("The token is in %s", file)
            given = file.read_text("utf-8-sig", "replace")
    token = given.strip()
    if len(token) < SHORTEST_TOKEN or not (token.isascii() and token.isprintable()):
        raise InputError(f"A token needs at least {SHORTEST_TOKEN} characters, all of them ASCII.")
    if token == worker_token(token):
        raise InputError("This is a worker's token. The server needs the farm's.")
    return token


def _server_lock(store: Store) -> AbstractContextManager[object]:
    try:
        return FileLock(store.folder / "server.lock").acquire(blocking=False)
    except Timeout as error:
        raise SetupError(f"Another server has the store {store.folder}.") from error
