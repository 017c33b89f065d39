"""What a route asks for: the backend's state, and a caller with enough rights."""

from datetime import datetime
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from .state import SCOPE_KEY, Row, State


async def _state(request: Request) -> State:
    state: State = request.scope[SCOPE_KEY]
    return state


Db = Annotated[State, Depends(_state)]


async def signed_in(db: Db) -> Row:
    for session in db.data["sessions"]:
        member = db.find("members", id=session["memberId"])
        if member and datetime.fromisoformat(session["expiresAt"]) > db.clock.now():
            return member
    raise HTTPException(401, "Sign in to continue.")


Me = Annotated[Row, Depends(signed_in)]


async def _editor(me: Me) -> Row:
    if me["role"] == "viewer":
        raise HTTPException(403, "Viewers cannot make changes.")
    return me


async def _admin(me: Me) -> Row:
    if me["role"] != "admin":
        raise HTTPException(403, "Only admins can do that.")
    return me


Editor = Annotated[Row, Depends(_editor)]
Admin = Annotated[Row, Depends(_admin)]
