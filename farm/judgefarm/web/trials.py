"""The trials, and two of them side by side."""

from fastapi import APIRouter, Response

from judgefarm.store.batches import trial_sides
from judgefarm.web.reports import Form, report_file
from judgefarm.web.site import WebContext, render

MOST_LISTED = 200


def add_trial_pages(router: APIRouter, site: WebContext) -> None:
    store = site.store

    @router.get("/trials")
    def trials() -> Response:
        return render("trials.html", sides=trial_sides(store)[:MOST_LISTED])

    @router.get("/trials/compare")
    def compare(baseline: str, candidate: str, form: Form | None = None) -> Response:
        # A farm's server that nobody asks for a report has no use for NumPy and SciPy.
        from judgefarm.reports.rendering.renderer import ReportRenderer
        from judgefarm.reports.sides import comparison_of, stored_side

        found = stored_side(store, baseline), stored_side(store, candidate)
        forms = ReportRenderer(report := comparison_of(*found))
        if form:
            return report_file(forms, form, "comparison")
        return render(
            "comparison.html",
            report=report,
            document=forms.document,
            choices={"baseline": baseline, "candidate": candidate},
            batches=[name.partition(":")[0] for name, _ in found],
        )
