"""The routes for judgefarm's own commands and workers. They may change with any release."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, HTTPException, Path, Query, Request, Response
from pydantic import ValidationError

from judgefarm.dispatch.farm.wire import VERDICT_FILE, pack, unpack
from judgefarm.model.errors import InputError
from judgefarm.model.farm import Directions, Part, WorkerStatus
from judgefarm.model.task import NAME_PATTERN
from judgefarm.model.verdict import Verdict
from judgefarm.server.scheduler import Scheduler


async def _body(request: Request) -> bytes:
    return await request.body()


Archive = Annotated[bytes, Depends(_body)]


def private_routes(scheduler: Scheduler) -> APIRouter:
    router = APIRouter(prefix="/private", include_in_schema=False)
    store = scheduler.store

    @router.post("/content/missing")
    def missing(digests: Annotated[list[str], Body()]) -> list[str]:
        return [digest for digest in digests if not store.content.is_sound(digest)]

    @router.post("/content")
    def upload(archive: Archive) -> None:
        with store.explaining():
            for blob in unpack(archive).values():
                store.content.put(blob)

    @router.post("/batches/{batch}")
    def submit(batch: Annotated[str, Path(pattern=NAME_PATTERN)], part: Part) -> None:
        scheduler.add(batch, part)

    @router.get("/trees/{digest}")
    def tree(digest: str) -> Response:
        if not store.content.has(digest):
            raise HTTPException(404, f"There is no tree {digest}.")
        return Response(pack(store.content.tree(digest).blobs))

    @router.post("/heartbeat")
    def heartbeat(worker: WorkerStatus) -> Directions:
        return scheduler.heartbeat(worker)

    @router.post("/verdicts")
    def deliver(archive: Archive) -> None:
        files = unpack(archive)
        try:
            verdict = Verdict.model_validate_json(files.pop(VERDICT_FILE, b""))
        except ValidationError as error:
            raise InputError(f"The archive needs a verdict in {VERDICT_FILE}.") from error
        scheduler.deliver(verdict, files)

    @router.post("/gc")
    def gc(days: Annotated[float, Query(ge=0)], dry_run: bool) -> tuple[int, int]:
        with store.explaining():
            return store.evidence.prune(days, dry_run=dry_run)

    return router
