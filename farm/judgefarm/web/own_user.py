"""Keeps this machine's other users out of the viewer, which has no token."""

import os
from pathlib import Path

from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

SOCKETS = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))


class OwnUserOnly:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and _is_stranger(scope["client"][1], scope["server"][1]):
            app = PlainTextResponse("Only the user who started `view` may read these pages.", 403)
        await app(scope, receive, send)


def _is_stranger(their_port: int, our_port: int) -> bool:
    """Linux names the owner of each socket. Elsewhere, and for a port that is relayed, none is."""
    ends = (f"{their_port:04X}", f"{our_port:04X}")
    for table in filter(Path.exists, SOCKETS):
        for line in table.read_text().splitlines():
            _, local, remote, _, _, _, _, owner, *_ = line.split()
            if (local[-4:], remote[-4:]) == ends and int(owner) not in (0, os.geteuid()):
                return True
    return False
