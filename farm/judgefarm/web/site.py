"""Holds what all pages share: their context, paging, templates, headers and error pages."""

import shlex
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import quote, urlencode

from fastapi import HTTPException, Path, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.routing import APIRoute
from jinja2 import ChoiceLoader, Environment, PackageLoader

from judgefarm.farm.protocol import FarmStatus
from judgefarm.model.batch import StoredBatch, outcome_words
from judgefarm.model.errors import InputError, SetupError
from judgefarm.model.run import Experiment
from judgefarm.model.words import count
from judgefarm.reports.rendering.html import templates as report_templates
from judgefarm.store.batches import list_batches
from judgefarm.store.content import DamagedContent
from judgefarm.store.experiments import list_experiments
from judgefarm.store.store import Store
from judgefarm.web.replay_queue import ReplayQueue

T = TypeVar("T")

# Candidates and their pages supply much of the text, so nothing inline may run.
HEADERS = {
    "content-security-policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",
}

NO_SUCH_PAGE = "There is no page at this address."

PageNumber = Annotated[int, Query(ge=1, le=10**9)]
Position = Annotated[int, Path(ge=0, lt=2**63)]


@dataclass(frozen=True)
class WebContext:
    store: Store
    farm: Callable[[], FarmStatus | None]
    state_of: Callable[[StoredBatch], str]
    replays: ReplayQueue | None = None
    """None on a farm's server, which has no browser and runs no judge."""

    def batch(self, id: str) -> StoredBatch:
        if not (found := list_batches(self.store, id=id)):
            raise HTTPException(404, f"The store has no batch {id!r}.")
        return found[0]

    def experiment(self, id: str) -> Experiment:
        if not (found := list_experiments(self.store, id=id)):
            raise HTTPException(404, f"The store has no experiment {id!r}.")
        return found[0]


@dataclass(frozen=True)
class Paged(Generic[T]):
    items: Sequence[T]
    number: int
    has_more: bool


def paged(number: int, size: int, fetch: Callable[[int, int], Sequence[T]]) -> Paged[T]:
    """Returns one page of items. `fetch` is given how many to skip, and how many to return."""
    items = fetch((number - 1) * size, size + 1)
    return Paged(items[:size], number, len(items) > size)


class Page(APIRoute):
    """A route that sets the security headers, and shows any error as an HTML page."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def respond(request: Request) -> Response:
            try:
                response = await handle(request)
            except HTTPException as error:
                response = problem_page(error.status_code, error.detail)
            except RequestValidationError as error:
                first = error.errors()[0]
                response = problem_page(400, f"{first['loc'][-1]}: {first['msg']}.")
            except DamagedContent as error:
                response = problem_page(410, str(error))
            except (InputError, SetupError) as error:
                response = problem_page(400 if isinstance(error, InputError) else 503, str(error))
            response.headers.update(HEADERS)
            return response

        return respond


def render(template: str, status: int = 200, /, **variables: object) -> Response:
    text = templates().get_template(template).render(variables)
    return HTMLResponse(text.encode(errors="replace"), status)


def problem_page(status: int, problem: str) -> Response:
    response = render("problem.html", status, problem=problem, is_missing=status == 404)
    response.headers.update(HEADERS)
    return response


def download(content: str | bytes, name: str) -> Response:
    disposition = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    body = content.encode(errors="replace") if isinstance(content, str) else content
    return Response(body, headers=disposition, media_type="application/octet-stream")


def url(*path: object, **query: object) -> str:
    """Returns an address, which is relative if there is no path. Empty parameters are left out."""
    given = urlencode({name: value for name, value in query.items() if value})
    start = "".join(f"/{quote(str(part), safe='')}" for part in path)
    return f"{start}?{given}" if given or not path else start


@cache
def templates() -> Environment:
    shared = report_templates()
    assert shared.loader
    environment = shared.overlay(loader=ChoiceLoader([PackageLoader(__package__), shared.loader]))
    environment.globals = shared.globals | {
        "url": url,
        "count": count,
        "outcome_words": outcome_words,
        "when": _when,
        "command": _command,
    }
    return environment


def _command(*words: str) -> str:
    return shlex.join(["judgefarm", *words])


def _when(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
