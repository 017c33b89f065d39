"""Serves the list of trials, and the comparison of two of them."""

from fastapi import APIRouter, Response

from judgefarm.store.trials import trial_sides
from judgefarm.web.report_files import FileFormat, report_file
from judgefarm.web.site import WebContext, render

MOST_LISTED = 200


def add_trial_pages(router: APIRouter, context: WebContext) -> None:
    store = context.store

    @router.get("/trials")
    def trials() -> Response:
        return render("trials.html", sides=trial_sides(store)[:MOST_LISTED])

    @router.get("/trials/compare")
    def compare(baseline: str, candidate: str, form: FileFormat | None = None) -> Response:
        # A farm's server that nobody asks for a report has no use for NumPy and SciPy.
        from judgefarm.reports.rendering.renderer import ReportRenderer
        from judgefarm.reports.sides import comparison_of, stored_side

        found = stored_side(store, baseline), stored_side(store, candidate)
        renderer = ReportRenderer(report := comparison_of(*found))
        if form:
            return report_file(renderer, form, "comparison")
        return render(
            "comparison.html",
            report=report,
            document=renderer.document,
            choices={"baseline": baseline, "candidate": candidate},
            batches=[name.partition(":")[0] for name, _ in found],
        )
