"""The routes under /v1, which later releases keep."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Query, Response, Security
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from fastapi.security import HTTPBearer

from judgefarm.farm.protocol import BatchStatus, FarmStatus, Progress, pack
from judgefarm.farm.server.scheduler import Scheduler
from judgefarm.model.errors import SetupError
from judgefarm.store.content import DIGEST_PATTERN

LINE_EVERY_S = 1
POLL_EVERY_S = 0.2


def _returning(media_type: str) -> dict[str, Any]:
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


def public_routes(scheduler: Scheduler) -> APIRouter:
    # `AuthMiddleware` checks the token. This only puts it into the docs.
    router = APIRouter(prefix="/v1", dependencies=[Security(HTTPBearer(auto_error=False))])
    store = scheduler.store

    @router.get("/status")
    def status() -> FarmStatus:
        """Returns the workers, and the running and the latest batches."""
        return scheduler.status()

    @router.get("/batches/{batch}")
    def batch_status(batch: str) -> BatchStatus:
        """Returns how far one batch has come."""
        if found := scheduler.batch(batch):
            return found
        raise HTTPException(404, f"The farm has no batch {batch!r}; `judgefarm status` lists them.")

    @router.get(
        "/batches/{batch}/progress",
        response_class=Response,
        responses={200: {"model": Progress, "description": "JSON Lines: one of these on each."}},
    )
    def progress(batch: str, after: Annotated[int, Query(ge=0, lt=2**63)] = 0) -> Response:
        """Streams a batch's verdicts until it ends, with a line about every second or sooner."""
        batch_status(batch)
        return StreamingResponse(_lines(scheduler, batch, after), media_type="application/x-ndjson")

    @router.post("/batches/{batch}/cancel")
    def cancel(batch: str) -> BatchStatus:
        """Ends a batch. Its verdicts so far are kept."""
        scheduler.cancel(batch)
        return batch_status(batch)

    @router.get("/content/{digest}", **_returning("application/octet-stream"))
    def content(digest: Annotated[str, Path(pattern=DIGEST_PATTERN)]) -> Response:
        """Returns a file by its SHA-256. A tree, such as a base, is JSON: hashes by path."""
        try:
            return Response(store.content.read(digest), media_type="application/octet-stream")
        except SetupError as error:
            raise HTTPException(404, f"The farm has no content {digest}.") from error

    @router.get("/attempts/{attempt}/evidence", **_returning("application/zip"))
    def evidence(attempt: str) -> Response:
        """Returns a ZIP file of what an attempt left, which may be nothing."""
        return Response(pack(store.evidence.read(attempt)), media_type="application/zip")

    return router


async def _lines(scheduler: Scheduler, batch: str, after: int) -> AsyncIterator[str]:
    while True:
        changes, due = scheduler.changes, time.monotonic() + LINE_EVERY_S
        line = await run_in_threadpool(scheduler.progress, batch, after)
        yield f"{line.model_dump_json()}\n"
        if line.last:
            return
        after = line.after
        while not line.is_full:
            await asyncio.sleep(POLL_EVERY_S)
            if scheduler.changes != changes or time.monotonic() > due:
                break
