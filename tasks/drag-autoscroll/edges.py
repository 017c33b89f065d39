"""The edges of the visible slots, and a pointer that is held near them."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from judgefarm_kit import Box, Control, Unmet, User, expect

from .helpers import grid
from .helpers.grid import Point

# Both are on their side of the ticket's 40 px, whether or not a scroll bar counts as grid.
AT_EDGE_PX, CLEAR_PX = 22, 65
PREVIEW = re.compile(r"(\d\d:\d\d)\s*–\s*(\d\d:\d\d)")
COLUMN_HEADING = re.compile(r"^\s*(Thames|Camden|Mon \d+|Tue \d+)\s*$")
TEXT_BOX = """e => {
  const range = document.createRange();
  range.selectNodeContents(e);
  const { left, top, width, height } = range.getBoundingClientRect();
  return [left, top, width, height];
}"""


def visible_slots(user: User) -> Box:
    pane, headings = user.labelled("Schedule").box(), grid.main(user).text(COLUMN_HEADING)
    top = headings.nth(0).around(headings.nth(1)).box().bottom
    left = grid.hour_label(user, "12:00").around(grid.hour_label(user, "13:00")).box().right
    page = grid.main(user).box()
    top, bottom = max(top, page.top), min(pane.bottom, page.bottom)
    return Box(left, top, pane.right - left, bottom - top)


def column_x(user: User, column: str) -> float:
    return grid.middle(grid.header(user, column))[0]


def scrolled(user: User) -> float:
    """Returns a measure that grows by one with each pixel that the grid scrolls down."""
    return -grid.height_of(user, "12:00")


def _in_main(user: User, spot: Point) -> Point:
    pane = grid.main(user).box()
    return round(spot[0] - pane.left), round(spot[1] - pane.top)


def point_at(user: User, x: float, y: float, seconds: float) -> None:
    """Moves the pointer to a point of the window, and rests there."""
    with user.settling(seconds):
        user.hover(user.element("body"), at=(round(x), round(y)))


def holding(user: User, title: str, *, by_end: bool = False) -> AbstractContextManager[None]:
    """Picks a booking up, or its lower edge, and carries it to the middle of the visible slots."""
    block = grid.booking(user, title)
    user.see(block, whole=True)
    box, view = block.box(), visible_slots(user)
    grip = box.height - grid.RESIZE_GRIP_PX if by_end else grid.MOVE_GRIP_PX
    middle = _in_main(user, (view.left + view.width / 2, view.top + view.height / 2))
    at = (round(box.width / 2), round(grip))
    return user.dragging(block, grid.main(user), at=at, to_at=middle)


def selecting(user: User, column: str, time: str) -> AbstractContextManager[None]:
    """Starts to select empty slots at a time."""
    x, y = _in_main(user, grid.point(user, column, time))
    return user.dragging(grid.main(user), grid.main(user), at=(x, y + 7), to_at=(x, y + 40))


def preview(user: User) -> Control:
    return user.text(PREVIEW).outside("button", "dialog")


def previewed(user: User) -> tuple[str, str]:
    """Returns the start and the end that the preview gives."""
    times = PREVIEW.findall(preview(user).content())[0]
    return times[0], times[1]


def expect_preview_at(user: User, y: float, *, end: bool = False, minutes: int = 16) -> None:
    """Right now, the preview starts or ends within so many minutes of a height in the window."""
    under_pointer = (y - grid.height_of(user, "00:00")) * 60 / grid.hour_height(user)
    time = previewed(user)[1].replace("00:00", "24:00") if end else previewed(user)[0]
    hours, rest = divmod(max(round(under_pointer), 0), 60)
    expect(time, f"the preview’s {'end' if end else 'start'}").to_satisfy(
        lambda text: abs(int(text[:2]) * 60 + int(text[3:]) - under_pointer) <= minutes,
        f"about {hours:02}:{rest:02}, where the pointer is",
    )


def _overlap(a: Box, b: Box) -> float:
    """Returns the area that two boxes share."""
    width = min(a.right, b.right) - max(a.left, b.left)
    height = min(a.bottom, b.bottom) - max(a.top, b.top)
    return max(width, 0) * max(height, 0)


def _is_readable(user: User, times: Control) -> bool:
    with suppress(Unmet):
        user.see(times, whole=True, scroll=False)
        return True
    # A long preview may keep its text in view while the rest of it is not.
    text = Box(*times.read(TEXT_BOX))
    area = text.width * text.height
    is_covered = any(_overlap(text, each.box()) > area / 10 for each in user.role("alert").all())
    return not is_covered and _overlap(text, visible_slots(user)) > area * 0.9


def expect_readable(user: User, when: str) -> None:
    """Right now, the drag's times can be read in full somewhere in the window."""
    is_readable = any(_is_readable(user, times) for times in preview(user).all())
    expect(is_readable, f"the drag’s times can be read {when}").to_be_true()


def expect_still(user: User, when: str) -> None:
    before = scrolled(user)
    user.wait(seconds=0.5)
    expect(round(scrolled(user) - before), f"the pixels scrolled {when}").to_equal(0)


def expect_column(user: User, heading: str) -> None:
    """Right now, the calendar has this column. No time passes, in which it might turn again."""
    expect(grid.header(user, heading), f"the column {heading}", seconds=0).to_be_shown()


@contextmanager
def carrying_away(user: User, title: str) -> Iterator[None]:
    """Drags a booking further down and two weeks on, and lets go at the end of the block."""
    view = visible_slots(user)
    with holding(user, title):
        point_at(user, view.right - CLEAR_PX, view.bottom - AT_EDGE_PX, seconds=0.4)
        point_at(user, view.right - AT_EDGE_PX, view.top + CLEAR_PX, seconds=2.5)
        expect_column(user, "Mon 23")
        yield
