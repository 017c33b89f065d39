"""Joining and leaving the waiting list for a slot that is taken."""

from fastapi import APIRouter

from .. import rules
from ..access import Db, Me
from ..bodies import NewBooking
from ..state import Refusal, Row, State, overlaps, span

router = APIRouter()


def with_position(db: State, entry: Row) -> Row:
    waiting = db.where("waitlist", roomId=entry["roomId"], status="waiting")
    rivals = [row for row in waiting if overlaps(row, *span(entry))]
    return {**entry, "position": rivals.index(entry) + 1 if entry in rivals else None}


@router.get("/waitlist")
async def list_entries(db: Db, me: Me) -> list[Row]:
    return [with_position(db, entry) for entry in db.where("waitlist", organiserId=me["id"])]


@router.post("/waitlist", status_code=201)
async def join(body: NewBooking, db: Db, me: Me) -> Row:
    fields = {**body.row(), "organiserId": me["id"], "status": "waiting", "bookingId": None}
    rules.check_times(db, fields)
    rules.check_people(db, fields)
    if not rules.conflicts(db, fields):
        raise Refusal(409, "free", "That time is free, so you can book it.")
    own = db.where("waitlist", organiserId=me["id"], roomId=body.room_id, status="waiting")
    if any(overlaps(entry, body.start, body.end) for entry in own):
        raise Refusal(409, "already_waiting", "You are already waiting for that time.")
    return with_position(db, db.insert("waitlist", fields))


@router.delete("/waitlist/{id}", status_code=204)
async def leave(id: int, db: Db, me: Me) -> None:
    entry = db.get("waitlist", id)
    if entry["organiserId"] != me["id"]:
        raise Refusal(403, "forbidden", "That entry is somebody else’s.")
    db.data["waitlist"].remove(entry)
