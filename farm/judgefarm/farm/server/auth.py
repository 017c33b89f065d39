"""Checks each request's token, release and size before any of its body is read."""

import base64
import hmac
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from judgefarm.farm.protocol import RELEASE_HEADER, UPLOAD_LIMIT, release, worker_token

HEALTH = "/health"
CHALLENGE = {"www-authenticate": 'Basic realm="judgefarm: any name, and the token"'}
# The only routes that a worker's token opens.
WORKER_ROUTES = "/private/worker/"


class AuthMiddleware:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token.encode()
        self._worker_token = worker_token(token).encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers, path = Headers(scope=scope), scope["path"]
        given = _token_of(scope, headers)
        if hmac.compare_digest(given, self._worker_token):
            if path != HEALTH and not path.startswith(WORKER_ROUTES):
                detail = "This is a worker's token, which only takes jobs and delivers verdicts."
                return JSONResponse({"detail": detail}, 403)
        elif path != HEALTH and not hmac.compare_digest(given, self._token):
            detail = "The token is wrong or missing. Set JUDGEFARM_TOKEN to this farm's."
            return JSONResponse({"detail": detail}, 401, CHALLENGE)
        if path.startswith("/private/") and (theirs := headers.get(RELEASE_HEADER)) != release():
            detail = (
                f"The server runs judgefarm {release()}, and the caller {theirs or 'none'}. "
                "Workers and clients need the server's release."
            )
            return JSONResponse({"detail": detail}, 409)
        if "transfer-encoding" in headers:
            return JSONResponse({"detail": "An upload must state its length."}, 411)
        if (size := int(headers.get("content-length", 0))) > UPLOAD_LIMIT:
            detail = f"An upload may have {UPLOAD_LIMIT} bytes, and this one has {size}."
            return JSONResponse({"detail": detail}, 413)
        return None


def _token_of(scope: Scope, headers: Headers) -> bytes:
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return value.encode()
    # Only for reading: a browser would also send the password with any other site's form.
    if scheme.lower() == "basic" and scope["method"] == "GET":
        with suppress(ValueError):
            return base64.b64decode(value).partition(b":")[2]
    return b""
