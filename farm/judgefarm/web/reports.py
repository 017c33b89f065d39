"""Serves the report on a batch, as a page or as a file."""

from functools import partial
from typing import TYPE_CHECKING

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from judgefarm.model.batch import StoredBatch
from judgefarm.store.cases import version_of
from judgefarm.store.experiments import experiment_of
from judgefarm.store.store import Store
from judgefarm.web.batches import batch_header
from judgefarm.web.report_files import FileFormat, report_file
from judgefarm.web.site import WebContext, render, url
from judgefarm.web.slow import REPORTS_KEPT, WAIT_S, BackgroundCache

if TYPE_CHECKING:
    from judgefarm.reports.rendering.renderer import ReportRenderer


def add_report_pages(router: APIRouter, context: WebContext) -> None:
    store = context.store
    cache = BackgroundCache["ReportRenderer"](REPORTS_KEPT)

    @router.get("/batches/{id}/report")
    def batch_page(id: str, form: FileFormat | None = None) -> Response:
        batch = context.batch(id)
        if experiment := experiment_of(store, batch):
            return RedirectResponse(url("experiments", experiment.id, form=form))
        compute = partial(_compute, store, batch)
        if not (renderer := cache.get(id, version_of(store), compute, None if form else WAIT_S)):
            return render("computing.html", 202)
        if form:
            return report_file(renderer, form, id)
        view = ["matrix"] if renderer.report.kind == "audit" else []
        header, link = batch_header(context, batch), partial(url, "batches", id, *view)
        return render("batch_report.html", **header, document=renderer.document, link=link)


def _compute(store: Store, batch: StoredBatch) -> "ReportRenderer":
    # A farm's server that nobody asks for a report has no use for NumPy and SciPy.
    from judgefarm.reports.rendering.renderer import ReportRenderer
    from judgefarm.reports.sources import batch_report

    return ReportRenderer(batch_report(store, [batch]))
