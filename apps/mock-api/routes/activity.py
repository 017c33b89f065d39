"""What happened to tasks."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query

from ..access import Db
from ..state import Row

router = APIRouter()


@router.get("/activity")
async def list_activity(
    db: Db,
    first: Annotated[date, Query(alias="from")] = date.min,
    last: Annotated[date, Query(alias="to")] = date.max,
) -> list[Row]:
    if first > last:
        raise HTTPException(422, "The range ends before it starts.")
    rows = [
        row
        for row in db.data["activity"]
        if first <= date.fromisoformat(row["createdAt"][:10]) <= last
    ]
    return sorted(rows, key=lambda row: (row["createdAt"], row["id"]), reverse=True)
