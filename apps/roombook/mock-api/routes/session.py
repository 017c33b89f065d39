"""Signing in and out."""

from fastapi import APIRouter, Request, Response

from ..access import COOKIE, Db, Me
from ..bodies import Body
from ..sample import PASSWORD
from ..state import Refusal, Row

router = APIRouter()


class Credentials(Body):
    email: str
    password: str


@router.get("/session")
async def read_session(me: Me) -> Row:
    return me


@router.post("/session")
async def sign_in(body: Credentials, db: Db, response: Response) -> Row:
    person = db.find("people", email=body.email.strip().lower())
    if person is None or body.password != PASSWORD:
        raise Refusal(401, "wrong_password", "The email or password is wrong.")
    session = db.insert("sessions", {"personId": person["id"]})
    session["token"] = f"session-{session['id']}"
    response.set_cookie(COOKIE, session["token"], httponly=True)
    return person


@router.delete("/session", status_code=204)
async def sign_out(request: Request, db: Db, response: Response) -> None:
    if session := db.find("sessions", token=request.cookies.get(COOKIE)):
        db.data["sessions"].remove(session)
    response.set_cookie(COOKIE, "signed-out", httponly=True)
