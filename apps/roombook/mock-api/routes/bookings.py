"""Listing, creating, changing, cancelling and restoring bookings, and responding to them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Header, Query, Response
from pydantic import AwareDatetime

from .. import recurrence, rules
from ..access import Db, Me, require_organiser
from ..bodies import Body, Instant, NewBooking, Notes, Scope, Title
from ..state import Refusal, Row, span
from ..waiting import promote
from .holds import release

router = APIRouter()

PLACE = ("roomId", "start", "end")


class Creation(NewBooking):
    hold_id: int | None = None


class Versioned(Body):
    version: int
    scope: Scope = "this"


class Change(Versioned):
    title: Title | None = None
    room_id: int | None = None
    start: Instant | None = None
    end: Instant | None = None
    attendee_ids: list[int] | None = None
    notes: Notes | None = None


class Rsvp(Body):
    response: Literal["accepted", "tentative", "declined", "pending"]


@router.get("/bookings")
async def list_bookings(
    db: Db,
    start: Annotated[AwareDatetime | None, Query(alias="from")] = None,
    end: Annotated[AwareDatetime | None, Query(alias="to")] = None,
    room: int | None = None,
    person: int | None = None,
    cancelled: bool = False,
) -> Row:
    found = [
        row
        for row in db.data["bookings"]
        if (cancelled or row["status"] == "confirmed")
        and (start is None or span(row)[1] > start)
        and (end is None or span(row)[0] < end)
        and room in (None, row["roomId"])
        and person in (None, row["organiserId"], *row["attendeeIds"])
    ]
    return {"bookings": sorted(found, key=lambda row: row["start"]), "seq": db.seq}


@router.get("/events")
async def list_events(since: int, db: Db) -> Row:
    events = db.events_since(since)
    if events is None:
        raise Refusal(410, "too_old", "Those events are no longer kept.", seq=db.seq)
    return {"events": events, "seq": db.seq}


@router.get("/bookings/{id}")
async def read_booking(id: int, db: Db) -> Row:
    return db.get("bookings", id)


@router.post("/bookings", status_code=201)
async def create_booking(
    body: Creation,
    db: Db,
    me: Me,
    response: Response,
    idempotency_key: Annotated[str | None, Header()] = None,
) -> Row:
    key = {"key": idempotency_key, "personId": me["id"], "table": "bookings"}
    if known := db.find("idempotencyKeys", **key):
        response.status_code = 200
        return db.get("bookings", known["rowId"])
    fields = {**body.row("hold_id"), "organiserId": me["id"]}
    rules.check_times(db, fields)
    rules.check_people(db, fields)
    rules.check_free(db, [fields], me)
    booking = rules.add(db, fields, me)
    if idempotency_key:
        db.insert("idempotencyKeys", {**key, "rowId": booking["id"]})
    if hold := db.find("holds", id=body.hold_id, personId=me["id"]):
        release(db, hold, "booked")
    return booking


@router.patch("/bookings/{id}")
async def change_booking(id: int, body: Change, db: Db, me: Me) -> Row:
    booking = db.get("bookings", id)
    require_organiser(me, booking)
    rules.check_confirmed(booking)
    rules.check_version(booking, body.version)

    changes = body.row("version", "scope")
    edited = {**booking, **changes}
    has_moved = any(edited[key] != booking[key] for key in PLACE)
    details = {key: value for key, value in changes.items() if key not in PLACE}
    planned = {id: edited}
    for other in recurrence.in_scope(db, booking, body.scope)[1:]:
        if not other["isException"]:
            place = recurrence.moved_alike(db, other, booking, edited) if has_moved else {}
            planned[other["id"]] = {**other, **details, **place}
    for row in planned.values():
        rules.check_people(db, row)
        if has_moved:
            rules.check_times(db, row)
    if has_moved:
        rules.check_free(db, list(planned.values()), me, ignoring=planned)

    if booking["seriesId"] is not None:
        edited["isException"] = body.scope == "this"
        for row in recurrence.split(db, booking) if body.scope == "following" else []:
            planned.setdefault(row["id"], {})["seriesId"] = row["seriesId"]
    for each, row in planned.items():
        rules.save(db, db.get("bookings", each), row, me)
    promote(db, me)
    return booking


@router.post("/bookings/{id}/cancel")
async def cancel_booking(id: int, body: Versioned, db: Db, me: Me) -> Row:
    booking = db.get("bookings", id)
    require_organiser(me, booking)
    rules.check_confirmed(booking)
    rules.check_version(booking, body.version)
    rows = recurrence.in_scope(db, booking, body.scope)
    db.insert("cancellations", {"bookingIds": [row["id"] for row in rows]})
    for row in rows:
        rules.save(db, row, {"status": "cancelled"}, me, "cancelled")
    promote(db, me)
    return booking


@router.post("/bookings/{id}/restore")
async def restore_booking(id: int, body: Versioned, db: Db, me: Me) -> Row:
    booking = db.get("bookings", id)
    require_organiser(me, booking)
    rules.check_version(booking, body.version)
    if booking["status"] != "cancelled":
        raise Refusal(409, "not_cancelled", "This booking is not cancelled.", current=booking)
    latest = {each: row["id"] for row in db.data["cancellations"] for each in row["bookingIds"]}
    rows = [
        row
        for row in recurrence.in_scope(db, booking, body.scope)
        if latest.get(row["id"]) == latest.get(id)
    ]
    rules.check_free(db, rows, me)
    for row in rows:
        rules.save(db, row, {"status": "confirmed"}, me, "restored")
    return booking


@router.put("/bookings/{id}/response")
async def respond(id: int, body: Rsvp, db: Db, me: Me) -> Row:
    booking = db.get("bookings", id)
    if me["id"] not in booking["attendeeIds"]:
        raise Refusal(403, "forbidden", "Only attendees can respond to a booking.")
    rules.check_confirmed(booking)
    responses = {**booking["responses"], str(me["id"]): body.response}
    rules.save(db, booking, {"responses": responses}, me)
    return booking
