"""Short-lived holds, which keep a slot free while somebody fills in a form."""

import asyncio
from datetime import datetime, timedelta

from fastapi import APIRouter

from .. import rules
from ..access import Db, Me
from ..bodies import Slot
from ..state import Refusal, Row, State, timestamp
from ..waiting import promote

router = APIRouter()


def release(db: State, hold: Row, reason: str) -> None:
    db.data["holds"].remove(hold)
    db.broadcast({"type": "hold.released", "hold": hold, "reason": reason})
    promote(db, db.get("people", hold["personId"]))


async def expire(db: State, hold: Row) -> None:
    while hold in db.data["holds"]:
        left = datetime.fromisoformat(hold["expiresAt"]) - db.clock.now()
        if left > timedelta():
            await db.clock.wait(max(left.total_seconds(), 0.01))
        else:
            release(db, hold, "expired")


def checked(db: State, slot: Slot, me: Row) -> Row:
    fields = slot.row()
    rules.check_times(db, fields)
    rules.check_free(db, [fields], me)
    expires_at = db.clock.now() + timedelta(seconds=db.config["holdSeconds"])
    return {**fields, "personId": me["id"], "expiresAt": timestamp(expires_at)}


def own_hold(db: State, id: int, me: Row) -> Row:
    hold = db.find("holds", id=id)
    if hold is None or hold not in rules.active_holds(db):
        raise Refusal(404, "not_found", "That hold has ended.")
    if hold["personId"] != me["id"]:
        raise Refusal(403, "forbidden", "That hold is somebody else’s.")
    return hold


@router.get("/holds")
async def list_holds(db: Db) -> list[Row]:
    return rules.active_holds(db)


@router.post("/holds", status_code=201)
async def place_hold(body: Slot, db: Db, me: Me) -> Row:
    hold = db.insert("holds", checked(db, body, me))
    db.broadcast({"type": "hold.placed", "hold": hold})
    timer = asyncio.create_task(expire(db, hold))
    db.timers.add(timer)
    timer.add_done_callback(db.timers.discard)
    return hold


@router.put("/holds/{id}")
async def renew_hold(id: int, body: Slot, db: Db, me: Me) -> Row:
    hold = own_hold(db, id, me)
    hold.update(checked(db, body, me))
    db.broadcast({"type": "hold.placed", "hold": hold})
    promote(db, me)
    return hold


@router.delete("/holds/{id}", status_code=204)
async def release_hold(id: int, db: Db, me: Me) -> None:
    release(db, own_hold(db, id, me), "released")
