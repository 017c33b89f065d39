from datetime import datetime, timedelta
from itertools import combinations

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers import dialogs, grid
from .helpers.accounts import keeping_settings
from .helpers.dialogs import fill
from .helpers.grid import booking, day_path, expect_placed, week_path
from .helpers.sample import LONG_DAY, NEW_YORK, ROOMS, SHORT_DAY, instant
from .helpers.stored import add_booking, expect_stored

ROOM = "Tegel"
SYDNEY, SANTIAGO, LORD_HOWE = "Australia/Sydney", "America/Santiago", "Australia/Lord_Howe"
NUUK = "America/Nuuk"
BEFORE_SHORT_DAY, AFTER_SHORT_DAY, BEFORE_LONG_DAY = "2026-03-28", "2026-03-30", "2026-10-24"
NEW_YORK_LONG_DAY, NEW_YORK_SHORT_DAY = "2026-11-01", "2027-03-14"
# The two instants at which London's clocks show 01:00 on the long day.
FIRST_ONE_O_CLOCK, SECOND_ONE_O_CLOCK = f"{LONG_DAY}T00:00:00Z", f"{LONG_DAY}T01:00:00Z"
TITLE = "Maintenance"


def later(start: str, minutes: int) -> str:
    return f"{datetime.fromisoformat(start) + timedelta(minutes=minutes):%Y-%m-%dT%H:%M:%SZ}"


def add(api: Api, title: str, start: str, minutes: int) -> None:
    add_booking(api, title, roomId=ROOMS[ROOM], start=start, end=later(start, minutes))


def open_week(user: User, api: Api, day: str) -> None:
    """Opens the week of a day, with no bookings at all."""
    api.data["bookings"].clear()
    user.open(week_path(ROOM, day))


def open_with_booking(user: User, api: Api, start: str, minutes: int, path: str = "") -> None:
    """Opens a page, by default the booking's week, with this booking as the only one."""
    api.data["bookings"].clear()
    add(api, TITLE, start, minutes)
    user.open(path or week_path(ROOM, start[:10]))


def change_date(user: User, *days: str) -> None:
    dialogs.open_edit(user, TITLE)
    for day in days:
        fill(user, day=day)
    dialogs.save(user)


def book(user: User) -> None:
    fill(user, title=TITLE)
    dialogs.save(user)


def expect_saved(api: Api, start: str, minutes: int) -> None:
    expect_stored(api, TITLE, start=start, end=later(start, minutes))


def drag_morning_part(user: User, column: str, time: str) -> None:
    """Grabs an overnight booking at 00:30 of its second day, and drops it there."""
    grid.scroll_to(user, "00:00", "06:00")
    pane, (x, y) = grid.main(user).box(), grid.point(user, column, time)
    morning = min(booking(user, TITLE).all(), key=lambda part: part.box().top)
    box = morning.box()
    at = (box.width / 2, grid.height_of(user, "00:30") - box.top)
    user.drag(morning, grid.main(user), at=at, to_at=(x - pane.left, y - pane.top))


def expect_uncovered(user: User, *titles: str) -> None:
    def share_space(one: str, other: str) -> bool:
        return any(
            min(a.right, b.right) - max(a.left, b.left) > 1
            and min(a.bottom, b.bottom) - max(a.top, b.top) > 1
            for a in (part.box() for part in booking(user, one).all())
            for b in (part.box() for part in booking(user, other).all())
        )

    for title in titles:
        user.reach(booking(user, title))
    expect(
        lambda: [pair for pair in combinations(titles, 2) if share_space(*pair)],
        "the bookings that cover each other",
    ).to_be_empty()


@checkpoint
def drag_keeps_time(user: User, api: Api) -> None:
    """A booking dragged across a clock change keeps its time, in spring and in autumn."""
    open_with_booking(user, api, instant(BEFORE_SHORT_DAY, "10:00"), 60)
    grid.move(user, TITLE, "Sun", "10:00")
    expect_saved(api, instant(SHORT_DAY, "10:00"), 60)
    expect_placed(user, TITLE, "Sun", "10:00", "11:00")
    open_with_booking(user, api, instant(LONG_DAY, "10:00"), 60)
    grid.move(user, TITLE, "Fri", "11:15")
    expect_saved(api, instant("2026-10-23", "11:15"), 60)


@checkpoint
def new_date_keeps_time(user: User, api: Api) -> None:
    """Another date in the form keeps the start time, including one that was just chosen."""
    open_with_booking(user, api, instant(BEFORE_SHORT_DAY, "10:00"), 60)
    change_date(user, SHORT_DAY)
    expect_saved(api, instant(SHORT_DAY, "10:00"), 60)
    open_week(user, api, BEFORE_LONG_DAY)
    grid.click_slot(user, "Sat", "10:00")
    fill(user, start="14:15")
    fill(user, day="2026-10-27")
    book(user)
    expect_saved(api, instant("2026-10-27", "14:15"), 30)


@checkpoint
def rows_match_labels(user: User, api: Api) -> None:
    """On the day of a change, clicking, selecting and resizing give the times of the labels."""
    open_week(user, api, SHORT_DAY)
    grid.click_slot(user, "Sun", "10:00")
    book(user)
    expect_saved(api, instant(SHORT_DAY, "10:00"), 30)
    grid.resize(user, TITLE, "11:30")
    expect_saved(api, instant(SHORT_DAY, "10:00"), 90)
    open_week(user, api, LONG_DAY)
    grid.select_slots(user, "Sun", "10:00", "11:30")
    book(user)
    expect_saved(api, instant(LONG_DAY, "10:00"), 90)


@checkpoint
def other_time_zones(user: User, api: Api) -> None:
    """The hours around a change are right in New York and in Sydney too."""
    with keeping_settings(api, timeZone=NEW_YORK):
        open_with_booking(user, api, instant("2026-10-31", "04:00", NEW_YORK), 60)
        grid.move(user, TITLE, "Sun", "04:00")
        expect_saved(api, instant(NEW_YORK_LONG_DAY, "04:00", NEW_YORK), 60)
        change_date(user, NEW_YORK_SHORT_DAY)
        expect_saved(api, instant(NEW_YORK_SHORT_DAY, "04:00", NEW_YORK), 60)
    with keeping_settings(api, timeZone=SYDNEY):
        open_with_booking(user, api, instant("2026-04-03", "18:00", SYDNEY), 60)
        for column, day in (("Sat", "2026-04-04"), ("Sun", "2026-04-05")):
            grid.move(user, TITLE, column, "18:00")
            expect_saved(api, instant(day, "18:00", SYDNEY), 60)


@checkpoint
def skipped_time(user: User, api: Api) -> None:
    """A time that the clocks skip becomes an hour later, on either side of Greenwich."""
    open_with_booking(user, api, instant(BEFORE_SHORT_DAY, "01:30"), 60)
    grid.move(user, TITLE, "Sun", "01:30")
    expect_saved(api, instant(SHORT_DAY, "02:30"), 60)
    with keeping_settings(api, timeZone=NEW_YORK):
        open_with_booking(user, api, instant("2027-03-13", "02:30", NEW_YORK), 60)
        change_date(user, NEW_YORK_SHORT_DAY)
        expect_saved(api, instant(NEW_YORK_SHORT_DAY, "03:30", NEW_YORK), 60)


@checkpoint
def repeated_time(user: User, api: Api) -> None:
    """A time that the clocks repeat is the first of the two, from before or after the change."""
    open_with_booking(user, api, instant(LONG_DAY, "03:00"), 30)
    grid.move(user, TITLE, "Sun", "01:15")
    expect_saved(api, later(FIRST_ONE_O_CLOCK, 15), 30)
    with keeping_settings(api, timeZone=NEW_YORK):
        open_with_booking(user, api, instant("2026-10-31", "01:30", NEW_YORK), 60)
        change_date(user, NEW_YORK_LONG_DAY)
        expect_saved(api, f"{NEW_YORK_LONG_DAY}T05:30:00Z", 60)


@checkpoint
def ends_around_repeated_hour(user: User, api: Api) -> None:
    """An end is the first time after the start at which the clock shows what was picked."""
    open_with_booking(user, api, SECOND_ONE_O_CLOCK, 30, week_path(ROOM, LONG_DAY))
    grid.resize(user, TITLE, "01:45")
    expect_saved(api, SECOND_ONE_O_CLOCK, 45)
    open_week(user, api, LONG_DAY)
    grid.select_slots(user, "Sun", "00:30", "02:00")
    book(user)
    expect_saved(api, instant(LONG_DAY, "00:30"), 150)
    grid.resize(user, TITLE, "01:30")
    expect_saved(api, instant(LONG_DAY, "00:30"), 60)


@checkpoint
def length_is_kept(user: User, api: Api) -> None:
    """Three hours stay three real hours when the clocks change during them."""
    open_with_booking(user, api, instant(BEFORE_SHORT_DAY, "00:30"), 180)
    grid.move(user, TITLE, "Sun", "00:30")
    expect_saved(api, instant(SHORT_DAY, "00:30"), 180)
    change_date(user, LONG_DAY)
    expect_saved(api, instant(LONG_DAY, "00:30"), 180)


@checkpoint
def dates_on_the_way(user: User, api: Api) -> None:
    """Trying a date that skips the start time does not change the time on the next date."""
    open_with_booking(user, api, instant(BEFORE_SHORT_DAY, "01:30"), 60)
    change_date(user, SHORT_DAY, AFTER_SHORT_DAY)
    expect_saved(api, instant(AFTER_SHORT_DAY, "01:30"), 60)


@checkpoint
def day_view(user: User, api: Api) -> None:
    """A booking can still be dragged into the day view's second repeated hour."""
    open_with_booking(user, api, instant(LONG_DAY, "03:00"), 60, day_path(LONG_DAY))
    grid.move(user, TITLE, ROOM, "01:15 GMT")
    expect_saved(api, later(SECOND_ONE_O_CLOCK, 15), 60)


@checkpoint
def overnight_booking(user: User, api: Api) -> None:
    """Dragging the morning part of an overnight booking to another day moves all of it."""
    open_with_booking(user, api, instant(BEFORE_SHORT_DAY, "22:00"), 300)
    drag_morning_part(user, "Sat", "00:30")
    expect_saved(api, instant("2026-03-27", "22:00"), 300)


@checkpoint
def off_midnight(user: User, api: Api) -> None:
    """An overnight booking that is dragged down past the change starts at the label there."""
    open_with_booking(user, api, instant("2026-03-27", "23:00"), 120)
    drag_morning_part(user, "Sun", "05:30")
    expect_saved(api, instant(SHORT_DAY, "04:00"), 120)


@checkpoint
def edge_of_a_folded_booking(user: User, api: Api) -> None:
    """The edge of a booking from the first 01:30 to the second 01:15 ends where it is dropped."""
    open_with_booking(user, api, later(FIRST_ONE_O_CLOCK, 30), 45)
    grid.resize(user, TITLE, "03:00")
    expect_saved(api, later(FIRST_ONE_O_CLOCK, 30), 150)


@checkpoint
def change_at_midnight(user: User, api: Api) -> None:
    """On a device in Santiago, whose clocks change at midnight, the labels are right too."""
    saturday, sunday = "2026-09-05", "2026-09-06"
    with keeping_settings(api, timeZone=None):
        abroad = user.another(timezone=SANTIAGO)
        open_with_booking(abroad, api, instant(sunday, "01:00", SANTIAGO), 60)
        grid.move(abroad, TITLE, "Sun", "03:00")
        expect_saved(api, instant(sunday, "03:00", SANTIAGO), 60)
        open_with_booking(abroad, api, instant(saturday, "00:00", SANTIAGO), 60)
        change_date(abroad, sunday)
        expect_saved(api, instant(sunday, "01:00", SANTIAGO), 60)
        expect_placed(abroad, TITLE, "Sun", "01:00", "02:00")
        open_week(abroad, api, "2026-04-04")
        grid.select_slots(abroad, "Sat", "23:15", "24:00")
        book(abroad)
        expect_saved(api, instant("2026-04-04", "23:15", SANTIAGO), 105)
        abroad.open("about:blank")


@checkpoint
def change_by_half_an_hour(user: User, api: Api) -> None:
    """On a device on Lord Howe Island, half an hour is skipped, and half an hour is repeated."""
    with keeping_settings(api, timeZone=None):
        abroad = user.another(timezone=LORD_HOWE)
        open_with_booking(abroad, api, instant("2026-10-03", "02:15", LORD_HOWE), 60)
        grid.move(abroad, TITLE, "Sun", "02:15")
        expect_saved(api, instant("2026-10-04", "02:45", LORD_HOWE), 60)
        open_with_booking(abroad, api, instant("2026-04-04", "01:45", LORD_HOWE), 60)
        change_date(abroad, "2026-04-05")
        expect_saved(api, "2026-04-04T14:45:00Z", 60)
        abroad.open("about:blank")


@checkpoint
def last_hour_is_skipped(user: User, api: Api) -> None:
    """On a device in Nuuk, which skips a Saturday's last hour, 23:15 becomes 00:15 on Sunday."""
    start = instant(SHORT_DAY, "00:15", NUUK)
    with keeping_settings(api, timeZone=None):
        abroad = user.another(timezone=NUUK)
        open_with_booking(abroad, api, instant("2026-03-27", "23:15", NUUK), 30)
        grid.move(abroad, TITLE, "Sat", "23:15")
        expect_saved(api, start, 30)
        open_week(abroad, api, SHORT_DAY)
        grid.click_slot(abroad, "Sat", "23:15")
        book(abroad)
        expect_stored(api, TITLE, start=start)
        abroad.open("about:blank")


@checkpoint
def drag_that_goes_nowhere(user: User, api: Api) -> None:
    """A start or an end in the second repeated hour stays there if it is dropped where it was."""
    open_with_booking(user, api, later(SECOND_ONE_O_CLOCK, 15), 90)
    grid.move(user, TITLE, "Sun", "01:15")
    expect_saved(api, later(SECOND_ONE_O_CLOCK, 15), 90)
    start = instant(LONG_DAY, "00:30")
    open_with_booking(user, api, start, 120, week_path(ROOM, LONG_DAY))
    block = booking(user, TITLE)
    edge = (block.box().width / 2, block.box().height - grid.RESIZE_GRIP_PX)
    grid.scroll_to(user, "00:30", "02:00")
    user.drag(block, block, at=edge, to_at=edge)
    expect_saved(api, start, 120)


@checkpoint
def back_to_my_date(user: User, api: Api) -> None:
    """A start in the second repeated hour is still that one after another date was tried."""
    open_with_booking(user, api, later(SECOND_ONE_O_CLOCK, 30), 60)
    change_date(user, BEFORE_LONG_DAY, LONG_DAY)
    expect_saved(api, later(SECOND_ONE_O_CLOCK, 30), 60)


@checkpoint
def none_is_covered(user: User, api: Api) -> None:
    """Bookings of the two repeated hours do not cover each other, also after one is dragged in."""
    api.data["bookings"].clear()
    add(api, "Backup", instant(LONG_DAY, "00:30"), 45)
    add(api, "Cleanup", later(FIRST_ONE_O_CLOCK, 45), 15)
    add(api, "Export", SECOND_ONE_O_CLOCK, 90)
    add(api, TITLE, instant(BEFORE_LONG_DAY, "01:15"), 30)
    user.open(week_path(ROOM, LONG_DAY))
    expect_uncovered(user, "Backup", "Cleanup", "Export")
    grid.move(user, TITLE, "Sun", "01:15")
    expect_saved(api, later(FIRST_ONE_O_CLOCK, 15), 30)
    expect_uncovered(user, "Backup", TITLE, "Cleanup", "Export")


@checkpoint
def others_keep_their_width(user: User, api: Api) -> None:
    """Two bookings side by side leave the next one of their day as wide as any."""
    api.data["bookings"].clear()
    add(api, "Backup", FIRST_ONE_O_CLOCK, 30)
    add(api, "Export", SECOND_ONE_O_CLOCK, 60)
    add(api, TITLE, instant(LONG_DAY, "02:00"), 60)
    add(api, "Cleanup", instant(BEFORE_LONG_DAY, "02:00"), 60)
    user.open(week_path(ROOM, LONG_DAY))
    user.see(booking(user, TITLE))
    usual = booking(user, "Cleanup").box().width
    expect(booking(user, TITLE).box().width, "the width of the booking at 02:00").to_satisfy(
        lambda width: abs(width - usual) <= grid.TOLERANCE_PX, f"about {usual:.0f} px"
    )
