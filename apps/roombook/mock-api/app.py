"""The FastAPI application that all backends share."""

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from .access import signed_in
from .routes import bookings, holds, live, people, series, session, waitlist
from .scenarios import disturb
from .state import Refusal

app = FastAPI(openapi_url=None, redirect_slashes=False)
app.include_router(live.router, prefix="/api")
app.include_router(session.router, prefix="/api")
for router in (people.router, bookings.router, series.router, holds.router, waitlist.router):
    app.include_router(router, prefix="/api", dependencies=[Depends(disturb), Depends(signed_in)])


@app.exception_handler(Refusal)
async def refused(request: Request, error: Refusal) -> JSONResponse:
    return JSONResponse(error.body, error.status)


@app.exception_handler(HTTPException)
async def unrouted(request: Request, error: HTTPException) -> JSONResponse:
    detail = f"There is no route {request.method} {request.url.path}."
    return JSONResponse({"code": "not_found", "detail": detail}, error.status_code)


@app.exception_handler(RequestValidationError)
async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    first = error.errors()[0]
    field = ".".join(str(part) for part in first["loc"][1:]) or "request"
    detail = f"The {field} is not valid: {first['msg']}."
    return JSONResponse({"code": "invalid", "detail": detail}, 422)
