"""The workspace's settings."""

from fastapi import APIRouter

from ..access import Admin, Db
from ..bodies import Body, Column, Email, Name, Priority
from ..state import Row

router = APIRouter()


class SettingsChanges(Body):
    workspace_name: Name = ""
    description: str = ""
    default_priority: Priority = "medium"
    default_column: Column = "next"
    weekly_digest: bool = True
    contact_email: Email = ""


@router.get("/settings")
async def read_settings(db: Db) -> Row:
    return db.data["settings"][0]


@router.patch("/settings")
async def update_settings(body: SettingsChanges, db: Db, me: Admin) -> Row:
    settings = db.data["settings"][0]
    settings.update(body.sent(), updatedAt=db.now())
    return settings
