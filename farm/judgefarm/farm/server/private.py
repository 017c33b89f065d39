"""The routes for judgefarm's own commands and workers. They may change with any release."""

from contextlib import suppress
from typing import Annotated, TypeVar

from fastapi import APIRouter, Body, Depends, Header, HTTPException, Path, Request, Response
from pydantic import ValidationError

from judgefarm.farm import protocol
from judgefarm.farm.protocol import (
    BatchPart,
    HeartbeatReply,
    JudgedAttempt,
    Retraction,
    WorkerStatus,
    pack,
    unpack,
)
from judgefarm.farm.server.scheduler import Scheduler
from judgefarm.model.case import Case
from judgefarm.model.errors import InputError
from judgefarm.model.gc import GcRequest, GcResult
from judgefarm.model.record import Record
from judgefarm.model.replay import REPLAY_FILE
from judgefarm.model.task import NAME_PATTERN
from judgefarm.model.verdict import Verdict
from judgefarm.store.cases import attempt_named
from judgefarm.store.content import DIGEST_PATTERN, Content, DamagedContent
from judgefarm.store.gc import collect
from judgefarm.store.retractions import retract

R = TypeVar("R", bound=Record)

MOST_ENCLOSED_BYTES = 64 * 2**10


async def _body(request: Request) -> bytes:
    return await request.body()


RawBody = Annotated[bytes, Depends(_body)]
Holder = Annotated[str, Header(alias=protocol.HOLDER_HEADER)]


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
        return [digest for digest in digests if not store.content.is_intact(digest)]

    @router.post("/content")
    def upload(archive: RawBody) -> None:
        with store.translating_errors():
            for blob in unpack(archive).values():
                store.content.put(blob)

    @router.post("/batches/{batch}")
    def submit(batch: Annotated[str, Path(pattern=NAME_PATTERN)], part: RawBody) -> None:
        scheduler.add(batch, _parsed(BatchPart, part))

    @router.post("/retractions")
    def retractions(body: RawBody) -> None:
        retraction = _parsed(Retraction, body)
        retract(store, retraction.attempts, retraction.why)

    def find(attempt: str) -> JudgedAttempt:
        if not (found := attempt_named(store, attempt)):
            raise HTTPException(404, f"It has no attempt {attempt!r}.")
        return JudgedAttempt(case=found[0], verdict=found[1])

    @router.get("/attempts/{attempt}")
    def judged(attempt: str) -> Response:
        return Response(find(attempt).model_dump_json(), media_type="application/json")

    @router.post("/attempts/{attempt}/replay")
    def add_replay(attempt: str, replay: RawBody) -> None:
        find(attempt)
        with store.translating_errors():
            store.evidence.add(attempt, {REPLAY_FILE: replay})

    @router.get("/trees/{digest}")
    def whole_tree(digest: Annotated[str, Path(pattern=DIGEST_PATTERN)]) -> Response:
        return Response(pack(dict(store.content.blobs(digest))))

    @router.post("/gc")
    def gc(body: RawBody) -> GcResult:
        return collect(store.folder, _parsed(GcRequest, body))

    @router.post("/worker/heartbeat")
    def heartbeat(worker: RawBody, holder: Holder) -> HeartbeatReply:
        return scheduler.heartbeat(_parsed(WorkerStatus, worker), holder)

    @router.post("/worker/claims")
    def claim(attempt: str, holder: Holder) -> Response:
        """Returns an attempt's job in an archive, empty if it is cancelled or another worker's."""
        if not (assignment := scheduler.claim(attempt, holder)):
            return Response(pack({}))
        files = {protocol.JOB_FILE: assignment.job.model_dump_json().encode()}
        return Response(pack(_enclosed(store.content, assignment.case) | files))

    @router.get("/worker/trees/{digest}")
    def tree(digest: str, attempt: str, holder: Holder) -> Response:
        assignment = scheduler.claim(attempt, holder)
        if not assignment or digest not in assignment.case.trees:
            raise HTTPException(404, f"No attempt of this worker's has the tree {digest}.")
        return Response(pack(dict(store.content.blobs(digest))))

    @router.post("/worker/verdicts")
    def deliver(archive: RawBody, holder: Holder) -> None:
        files = unpack(archive)
        verdict = _parsed(Verdict, files.pop(protocol.VERDICT_FILE, b""))
        scheduler.deliver(verdict, files, holder)

    return router


def _enclosed(content: Content, case: Case) -> dict[str, bytes]:
    """Returns a small candidate's files. A worker has all others, so this saves it a request."""
    blobs, size = {}, 0
    with suppress(DamagedContent):
        for digest, blob in content.blobs(case.candidate.changes):
            if (size := size + len(blob)) > MOST_ENCLOSED_BYTES:
                return {}
            blobs[digest] = blob
        return blobs
    return {}
