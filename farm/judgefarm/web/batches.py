"""The list of batches, and a batch as a list, a matrix or its changes."""

from functools import partial
from itertools import groupby

from fastapi import APIRouter, HTTPException, Response

from judgefarm.model.batch import StoredBatch
from judgefarm.store.batches import count_bad_rows, list_batches
from judgefarm.store.cases import FILTERS, environment_of, list_cases, tally
from judgefarm.web.site import PageNumber, WebContext, paged, render

BATCHES_A_PAGE = 30
CASES_A_PAGE = 100
SQUARES_A_PAGE = 1000


def heading(site: WebContext, batch: StoredBatch) -> dict[str, object]:
    """What `batch_base.html` needs."""
    environment = environment_of(site.store, batch.batch)
    return {
        "batch": batch,
        "state": site.state_of(batch),
        "environment": environment,
        "bad_rows": count_bad_rows(site.store, batch.batch),
    }


def add_batch_pages(router: APIRouter, site: WebContext) -> None:
    store = site.store

    def cases_page(template: str, id: str, task: str, show: str, page: int, size: int) -> Response:
        batch = site.batch(id)
        if show not in FILTERS:
            raise HTTPException(400, f"`show` is one of {', '.join(FILTERS)}.")
        cases = paged(page, size, partial(list_cases, store, id, task, show))
        return render(
            template,
            **heading(site, batch),
            tally=tally(store, id, task),
            cases=cases,
            by_task=[(t, list(own)) for t, own in groupby(cases.items, lambda c: c.case.task)],
            task=task,
            show=show,
        )

    @router.get("/")
    def batches(page: PageNumber = 1) -> Response:
        found = paged(
            page, BATCHES_A_PAGE, lambda skip, most: list_batches(store, most, skip=skip)[::-1]
        )
        rows = [(b, site.state_of(b), tally(store, b.batch)) for b in found.items]
        return render("batches.html", batches=found, rows=rows)

    @router.get("/batches/{id}")
    def cases(id: str, task: str = "", show: str = "all", page: PageNumber = 1) -> Response:
        return cases_page("batch.html", id, task, show, page, CASES_A_PAGE)

    @router.get("/batches/{id}/changes")
    def changes(id: str, task: str = "", page: PageNumber = 1) -> Response:
        return cases_page("changes.html", id, task, "differs", page, CASES_A_PAGE)

    @router.get("/batches/{id}/matrix")
    def matrix(id: str, task: str = "", page: PageNumber = 1) -> Response:
        size = CASES_A_PAGE if task else SQUARES_A_PAGE
        return cases_page("matrix.html", id, task, "all", page, size)
