"""Serves the list of batches, and each batch as a list of cases, a matrix or its changes."""

from functools import partial
from itertools import groupby
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Response

from judgefarm.model.batch import REJUDGE, StoredBatch
from judgefarm.store.batches import count_bad_rows, list_batches
from judgefarm.store.case_filters import (
    OUTCOMES,
    CaseFilter,
    briefs_of,
    changes_by_part,
    count_cases,
    positions_of,
)
from judgefarm.store.cases import cases_at, environment_of
from judgefarm.web.site import PageNumber, WebContext, paged, render

BATCHES_PER_PAGE = 30
CASES_PER_PAGE = 100
SQUARES_PER_PAGE = 1000

Chosen = Annotated[CaseFilter, Depends()]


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

    def cases_page(template: str, id: str, chosen: CaseFilter, show: str, page: int) -> Response:
        batch = context.batch(id)
        if show not in OUTCOMES:
            raise HTTPException(400, f"`show` is one of {', '.join(OUTCOMES)}.")
        cases = paged(
            page,
            CASES_PER_PAGE,
            lambda *part: cases_at(store, id, positions_of(store, id, chosen, show, *part)),
        )
        has_changes = template == "changes.html" and batch.command == REJUDGE
        return render(
            template,
            **batch_header(context, batch),
            counts=count_cases(store, id, chosen),
            cases=cases,
            by_part=changes_by_part(store, id, chosen) if has_changes else {},
            filters=chosen.given,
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
    def cases(id: str, chosen: Chosen, show: str = "all", page: PageNumber = 1) -> Response:
        return cases_page("batch.html", id, chosen, show, page)

    @router.get("/batches/{id}/changes")
    def changes(id: str, chosen: Chosen, page: PageNumber = 1) -> Response:
        return cases_page("changes.html", id, chosen, "differs", page)

    @router.get("/batches/{id}/matrix")
    def matrix(id: str, task: str = "", page: PageNumber = 1) -> Response:
        if task:
            return cases_page("matrix.html", id, CaseFilter(task), "all", page)
        header = batch_header(context, context.batch(id))
        briefs = paged(page, SQUARES_PER_PAGE, partial(briefs_of, store, id))
        by_task = [(name, list(own)) for name, own in groupby(briefs.items, lambda c: c.task)]
        counts = count_cases(store, id)
        return render(
            "matrix.html", **header, counts=counts, cases=briefs, by_task=by_task, filters={}
        )
