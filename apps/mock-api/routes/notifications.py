"""The inbox and its preferences."""

from typing import Annotated

from fastapi import APIRouter, Query

from ..access import Db
from ..bodies import Body
from ..state import Row, State

router = APIRouter()


class ReadState(Body):
    read: bool


class Preferences(Body):
    assigned: bool = True
    mentioned: bool = True
    commented: bool = True
    completed: bool = True


def _wanted(db: State) -> list[Row]:
    preferences = db.data["notificationPreferences"][0]
    rows = [row for row in db.data["notifications"] if preferences[row["kind"]]]
    return sorted(rows, key=lambda row: row["id"], reverse=True)


@router.get("/notifications")
async def list_notifications(
    db: Db,
    before: int | None = None,
    limit: Annotated[int, Query(ge=1, le=50)] = 10,
    unread: bool = False,
) -> Row:
    wanted = _wanted(db)
    unread_rows = [row for row in wanted if not row["read"]]
    rows = [r for r in (unread_rows if unread else wanted) if before is None or r["id"] < before]
    return {
        "items": rows[:limit],
        "nextBefore": rows[limit - 1]["id"] if len(rows) > limit else None,
        "unreadCount": len(unread_rows),
    }


@router.post("/notifications/read-all", status_code=204)
async def read_all(db: Db) -> None:
    for row in _wanted(db):
        row["read"] = True


@router.patch("/notifications/{notification_id}")
async def set_read(notification_id: int, body: ReadState, db: Db) -> Row:
    row = db.get("notifications", notification_id, "notification")
    row["read"] = body.read
    return row


@router.get("/notification-preferences")
async def read_preferences(db: Db) -> Row:
    return db.data["notificationPreferences"][0]


@router.patch("/notification-preferences")
async def update_preferences(body: Preferences, db: Db) -> Row:
    preferences = db.data["notificationPreferences"][0]
    preferences.update(body.sent())
    return preferences
