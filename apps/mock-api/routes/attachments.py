"""Files attached to a task."""

from base64 import b64decode, b64encode
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Request, Response
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from ..access import Db, Editor
from ..state import Row

router = APIRouter()

MAX_BYTES = 2 * 1024 * 1024


class InMemoryParser(MultiPartParser):
    # Starlette writes larger files to disk on a thread, which would let real time pass.
    spool_max_size = 1 << 30


def _present(attachment: Row) -> Row:
    fields = {key: value for key, value in attachment.items() if key != "contentBase64"}
    return {**fields, "url": f"/api/attachments/{attachment['id']}"}


async def _read_file(request: Request) -> tuple[UploadFile, bytes]:
    refusal = HTTPException(422, 'Send a multipart form with the file in the field "file".')
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        raise refusal
    try:
        form = await InMemoryParser(request.headers, request.stream()).parse()
    except (MultiPartException, ValueError) as error:
        raise refusal from error
    try:
        file = form.get("file")
        if not isinstance(file, UploadFile):
            raise refusal
        return file, await file.read()
    finally:
        await form.close()


@router.get("/tasks/{task_id}/attachments")
async def list_attachments(task_id: int, db: Db) -> list[Row]:
    db.get("tasks", task_id, "task")
    return [_present(row) for row in db.where("attachments", taskId=task_id)]


@router.post("/tasks/{task_id}/attachments", status_code=201)
async def upload(task_id: int, request: Request, db: Db, me: Editor) -> Row:
    db.get("tasks", task_id, "task")
    file, content = await _read_file(request)
    if len(content) > MAX_BYTES:
        raise HTTPException(413, "The file is larger than 2 MB.")
    attachment = db.insert(
        "attachments",
        taskId=task_id,
        name=file.filename or "file",
        size=len(content),
        contentType=file.content_type or "application/octet-stream",
        contentBase64=b64encode(content).decode(),
        createdAt=db.now(),
    )
    return _present(attachment)


@router.get("/attachments/{attachment_id}")
async def download(attachment_id: int, db: Db) -> Response:
    row = db.get("attachments", attachment_id, "attachment")
    return Response(
        b64decode(row["contentBase64"]),
        media_type=row["contentType"],
        headers={"Content-Disposition": f"attachment; filename*=UTF-8''{quote(row['name'])}"},
    )


@router.delete("/attachments/{attachment_id}", status_code=204)
async def delete_attachment(attachment_id: int, db: Db, me: Editor) -> None:
    db.data["attachments"].remove(db.get("attachments", attachment_id, "attachment"))
