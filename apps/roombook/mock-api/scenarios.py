"""Scenarios: how each changes the sample rows, and how it disturbs requests."""

from datetime import datetime

from fastapi import Request

from .access import Db
from .sample import sample_tables
from .state import Refusal, Tables

SCENARIOS = {
    "default": "Five rooms, six people and a week of bookings; the admin is signed in.",
    "slow": "Writes take two seconds, and lists of bookings one.",
    "failing": "Every write gets a 500.",
    "member": "A member is signed in.",
    "signed-out": "Nobody is signed in.",
    "short-history": "The event log keeps only the last two events.",
    "empty": "There are no bookings.",
}


def tables_for(scenario: str, now: datetime) -> Tables:
    data = sample_tables(now)
    match scenario:
        case "member":
            data["sessions"][0]["personId"] = 3
        case "signed-out":
            data["sessions"].clear()
        case "short-history":
            data["config"][0]["eventHistory"] = 2
        case "empty":
            data.update(bookings=[], series=[])
    return data


async def disturb(request: Request, db: Db) -> None:
    is_write = request.method != "GET"
    match db.scenario:
        case "slow" if is_write:
            await db.clock.sleep(2)
        case "slow" if request.url.path == "/api/bookings":
            await db.clock.sleep(1)
        case "failing" if is_write:
            raise Refusal(500, "failed", "The server could not save the change.")
