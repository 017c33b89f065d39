"""The calendar's grid, measured by its hour labels and column headings.

A column is named by the start of its heading: a room in the day view, and "Thu" or the like in
the week view. A time is "HH:MM" as the page shows it, with a zone where the hour is repeated.
"""

import re
from contextlib import AbstractContextManager

from judgefarm_kit import Control, User, expect

from .names import literal, starting, time_pattern
from .sample import ROOMS

Point = tuple[float, float]

HOUR_LABEL = re.compile(r"^\s*\d?\d:00(\s*[AP]M)?(\s+[A-Z]{3,4}([+-]\d+)?)?\s*$")
TOLERANCE_PX = 5
# The grip for moving lies this far below a booking's top, and that for resizing above its bottom.
MOVE_GRIP_PX, RESIZE_GRIP_PX = 6, 3


def day_path(day: str) -> str:
    return f"/?date={day}"


def week_path(room: str, day: str) -> str:
    return f"/?view=week&room={ROOMS[room]}&date={day}"


def main(user: User) -> Control:
    return user.role("main")


def booking(user: User, title: str) -> Control:
    """Finds a booking on the grid or in the agenda."""
    return main(user).button(starting(literal(title))).outside("dialog", "status", "alert")


def header(user: User, column: str) -> Control:
    name = starting(rf"{literal(column)}(?!.*\d{{4}})")
    return main(user).heading(name).or_(main(user).role("columnheader", name))


def hour_label(user: User, time: str) -> Control:
    """Finds the label of the hour in which a time lies."""
    pattern = re.compile(rf"^\s*{time_pattern(f'{time[:2]}:00{time[5:]}')}\s*$")
    return main(user).text(pattern).outside("button", "dialog")


def hour_labels(user: User) -> list[str]:
    return main(user).text(HOUR_LABEL).outside("button", "dialog").contents()


def now_line(user: User) -> Control:
    return main(user).labelled(starting("Now"))


def middle(control: Control) -> Point:
    box = control.box()
    return box.left + box.width / 2, box.top + box.height / 2


def hour_height(user: User) -> float:
    return middle(hour_label(user, "13:00"))[1] - middle(hour_label(user, "12:00"))[1]


def height_of(user: User, time: str) -> float:
    """Returns how far below the top of the window a time now lies. "24:00" is the grid's end."""
    hour, minutes = ("23:00", 60) if time == "24:00" else (time, int(time[3:5]))
    line = middle(hour_label(user, hour))[1]
    return line + hour_height(user) * minutes / 60 if minutes else line


def point(user: User, column: str, time: str) -> Point:
    """Returns the point of the window at which a time lies in the middle of a column."""
    return middle(header(user, column))[0], height_of(user, time)


def scroll_to(user: User, *times: str) -> None:
    """Turns the wheel, if necessary, so that these times are all in view."""
    heights, pane = [height_of(user, time) for time in times], main(user).box()
    top, bottom = pane.top + pane.height / 5, pane.bottom - pane.height / 10
    if min(heights) < top or max(heights) > bottom:
        user.wheel((min(heights) + max(heights) - top - bottom) / 2, over=main(user))


def _in_main(user: User, spot: Point, down: float) -> Point:
    pane = main(user).box()
    return round(spot[0] - pane.left), round(spot[1] - pane.top + down)


def click_slot(user: User, column: str, time: str) -> None:
    """Clicks the quarter of an hour that starts at `time`."""
    scroll_to(user, time)
    user.press(main(user), at=_in_main(user, point(user, column, time), hour_height(user) / 8))


def select_slots(user: User, column: str, start: str, end: str) -> None:
    """Drags over the empty slots between two times, upwards if `end` is the earlier one."""
    scroll_to(user, start, end)
    first, last = point(user, column, start), point(user, column, end)
    inset = hour_height(user) / 8 * (1 if first[1] < last[1] else -1)
    at, to_at = _in_main(user, first, inset), _in_main(user, last, -inset)
    user.drag(main(user), main(user), at=at, to_at=to_at)


def moving(user: User, title: str, column: str, start: str) -> AbstractContextManager[None]:
    """Drags a booking so that it starts at `start`, and lets go at the end of the block."""
    block = booking(user, title)
    user.see(block)
    scroll_to(user, start)
    at = (round(block.box().width / 2), MOVE_GRIP_PX)
    to_at = _in_main(user, point(user, column, start), MOVE_GRIP_PX)
    return user.dragging(block, main(user), at=at, to_at=to_at)


def resizing(user: User, title: str, end: str) -> AbstractContextManager[None]:
    """Drags a booking's lower edge to `end`, and lets go at the end of the block."""
    block = booking(user, title)
    user.see(block)
    scroll_to(user, end)
    box = block.box()
    at = (round(box.width / 2), round(box.height - RESIZE_GRIP_PX))
    to_at = _in_main(user, (middle(block)[0], height_of(user, end)), -RESIZE_GRIP_PX)
    return user.dragging(block, main(user), at=at, to_at=to_at)


def move(user: User, title: str, column: str, start: str) -> None:
    with moving(user, title, column, start):
        pass


def resize(user: User, title: str, end: str) -> None:
    with resizing(user, title, end):
        pass


def expect_placed(user: User, title: str, column: str, start: str, end: str) -> None:
    """A booking with the title is drawn in the column, from `start` to `end`."""
    wanted = f"in the column {column}, from {start} to {end}"
    expect(booking(user, title), f'the booking "{title}"').to_be_shown()
    expect(header(user, column), f"the heading of the column {column}").to_be_shown()

    def place() -> str:
        top, bottom = height_of(user, start), height_of(user, end)
        centre = middle(header(user, column))[0]
        boxes = [block.box() for block in booking(user, title).all()]
        for box in boxes:
            if box.left <= centre <= box.right:
                errors = (box.top - top, box.bottom - bottom)
                if max(map(abs, errors)) <= TOLERANCE_PX:
                    return wanted
                early, late = (round(60 * error / hour_height(user)) for error in errors)
                return f"its start is off by {early:+} minutes, and its end by {late:+}"
        return "in another column" if boxes else "nowhere"

    expect(place, f'where "{title}" is drawn').to_equal(wanted)
