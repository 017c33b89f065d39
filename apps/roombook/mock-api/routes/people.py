"""The directory of people and rooms, a person's settings, and when people are busy."""

from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from fastapi import APIRouter, Query
from pydantic import AwareDatetime

from ..access import Db, Me
from ..bodies import Body
from ..state import Refusal, Row, overlaps

router = APIRouter()


class Settings(Body):
    time_zone: str | None
    clock: Literal["12h", "24h"]
    week_start: Literal[0, 1, 6]


@router.get("/directory")
async def read_directory(db: Db) -> Row:
    return {"people": db.data["people"], "rooms": db.data["rooms"], "seq": db.seq}


@router.put("/settings")
async def save_settings(body: Settings, me: Me) -> Row:
    try:
        ZoneInfo("UTC" if body.time_zone is None else body.time_zone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Refusal(422, "invalid", f"{body.time_zone} is not a time zone.") from None
    me["settings"] = body.model_dump(by_alias=True)
    return me


@router.get("/free-busy")
async def read_free_busy(
    db: Db,
    people: Annotated[str, Query(pattern=r"^\d{1,9}(,\d{1,9})*$")],
    start: Annotated[AwareDatetime, Query(alias="from")],
    end: Annotated[AwareDatetime, Query(alias="to")],
) -> list[Row]:
    def busy(id: int) -> list[Row]:
        meetings = [
            {"start": row["start"], "end": row["end"], "bookingId": row["id"]}
            for row in db.where("bookings", status="confirmed")
            if id in (row["organiserId"], *row["attendeeIds"])
            and row["responses"].get(str(id)) != "declined"
        ]
        away = [
            {"start": row["start"], "end": row["end"], "bookingId": None}
            for row in db.where("absences", personId=id)
        ]
        found = [row for row in meetings + away if overlaps(row, start, end)]
        return sorted(found, key=lambda row: row["start"])

    ids = [db.get("people", int(id))["id"] for id in people.split(",")]
    return [{"personId": id, "busy": busy(id)} for id in ids]
