"""Serves the list of experiments, and the report on each."""

from functools import partial
from typing import TYPE_CHECKING

from fastapi import APIRouter, Response

from judgefarm.model.errors import InputError
from judgefarm.model.run import Experiment
from judgefarm.store.experiments import list_experiments
from judgefarm.store.launches import state_of
from judgefarm.store.store import Store
from judgefarm.web.experiment_view import Chosen, ExperimentView
from judgefarm.web.report_files import FileFormat, report_file
from judgefarm.web.site import PageNumber, WebContext, paged, render
from judgefarm.web.slow import REPORTS_KEPT, WAIT_S, BackgroundCache

if TYPE_CHECKING:
    from judgefarm.reports.rendering.renderer import ReportRenderer

EXPERIMENTS_PER_PAGE = 50


def add_experiment_pages(router: APIRouter, context: WebContext) -> None:
    store = context.store
    cache = BackgroundCache["ReportRenderer"](REPORTS_KEPT)

    @router.get("/experiments")
    def listing(page: PageNumber = 1) -> Response:
        newest = list_experiments(store)[::-1]
        found = paged(page, EXPERIMENTS_PER_PAGE, lambda skip, most: newest[skip : skip + most])
        rows = [(each, state_of(store, each)) for each in found.items]
        return render("experiments.html", experiments=found, rows=rows)

    @router.get("/experiments/{id}")
    def experiment_page(id: str, choices: Chosen, form: FileFormat | None = None) -> Response:
        shown = ExperimentView(context, id, choices)
        if not shown.experiment.runs and not form:
            return shown.render("experiment_waiting.html", view="Report")
        baseline, treatment = shown.arms
        interval = choices.interval or "jackknife"
        settings = {"baseline": baseline, "treatment": treatment, "interval": interval}
        settings = settings if shown.experiment.is_paired else {}
        compute = partial(_compute, store, shown.experiment, settings)
        page = partial(shown.render, "experiment.html", settings=settings)
        try:
            renderer = shown.computed(
                cache, (*shown.arms, interval), compute, None if form else WAIT_S
            )
        except InputError as error:
            if form:
                raise
            # These two arms have no pair. The page keeps its form, so that others can be chosen.
            return page(document=None, problem=str(error))
        if not renderer:
            return shown.render("experiment_waiting.html", 202, view="Report")
        if form:
            return report_file(renderer, form, id)
        return page(document=renderer.document, link=partial(shown.link, "runs"))


def _compute(store: Store, experiment: Experiment, settings: dict[str, str]) -> "ReportRenderer":
    # A farm's server that nobody asks for a report has no use for NumPy and SciPy.
    from judgefarm.reports.rendering.renderer import ReportRenderer
    from judgefarm.reports.settings import PairOptions
    from judgefarm.reports.sources import experiment_report

    options = PairOptions(
        settings.get("baseline"), settings.get("treatment"), settings.get("interval")
    )
    return ReportRenderer(experiment_report(store, experiment, options))
