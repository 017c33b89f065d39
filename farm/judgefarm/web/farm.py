"""Adds the pages to a farm's server."""

import json
from typing import TYPE_CHECKING

from fastapi import FastAPI, Response
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from judgefarm.farm.server.auth import CHALLENGE
from judgefarm.model.batch import StoredBatch
from judgefarm.web.routes import page_routes
from judgefarm.web.site import HEADERS, NO_SUCH_PAGE, WebContext, problem_page, render

if TYPE_CHECKING:
    from judgefarm.farm.server.scheduler import Scheduler

# The style sheet is behind the token, so the page that asks for the token brings its own.
SIGN_IN_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)


def add_farm_pages(app: FastAPI, scheduler: "Scheduler") -> None:
    def state_of(batch: StoredBatch) -> str:
        # The ledger knows nothing of a batch that was merged into the server's store.
        found = scheduler.batch(batch.batch)
        return found.state if found else "finished" if batch.finished else "interrupted"

    app.include_router(page_routes(WebContext(scheduler.store, scheduler.status, state_of)))
    app.add_middleware(ErrorsAsPages)


class ErrorsAsPages:
    """A middleware that shows a browser a page wherever the server would refuse it in JSON."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in Headers(scope=scope).get("accept", ""):
            await self._app(scope, receive, send)
            return
        refusal: Message | None = None

        async def relay(message: Message) -> None:
            nonlocal refusal
            if refusal:
                detail = str(json.loads(message["body"])["detail"])
                page = _page(refusal["status"], detail)
                await page(scope, receive, send)
            elif message.get("status", 0) >= 400 and _is_json(message):
                refusal = message
            else:
                await send(message)

        await self._app(scope, receive, relay)


def _is_json(start: Message) -> bool:
    return Headers(raw=start["headers"]).get("content-type") == "application/json"


def _page(status: int, detail: str) -> Response:
    if status not in (401, 403):
        return problem_page(
            status, NO_SUCH_PAGE if detail in ("Not Found", "Method Not Allowed") else detail
        )
    # A browser asks for another password only after a 401, so a worker's token gets one too.
    page = render("sign_in.html", 401, problem=detail if status == 403 else None)
    page.headers.update(HEADERS | CHALLENGE | {"content-security-policy": SIGN_IN_POLICY})
    return page
