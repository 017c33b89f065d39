"""The bookings on the server, and the routes that reach them."""

from typing import Any

from judgefarm_kit import Api, expect

from .sample import NORA, PEOPLE

LIST = "GET /api/bookings"
CREATE = "POST /api/bookings"
CHANGE = "PATCH /api/bookings/*"
CANCEL = "POST /api/bookings/*/cancel"
SAVE_SETTINGS = "PUT /api/settings"


def expect_stored(api: Api, title: str, **fields: object) -> None:
    """Exactly one booking has the title, and it has these fields."""

    def found() -> list[dict[str, object]]:
        return [{key: row[key] for key in fields} for row in api.rows("bookings", title=title)]

    expect(found, f'the saved bookings called "{title}"').to_equal([fields])


def expect_not_stored(api: Api, title: str) -> None:
    expect(api.rows("bookings", title=title), f'the saved bookings called "{title}"').to_be_empty()


def add_booking(api: Api, title: str, organiser: str = NORA, **fields: object) -> dict[str, Any]:
    """Stores a booking without an event, so that no open page hears of it. Give it a `slot`."""
    booking: dict[str, Any] = {
        "id": max((row["id"] for row in api.data["bookings"]), default=0) + 1,
        "version": 1,
        "title": title,
        "notes": "",
        "organiserId": PEOPLE[organiser],
        "status": "confirmed",
        "attendeeIds": [],
        "seriesId": None,
        "isException": False,
        **fields,
    }
    booking.setdefault("responses", {str(id): "pending" for id in booking["attendeeIds"]})
    api.data["bookings"].append(booking)
    return booking


def change_booking(api: Api, title: str, /, **fields: object) -> dict[str, Any]:
    """Stores the next version of a booking without an event."""
    id = api.row("bookings", title=title)["id"]
    booking = next(row for row in api.data["bookings"] if row["id"] == id)
    booking.update(fields, version=booking["version"] + 1)
    return booking


def log_event(api: Api, booking: dict[str, Any], type: str = "updated") -> None:
    """Adds a change to the log, where only a page that catches up finds it."""
    events = api.data["events"]
    seq = events[-1]["seq"] + 1 if events else 1
    event = {"type": f"booking.{type}", "seq": seq, "actorId": booking["organiserId"]}
    events.append({**event, "booking": api.row("bookings", id=booking["id"])})
