"""The WebSocket: events of bookings, holds, and who is looking at what."""

import asyncio
from contextlib import suppress
from copy import deepcopy
from typing import Literal

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import ValidationError

from ..access import Db, caller
from ..bodies import Body
from ..rules import active_holds
from ..state import Row, State

router = APIRouter()

SIGNED_OUT = 4401


class Message(Body):
    type: Literal["ping", "presence"]
    booking_id: int | None = None
    activity: Literal["viewing", "editing"] = "viewing"


def greeting(db: State, id: int, since: int | None) -> list[Row]:
    missed = [] if since is None else db.events_since(since)
    hello = {
        "type": "hello",
        "seq": db.seq,
        "connectionId": id,
        "presence": db.data["presence"],
        "holds": active_holds(db),
    }
    return deepcopy([*([{"type": "reset", "seq": db.seq}] if missed is None else missed), hello])


def leave(db: State, id: int) -> None:
    if entry := db.find("presence", connectionId=id):
        db.data["presence"].remove(entry)
        db.broadcast({"type": "presence.left", **entry})


def handle(db: State, id: int, me: Row, text: str | bytes) -> None:
    try:
        message = Message.model_validate_json(text)
    except ValidationError:
        db.outboxes[id].put_nowait({"type": "error", "detail": "That message is not valid."})
        return
    if message.type == "ping":
        db.outboxes[id].put_nowait({"type": "pong", "seq": db.seq})
    elif message.booking_id is None:
        leave(db, id)
    else:
        entry = {"connectionId": id, "personId": me["id"], **message.row("type")}
        others = [row for row in db.data["presence"] if row["connectionId"] != id]
        db.data["presence"][:] = [*others, entry]
        db.broadcast({"type": "presence", **entry})


async def deliver(socket: WebSocket, outbox: asyncio.Queue[Row]) -> None:
    with suppress(WebSocketDisconnect):
        while True:
            await socket.send_json(await outbox.get())


@router.websocket("/live")
async def live(socket: WebSocket, db: Db, since: int | None = None) -> None:
    await socket.accept()
    me = caller(socket, db)
    if me is None:
        await socket.close(SIGNED_OUT)
        return
    connection = db.insert("connections", {"personId": me["id"]})
    id = connection["id"]
    outbox = db.outboxes[id] = asyncio.Queue()
    for message in greeting(db, id, since):
        outbox.put_nowait(message)
    sender = asyncio.create_task(deliver(socket, outbox))
    try:
        while (received := await socket.receive())["type"] == "websocket.receive":
            handle(db, id, me, received.get("text") or received.get("bytes") or "")
    finally:
        sender.cancel()
        del db.outboxes[id]
        db.data["connections"].remove(connection)
        leave(db, id)
