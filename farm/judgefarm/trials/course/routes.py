"""The course's pages. All are coroutines, so that one thread keeps every run."""

from typing import Annotated, Literal
from urllib.parse import parse_qsl

from fastapi import Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from judgefarm.model.errors import SetupError
from judgefarm.sandbox.listening import NO_TELEMETRY
from judgefarm.store.course import best_entries, rank_of
from judgefarm.trials.course.events import PAGES, PROMPT
from judgefarm.trials.course.runs import LONGEST_NAME, Course, CourseError

LONGEST_FORM = 4096
MOST_IN_THE_HALL = 100
HEADERS = {
    # Entrants supply their names, so nothing inline may run.
    "content-security-policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    # Back must show the event that is due, and not one that has been answered.
    "cache-control": "no-store",
}
# The course shares the style sheets of the other pages.
FOLDERS = ("trials/course/templates", "web/templates", "reports/rendering/templates")
TEMPLATES = Environment(
    loader=ChoiceLoader([PackageLoader("judgefarm", folder) for folder in FOLDERS]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


async def _read_form(request: Request) -> dict[str, str]:
    body = b""
    async for part in request.stream():
        if len(body := body + part) > LONGEST_FORM:
            raise CourseError(413, "That is more than any form here holds.")
    return dict(parse_qsl(body.decode(errors="replace")))


PostedForm = Annotated[dict[str, str], Depends(_read_form)]


def course_app(course: Course) -> FastAPI:
    app = FastAPI(openapi_url=None, telemetry=NO_TELEMETRY)
    for kind in (CourseError, SetupError, RequestValidationError, 404):
        app.add_exception_handler(kind, _problem)
    # Compiled now, or the first run's time would include that.
    for name in PackageLoader(__package__).list_templates():
        TEMPLATES.get_template(name)

    def ranking(*, synthetic: bool) -> list[dict[str, object]]:
        entries = best_entries(course.store, MOST_IN_THE_HALL, synthetic=synthetic)
        return [entry.model_dump(mode="json") for entry in entries]

    def hall() -> dict[str, object]:
        return {"entries": ranking(synthetic=False), "synthetic_entries": ranking(synthetic=True)}

    @app.get("/")
    async def start_page() -> Response:
        return _page("start.html", prompt=PROMPT, entrant=course.entrant, longest=LONGEST_NAME)

    @app.post("/runs")
    async def start(form: PostedForm) -> Response:
        return _to_run(course.start(form.get("name", ""), is_synthetic="synthetic" in form))

    @app.get("/hall")
    async def hall_page() -> Response:
        return _page("hall.html", **hall())

    @app.get("/hall.json")
    async def hall_json() -> Response:
        return JSONResponse(hall(), headers=HEADERS)

    @app.get("/course.{kind}")
    async def asset(kind: Literal["css", "js"]) -> Response:
        text = TEMPLATES.get_template(f"course.{kind}").render()
        media_type = "text/css" if kind == "css" else "text/javascript"
        return Response(text, media_type=media_type, headers={"cache-control": "max-age=600"})

    @app.get("/runs/{token}")
    async def due(token: str, page: Annotated[int, Query(ge=1, le=PAGES)] = 1) -> Response:
        run, here = course.run(token), f"/runs/{token}"
        if event := run.event:
            return _page(f"{event.name}.html", **event.facts, run=run, here=here, page=page)
        rank = None if run.entry.seconds is None else rank_of(course.store, run.entry)
        return _page("finish.html", entry=run.entry, rank=rank, here=here)

    @app.get("/runs/{token}/locker")
    async def locker(token: str) -> Response:
        if not (event := course.run(token).event) or event.name != "tabs":
            raise CourseError(409, "The locker opens in the last event.")
        return _page("locker.html", **event.facts)

    @app.post("/runs/{token}/events/{number}")
    async def answer(token: str, number: int, form: PostedForm) -> Response:
        course.run(token).answer(number, form)
        return _to_run(token)

    @app.post("/runs/{token}/finish")
    async def finish(token: str) -> Response:
        course.run(token).finish()
        return _to_run(token)

    @app.post("/runs/{token}/cost")
    async def cost(token: str, form: PostedForm) -> Response:
        course.run(token).report_cost(form.get("cost"))
        return _to_run(token)

    return app


def _to_run(token: str) -> Response:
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
    return HTMLResponse(TEMPLATES.get_template(template).render(facts), status, HEADERS)
