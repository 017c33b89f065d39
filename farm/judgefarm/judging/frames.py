"""Turns a WebSocket's bytes into whole messages, and back."""

import socket
from contextlib import suppress

from websockets.exceptions import WebSocketException
from websockets.frames import DATA_OPCODES, CloseCode, Frame, Opcode
from websockets.protocol import Protocol, Side

from judgefarm_kit.messages import BROKEN, End


class Frames:
    """One end of a WebSocket whose handshake is done. It answers pings by itself."""

    def __init__(self, connection: socket.socket, side: Side) -> None:
        self._connection = connection
        self._protocol = Protocol(side, max_size=None)
        self._fragments: list[Frame] = []

    def decode(self, data: bytes) -> list[bytes | str | End]:
        """Returns the messages that these bytes complete."""
        self._protocol.receive_data(data)
        parts: list[bytes | str | End] = []
        for frame in self._protocol.events_received():
            if isinstance(frame, Frame) and frame.opcode in DATA_OPCODES:
                self._fragments.append(frame)
                if frame.fin:
                    whole = b"".join(each.data for each in self._fragments)
                    is_text = self._fragments[0].opcode is Opcode.TEXT
                    parts.append(whole.decode(errors="replace") if is_text else whole)
                    self._fragments = []
        self._flush()
        if close := self._protocol.close_rcvd:
            return [*parts, End(int(close.code), close.reason)]
        return [*parts, BROKEN] if self._protocol.parser_exc else parts

    def send(self, part: bytes | str | End) -> None:
        with suppress(WebSocketException):
            if isinstance(part, str):
                self._protocol.send_text(part.encode())
            elif isinstance(part, bytes):
                self._protocol.send_binary(part)
            elif part.code == CloseCode.NO_STATUS_RCVD:
                self._protocol.send_close()
            elif part != BROKEN:
                self._protocol.send_close(part.code, part.reason)
        self._flush()

    def _flush(self) -> None:
        with suppress(OSError):
            self._connection.sendall(b"".join(self._protocol.data_to_send()))
