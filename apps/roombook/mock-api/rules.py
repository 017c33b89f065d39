"""When and where a booking may lie, and how one is stored."""

from collections.abc import Collection
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from .state import Refusal, Row, State, overlaps, span

LONGEST = timedelta(days=14)
STEP_SECONDS = 15 * 60


def zone_of(db: State, slot: Row) -> ZoneInfo:
    return ZoneInfo(db.get("rooms", slot["roomId"])["timeZone"])


def is_open(room: Row, start: datetime, end: datetime) -> bool:
    if (room["opens"], room["closes"]) == ("00:00", "24:00"):
        return True
    zone = ZoneInfo(room["timeZone"])
    midnight = datetime.combine(start.astimezone(zone).date(), time(), zone)
    opens, closes = (
        midnight + timedelta(hours=int(room[key][:2]), minutes=int(room[key][3:]))
        for key in ("opens", "closes")
    )
    return opens <= start and end <= closes


def check_times(db: State, slot: Row) -> None:
    room, (start, end) = db.get("rooms", slot["roomId"]), span(slot)
    if end <= start:
        raise Refusal(422, "invalid", "The end must be after the start.")
    if start.timestamp() % STEP_SECONDS or end.timestamp() % STEP_SECONDS:
        raise Refusal(422, "invalid", "Bookings start and end on a quarter of an hour.")
    if end - start > LONGEST:
        raise Refusal(422, "invalid", "A booking can last 14 days at most.")
    if end <= db.clock.now():
        raise Refusal(422, "past", "That time has already passed.")
    if not is_open(room, start, end):
        hours = f"from {room['opens']} to {room['closes']}, {room['city']} time"
        raise Refusal(422, "closed", f"{room['name']} is only open {hours}.")


def check_people(db: State, booking: Row) -> None:
    room = db.get("rooms", booking["roomId"])
    for id in booking["attendeeIds"]:
        db.get("people", id)
    if len({booking["organiserId"], *booking["attendeeIds"]}) > room["capacity"]:
        raise Refusal(422, "capacity", f"{room['name']} seats only {room['capacity']} people.")


def conflicts(db: State, slot: Row, ignoring: Collection[int] = ()) -> list[Row]:
    booked = db.where("bookings", roomId=slot["roomId"], status="confirmed")
    return [row for row in booked if row["id"] not in ignoring and overlaps(row, *span(slot))]


def active_holds(db: State) -> list[Row]:
    now = db.clock.now()
    return [hold for hold in db.data["holds"] if datetime.fromisoformat(hold["expiresAt"]) > now]


def blocking_hold(db: State, slot: Row, person_id: int) -> Row | None:
    for hold in active_holds(db):
        is_theirs = hold["personId"] == person_id
        if not is_theirs and hold["roomId"] == slot["roomId"] and overlaps(hold, *span(slot)):
            return hold
    return None


def check_free(db: State, slots: list[Row], me: Row, ignoring: Collection[int] = ()) -> None:
    found = {row["id"]: row for slot in slots for row in conflicts(db, slot, ignoring)}
    if taken := list(found.values()):
        room = db.get("rooms", taken[0]["roomId"])
        detail = f"{room['name']} is already booked for “{taken[0]['title']}” at that time."
        raise Refusal(409, "overlap", detail, conflicts=taken)
    for slot in slots:
        if hold := blocking_hold(db, slot, me["id"]):
            name = db.get("people", hold["personId"])["name"]
            raise Refusal(409, "held", f"{name} is booking that time right now.", hold=hold)


def check_version(booking: Row, version: int) -> None:
    if booking["version"] != version:
        detail = "Somebody else has changed this booking in the meantime."
        raise Refusal(409, "stale", detail, current=booking)


def check_confirmed(booking: Row) -> None:
    if booking["status"] == "cancelled":
        raise Refusal(409, "cancelled", "This booking has been cancelled.", current=booking)


def with_attendees(booking: Row) -> Row:
    """Lists each attendee once and without the organiser, with one response for each."""
    ids = [id for id in dict.fromkeys(booking["attendeeIds"]) if id != booking["organiserId"]]
    responses = {str(id): booking.get("responses", {}).get(str(id), "pending") for id in ids}
    return {**booking, "attendeeIds": ids, "responses": responses}


def new_booking(fields: Row) -> Row:
    defaults = {"seriesId": None, "isException": False, "status": "confirmed", "version": 1}
    return with_attendees({**defaults, "attendeeIds": [], "notes": "", **fields})


def add(db: State, fields: Row, actor: Row) -> Row:
    booking = db.insert("bookings", new_booking(fields))
    db.publish("booking.created", booking, actor)
    return booking


def save(db: State, booking: Row, changes: Row, actor: Row, event: str = "updated") -> None:
    booking.update(with_attendees({**booking, **changes}), version=booking["version"] + 1)
    db.publish(f"booking.{event}", booking, actor)
