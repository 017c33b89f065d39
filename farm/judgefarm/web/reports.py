"""The report on a batch or an experiment."""

from functools import partial
from typing import TYPE_CHECKING, Literal

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from judgefarm.model.batch import StoredBatch
from judgefarm.model.run import Experiment
from judgefarm.store.cases import version_of
from judgefarm.store.experiments import experiment_of
from judgefarm.store.store import Store
from judgefarm.web.batches import heading
from judgefarm.web.site import WebContext, download, render, url
from judgefarm.web.slow import Slow

if TYPE_CHECKING:
    from judgefarm.reports.rendering.renderer import ReportRenderer

# A large one takes seconds to compute, and much memory to keep.
REPORTS_KEPT = 4
PATIENCE_S = 0.2

Form = Literal["html", "md", "json"]


def add_report_pages(router: APIRouter, site: WebContext) -> None:
    store = site.store

    kept = Slow["ReportRenderer"](REPORTS_KEPT)

    def computed(
        source: StoredBatch | Experiment, form: Form | None, *choices: str
    ) -> "ReportRenderer | None":
        id = source.batch if isinstance(source, StoredBatch) else source.id
        # An import's runs stay as they are, whatever is judged.
        version = (
            None if isinstance(source, Experiment) and not source.design else version_of(store)
        )
        compute = partial(_compute, store, source, *choices)
        return kept.get((id, choices), (source, version), compute, None if form else PATIENCE_S)

    @router.get("/batches/{id}/report")
    def batch_page(id: str, form: Form | None = None) -> Response:
        batch = site.batch(id)
        if experiment := experiment_of(store, batch):
            return RedirectResponse(url("experiments", experiment.id, form=form))
        if not (forms := computed(batch, form)):
            return render("computing.html", 202)
        if form:
            return report_file(forms, form, id)
        link = url("batches", id, *["matrix"] * (forms.report.kind == "audit")) + "?task="
        return render(
            "batch_report.html", **heading(site, batch), document=forms.document, task_link=link
        )

    @router.get("/experiments/{id}")
    def experiment_page(
        id: str,
        baseline: str = "",
        treatment: str = "",
        interval: str = "jackknife",
        form: Form | None = None,
    ) -> Response:
        experiment = site.experiment(id)
        arms = experiment.arms
        baseline = baseline or arms[0]
        if treatment in ("", baseline):
            treatment = next(arm for arm in arms if arm != baseline)
        if not (forms := computed(experiment, form, baseline, treatment, interval)):
            return render("computing.html", 202)
        if form:
            return report_file(forms, form, id)
        return render(
            "experiment.html",
            experiment=experiment,
            arms=arms,
            choices={"baseline": baseline, "treatment": treatment, "interval": interval},
            document=forms.document,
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
    return ReportRenderer(
        experiment_report(store, source, PairOptions(baseline, treatment, interval))
    )


def report_file(forms: "ReportRenderer", form: Form, id: str) -> Response:
    text = forms.html() if form == "html" else forms.markdown() if form == "md" else forms.json()
    return download(text, f"report-{id}.{form}")
