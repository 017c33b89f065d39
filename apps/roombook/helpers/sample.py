"""The sample data, as it is on the kit's first day."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

LONDON, BERLIN, NEW_YORK = "Europe/London", "Europe/Berlin", "America/New_York"
TODAY, THURSDAY, FRIDAY = "2026-03-11", "2026-03-12", "2026-03-13"
# London's and Berlin's clocks change on these days, and New York's on 8 March and 1 November.
SHORT_DAY, LONG_DAY = "2026-03-29", "2026-10-25"

ROOMS = {"Thames": 1, "Camden": 2, "Spree": 3, "Tegel": 4, "Hudson": 5}
NORA, FELIX, AMARA = "Nora Ellis", "Felix Brandt", "Amara Okafor"
DIEGO, YUKI, LEILA = "Diego Santos", "Yuki Mori", "Leila Haddad"
PEOPLE = {NORA: 1, FELIX: 2, AMARA: 3, DIEGO: 4, YUKI: 5, LEILA: 6}
PASSWORD = "roombook"


def instant(day: str, time: str, zone: str = LONDON) -> str:
    """Returns a time on a zone's clock as the API stores it."""
    moment = datetime.fromisoformat(f"{day}T{time}").replace(tzinfo=ZoneInfo(zone))
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def slot(room: str, day: str, start: str, end: str, zone: str = LONDON) -> dict[str, object]:
    """Returns the stored fields of a booking in that room at that time."""
    times = {"start": instant(day, start, zone), "end": instant(day, end, zone)}
    return {"roomId": ROOMS[room], **times}
