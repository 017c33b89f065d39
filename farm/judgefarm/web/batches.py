"""Serves the list of batches, and each batch as a list of cases, a matrix or its changes."""

from functools import partial
from itertools import groupby

from fastapi import APIRouter, HTTPException, Response

from judgefarm.model.batch import StoredBatch
from judgefarm.store.batches import count_bad_rows, list_batches
from judgefarm.store.cases import FILTERS, count_cases, environment_of, list_cases
from judgefarm.web.site import PageNumber, WebContext, paged, render

BATCHES_PER_PAGE = 30
CASES_PER_PAGE = 100
SQUARES_PER_PAGE = 1000


def batch_header(context: WebContext, batch: StoredBatch) -> dict[str, object]:
    """Returns the variables that `batch_base.html` needs."""
    return {
        "batch": batch,
        "state": context.state_of(batch),
        "environment": environment_of(context.store, batch.batch),
        "bad_rows": count_bad_rows(context.store, batch.batch),
    }


def add_batch_pages(router: APIRouter, context: WebContext) -> None:
    store = context.store

    def cases_page(template: str, id: str, task: str, show: str, page: int, size: int) -> Response:
        batch = context.batch(id)
        if show not in FILTERS:
            raise HTTPException(400, f"`show` is one of {', '.join(FILTERS)}.")
        cases = paged(page, size, partial(list_cases, store, id, task, show))
        return render(
            template,
            **batch_header(context, batch),
            counts=count_cases(store, id, task),
            cases=cases,
            by_task=[(t, list(group)) for t, group in groupby(cases.items, lambda c: c.case.task)],
            task=task,
            show=show,
        )

    @router.get("/")
    def batches(page: PageNumber = 1) -> Response:
        found = paged(
            page, BATCHES_PER_PAGE, lambda skip, most: list_batches(store, most, skip=skip)[::-1]
        )
        rows = [(b, context.state_of(b), count_cases(store, b.batch)) for b in found.items]
        return render("batches.html", batches=found, rows=rows)

    @router.get("/batches/{id}")
    def cases(id: str, task: str = "", show: str = "all", page: PageNumber = 1) -> Response:
        return cases_page("batch.html", id, task, show, page, CASES_PER_PAGE)

    @router.get("/batches/{id}/changes")
    def changes(id: str, task: str = "", page: PageNumber = 1) -> Response:
        return cases_page("changes.html", id, task, "differs", page, CASES_PER_PAGE)

    @router.get("/batches/{id}/matrix")
    def matrix(id: str, task: str = "", page: PageNumber = 1) -> Response:
        size = CASES_PER_PAGE if task else SQUARES_PER_PAGE
        return cases_page("matrix.html", id, task, "all", page, size)
