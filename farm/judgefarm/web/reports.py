"""Serves the report on a batch or an experiment, as a page or as a file."""

from functools import partial
from typing import TYPE_CHECKING, Literal

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from judgefarm.model.batch import StoredBatch
from judgefarm.model.run import Experiment
from judgefarm.store.cases import version_of
from judgefarm.store.experiments import experiment_of
from judgefarm.store.store import Store
from judgefarm.web.batches import batch_header
from judgefarm.web.site import WebContext, download, render, url
from judgefarm.web.slow import BackgroundCache

if TYPE_CHECKING:
    from judgefarm.reports.rendering.renderer import ReportRenderer

# A large one takes seconds to compute, and much memory to keep.
REPORTS_KEPT = 4
WAIT_S = 0.2

FileFormat = Literal["html", "md", "json"]


def add_report_pages(router: APIRouter, context: WebContext) -> None:
    store = context.store
    cache = BackgroundCache["ReportRenderer"](REPORTS_KEPT)

    def computed(
        source: StoredBatch | Experiment, form: FileFormat | None, *choices: str
    ) -> "ReportRenderer | None":
        id = source.batch if isinstance(source, StoredBatch) else source.id
        # An import's runs stay as they are, whatever is judged.
        is_imported = isinstance(source, Experiment) and not source.design
        version = source, None if is_imported else version_of(store)
        compute = partial(_compute, store, source, *choices)
        return cache.get((id, choices), version, compute, None if form else WAIT_S)

    @router.get("/batches/{id}/report")
    def batch_page(id: str, form: FileFormat | None = None) -> Response:
        batch = context.batch(id)
        if experiment := experiment_of(store, batch):
            return RedirectResponse(url("experiments", experiment.id, form=form))
        if not (renderer := computed(batch, form)):
            return render("computing.html", 202)
        if form:
            return report_file(renderer, form, id)
        view = ["matrix"] if renderer.report.kind == "audit" else []
        header, link = batch_header(context, batch), url("batches", id, *view) + "?task="
        return render("batch_report.html", **header, document=renderer.document, task_link=link)

    @router.get("/experiments/{id}")
    def experiment_page(
        id: str,
        baseline: str = "",
        treatment: str = "",
        interval: str = "jackknife",
        form: FileFormat | None = None,
    ) -> Response:
        experiment = context.experiment(id)
        arms = experiment.arms
        baseline = baseline or arms[0]
        if treatment in ("", baseline):
            treatment = next(arm for arm in arms if arm != baseline)
        if not (renderer := computed(experiment, form, baseline, treatment, interval)):
            return render("computing.html", 202)
        if form:
            return report_file(renderer, form, id)
        return render(
            "experiment.html",
            experiment=experiment,
            arms=arms,
            choices={"baseline": baseline, "treatment": treatment, "interval": interval},
            document=renderer.document,
            task_link=url("experiments", id, "runs") + "?task=",
        )


def _compute(store: Store, source: StoredBatch | Experiment, *choices: str) -> "ReportRenderer":
    # A farm's server that nobody asks for a report has no use for NumPy and SciPy.
    from judgefarm.reports.rendering.renderer import ReportRenderer
    from judgefarm.reports.settings import PairOptions
    from judgefarm.reports.sources import batch_report, experiment_report

    if isinstance(source, StoredBatch):
        return ReportRenderer(batch_report(store, [source]))
    baseline, treatment, interval = choices
    options = PairOptions(baseline, treatment, interval)
    return ReportRenderer(experiment_report(store, source, options))


def report_file(renderer: "ReportRenderer", form: FileFormat, id: str) -> Response:
    write = {"html": renderer.html, "md": renderer.markdown, "json": renderer.json}[form]
    return download(write(), f"report-{id}.{form}")
