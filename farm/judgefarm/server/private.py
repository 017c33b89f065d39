"""The routes for judgefarm's own commands and workers. They may change with any release."""

from typing import Annotated, TypeVar

from fastapi import APIRouter, Body, Depends, HTTPException, Path, Query, Request, Response
from pydantic import ValidationError

from judgefarm.dispatch.farm.wire import VERDICT_FILE, pack, unpack
from judgefarm.model.errors import InputError
from judgefarm.model.farm import Directions, Part, WorkerStatus
from judgefarm.model.record import Record
from judgefarm.model.task import NAME_PATTERN
from judgefarm.model.verdict import Verdict
from judgefarm.server.scheduler import Scheduler
from judgefarm.store.retractions import retract

R = TypeVar("R", bound=Record)


async def _body(request: Request) -> bytes:
    return await request.body()


Raw = Annotated[bytes, Depends(_body)]


def _parsed(kind: type[R], content: bytes) -> R:
    try:
        return kind.model_validate_json(content)
    except ValidationError as error:
        raise InputError(f"This is no {kind.__name__}: {error.errors()[0]['msg']}.") from error


def private_routes(scheduler: Scheduler) -> APIRouter:
    router = APIRouter(prefix="/private", include_in_schema=False)
    store = scheduler.store

    @router.post("/content/missing")
    def missing(digests: Annotated[list[str], Body()]) -> list[str]:
        return [digest for digest in digests if not store.content.is_sound(digest)]

    @router.post("/content")
    def upload(archive: Raw) -> None:
        with store.explaining():
            for blob in unpack(archive).values():
                store.content.put(blob)

    @router.post("/batches/{batch}")
    def submit(batch: Annotated[str, Path(pattern=NAME_PATTERN)], part: Raw) -> None:
        scheduler.add(batch, _parsed(Part, part))

    @router.get("/trees/{digest}")
    def tree(digest: str) -> Response:
        if not store.content.has(digest):
            raise HTTPException(404, f"There is no tree {digest}.")
        return Response(pack(dict(store.content.blobs(digest))))

    @router.post("/heartbeat")
    def heartbeat(worker: Raw) -> Directions:
        return scheduler.heartbeat(_parsed(WorkerStatus, worker))

    @router.post("/verdicts")
    def deliver(archive: Raw) -> None:
        files = unpack(archive)
        verdict = _parsed(Verdict, files.pop(VERDICT_FILE, b""))
        scheduler.deliver(verdict, files)

    @router.post("/retractions")
    def retractions(
        attempts: Annotated[list[str], Body(min_length=1)], why: Annotated[str, Body()]
    ) -> None:
        retract(scheduler.store, attempts, why)

    @router.post("/gc")
    def gc(days: Annotated[float, Query(ge=0)], dry_run: bool) -> tuple[int, int]:
        with store.explaining():
            return store.evidence.prune(days, dry_run=dry_run)

    return router
