"""A task's checklist."""

from fastapi import APIRouter

from ..access import Db, Editor
from ..bodies import Body, Title
from ..state import Row

router = APIRouter()


class NewItem(Body):
    text: Title


class ItemChanges(Body):
    text: Title = ""
    done: bool = False


@router.get("/tasks/{task_id}/checklist")
async def list_items(task_id: int, db: Db) -> list[Row]:
    db.get("tasks", task_id, "task")
    return db.where("checklistItems", taskId=task_id)


@router.post("/tasks/{task_id}/checklist", status_code=201)
async def add_item(task_id: int, body: NewItem, db: Db, me: Editor) -> Row:
    db.get("tasks", task_id, "task")
    return db.insert("checklistItems", taskId=task_id, text=body.text, done=False)


@router.patch("/checklist/{item_id}")
async def update_item(item_id: int, body: ItemChanges, db: Db, me: Editor) -> Row:
    item = db.get("checklistItems", item_id, "checklist item")
    item.update(body.sent())
    return item


@router.delete("/checklist/{item_id}", status_code=204)
async def delete_item(item_id: int, db: Db, me: Editor) -> None:
    db.data["checklistItems"].remove(db.get("checklistItems", item_id, "checklist item"))
