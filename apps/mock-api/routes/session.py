"""Signing in and out."""

from fastapi import APIRouter, HTTPException

from ..access import Db, Me
from ..bodies import Body
from ..sample import PASSWORD, SESSION_LENGTH
from ..state import Row, timestamp

router = APIRouter()


class Credentials(Body):
    email: str
    password: str


@router.get("/session")
async def read_session(me: Me) -> Row:
    return me


@router.post("/session")
async def sign_in(body: Credentials, db: Db) -> Row:
    member = db.find("members", email=body.email.strip().lower(), status="active")
    if member is None or body.password != PASSWORD:
        raise HTTPException(401, "The email or password is wrong.")
    db.data["sessions"].clear()
    expires_at = timestamp(db.clock.now() + SESSION_LENGTH)
    db.insert("sessions", memberId=member["id"], expiresAt=expires_at)
    return member


@router.delete("/session", status_code=204)
async def sign_out(db: Db) -> None:
    db.data["sessions"].clear()
