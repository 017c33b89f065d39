"""Serves OpenAI's Responses API over a WebSocket, where a request holds only what is new."""

import json
from collections.abc import Callable, Iterable
from socket import socket
from uuid import uuid4

from websockets.frames import Frame, Opcode
from websockets.protocol import Protocol, Side

from judgefarm.agents.scripted.replies import Json


def serve_socket(connection: socket, answer: Callable[[Json], Iterable[Json] | None]) -> None:
    """Answers requests until either side closes. `answer` gets each with its whole input."""
    protocol = Protocol(Side.SERVER, max_size=None)
    inputs: dict[str, list[Json]] = {}
    message = b""
    while data := connection.recv(2**16):
        protocol.receive_data(data)
        for frame in protocol.events_received():
            if not isinstance(frame, Frame) or frame.opcode not in (Opcode.TEXT, Opcode.CONT):
                continue
            message += frame.data
            if not frame.fin:
                continue
            request, message = json.loads(message), b""
            items = inputs.get(request.get("previous_response_id"), []) + request["input"]
            is_warm_up = request.get("generate") is False
            if (events := _empty() if is_warm_up else answer(request | {"input": items})) is None:
                return
            for event in events:
                items = [*items, event["item"]] if "item" in event else items
                if event["type"] == "response.completed":
                    inputs = {event["response"]["id"]: items}
                protocol.send_text(json.dumps(event).encode())
        connection.sendall(b"".join(protocol.data_to_send()))


def _empty() -> list[Json]:
    response = {"id": f"resp_{uuid4().hex}"}
    return [{"type": f"response.{kind}", "response": response} for kind in ("created", "completed")]
