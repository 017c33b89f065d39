"""A ChatGPT subscription's login, which is kept in one file on this machine.

Its refresh token works once, so two runs that both held it would log the user out. A run gets the
access token alone, and Codex is asked to renew that between pairs.
"""

import asyncio
import json
import shlex
import time
from base64 import urlsafe_b64decode
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from filelock import FileLock

from judgefarm.agents.codex import HOME, Codex
from judgefarm.model.errors import SetupError
from judgefarm.model.json_rows import json_object
from judgefarm.sandbox.channel import TIMEOUT_S, Program
from judgefarm.toolchain.cache import state_folder
from judgefarm.toolchain.files import write_atomically

# Codex itself would renew a token in its last minutes.
MARGIN_S = 900


class CodexLogin:
    def __init__(self) -> None:
        self._file = state_folder() / "codex/auth.json"

    @property
    def secrets(self) -> list[str]:
        return [value for value in self._read()["tokens"].values() if isinstance(value, str)]

    def without_refresh_token(self) -> bytes:
        login = self._read()
        tokens = login["tokens"] | {"refresh_token": ""}
        now = datetime.now(UTC).isoformat()
        return json.dumps(login | {"tokens": tokens, "last_refresh": now}).encode()

    def is_valid_for(self, seconds: float) -> bool:
        with suppress(ValueError, LookupError, TypeError):
            claims = self._read()["tokens"]["access_token"].split(".")[1]
            expires = json.loads(urlsafe_b64decode(claims + "=="))["exp"]
            return bool(expires > time.time() + seconds + MARGIN_S)
        return False

    async def renew(self, codex: Codex) -> None:
        """Has Codex renew the login. Its sandbox must be one in which no model runs commands."""
        channel = codex.sandbox.channel
        await codex.prepare(None, "")
        with FileLock(self._file.with_suffix(".lock")):
            before = self._read()
            await channel.write({f"{HOME}/auth.json": json.dumps(before).encode()})
            server = channel.start([*codex.command, "app-server"], codex.env)
            with suppress(TimeoutError):
                await asyncio.wait_for(_request_renewal(server), TIMEOUT_S)
            after = await codex.sandbox.run(["cat", f"{codex.sandbox.root}/{HOME}/auth.json"])
            if json.loads(after)["tokens"] == before["tokens"]:
                raise SetupError(f"Codex could not renew its login. {self._advice()}")
            write_atomically(self._file, after.encode(), 0o600)

    def _read(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, LookupError, TypeError):
            if (login := json.loads(self._file.read_bytes()))["tokens"]["access_token"]:
                return dict(login)
        raise SetupError(f"{self._file} holds no login. {self._advice()}")

    def _advice(self) -> str:
        home = shlex.quote(str(self._file.parent))
        command = f"mkdir -p {home} && CODEX_HOME={home} npx {Codex.defaults.package} login"
        return f"Log in with: {command}"


async def _request_renewal(server: Program) -> None:
    """Speaks JSON-RPC with Codex's app server, until it has answered, refused or ended."""

    def send(**message: object) -> None:
        server.send(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    send(id=1, method="initialize", params={"clientInfo": {"name": "judgefarm", "version": "1"}})
    while (line := await server.line()) is not None:
        match json_object(line):
            case {"id": id, "method": _}:
                send(id=id, error={"code": -32601, "message": "Not offered"})
            case {"id": 1, "result": dict()}:
                send(method="initialized")
                send(id=2, method="account/read", params={"refreshToken": True})
            case {"id": 1 | 2}:
                return
