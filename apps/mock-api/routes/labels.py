"""The workspace's labels."""

from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import StringConstraints

from ..access import Db, Editor
from ..bodies import Body, Name
from ..state import Row, State

router = APIRouter()

Color = Annotated[str, StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$")]


class NewLabel(Body):
    name: Name
    color: Color = "#5b6478"


class LabelChanges(Body):
    name: Name = ""
    color: Color = ""


def _check_name(db: State, name: str, label_id: int | None = None) -> None:
    for label in db.data["labels"]:
        if label["id"] != label_id and label["name"].casefold() == name.casefold():
            raise HTTPException(409, "A label with that name already exists.")


@router.get("/labels")
async def list_labels(db: Db) -> list[Row]:
    return db.data["labels"]


@router.post("/labels", status_code=201)
async def create_label(body: NewLabel, db: Db, me: Editor) -> Row:
    _check_name(db, body.name)
    return db.insert("labels", name=body.name, color=body.color)


@router.patch("/labels/{label_id}")
async def update_label(label_id: int, body: LabelChanges, db: Db, me: Editor) -> Row:
    label = db.get("labels", label_id, "label")
    _check_name(db, body.name, label_id)
    label.update(body.sent())
    return label


@router.delete("/labels/{label_id}", status_code=204)
async def delete_label(label_id: int, db: Db, me: Editor) -> None:
    db.data["labels"].remove(db.get("labels", label_id, "label"))
    for task in db.data["tasks"] + db.data["deletedTasks"]:
        task["labelIds"] = [i for i in task["labelIds"] if i != label_id]
