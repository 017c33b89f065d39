"""Serves the report on a batch, as a page or as a file, and the cases behind each of its counts."""

from collections import Counter
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.responses import RedirectResponse

from judgefarm.model.batch import REJUDGE, TRIAL, Part, StoredBatch
from judgefarm.model.reports.batches import AuditReport, PredictionReport
from judgefarm.reports.row_filters import RowFilter
from judgefarm.store.case_filters import changes_by_part, count_cases
from judgefarm.store.cases import version_of
from judgefarm.store.experiments import experiment_of
from judgefarm.store.store import Store
from judgefarm.web.batches import CASES_PER_PAGE, batch_header
from judgefarm.web.report_files import FileFormat, report_file
from judgefarm.web.site import PageNumber, WebContext, paged, render, url
from judgefarm.web.slow import REPORTS_KEPT, WAIT_S, BackgroundCache

if TYPE_CHECKING:
    from judgefarm.reports.rendering.renderer import ReportRenderer


def add_report_pages(router: APIRouter, context: WebContext) -> None:
    store = context.store
    cache = BackgroundCache["ReportRenderer"](REPORTS_KEPT)

    def report_on(
        batch: StoredBatch, part: Part | None, seconds: float | None
    ) -> "ReportRenderer | None":
        # A reused verdict ends a case without adding to the store.
        version = version_of(store), count_cases(store, batch.batch)["waiting"]
        return cache.get(
            (batch.batch, part), version, partial(_compute, store, batch, part), seconds
        )

    @router.get("/batches/{id}/report")
    def report(id: str, part: Part | None = None, form: FileFormat | None = None) -> Response:
        batch = context.batch(id)
        if not part and (experiment := experiment_of(store, batch)):
            return RedirectResponse(url("experiments", experiment.id, form=form))
        # The state is read first, or the page might stop updating on a report that is not the last.
        header = batch_header(context, batch)
        if not (renderer := report_on(batch, part, None if form else WAIT_S)):
            return render("computing.html", 202)
        if form:
            return report_file(renderer, form, id)
        return render(
            "batch_report.html",
            **header,
            document=renderer.document,
            link=partial(_link, batch, part),
            chosen_part=part,
            by_part=changes_by_part(store, id) if batch.command == REJUDGE else {},
            is_stale=cache.is_stale((id, part)),
        )

    @router.get("/batches/{id}/report/cases")
    def counted_cases(
        id: str,
        chosen: Annotated[RowFilter, Depends()],
        part: Part | None = None,
        page: PageNumber = 1,
    ) -> Response:
        batch = context.batch(id)
        header = batch_header(context, batch)
        if not (renderer := report_on(batch, part, WAIT_S)):
            return render("computing.html", 202)
        if not isinstance(renderer.report, PredictionReport | AuditReport):
            raise HTTPException(404, "This report's counts lead to the batch's own cases.")
        rows = chosen.select(renderer.report.rows)
        return render(
            "counted_cases.html",
            **header,
            rows=paged(page, CASES_PER_PAGE, lambda skip, most: rows[skip : skip + most]),
            statuses=Counter(chosen.verdict_of(row).status for row in rows),
            filters={name: value for name, value in asdict(chosen).items() if value},
            chosen_part=part,
            is_stale=cache.is_stale((id, part)),
        )


def _link(batch: StoredBatch, part: Part | None, /, **where: str) -> str:
    """Returns the address of what a cell counts or names."""
    if "case" in where:
        return url("batches", where["batch"], "cases", where["case"], attempt=where["attempt"])
    if batch.command == TRIAL:
        return url("batches", batch.batch, **where)
    return url("batches", batch.batch, "report", "cases", part=part, **where)


def _compute(store: Store, batch: StoredBatch, part: Part | None) -> "ReportRenderer":
    # A farm's server that nobody asks for a report has no use for NumPy and SciPy.
    from judgefarm.reports.rendering.renderer import ReportRenderer
    from judgefarm.reports.sources import batch_report

    return ReportRenderer(batch_report(store, [batch], part=part))
