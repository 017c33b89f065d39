"""The FastAPI application that all backends share."""

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from .access import signed_in
from .routes import (
    activity,
    attachments,
    bank,
    billing,
    checklist,
    comments,
    labels,
    members,
    notifications,
    related,
    session,
    settings,
    tasks,
)
from .scenarios import disturb

PUBLIC = [session.router, bank.router]
PRIVATE = [
    tasks.router,
    related.router,
    comments.router,
    checklist.router,
    attachments.router,
    labels.router,
    members.router,
    activity.router,
    notifications.router,
    settings.router,
    billing.router,
]

app = FastAPI(openapi_url=None, redirect_slashes=False, dependencies=[Depends(disturb)])
for router in PUBLIC:
    app.include_router(router, prefix="/api")
for router in PRIVATE:
    app.include_router(router, prefix="/api", dependencies=[Depends(signed_in)])


@app.exception_handler(HTTPException)
async def refused(request: Request, error: HTTPException) -> JSONResponse:
    detail = error.detail
    if detail in ("Not Found", "Method Not Allowed"):
        detail = f"There is no route {request.method} {request.url.path}."
    return JSONResponse({"detail": detail}, error.status_code, error.headers)


@app.exception_handler(RequestValidationError)
async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    first = error.errors()[0]
    field = ".".join(str(part) for part in first["loc"][1:]) or "request"
    reason = "" if first["type"] == "string_pattern_mismatch" else f": {first['msg']}"
    return JSONResponse({"detail": f"The {field} is not valid{reason}."}, 422)
