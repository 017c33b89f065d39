"""What a task may hold, and what follows from changing one."""

from datetime import date
from typing import Annotated, Literal

from fastapi import HTTPException
from pydantic import Field

from .bodies import Body, Column, Priority, Status, Title
from .sample import task_row
from .state import Row, State


class Recurrence(Body):
    frequency: Literal["daily", "weekly", "monthly"]
    interval: int = Field(default=1, ge=1, le=99)
    weekdays: list[Annotated[int, Field(ge=1, le=7)]] = Field(default_factory=list)
    day_of_month: int | None = Field(default=None, ge=1, le=31)
    until: date | None = None


class TaskChanges(Body):
    title: Title = ""
    description: str | None = ""
    done: bool = False
    status: Status = "todo"
    priority: Priority | None = None
    column: Column = "next"
    position: int = Field(default=0, ge=0)
    assignee_id: int | None = None
    due_date: date | None = None
    label_ids: list[int] = Field(default_factory=list)
    recurrence: Recurrence | None = None
    series_id: int | None = None


class NewTask(TaskChanges):
    title: Title = Field()


def present(db: State, task: Row) -> Row:
    items = db.where("checklistItems", taskId=task["id"])
    creator = db.find("members", id=task.get("createdBy"))
    return {
        **task,
        "relatedIds": [i for i in task.get("relatedIds", []) if db.find("tasks", id=i)],
        "creatorName": creator["name"] if creator else None,
        "commentCount": len(db.where("comments", taskId=task["id"])),
        "attachmentCount": len(db.where("attachments", taskId=task["id"])),
        "checklistDone": sum(item["done"] for item in items),
        "checklistTotal": len(items),
    }


def unlocked(db: State, task_id: int) -> Row:
    task = db.get("tasks", task_id, "task")
    if task.get("locked"):
        raise HTTPException(409, f'"{task["title"]}" is locked.')
    return task


def check_references(db: State, fields: Row) -> None:
    if fields.get("assigneeId") is not None and not db.find("members", id=fields["assigneeId"]):
        raise HTTPException(422, "The assignee is not a member.")
    if not all(db.find("labels", id=label_id) for label_id in fields.get("labelIds", [])):
        raise HTTPException(422, "One of the labels does not exist.")


def add(db: State, me: Row, fields: Row) -> Row:
    check_references(db, fields)
    settings = db.data["settings"][0]
    row = task_row(
        fields["title"], db.now(), priority=settings["defaultPriority"], createdBy=me["id"]
    )
    task = db.insert("tasks", **{**row, "column": None})
    _apply(db, task, {"column": settings["defaultColumn"], **fields})
    db.log(me, "created", task)
    return task


def change(db: State, me: Row, task: Row, fields: Row) -> None:
    check_references(db, fields)
    was_done, old_column = task["done"], task["column"]
    _apply(db, task, fields)
    if task["done"] != was_done:
        db.log(me, "completed" if task["done"] else "reopened", task)
    elif task["column"] != old_column:
        db.log(me, "moved", task)
    elif fields.keys() - {"description", "position"}:
        db.log(me, "updated", task)


def delete(db: State, me: Row, task: Row) -> None:
    db.data["tasks"].remove(task)
    db.data["deletedTasks"].append(task)
    _renumber(_cards(db, task["column"]))
    db.log(me, "deleted", task)


def place(db: State, task: Row, position: int | None) -> None:
    """Put the task at that index of its column, or last."""
    cards = [card for card in _cards(db, task["column"]) if card is not task]
    cards.insert(len(cards) if position is None else min(position, len(cards)), task)
    _renumber(cards)


def _apply(db: State, task: Row, fields: Row) -> None:
    old = dict(task)
    task.update(fields, updatedAt=db.now())
    # A client that sends back a whole task has changed only one of `status` and `done`.
    if task["status"] != old["status"]:
        task["done"] = task["status"] == "done"
    elif task["done"] != old["done"]:
        task["status"] = "done" if task["done"] else "todo"
    if task.get("recurrence") and task.get("seriesId") is None:
        task["seriesId"] = task["id"]
    if task["column"] != old["column"] or "position" in fields:
        place(db, task, fields.get("position"))
        _renumber(_cards(db, old["column"]))


def _cards(db: State, column: str) -> list[Row]:
    return sorted(db.where("tasks", column=column), key=lambda task: task["position"])


def _renumber(cards: list[Row]) -> None:
    for position, card in enumerate(cards):
        card["position"] = position
