"""Comments on a task."""

from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import Field, StringConstraints

from ..access import Db, Editor
from ..bodies import Body
from ..state import Row

router = APIRouter()


class NewComment(Body):
    body: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
    mention_ids: list[int] = Field(default_factory=list)


@router.get("/tasks/{task_id}/comments")
async def list_comments(task_id: int, db: Db) -> list[Row]:
    db.get("tasks", task_id, "task")
    return db.where("comments", taskId=task_id)


@router.post("/tasks/{task_id}/comments", status_code=201)
async def add_comment(task_id: int, comment: NewComment, db: Db, me: Editor) -> Row:
    task = db.get("tasks", task_id, "task")
    if not all(db.find("members", id=member_id) for member_id in comment.mention_ids):
        raise HTTPException(422, "Only members can be mentioned.")
    db.log(me, "commented", task)
    return db.insert(
        "comments",
        taskId=task_id,
        authorId=me["id"],
        authorName=me["name"],
        body=comment.body,
        mentionIds=comment.mention_ids,
        createdAt=db.now(),
    )


@router.delete("/comments/{comment_id}", status_code=204)
async def delete_comment(comment_id: int, db: Db, me: Editor) -> None:
    comment = db.get("comments", comment_id, "comment")
    if comment["authorId"] != me["id"] and me["role"] != "admin":
        raise HTTPException(403, "Only its author or an admin can delete a comment.")
    db.data["comments"].remove(comment)
