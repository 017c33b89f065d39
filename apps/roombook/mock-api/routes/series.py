"""Creating and reading weekly series."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Header, Response
from pydantic import Field

from .. import rules
from ..access import Db, Me
from ..bodies import NewBooking
from ..recurrence import wall_time, weeks_later
from ..state import Refusal, Row, State, span

router = APIRouter()

MOST = 52


class NewSeries(NewBooking):
    every_weeks: int = Field(1, ge=1, le=4)
    count: int | None = None
    until: date | None = None
    skip_conflicts: bool = False


def occurrences(db: State, body: NewSeries, first: Row) -> list[Row]:
    if (body.count is None) == (body.until is None):
        raise Refusal(422, "invalid", "Give either a count or a last date.")
    rows = [weeks_later(db, first, index * body.every_weeks) for index in range(MOST + 1)]
    if body.until:
        zone = rules.zone_of(db, first)
        count = sum(wall_time(span(row)[0], zone).date() <= body.until for row in rows)
    else:
        count = body.count or 0
    if not 2 <= count <= MOST:
        raise Refusal(422, "invalid", f"A series has 2 to {MOST} occurrences.")
    return rows[:count]


@router.get("/series/{id}")
async def read_series(id: int, db: Db) -> Row:
    bookings = sorted(db.where("bookings", seriesId=id), key=lambda row: row["start"])
    return {**db.get("series", id), "bookings": bookings}


@router.post("/series", status_code=201)
async def create_series(
    body: NewSeries,
    db: Db,
    me: Me,
    response: Response,
    idempotency_key: Annotated[str | None, Header()] = None,
) -> Row:
    key = {"key": idempotency_key, "personId": me["id"], "table": "series"}
    if known := db.find("idempotencyKeys", **key):
        response.status_code = 200
        return {**await read_series(known["rowId"], db), "skipped": known["skipped"]}
    first = {**body.row("every_weeks", "count", "until", "skip_conflicts"), "organiserId": me["id"]}
    rules.check_times(db, first)
    rules.check_people(db, first)
    if (span(first)[1] - span(first)[0]).days >= 7:
        raise Refusal(422, "invalid", "An occurrence must be shorter than a week.")
    rows = occurrences(db, body, first)
    free = [row for row in rows if not rules.conflicts(db, row)]
    rules.check_free(db, free if body.skip_conflicts and free else rows, me)

    series = db.insert("series", {"everyWeeks": body.every_weeks})
    for row in free:
        rules.add(db, {**row, "seriesId": series["id"]}, me)
    skipped = [{"start": row["start"], "end": row["end"]} for row in rows if row not in free]
    if idempotency_key:
        db.insert("idempotencyKeys", {**key, "rowId": series["id"], "skipped": skipped})
    return {**await read_series(series["id"], db), "skipped": skipped}
