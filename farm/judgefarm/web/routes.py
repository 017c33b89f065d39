"""Collects the routes of all pages."""

from typing import Literal

from fastapi import APIRouter, Response

from judgefarm.model.errors import InputError, SetupError
from judgefarm.store.batches import list_batches
from judgefarm.web.batches import add_batch_pages
from judgefarm.web.cases import add_case_pages
from judgefarm.web.experiments import add_experiment_pages
from judgefarm.web.reports import add_report_pages
from judgefarm.web.runs import add_run_pages
from judgefarm.web.site import Page, WebContext, render, templates
from judgefarm.web.trials import add_trial_pages


def page_routes(context: WebContext) -> APIRouter:
    router = APIRouter(route_class=Page, include_in_schema=False)
    for add in (
        add_batch_pages,
        add_case_pages,
        add_report_pages,
        add_experiment_pages,
        add_run_pages,
        add_trial_pages,
    ):
        add(router, context)

    @router.get("/farm")
    def farm() -> Response:
        try:
            status = context.farm()
        except (InputError, SetupError) as error:
            return render("farm.html", farm=None, problem=str(error))
        # Other people's batches on the farm are not in a local store.
        ids = [each.batch for each in status.batches] if status else []
        known = [id for id in ids if list_batches(context.store, id=id)]
        return render("farm.html", farm=status, problem=None, known=known)

    @router.get("/pages.{kind}")
    def asset(kind: Literal["css", "js"]) -> Response:
        text = templates().get_template(f"pages.{kind}").render()
        return Response(text, media_type="text/css" if kind == "css" else "text/javascript")

    return router
