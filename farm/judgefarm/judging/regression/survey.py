"""What a page showed at one width. `survey.js` reads it, and `page_rules.py` compares it."""

from itertools import cycle

from judgefarm.model.record import Record
from judgefarm.model.task import Viewport

DESKTOP, PHONE = Viewport(width=1280, height=800), Viewport(width=375, height=667)

Colour = tuple[float, float, float]


class View(Record):
    page: str
    viewport: Viewport

    def __str__(self) -> str:
        return f"{self.page} at {self.viewport.width} px"


def views_of(pages: tuple[str, ...]) -> tuple[View, ...]:
    """Returns two views of each page. It loads at the last view's width, and is then resized."""
    orders = cycle([(DESKTOP, PHONE), (PHONE, DESKTOP)])
    return tuple(View(page=page, viewport=size) for page in pages for size in next(orders))


class ShownText(Record):
    """A run of text, or a field's value, that is in view or within reach of scrolling."""

    words: str
    control: str | None
    """The name of the control that displays it."""
    contrast: float
    is_disabled: bool
    font: str
    size: float
    colour: Colour
    background: Colour
    left: float
    top: float
    collides_with: str | None


class ShownControl(Record):
    name: str
    kind: str
    obstacle: str | None
    """Why a person cannot use it."""
    background: Colour | None
    is_rounded: bool
    height: float


class Survey(Record):
    view: View
    texts: tuple[ShownText, ...] = ()
    controls: tuple[ShownControl, ...] = ()
    errors: tuple[str, ...] = ()
    overflow: int = 0
    """The pixels by which the page, or a pane that fills much of it, scrolls sideways."""
    has_styles: bool = False
