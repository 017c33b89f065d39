"""The slot cursor, found by its label."""

import re

from judgefarm_kit import Control, User, expect

from .helpers import grid
from .helpers.names import literal, starting, time_range


def named(user: User, name: re.Pattern[str]) -> Control:
    pane = grid.main(user)
    return pane.labelled(name).or_(pane.button(name)).or_(pane.role("gridcell", name))


def any_slot(user: User) -> Control:
    return named(user, starting("Slot"))


def open_grid(user: User, path: str) -> None:
    """Opens the calendar, and presses Tab until the cursor has the focus."""
    user.open(path)
    user.tab_to(any_slot(user))


def expect_cursor(user: User, column: str, start: str, end: str) -> Control:
    """The focus is on a cursor whose label gives this column and these times."""
    label = rf"^\s*Slot\W+{literal(column)}\W+{time_range(start, end).pattern}"
    cursor = named(user, re.compile(label, re.IGNORECASE))
    expect(cursor, f"the cursor at {column}, {start} – {end}").to_be_focused()
    return cursor


def expect_in_view(user: User, column: str, start: str, end: str) -> None:
    """The cursor is drawn on this slot, and nothing hides any of it."""
    cursor = expect_cursor(user, column, start, end)
    user.see(cursor, whole=True, scroll=False)
    box, (x, top) = cursor.box(), grid.point(user, column, start)
    errors = (box.top - top, box.height - grid.hour_height(user) / 4)
    is_on_slot = box.left <= x <= box.right and max(map(abs, errors)) <= grid.TOLERANCE_PX
    expect(is_on_slot, f"the cursor is drawn at {column}, {start}").to_be_true()


def expect_time_in_view(user: User, time: str) -> None:
    """A time of the day view lies between the column headings and the grid's lower edge."""
    top = grid.header(user, "Thames").around(grid.header(user, "Camden")).box().bottom
    bottom = user.labelled("Schedule").box().bottom
    expect(lambda: grid.height_of(user, time), f"the height of {time} in the window").to_satisfy(
        lambda y: top - grid.TOLERANCE_PX <= y <= bottom + grid.TOLERANCE_PX,
        f"between {top:.0f} and {bottom:.0f}",
    )
