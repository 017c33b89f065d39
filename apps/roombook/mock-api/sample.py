"""The sample rows. Bookings lie on days around the one on which the backend is created."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from .rules import new_booking
from .state import Row, Tables, timestamp

PASSWORD = "roombook"
LONDON, BERLIN, NEW_YORK = "Europe/London", "Europe/Berlin", "America/New_York"

PEOPLE = [
    ("Nora Ellis", "admin", LONDON, "24h", 1),
    ("Felix Brandt", "member", BERLIN, "24h", 1),
    ("Amara Okafor", "member", LONDON, "24h", 1),
    ("Diego Santos", "member", NEW_YORK, "12h", 0),
    ("Yuki Mori", "member", None, "24h", 1),
    ("Leila Haddad", "member", LONDON, "24h", 1),
]
ROOMS = [
    ("Thames", "London", LONDON, 8, "08:00", "20:00", ["Screen", "Video call", "Whiteboard"]),
    ("Camden", "London", LONDON, 3, "00:00", "24:00", ["Whiteboard"]),
    ("Spree", "Berlin", BERLIN, 14, "08:00", "19:00", ["Projector", "Video call", "Whiteboard"]),
    ("Tegel", "Berlin", BERLIN, 6, "00:00", "24:00", ["Screen"]),
    ("Hudson", "New York", NEW_YORK, 10, "08:00", "18:00", ["Screen", "Video call"]),
]
# Title, room, days from today, start on the room's clock, minutes, organiser and attendees.
BOOKINGS = [
    ("Design review", 1, 0, "11:00", 60, 1, [2, 3]),
    ("Budget planning", 1, 0, "14:00", 90, 3, [1, 6]),
    ("Morning check-in", 2, 0, "08:30", 30, 1, [6]),
    ("Candidate interview", 2, 0, "13:00", 60, 6, [3]),
    ("Platform workshop", 3, 0, "10:30", 120, 2, [5]),
    ("Support handover", 4, 0, "16:00", 45, 5, [2]),
    ("Sales pipeline", 5, 0, "09:00", 60, 4, [1]),
    ("Roadmap sync", 1, 1, "09:00", 60, 1, [3]),
    ("Legal briefing", 1, 1, "12:00", 60, 6, []),
    ("Vendor call", 1, 1, "15:00", 60, 1, []),
    ("Mentoring", 2, 1, "09:00", 60, 3, [6]),
    ("Press training", 2, 1, "14:00", 60, 1, [6]),
    ("Security audit", 3, 1, "10:00", 60, 2, [1]),
    ("Hiring debrief", 3, 1, "15:00", 60, 1, [2]),
    ("Data clinic", 4, 1, "11:00", 60, 5, []),
    ("Customer demo", 5, 1, "11:00", 60, 4, [3]),
    ("Sprint retro", 1, 2, "10:00", 60, 1, [3, 6]),
    ("Brand refresh", 1, 2, "14:00", 60, 3, []),
    ("Focus time", 2, 2, "09:00", 60, 1, []),
    ("Payroll questions", 2, 2, "13:00", 60, 3, []),
    ("Release planning", 3, 2, "11:00", 60, 2, [5]),
    ("Onboarding", 4, 2, "14:00", 60, 1, [5]),
    ("Partner lunch", 5, 2, "12:00", 60, 4, []),
    ("Quarterly kickoff", 1, -2, "10:00", 120, 1, [2, 3, 4, 5, 6]),
    ("Office move", 1, -1, "15:00", 60, 6, [1]),
    ("Board preparation", 1, 7, "10:00", 90, 1, [6]),
    ("Server migration", 2, 18, "03:00", 60, 6, []),
]
WEEKLY = ("Transatlantic weekly", 5, 6, "10:00", 30, 4, [1, 2])
NOTES = {"Design review": "Bring the new checkout mock-ups."}


def at(day: date, clock: str, zone: str) -> datetime:
    return datetime.combine(day, time.fromisoformat(clock), ZoneInfo(zone))


def booking_row(today: date, entry: tuple[str, int, int, str, int, int, list[int]]) -> Row:
    title, room, days, clock, minutes, organiser, attendees = entry
    start = at(today + timedelta(days=days), clock, ROOMS[room - 1][2])
    return new_booking(
        {
            "title": title,
            "roomId": room,
            "start": timestamp(start),
            "end": timestamp(start + timedelta(minutes=minutes)),
            "organiserId": organiser,
            "attendeeIds": attendees,
            "notes": NOTES.get(title, ""),
        }
    )


def numbered(rows: list[Row]) -> list[Row]:
    return [{"id": id, **row} for id, row in enumerate(rows, 1)]


def sample_tables(now: datetime) -> Tables:
    today = now.date()
    people = [
        {
            "name": name,
            "email": f"{name.split()[0].lower()}@roombook.example",
            "role": role,
            "settings": {"timeZone": zone, "clock": clock, "weekStart": week_start},
        }
        for name, role, zone, clock, week_start in PEOPLE
    ]
    keys = ("name", "city", "timeZone", "capacity", "opens", "closes")
    rooms = [{**dict(zip(keys, room, strict=False)), "equipment": [*room[-1]]} for room in ROOMS]
    bookings = [booking_row(today, entry) for entry in BOOKINGS]
    bookings += [
        {**booking_row(today + timedelta(weeks=week), WEEKLY), "seriesId": 1} for week in range(5)
    ]
    tomorrow = today + timedelta(days=1)
    absence = {
        "personId": 2,
        "start": timestamp(at(tomorrow, "12:00", BERLIN)),
        "end": timestamp(at(tomorrow, "14:00", BERLIN)),
    }
    unused = ("events", "idempotencyKeys", "cancellations", "holds", "waitlist", "presence")
    return {
        "config": [{"eventHistory": 50, "holdSeconds": 120}],
        "people": numbered(people),
        "sessions": [{"id": 1, "token": "default", "personId": 1}],
        "rooms": numbered(rooms),
        "bookings": numbered(bookings),
        "series": [{"id": 1, "everyWeeks": 1}],
        "absences": numbered([absence]),
        "connections": [],
        **{table: [] for table in unused},
    }
