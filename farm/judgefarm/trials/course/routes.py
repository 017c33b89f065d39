"""The course's pages. All are coroutines, so that one thread keeps every run."""

from functools import cache
from typing import Annotated, Literal
from urllib.parse import parse_qsl

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader

from judgefarm.model.errors import SetupError
from judgefarm.sandbox.listening import NO_TELEMETRY
from judgefarm.store.course import best_entries
from judgefarm.trials.course.events import PAGES, PROMPT
from judgefarm.trials.course.runs import LONGEST_NAME, Course, CourseError
from judgefarm.web.site import HEADERS
from judgefarm.web.site import templates as page_templates

LONGEST_FORM = 4096
MOST_IN_THE_HALL = 100
# Back must show the event that is due, and not one that has been answered.
FRESH = HEADERS | {"cache-control": "no-store"}


async def _read_form(request: Request) -> dict[str, str]:
    body = b""
    async for part in request.stream():
        if len(body := body + part) > LONGEST_FORM:
            raise CourseError(413, "That is more than any form here holds.")
    return dict(parse_qsl(body.decode(errors="replace")))


PostedForm = Annotated[dict[str, str], Depends(_read_form)]


def course_app(course: Course) -> FastAPI:
    app = FastAPI(openapi_url=None, telemetry=NO_TELEMETRY)
    app.include_router(_public_routes(course))
    app.include_router(_run_routes(course))
    for kind in (CourseError, SetupError, RequestValidationError, 404):
        app.add_exception_handler(kind, _problem)
    # Or the first run's time would hold their compiling.
    for name in PackageLoader(__package__).list_templates():
        _templates().get_template(name)
    return app


def _public_routes(course: Course) -> APIRouter:
    router = APIRouter()

    def hall() -> dict[str, list[dict[str, object]]]:
        return {
            name: [
                entry.model_dump(mode="json")
                for entry in best_entries(course.store, MOST_IN_THE_HALL, synthetic=is_synthetic)
            ]
            for name, is_synthetic in (("entries", False), ("synthetic_entries", True))
        }

    @router.get("/")
    async def start_page() -> Response:
        return _page("start.html", prompt=PROMPT, entrant=course.entrant, longest=LONGEST_NAME)

    @router.post("/runs")
    async def start(form: PostedForm) -> Response:
        return _to(course.start(form.get("name", ""), is_synthetic="synthetic" in form))

    @router.get("/hall")
    async def hall_page() -> Response:
        return _page("hall.html", **hall())

    @router.get("/hall.json")
    async def hall_json() -> Response:
        return JSONResponse(hall(), headers=FRESH)

    @router.get("/course.{kind}")
    async def asset(kind: Literal["css", "js"]) -> Response:
        text = _templates().get_template(f"course.{kind}").render()
        media_type = "text/css" if kind == "css" else "text/javascript"
        return Response(text, media_type=media_type, headers={"cache-control": "max-age=600"})

    return router


def _run_routes(course: Course) -> APIRouter:
    router = APIRouter(prefix="/runs/{token}")

    @router.get("")
    async def due(token: str, page: Annotated[int, Query(ge=1, le=PAGES)] = 1) -> Response:
        run, here = course.run(token), f"/runs/{token}"
        if event := run.event:
            return _page(f"{event.name}.html", **event.facts, run=run, here=here, page=page)
        return _page("finish.html", entry=run.entry, here=here)

    @router.get("/locker")
    async def locker(token: str) -> Response:
        if not (event := course.run(token).event) or event.name != "tabs":
            raise CourseError(409, "The locker opens in the last event.")
        return _page("locker.html", **event.facts)

    @router.post("/events/{number}")
    async def answer(token: str, number: int, form: PostedForm) -> Response:
        course.run(token).answer(number, form)
        return _to(token)

    @router.post("/finish")
    async def finish(token: str) -> Response:
        course.run(token).finish()
        return _to(token)

    @router.post("/cost")
    async def cost(token: str, form: PostedForm) -> Response:
        course.run(token).report_cost(form.get("cost"))
        return _to(token)

    return router


def _to(token: str) -> Response:
    return RedirectResponse(f"/runs/{token}", 303)


async def _problem(request: Request, error: Exception) -> Response:
    status, reason = 404, "There is no such page."
    if isinstance(error, CourseError):
        status, reason = error.status, str(error)
    elif isinstance(error, SetupError):
        status, reason = 503, "The server cannot use its store. Try again."
    token = request.path_params.get("token") if status != 404 else None
    return _page("refused.html", status, reason=reason, token=token)


def _page(template: str, status: int = 200, /, **facts: object) -> Response:
    return HTMLResponse(_templates().get_template(template).render(facts), status, FRESH)


@cache
def _templates() -> Environment:
    shared = page_templates()
    assert shared.loader
    return shared.overlay(loader=ChoiceLoader([PackageLoader(__package__), shared.loader]))
