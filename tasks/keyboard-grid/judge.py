from judgefarm_kit import Api, User, checkpoint, expect

from .cursor import any_slot, expect_cursor, expect_in_view, expect_time_in_view, open_grid
from .helpers import dialogs, grid
from .helpers.connection import SOCKET, expect_reconnected
from .helpers.dialogs import dialog_button, expect_form, fill
from .helpers.grid import booking, day_path, week_path
from .helpers.names import starting
from .helpers.sample import AMARA, FRIDAY, LONG_DAY, SHORT_DAY, THURSDAY, instant, slot
from .helpers.stored import add_booking, change_booking, expect_stored, log_event
from .helpers.toasts import expect_toast

UP, DOWN, LEFT, RIGHT = "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"
SELECT_UP, SELECT_DOWN = f"Shift+{UP}", f"Shift+{DOWN}"
FREE_DAY, OTHER_FREE_DAY, PAGED_DAY = "2026-03-19", "2026-03-20", "2026-03-28"


def colleague_changes(user: User, api: Api, title: str, **fields: object) -> None:
    """Stores a change, which the page hears of over its live connection."""
    event = "cancelled" if fields.get("status") == "cancelled" else "updated"
    log_event(api, change_booking(api, title, **fields), event)
    api.disconnect(SOCKET)
    expect_reconnected(user)


@checkpoint
def one_tab_stop(user: User) -> None:
    """The cursor starts at 09:00, adds one tab stop, and is found again where it was left."""
    open_grid(user, day_path("2026-03-18"))
    expect_cursor(user, "Thames", "09:00", "09:15")
    user.keys(DOWN, RIGHT)
    user.tab_to(user.button(starting("New booking")))
    stops = []
    for _ in range(3):
        user.keys("Tab")
        if booking(user, "Board preparation").focused():
            stops.append("booking")
        elif any_slot(user).focused():
            expect_cursor(user, "Camden", "09:15", "09:30")
            stops.append("cursor")
        elif grid.main(user).focused():
            stops.append("something else")
    expect(sorted(stops), "the tab stops of a day with one booking").to_equal(["booking", "cursor"])


@checkpoint
def keys_move_cursor(user: User) -> None:
    """The arrows, Home and End move the cursor, also over bookings, and stop at the edges."""
    open_grid(user, day_path(THURSDAY))
    user.keys(LEFT, DOWN, DOWN, UP)
    expect_cursor(user, "Thames", "09:15", "09:30")
    user.keys(*[RIGHT] * 5, "Home", UP)
    expect_cursor(user, "Hudson", "00:00", "00:15")
    user.keys("End", DOWN, LEFT)
    expect_cursor(user, "Tegel", "23:45", "24:00")


@checkpoint
def cursor_stays_in_view(user: User) -> None:
    """All of the cursor is in view after each move, also in a narrow window."""
    user.resize(480, 640)
    open_grid(user, day_path(FREE_DAY))
    user.keys(*[UP] * 8)
    expect_in_view(user, "Thames", "07:00", "07:15")
    user.keys("End", UP, *[RIGHT] * 4)
    expect_in_view(user, "Hudson", "23:30", "23:45")
    user.keys(*[LEFT] * 3)
    expect_in_view(user, "Camden", "23:30", "23:45")
    user.keys("Home", *[DOWN] * 2)
    expect_in_view(user, "Camden", "00:30", "00:45")
    user.keys(*[SELECT_DOWN] * 30)
    expect_time_in_view(user, "08:15")
    user.keys("End", *[SELECT_UP] * 30)
    expect_time_in_view(user, "16:15")
    user.resize(1280, 800)


@checkpoint
def pages_turn(user: User) -> None:
    """Page Down and Page Up change the day or week, and keep the column and the clock time."""
    open_grid(user, day_path(PAGED_DAY))
    user.keys(RIGHT, "PageDown")
    expect(user.heading().containing("29 March")).to_be_shown()
    expect_in_view(user, "Camden", "09:00", "09:15")
    user.keys("PageDown")
    expect(user.heading().containing("30 March")).to_be_shown()
    expect_cursor(user, "Camden", "09:00", "09:15")
    open_grid(user, week_path("Tegel", PAGED_DAY))
    user.keys(RIGHT, DOWN, "PageUp")
    expect_in_view(user, "Tue 17", "09:15", "09:30")


@checkpoint
def skipped_hour(user: User) -> None:
    """Up and Down pass over the hour that the clock skips, in both views."""
    open_grid(user, week_path("Camden", SHORT_DAY))
    user.keys(*[RIGHT] * 6, "Home", *[DOWN] * 4)
    expect_in_view(user, "Sun 29", "02:00", "02:15")
    user.keys(UP, UP)
    expect_cursor(user, "Sun 29", "00:30", "00:45")
    user.keys(*[DOWN] * 6, LEFT)
    expect_cursor(user, "Sat 28", "03:00", "03:15")
    open_grid(user, day_path(SHORT_DAY))
    user.keys("Home", *[DOWN] * 4)
    expect_in_view(user, "Thames", "02:00", "02:15")
    user.keys("End")
    expect_cursor(user, "Thames", "23:45", "24:00")


@checkpoint
def repeated_hour(user: User) -> None:
    """The cursor visits a repeated hour twice in the day view, and its first turn in the week."""
    open_grid(user, day_path(LONG_DAY))
    expect_cursor(user, "Thames", "09:00", "09:15")
    user.keys("Home", *[DOWN] * 9, RIGHT)
    expect_cursor(user, "Camden", "01:15 GMT", "01:30 GMT")
    user.keys("Enter")
    expect_form(user, "Camden", LONG_DAY, "01:15 GMT", "01:45 GMT")
    open_grid(user, week_path("Camden", LONG_DAY))
    user.keys(*[RIGHT] * 6, "Home", *[DOWN] * 8)
    expect_in_view(user, "Sun 25", "02:00", "02:15")
    user.keys(UP, UP)
    expect_cursor(user, "Sun 25", "01:30 BST", "01:45 BST")


@checkpoint
def selects_free_slots(user: User) -> None:
    """Shift selects in both directions as far as the next booking, until Escape or a move."""
    open_grid(user, day_path(FRIDAY))
    user.keys(DOWN, *[SELECT_DOWN] * 5)
    expect_cursor(user, "Thames", "09:15", "10:00")
    user.keys(*[SELECT_UP] * 4)
    expect_cursor(user, "Thames", "08:45", "09:30")
    user.keys("Escape")
    expect_cursor(user, "Thames", "08:45", "09:00")
    user.keys(SELECT_UP, RIGHT)
    expect_cursor(user, "Camden", "08:30", "08:45")


@checkpoint
def enter_opens_dialog(user: User) -> None:
    """Enter opens a fresh form or a booking's details, and closing returns to the cursor."""
    open_grid(user, day_path(FRIDAY))
    user.keys("Enter")
    expect_form(user, "Thames", FRIDAY, "09:00", "09:30")
    expect(user.text("Enter a title"), "a complaint in the fresh form").to_be_hidden()
    user.keys("Escape")
    expect_cursor(user, "Thames", "09:00", "09:15")
    user.keys(SELECT_DOWN, SELECT_DOWN, "Enter")
    expect_form(user, "Thames", FRIDAY, "09:00", "09:45")
    user.press(dialog_button(user, "Discard"))
    expect_cursor(user, "Thames", "09:30", "09:45")
    user.keys(RIGHT, "Enter")
    expect(user.dialog("Focus time")).to_be_shown()
    user.keys("Escape")
    expect_cursor(user, "Camden", "09:30", "09:45")


@checkpoint
def focus_after_booking(user: User, api: Api) -> None:
    """Booking puts the focus on the new booking, or on the cursor if that is on another day."""
    open_grid(user, day_path(FREE_DAY))
    user.keys("Enter")
    fill(user, title="Later", day=OTHER_FREE_DAY)
    dialogs.save(user)
    expect_cursor(user, "Thames", "09:00", "09:15")
    user.keys(SELECT_DOWN, SELECT_DOWN, "Enter")
    fill(user, title="Pitch", room="Tegel")
    dialogs.save(user)
    expect_stored(api, "Pitch", **slot("Tegel", FREE_DAY, "09:00", "09:45"))
    expect(booking(user, "Pitch")).to_be_focused()


@checkpoint
def mouse_as_before(user: User) -> None:
    """A click where the cursor is still opens the form for that slot, and a drag still selects."""
    open_grid(user, day_path(FREE_DAY))
    user.keys(RIGHT, *[DOWN] * 8)
    grid.select_slots(user, "Camden", "11:00", "12:30")
    expect_form(user, "Camden", FREE_DAY, "11:00", "12:30")
    open_grid(user, day_path(FREE_DAY))
    grid.click_slot(user, "Thames", "09:00")
    expect_form(user, "Thames", FREE_DAY, "09:00", "09:30")


@checkpoint
def moved_booking_keeps_focus(user: User, api: Api) -> None:
    """A booking keeps the focus when it moves within its column or to another, by anybody."""
    user.open(day_path(THURSDAY))
    moved = booking(user, "Legal briefing")
    user.tab_to(moved)
    for room, start, end in (("Thames", "16:00", "17:00"), ("Tegel", "13:00", "14:00")):
        colleague_changes(user, api, "Legal briefing", **slot(room, THURSDAY, start, end))
        grid.expect_placed(user, "Legal briefing", room, start, end)
        expect(moved).to_be_focused()
    user.keys("Enter")
    user.press(dialog_button(user, "Edit"))
    fill(user, room="Spree", start="12:00")
    dialogs.save(user)
    expect(moved).to_be_focused()
    grid.move(user, "Legal briefing", "Camden", "12:00")
    expect_stored(api, "Legal briefing", **slot("Camden", THURSDAY, "12:00", "13:00"))
    expect(moved, "the booking that I have dragged").to_be_focused()


@checkpoint
def cursor_replaces_booking(user: User, api: Api) -> None:
    """When the focused booking is cancelled or leaves the grid, the cursor takes its place."""
    user.open(day_path(THURSDAY))
    user.tab_to(booking(user, "Press training"))
    colleague_changes(user, api, "Press training", status="cancelled")
    expect_cursor(user, "Camden", "14:00", "14:15")
    user.open(week_path("Thames", THURSDAY))
    user.tab_to(booking(user, "Brand refresh"))
    colleague_changes(user, api, "Brand refresh", **slot("Spree", FRIDAY, "16:00", "17:00"))
    expect_cursor(user, "Fri 13", "14:00", "14:15")


@checkpoint
def replaced_after_dialog(user: User, api: Api) -> None:
    """If a booking goes while its dialog is open, the cursor takes its place when that closes."""
    user.open(day_path(FRIDAY))
    dialogs.cancel(user, "Onboarding")
    expect_cursor(user, "Tegel", "13:00", "13:15")
    user.tab_to(booking(user, "Payroll questions"))
    user.keys("Enter")
    colleague_changes(user, api, "Payroll questions", status="cancelled")
    user.press(dialog_button(user, "Close"))
    expect_cursor(user, "Camden", "13:00", "13:15")


@checkpoint
def focus_is_not_taken(user: User, api: Api) -> None:
    """A colleague's change to a booking that no longer has the focus leaves the focus alone."""
    add_booking(api, "Lunch", AMARA, **slot("Spree", OTHER_FREE_DAY, "12:00", "13:00"))
    user.open(day_path(OTHER_FREE_DAY))
    user.tab_to(booking(user, "Lunch"))
    user.tab_to(user.button(starting("Today")))
    colleague_changes(user, api, "Lunch", **slot("Tegel", OTHER_FREE_DAY, "12:00", "13:00"))
    expect(user.button(starting("Today"))).to_be_focused()
    user.tab_to(booking(user, "Lunch"))
    user.press(user.heading().containing("20 March"))
    colleague_changes(user, api, "Lunch", status="cancelled")
    expect(booking(user, "Lunch")).to_be_hidden()
    expect(any_slot(user).focused(), "the cursor has taken the focus").to_be_false()


@checkpoint
def overnight_part_keeps_focus(user: User, api: Api) -> None:
    """A colleague's change leaves the focus on the second day's part of an overnight booking."""
    night = {**slot("Tegel", "2026-04-01", "22:00", "23:00"), "end": instant("2026-04-02", "09:00")}
    add_booking(api, "Render", AMARA, **night)
    user.open(week_path("Tegel", "2026-04-01"))
    second_part = booking(user, "Render").nth(1)
    user.tab_to(second_part)
    colleague_changes(user, api, "Render", notes="Do not unplug")
    expect(second_part, "the booking’s part on Thursday").to_be_focused()


@checkpoint
def week_to_day(user: User) -> None:
    """The day view has a cursor on one of its rooms after the week's was on its seventh day."""
    open_grid(user, week_path("Tegel", FREE_DAY))
    user.keys(*[RIGHT] * 6)
    user.press(user.button("Day"))
    user.tab_to(any_slot(user))
    user.keys(*[LEFT] * 4, "Home")
    expect_in_view(user, "Thames", "00:00", "00:15")


@checkpoint
def cursor_clear_of_message(user: User) -> None:
    """The message about a new booking does not hide the cursor when that moves on."""
    user.resize(480, 640)
    open_grid(user, day_path(FREE_DAY))
    user.keys(*[RIGHT] * 3, *[DOWN] * 24, "Enter")
    fill(user, title="Next week", day="2026-03-26")
    dialogs.save(user)
    expect_toast(user, "Room booked")
    user.keys(DOWN, DOWN)
    expect_in_view(user, "Tegel", "15:30", "15:45")


@checkpoint
def last_slot_clear_of_message(user: User) -> None:
    """The message about a new booking does not hide the cursor on the day's last slot."""
    # At this width, Spree lies under the message and clear of the grid's rounded corner.
    user.resize(550, 640)
    open_grid(user, day_path(FREE_DAY))
    user.keys(RIGHT, RIGHT, "Enter")
    fill(user, title="Next Friday", day="2026-03-27")
    dialogs.save(user)
    expect_toast(user, "Room booked")
    user.keys("End")
    expect_in_view(user, "Spree", "23:45", "24:00")
