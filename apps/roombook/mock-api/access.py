"""What a route asks for: the backend's state, and the person who calls."""

from typing import Annotated

from fastapi import Depends
from starlette.requests import HTTPConnection

from .state import SCOPE_KEY, Refusal, Row, State

COOKIE = "roombook_session"


async def _state(connection: HTTPConnection) -> State:
    state: State = connection.scope[SCOPE_KEY]
    return state


Db = Annotated[State, Depends(_state)]


def caller(connection: HTTPConnection, db: State) -> Row | None:
    """Returns the cookie's person. A browser without the cookie has the session `default`."""
    session = db.find("sessions", token=connection.cookies.get(COOKIE, "default"))
    return db.find("people", id=session["personId"]) if session else None


async def signed_in(connection: HTTPConnection, db: Db) -> Row:
    person = caller(connection, db)
    if person is None:
        raise Refusal(401, "signed_out", "Sign in to continue.")
    return person


Me = Annotated[Row, Depends(signed_in)]


def require_organiser(me: Row, booking: Row) -> None:
    if me["role"] != "admin" and booking["organiserId"] != me["id"]:
        raise Refusal(403, "forbidden", "Only the organiser or an admin can change this booking.")
