"""Bookings of several days in the form, on the grid and in My bookings."""

import re
from contextlib import AbstractContextManager

from judgefarm_kit import Control, Unmet, User, expect

from .helpers import grid
from .helpers.dialogs import dialog_button, field, fill
from .helpers.grid import Point, booking
from .helpers.names import time_pattern
from .helpers.sample import LONDON, ROOMS, instant

DAY_HEADING = re.compile(r"\b(\d\d? \w+) 2026")
# This far below a time lies the middle of its quarter of an hour.
MID_SLOT_PX = 7
# This far inside the page's edge, the pointer is still outside the grid.
MARGIN_PX = 6


def span(room: str, start: str, end: str, zone: str = LONDON) -> dict[str, object]:
    """Returns the stored fields for two times of 2026 such as "03-12 22:00"."""
    first, last = (instant(f"2026-{time[:5]}", time[6:], zone) for time in (start, end))
    return {"roomId": ROOMS[room], "start": first, "end": last}


def enter_end(user: User, day: str, time: str | None = None) -> None:
    user.type(field(user, "End date"), day)
    fill(user, end=time)


def expect_end(user: User, day: str, time: str) -> None:
    expect(field(user, "End date"), "the form’s end date").to_have_value(day)
    expect(field(user, "End").value, "the form’s end").to_match(rf"^\s*{time_pattern(time)}")


def discard(user: User) -> None:
    user.press(dialog_button(user, "Discard"))


def slot_at(user: User, column: str, time: str, down: int = MID_SLOT_PX) -> Point:
    """Returns the point of the window that lies `down` pixels below a time in a column."""
    x, y = grid.point(user, column, time)
    return x, y + down


def _in_main(user: User, point: Point) -> Point:
    pane = grid.main(user).box()
    return round(point[0] - pane.left), round(point[1] - pane.top)


def dragging(user: User, source: Point, target: Point) -> AbstractContextManager[None]:
    """Drags between two points of the window, and lets go at the end of the block."""
    main = grid.main(user)
    return user.dragging(main, main, at=_in_main(user, source), to_at=_in_main(user, target))


def point_at(user: User, point: Point) -> None:
    user.hover(grid.main(user), at=_in_main(user, point))


def drag(
    user: User, source: tuple[str, str], target: tuple[str, str], down: int = MID_SLOT_PX
) -> None:
    """Drags between two places, each a column and a time, `down` pixels below those times."""
    with dragging(user, slot_at(user, *source, down), slot_at(user, *target, down)):
        pass


def drag_edge(user: User, source: tuple[str, str], target: tuple[str, str]) -> None:
    drag(user, source, target, down=-grid.RESIZE_GRIP_PX)


def on_heading(user: User, column: str) -> Point:
    return grid.middle(grid.header(user, column))


def below_grid(user: User, column: str) -> Point:
    return on_heading(user, column)[0], grid.main(user).box().bottom - MARGIN_PX


def schedule(user: User) -> Control:
    return user.role("region", "Schedule")


def expect_scrolled_to(user: User, time: str) -> None:
    """After five seconds, the grid has this time in view."""
    user.wait(seconds=5)
    top, bottom = on_heading(user, "Mon")[1], schedule(user).box().bottom
    expect(
        lambda: top < grid.height_of(user, time) <= bottom + grid.TOLERANCE_PX,
        f"the grid has scrolled to {time}",
    ).to_be_true()


def expect_unscrolled(user: User, noon: float) -> None:
    """A while later, 12:00 lies at this height of the window."""
    user.wait(seconds=1)
    moved = round(grid.height_of(user, "12:00") - noon)
    expect(moved, "the pixels by which the grid has scrolled by itself").to_satisfy(
        lambda pixels: abs(pixels) <= grid.TOLERANCE_PX, "none"
    )


def expect_title_in_view(user: User, title: str, column: str) -> None:
    def can_read(text: Control) -> bool:
        try:
            user.see(text, scroll=False)
        except Unmet:
            return False
        return True

    def is_readable() -> bool:
        centre = on_heading(user, column)[0]
        parts = [part.box() for part in booking(user, title).all()]
        return any(
            part.left <= grid.middle(text)[0] <= part.right and can_read(text)
            for part in parts
            if part.left <= centre <= part.right
            for text in grid.main(user).text(title).all()
        )

    expect(is_readable, f'"{title}" can be read in the column {column}').to_be_true()


def times(scope: Control, words: str) -> Control:
    """Finds these days and times in this order, whatever punctuation stands between them."""
    return scope.text(re.compile(r"\W{0,5}".join(re.findall(r"[\w:]+", words))))


def expect_plain_times(scope: Control, start: str, end: str) -> None:
    expect(times(scope, f"{start} – {end}"), f"{start} – {end}, without days").to_be_shown()


def listed(user: User, title: str) -> dict[str, Control]:
    """Returns a booking's rows in My bookings from top to bottom, by days such as "12 March"."""
    headings = day_headings(user)
    rows = {}
    for row in booking(user, title).all():
        above = [day for top, day in headings if top < row.box().top]
        rows[above[-1] if above else "no day"] = row
    return rows


def day_headings(user: User) -> list[tuple[float, str]]:
    found = grid.main(user).heading().containing(DAY_HEADING).all()
    return sorted((each.box().top, DAY_HEADING.findall(each.content())[0]) for each in found)


def expect_listed(user: User, title: str, *days: str) -> None:
    expect(lambda: list(listed(user, title)), f'the days that list "{title}"').to_equal(list(days))
    expect(booking(user, title), f'the rows of "{title}"').to_have_count(len(days))
