"""What must keep working in a case, besides what its ticket asks for."""

from typing import Annotated

from pydantic import Field

from judgefarm.model.record import Record

PREFIX = "regression."
PAGE_CHECKS = {
    "page_errors": "No page throws an exception that it did not throw before.",
    "page_texts": "Each page still shows its texts, and they are legible.",
    "page_controls": "Each page still has its controls and images, and nothing covers a control.",
    "page_layout": "No page scrolls further sideways, no texts collide, and most stay in place.",
    "page_styles": "Most texts and controls keep their look.",
    "page_additions": "No stray text appears, such as a banner on every page.",
}

OpenText = Annotated[str, Field(pattern=r"\S")]


class Opens(Record):
    """What a ticket lets a solution change, though the reference leaves it as it is."""

    pages: tuple[str, ...] = ()
    """Pages that the page checks do not visit."""
    texts: tuple[OpenText, ...] = ()
    """A text or a control's name that contains one of these may change or go."""
    checks: tuple[str, ...] = ()


class Regression(Record):
    """A case's regression checks. Each is required if it holds on the base and the reference."""

    reference: str
    """The tree of the app with the reference solution."""
    pages: tuple[str, ...]
    open_texts: tuple[str, ...]
    page_checks: tuple[str, ...]
    code: str | None
    """The tree of the app's `regressions.py`, laid out as a judge's is."""
    app_checks: tuple[str, ...]
    """The functions to run from `code`."""
    specs: tuple[str, ...] = ()
    """The Playwright tests to run from the judge's tree."""
    ignores_base: Annotated[bool, Field(exclude_if=lambda value: not value)] = False
    """Whether an app check or a test is required of a pass even if the base fails it."""

    @property
    def names(self) -> tuple[str, ...]:
        """The checks' names as a verdict gives them, with their prefix."""
        return tuple(PREFIX + name for name in (*self.page_checks, *self.app_checks, *self.specs))
