"""Links between tasks, which always go both ways."""

from fastapi import APIRouter, HTTPException

from ..access import Db, Editor
from ..bodies import Body
from ..state import Row
from ..task_rules import present

router = APIRouter()


class Link(Body):
    task_id: int


@router.get("/tasks/{task_id}/related")
async def list_related(task_id: int, db: Db) -> list[Row]:
    ids = db.get("tasks", task_id, "task")["relatedIds"]
    return [present(db, task) for task in db.data["tasks"] if task["id"] in ids]


@router.post("/tasks/{task_id}/related", status_code=201)
async def link(task_id: int, body: Link, db: Db, me: Editor) -> Row:
    task, other = db.get("tasks", task_id, "task"), db.get("tasks", body.task_id, "task")
    if task is other:
        raise HTTPException(422, "A task cannot be related to itself.")
    if other["id"] in task["relatedIds"]:
        raise HTTPException(409, "These tasks are already related.")
    task["relatedIds"].append(other["id"])
    other["relatedIds"].append(task_id)
    return present(db, other)


@router.delete("/tasks/{task_id}/related/{other_id}", status_code=204)
async def unlink(task_id: int, other_id: int, db: Db, me: Editor) -> None:
    task, other = db.get("tasks", task_id, "task"), db.get("tasks", other_id, "task")
    task["relatedIds"] = [i for i in task["relatedIds"] if i != other_id]
    other["relatedIds"] = [i for i in other["relatedIds"] if i != task_id]
