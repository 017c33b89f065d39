"""Serves the list of experiments, and the report on each."""

from functools import partial
from typing import TYPE_CHECKING

from fastapi import APIRouter, Response

from judgefarm.model.run import Experiment
from judgefarm.store.cases import version_of
from judgefarm.store.experiments import list_experiments
from judgefarm.store.store import Store
from judgefarm.web.report_files import FileFormat, report_file
from judgefarm.web.site import WebContext, render, url
from judgefarm.web.slow import REPORTS_KEPT, WAIT_S, BackgroundCache

if TYPE_CHECKING:
    from judgefarm.reports.rendering.renderer import ReportRenderer


def add_experiment_pages(router: APIRouter, context: WebContext) -> None:
    store = context.store
    cache = BackgroundCache["ReportRenderer"](REPORTS_KEPT)

    @router.get("/experiments")
    def listing() -> Response:
        return render("experiments.html", experiments=list_experiments(store)[::-1])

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
        choices = {"baseline": baseline, "treatment": treatment, "interval": interval}
        # An import's runs stay as they are, whatever is judged.
        version = experiment, version_of(store) if experiment.design else None
        compute = partial(_compute, store, experiment, *choices.values())
        if not (
            renderer := cache.get(
                (id, *choices.values()), version, compute, None if form else WAIT_S
            )
        ):
            return render("computing.html", 202)
        if form:
            return report_file(renderer, form, id)
        return render(
            "experiment.html",
            experiment=experiment,
            arms=arms,
            choices=choices,
            document=renderer.document,
            link=partial(url, "experiments", id, "runs"),
        )


def _compute(
    store: Store, experiment: Experiment, baseline: str, treatment: str, interval: str
) -> "ReportRenderer":
    # A farm's server that nobody asks for a report has no use for NumPy and SciPy.
    from judgefarm.reports.rendering.renderer import ReportRenderer
    from judgefarm.reports.settings import PairOptions
    from judgefarm.reports.sources import experiment_report

    options = PairOptions(baseline, treatment, interval)
    return ReportRenderer(experiment_report(store, experiment, options))
