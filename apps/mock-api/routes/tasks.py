"""Tasks, one at a time and in bulk."""

from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query
from pydantic import Field

from .. import task_rules as rules
from ..access import Db, Editor
from ..bodies import Body
from ..state import Row

router = APIRouter()


class Bulk(Body):
    ids: list[int]
    action: Literal["complete", "reopen", "delete"]


class Import(Body):
    tasks: list[rules.NewTask] = Field(min_length=1, max_length=500)


@router.get("/tasks")
async def list_tasks(
    db: Db, q: str = "", series_id: Annotated[int | None, Query(alias="seriesId")] = None
) -> list[Row]:
    tasks = db.data["tasks"] if series_id is None else db.where("tasks", seriesId=series_id)
    needle = q.strip().casefold()
    return [rules.present(db, task) for task in tasks if needle in task["title"].casefold()]


@router.post("/tasks", status_code=201)
async def create_task(body: rules.NewTask, db: Db, me: Editor) -> Row:
    return rules.present(db, rules.add(db, me, body.sent()))


@router.post("/tasks/bulk")
async def change_many(body: Bulk, db: Db, me: Editor) -> Row:
    succeeded, failed = [], []
    for task_id in dict.fromkeys(body.ids):
        try:
            task = rules.unlocked(db, task_id)
        except HTTPException as error:
            failed.append({"id": task_id, "detail": error.detail})
            continue
        if body.action == "delete":
            rules.delete(db, me, task)
        else:
            rules.change(db, me, task, {"done": body.action == "complete"})
        succeeded.append(task_id)
    return {"succeeded": succeeded, "failed": failed}


@router.post("/tasks/import", status_code=201)
async def import_tasks(body: Import, db: Db, me: Editor) -> list[Row]:
    rows = [task.sent() for task in body.tasks]
    for fields in rows:
        rules.check_references(db, fields)
    return [rules.present(db, rules.add(db, me, fields)) for fields in rows]


@router.get("/tasks/{task_id}")
async def read_task(task_id: int, db: Db) -> Row:
    return rules.present(db, db.get("tasks", task_id, "task"))


@router.patch("/tasks/{task_id}")
async def update_task(task_id: int, body: rules.TaskChanges, db: Db, me: Editor) -> Row:
    task = rules.unlocked(db, task_id)
    rules.change(db, me, task, body.sent())
    return rules.present(db, task)


@router.delete("/tasks/{task_id}", status_code=204)
async def delete_task(task_id: int, db: Db, me: Editor) -> None:
    rules.delete(db, me, rules.unlocked(db, task_id))


@router.post("/tasks/{task_id}/restore")
async def restore_task(task_id: int, db: Db, me: Editor) -> Row:
    task = db.get("deletedTasks", task_id, "deleted task")
    db.data["deletedTasks"].remove(task)
    db.data["tasks"].append(task)
    db.data["tasks"].sort(key=lambda row: row["id"])
    rules.place(db, task, task["position"])
    db.log(me, "restored", task)
    return rules.present(db, task)
