"""Weekly series, whose occurrences are stored as bookings and follow the room's wall clock."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from .bodies import Scope
from .rules import zone_of
from .state import Row, State, span, timestamp


def wall_time(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment.astimezone(zone).replace(tzinfo=None, fold=0)


def times(wall_start: datetime, zone: ZoneInfo, length: timedelta) -> Row:
    start = wall_start.replace(tzinfo=zone).astimezone(UTC)
    return {"start": timestamp(start), "end": timestamp(start + length)}


def weeks_later(db: State, first: Row, weeks: int) -> Row:
    zone, (start, end) = zone_of(db, first), span(first)
    if weeks == 0:
        return first
    return {**first, **times(wall_time(start, zone) + timedelta(weeks=weeks), zone, end - start)}


def in_scope(db: State, booking: Row, scope: Scope) -> list[Row]:
    """Returns the booking and the other occurrences in scope that have its status and go on."""
    if scope == "this" or booking["seriesId"] is None:
        return [booking]
    others = [
        row
        for row in db.where("bookings", seriesId=booking["seriesId"], status=booking["status"])
        if row is not booking
        and span(row)[1] > db.clock.now()
        and (scope == "all" or row["start"] > booking["start"])
    ]
    return [booking, *others]


def moved_alike(db: State, other: Row, before: Row, after: Row) -> Row:
    """Returns the place of `other` once one occurrence has gone from `before` to `after`."""
    zone, (start, end) = zone_of(db, after), span(after)
    apart = (
        wall_time(span(other)[0], zone_of(db, other)).date()
        - wall_time(span(before)[0], zone_of(db, before)).date()
    )
    # The edited occurrence may be an exception on another weekday.
    weeks = timedelta(weeks=round(apart.days / 7))
    return {"roomId": after["roomId"], **times(wall_time(start, zone) + weeks, zone, end - start)}


def split(db: State, booking: Row) -> list[Row]:
    """Moves the booking and all later occurrences to a new series, and returns them."""
    members = db.where("bookings", seriesId=booking["seriesId"])
    later = [row for row in members if row["start"] >= booking["start"]]
    if len(later) == len(members):
        return []
    series = db.insert("series", db.get("series", booking["seriesId"]))
    for row in later:
        row["seriesId"] = series["id"]
    return later
