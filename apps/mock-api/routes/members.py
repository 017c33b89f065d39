"""Members, invitations and roles."""

from fastapi import APIRouter, HTTPException

from ..access import Admin, Db
from ..bodies import Body, Email, Name, Role
from ..state import Row, State

router = APIRouter()


class Invitation(Body):
    email: Email
    name: Name | None = None
    role: Role = "member"


class RoleChange(Body):
    role: Role


def _keep_an_admin(db: State, member: Row) -> None:
    if db.where("members", role="admin", status="active") == [member]:
        raise HTTPException(409, "The workspace needs at least one admin.")


@router.get("/members")
async def list_members(db: Db) -> list[Row]:
    return db.data["members"]


@router.post("/members", status_code=201)
async def invite(body: Invitation, db: Db, me: Admin) -> Row:
    if db.find("members", email=body.email):
        raise HTTPException(409, "That person is already a member or has been invited.")
    return db.insert(
        "members", name=body.name, email=body.email, role=body.role, status="invited", joinedAt=None
    )


@router.patch("/members/{member_id}")
async def change_role(member_id: int, body: RoleChange, db: Db, me: Admin) -> Row:
    member = db.get("members", member_id, "member")
    if body.role != "admin":
        _keep_an_admin(db, member)
    member["role"] = body.role
    return member


@router.delete("/members/{member_id}", status_code=204)
async def remove_member(member_id: int, db: Db, me: Admin) -> None:
    member = db.get("members", member_id, "member")
    _keep_an_admin(db, member)
    db.data["members"].remove(member)
    for task in db.where("tasks", assigneeId=member_id) + db.where(
        "deletedTasks", assigneeId=member_id
    ):
        task["assigneeId"] = None
