"""The waiting list, whose entries become bookings when their slot is free."""

from .rules import add, blocking_hold, conflicts
from .state import Row, State, span

BOOKING_FIELDS = ("roomId", "start", "end", "title", "attendeeIds", "notes", "organiserId")


def promote(db: State, actor: Row) -> None:
    for entry in db.where("waitlist", status="waiting"):
        is_taken = conflicts(db, entry) or blocking_hold(db, entry, entry["organiserId"])
        if not is_taken and span(entry)[1] > db.clock.now():
            booking = add(db, {key: entry[key] for key in BOOKING_FIELDS}, actor)
            entry.update(status="booked", bookingId=booking["id"])
            db.broadcast({"type": "waitlist.booked", "entry": entry})
