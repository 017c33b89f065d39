"""Serves the list of trials, the comparison of two of them, and each of its cells."""

from functools import cache, partial
from typing import TYPE_CHECKING, Literal

from fastapi import APIRouter, HTTPException, Response

from judgefarm.store.trials import TrialSide, trial_ids, trial_sides
from judgefarm.web.report_files import FileFormat, report_file
from judgefarm.web.site import PageNumber, WebContext, paged, render

if TYPE_CHECKING:
    from judgefarm.web.comparisons import Comparisons, ShownComparison

TRIALS_PER_PAGE = 30
REPEATS_PER_PAGE = 50
ROLES = ("baseline", "candidate")
SAME_SIDES = "Both sides are the same. Choose another baseline or candidate."


def add_trial_pages(router: APIRouter, context: WebContext) -> None:
    # The reports are imported late, since a farm's server that nobody asks for one has no use for
    # NumPy and SciPy.
    store = context.store

    @cache
    def comparisons() -> "Comparisons":
        from judgefarm.web.comparisons import Comparisons

        return Comparisons(store)

    def state_of(side: TrialSide) -> str:
        if not side.outcomes["waiting"]:
            return "finished"
        state = context.state_of(context.batch(side.batch))
        if state == "finished" and side not in trial_sides(store, [side.batch]):
            # It has ended since it was counted, so a live page must look once more.
            return "running"
        return state

    def list_page(page: int, chosen: dict[str, str], problem: str | None = None) -> Response:
        listed = paged(page, TRIALS_PER_PAGE, lambda skip, most: trial_ids(store, most, skip))
        # The latest trial is offered on every page, to be compared with any older one.
        others = [*trial_ids(store, 1), *(name.partition(":")[0] for name in chosen.values())]
        sides = trial_sides(store, {*listed.items, *others})
        return render(
            "trials.html",
            400 if problem else 200,
            choices=sides,
            chosen=chosen,
            listed=listed,
            rows=[(side, state_of(side)) for side in sides if side.batch in listed.items],
            problem=problem,
        )

    def comparison(*names: str, is_for_file: bool = False) -> "ShownComparison | Response":
        """Returns a comparison, or else the page that says why there is none."""
        from judgefarm.reports.sides import named_sides
        from judgefarm.web.comparisons import ShownComparison, ShownSide

        found = dict(zip(ROLES, named_sides(store, names), strict=True))
        if found["baseline"] == found["candidate"]:
            return list_page(1, {role: side.name for role, side in found.items()}, SAME_SIDES)
        sides = [ShownSide(role, side, state_of(side)) for role, side in found.items()]
        get = partial(ShownComparison, store) if is_for_file else comparisons().get
        return get(sides) or render("computing.html", 202, part="Trials")

    @router.get("/trials")
    def trials(baseline: str = "", candidate: str = "", page: PageNumber = 1) -> Response:
        return list_page(page, {"baseline": baseline, "candidate": candidate})

    @router.get("/trials/compare")
    def compare(baseline: str, candidate: str, form: FileFormat | None = None) -> Response:
        shown = comparison(baseline, candidate, is_for_file=form is not None)
        if isinstance(shown, Response):
            return shown
        if form:
            return report_file(shown.renderer, form, "comparison")
        return render("comparison.html", **shown.variables)

    @router.get("/trials/compare/cell")
    def compare_cell(
        baseline: str,
        candidate: str,
        site: str,
        condition: str,
        side: Literal["both", "baseline", "candidate"] = "both",
        page: PageNumber = 1,
    ) -> Response:
        if isinstance(shown := comparison(baseline, candidate), Response):
            return shown
        cells = {(each.cell.site, each.cell.condition): each for each in shown.cells}
        if (site, condition) not in cells:
            raise HTTPException(404, f"Neither side ran {site!r} under {condition!r}.")
        listed = [each for each in shown.sides if side in ("both", each.role)]
        attempts = {each.role: shown.attempts(each.role, site, condition) for each in listed}
        repeats = sorted({rep for own in attempts.values() for rep in own})
        return render(
            "comparison_cell.html",
            **shown.variables,
            compared=cells[site, condition],
            shown=listed,
            attempts=attempts,
            repeats=paged(page, REPEATS_PER_PAGE, lambda skip, most: repeats[skip : skip + most]),
            view=side,
        )
