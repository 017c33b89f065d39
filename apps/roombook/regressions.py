"""Each thing that a user of Roombook can do, once, and what a member is denied.

Any of these may run after any earlier one. So each opens its own page and changes bookings of its
own, and none changes those of today.
"""

import re

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers import dialogs, grid
from .helpers.accounts import keeping_settings, second_user, submit_sign_in
from .helpers.connection import (
    SOCKET,
    disconnected,
    expect_connection,
    expect_reconnected,
    forget_events,
)
from .helpers.dialogs import dialog_button, expect_in_dialog, field, fill, save_button
from .helpers.grid import booking, day_path, expect_placed, week_path
from .helpers.names import starting, time_range
from .helpers.sample import (
    AMARA,
    FELIX,
    FRIDAY,
    LEILA,
    LONG_DAY,
    NEW_YORK,
    NORA,
    PEOPLE,
    ROOMS,
    SHORT_DAY,
    THURSDAY,
    TODAY,
    YUKI,
    slot,
)
from .helpers.stored import (
    CANCEL,
    CHANGE,
    CREATE,
    LIST,
    SAVE_SETTINGS,
    add_booking,
    change_booking,
    expect_not_stored,
    expect_stored,
    log_event,
)
from .helpers.toasts import expect_toast, toast

REFUSAL = "The server is busy"
FREE_DAY, OTHER_FREE_DAY = "2026-03-19", "2026-03-20"


def press(user: User, name: str) -> None:
    user.press(user.button(starting(name)))


def follow(user: User, name: str) -> None:
    user.press(user.link(starting(name)))


def expect_heading(user: User, text: str) -> None:
    expect(user.heading().containing(text), f'a heading with "{text}"').to_be_shown()


def expect_rooms(user: User, *names: str) -> None:
    def listed() -> list[str]:
        return [name for name in ROOMS if user.heading(starting(name)).shown()]

    expect(listed, "the listed rooms").to_equal(list(names))


def expect_listed(user: User, shown: str, hidden: str) -> None:
    expect(booking(user, shown), f'the booking "{shown}"').to_be_shown()
    expect(booking(user, hidden), f'the booking "{hidden}"').to_be_hidden()


# The calendar


@checkpoint
def day_view(user: User) -> None:
    """The calendar opens on today, with each booking in its room's column at its time."""
    user.open("/")
    expect_heading(user, "11 March 2026")
    expect(user.text("Loading"), "the loading notice").to_be_hidden()
    expect_placed(user, "Budget planning", "Thames", "14:00", "15:30")
    expect_placed(user, "Sales pipeline", "Hudson", "13:00", "14:00")
    expect(booking(user, "Design review").text(time_range("11:00", "12:00"))).to_be_shown()
    user.see(booking(user, "Design review"), scroll=False)


@checkpoint
def now_line(user: User, api: Api) -> None:
    """A line marks the current time on today's grid, and moves on as time passes."""
    user.open("/")
    user.wait(seconds=600)
    expect(grid.now_line(user), "the line for the current time").to_be_shown()
    distance = grid.middle(grid.now_line(user))[1] - grid.height_of(user, f"{api.now():%H:%M}")
    expect(abs(distance), "the line’s distance from the current time, in pixels").to_satisfy(
        lambda pixels: pixels <= grid.TOLERANCE_PX, "next to nothing"
    )
    press(user, "Next")
    expect(grid.now_line(user), "the line on tomorrow’s grid").to_be_hidden()


@checkpoint
def change_day(user: User) -> None:
    """Next, Previous and Today change the day, and the browser's Back returns to the one before."""
    user.open(day_path(THURSDAY))
    press(user, "Next")
    expect_listed(user, "Partner lunch", "Legal briefing")
    expect(user.url, "the address").to_contain(FRIDAY)
    press(user, "Today")
    expect_listed(user, "Design review", "Partner lunch")
    press(user, "Previous")
    expect_listed(user, "Office move", "Design review")
    user.back()
    expect_heading(user, "11 March 2026")


@checkpoint
def impossible_address(user: User) -> None:
    """An address with an impossible date or room shows today's calendar."""
    user.open("/?date=2026-02-31&room=99&view=week")
    expect_placed(user, "Design review", "Wed", "11:00", "12:00")


@checkpoint
def week_view(user: User) -> None:
    """Week shows seven days of one room, and Next goes on by a week."""
    user.open("/")
    press(user, "Week")
    expect_placed(user, "Quarterly kickoff", "Mon", "10:00", "12:00")
    expect(grid.header(user, "Sun 15")).to_be_shown()
    press(user, "Next")
    expect_listed(user, "Board preparation", "Design review")
    expect(grid.header(user, "Mon 16")).to_be_shown()


@checkpoint
def week_room(user: User) -> None:
    """The week view shows the chosen room's bookings, also after a reload."""
    user.open(week_path("Thames", TODAY))
    user.choose(user.field(starting("Room")), starting("Spree"))
    expect_listed(user, "Platform workshop", "Design review")
    user.reload()
    expect_listed(user, "Platform workshop", "Design review")


@checkpoint
def loading_fails(user: User, api: Api) -> None:
    """When the bookings cannot be loaded, the calendar says why, and Try again loads them."""
    with api.fail(LIST, detail=REFUSAL):
        user.open("/")
        expect(user.text(REFUSAL)).to_be_shown()
    press(user, "Try again")
    expect(booking(user, "Design review")).to_be_shown()
    expect(user.text(REFUSAL), "the error after Try again").to_be_hidden()


@checkpoint
def short_day(user: User) -> None:
    """On the day when the clocks go forward, the grid has 23 hours and bookings at their times."""
    user.open(day_path(SHORT_DAY))
    expect_placed(user, "Server migration", "Camden", "03:00", "04:00")
    hours = [f"{hour:02}:00" for hour in range(24) if hour != 1]
    expect(lambda: grid.hour_labels(user), "the hours on the grid").to_equal(hours)


@checkpoint
def long_day(user: User, api: Api) -> None:
    """On the day when the clocks go back, the grid has 25 hours, and the extra one is bookable."""
    user.open(day_path(LONG_DAY))
    expect(lambda: len(grid.hour_labels(user)), "the number of hours on the grid").to_equal(25)
    grid.click_slot(user, "Camden", "01:00 GMT")
    fill(user, title="Backup")
    dialogs.save(user)
    expect_stored(api, "Backup", start=f"{LONG_DAY}T01:00:00Z", end=f"{LONG_DAY}T01:30:00Z")


# Creating


@checkpoint
def create_booking(user: User, api: Api) -> None:
    """New booking saves the title, room, date, times, attendees and notes that were entered."""
    user.open("/")
    dialogs.open_new(user)
    fill(user, title="Pitch", room="Spree", day=FREE_DAY, start="13:15", end="14:45")
    fill(user, attendees=[FELIX], notes="Slides")
    dialogs.save(user)
    place = slot("Spree", FREE_DAY, "13:15", "14:45")
    expect_stored(api, "Pitch", **place, attendeeIds=[PEOPLE[FELIX]], notes="Slides")


@checkpoint
def create_by_dragging(user: User) -> None:
    """Dragging over empty slots opens the form for that room and time, and saving books it."""
    user.open(day_path(FREE_DAY))
    grid.select_slots(user, "Camden", "10:15", "11:30")
    dialogs.expect_form(user, "Camden", FREE_DAY, "10:15", "11:30")
    fill(user, title="Sketch")
    dialogs.save(user)
    expect_placed(user, "Sketch", "Camden", "10:15", "11:30")


@checkpoint
def drag_upwards_in_week(user: User) -> None:
    """Dragging upwards over empty slots in the week view opens the form for that day and time."""
    user.open(week_path("Tegel", TODAY))
    grid.select_slots(user, "Sat", "13:00", "11:30")
    dialogs.expect_form(user, "Tegel", "2026-03-14", "11:30", "13:00")


@checkpoint
def start_keeps_length(user: User) -> None:
    """A click on an empty slot offers half an hour, and another start keeps that length."""
    user.open(day_path(FREE_DAY))
    grid.click_slot(user, "Tegel", "12:15")
    dialogs.expect_form(user, "Tegel", FREE_DAY, "12:15", "12:45")
    fill(user, start="15:00")
    dialogs.expect_form(user, "Tegel", FREE_DAY, "15:00", "15:30")


@checkpoint
def form_explains_mistakes(user: User, api: Api) -> None:
    """The form explains a blank title, an end that is not after the start, and too few seats."""
    user.open(day_path(OTHER_FREE_DAY))
    sent = len(api.requests(CREATE))
    dialogs.open_new(user)
    fill(user, title=" ", room="Camden", start="12:00", end="12:00", attendees=[FELIX, YUKI, LEILA])
    user.press(save_button(user))
    expect_in_dialog(user, "Enter a title", "after the start", "seats only 3")
    expect(field(user, "Title")).to_be_focused()
    expect(len(api.requests(CREATE)) - sent, "the bookings sent to the server").to_equal(0)


@checkpoint
def opening_hours(user: User, api: Api) -> None:
    """A room can be booked from the moment that it opens on its own clock, and not before."""
    user.open(day_path(OTHER_FREE_DAY))
    dialogs.open_new(user)
    fill(user, title="Early", room="Hudson", start="11:45", end="13:00")
    user.press(save_button(user))
    expect_in_dialog(user, "only open")
    fill(user, start="12:00", end="13:00")
    dialogs.save(user)
    expect_stored(api, "Early", **slot("Hudson", OTHER_FREE_DAY, "08:00", "09:00", NEW_YORK))


@checkpoint
def overlap_refused(user: User, api: Api) -> None:
    """Booking a room that is taken shows why it is refused, and keeps what was entered."""
    user.open("/")
    dialogs.open_new(user)
    fill(user, title="Clash", room="Thames", start="14:30", end="15:00")
    user.try_press(save_button(user))
    expect_in_dialog(user, "already booked")
    expect(field(user, "Title")).to_have_value("Clash")
    expect_not_stored(api, "Clash")


@checkpoint
def slow_create(user: User, api: Api) -> None:
    """Pressing Book room twice on a slow server sends and shows one booking."""
    user.open(day_path(OTHER_FREE_DAY))
    grid.click_slot(user, "Thames", "12:00")
    fill(user, title="Once")
    with api.hold(CREATE) as held:
        user.press(save_button(user))
        user.try_press(save_button(user))
        expect(len(held.requests), "the bookings sent to the server").to_equal(1)
    expect(booking(user, "Once")).to_have_count(1)
    expect_toast(user, "booked")


@checkpoint
def retry_create(user: User, api: Api) -> None:
    """After the server has failed, the form shows the reason, and saving again works."""
    user.open(day_path(OTHER_FREE_DAY))
    grid.click_slot(user, "Spree", "10:00")
    fill(user, title="Again")
    with api.fail(CREATE, detail=REFUSAL):
        user.press(save_button(user))
        expect_in_dialog(user, REFUSAL)
    dialogs.save(user)
    expect_stored(api, "Again", **slot("Spree", OTHER_FREE_DAY, "10:00", "10:30"))


# Details, editing and cancelling


@checkpoint
def details(user: User) -> None:
    """A booking's details show its day, time, room, people and notes, and Close closes them."""
    user.open("/")
    dialogs.open_details(user, "Design review")
    expect_in_dialog(user, "11 March", "Thames", NORA, FELIX, AMARA, "checkout mock-ups")
    expect(user.dialog().text(time_range("11:00", "12:00"))).to_be_shown()
    user.press(dialog_button(user, "Close"))
    expect(user.dialog(), "the dialog after Close").to_be_hidden()


@checkpoint
def local_time(user: User) -> None:
    """The details of a booking in another city also give the time in that city."""
    user.open("/")
    dialogs.open_details(user, "Sales pipeline")
    expect(user.dialog().text(time_range("13:00", "14:00"))).to_be_shown()
    expect(user.dialog().text(time_range("09:00", "10:00"))).to_be_shown()


@checkpoint
def edit_booking(user: User, api: Api) -> None:
    """Edit starts from the booking as it is, and saves each change."""
    user.open(day_path(FRIDAY))
    dialogs.open_edit(user, "Sprint retro")
    dialogs.expect_form(user, "Thames", FRIDAY, "10:00", "11:00")
    fill(user, title="Retro", room="Tegel", end="11:30", attendees=[LEILA], notes="Cake")
    dialogs.save(user)
    expect_placed(user, "Retro", "Tegel", "10:00", "11:30")
    expect_stored(api, "Retro", attendeeIds=[PEOPLE[AMARA]], notes="Cake")


@checkpoint
def cancel_booking(user: User, api: Api) -> None:
    """An admin can cancel somebody else's booking, which then leaves the calendar."""
    user.open(day_path(FRIDAY))
    dialogs.cancel(user, "Release planning")
    expect(booking(user, "Release planning")).to_be_hidden()
    expect_toast(user, "cancelled")
    expect_stored(api, "Release planning", status="cancelled")


@checkpoint
def not_cancelled(user: User, api: Api) -> None:
    """A cancellation that the server refuses shows why, and Keep booking leaves the booking."""
    user.open("/")
    dialogs.open_cancel(user, "Design review")
    with api.fail(CANCEL, detail=REFUSAL):
        user.press(dialog_button(user, "Cancel booking"))
        expect(user.text(REFUSAL)).to_be_shown()
    user.press(dialog_button(user, "Keep"))
    expect(dialog_button(user, "Keep"), "the question after Keep booking").to_be_hidden()
    expect_stored(api, "Design review", status="confirmed")


# Dragging


@checkpoint
def move_booking(user: User, api: Api) -> None:
    """Dragging a booking moves it to another room and time, and opens no dialog."""
    user.open(day_path(THURSDAY))
    grid.move(user, "Roadmap sync", "Camden", "11:15")
    expect(user.dialog(), "dialogs after the drop").to_be_hidden()
    expect_placed(user, "Roadmap sync", "Camden", "11:15", "12:15")
    expect_stored(api, "Roadmap sync", **slot("Camden", THURSDAY, "11:15", "12:15"))


@checkpoint
def move_to_another_day(user: User, api: Api) -> None:
    """Dragging a booking sideways in the week view moves it to another day."""
    user.open(week_path("Spree", TODAY))
    grid.move(user, "Hiring debrief", "Fri", "14:30")
    expect_stored(api, "Hiring debrief", **slot("Spree", FRIDAY, "14:30", "15:30"))


@checkpoint
def resize_booking(user: User, api: Api) -> None:
    """Dragging a booking's lower edge changes its end, down to a length of 15 minutes."""
    user.open(day_path(THURSDAY))
    grid.resize(user, "Press training", "15:45")
    expect_stored(api, "Press training", **slot("Camden", THURSDAY, "14:00", "15:45"))
    grid.resize(user, "Press training", "13:00")
    expect_stored(api, "Press training", **slot("Camden", THURSDAY, "14:00", "14:15"))


@checkpoint
def refused_move(user: User, api: Api) -> None:
    """A move that the server refuses is undone, with a message that says why and later goes."""
    user.open("/")
    with api.fail(CHANGE, detail=REFUSAL):
        grid.move(user, "Design review", "Thames", "12:30")
        expect_toast(user, REFUSAL)
    expect_placed(user, "Design review", "Thames", "11:00", "12:00")
    user.wait(seconds=20)
    expect(toast(user, REFUSAL), "the message after 20 seconds").to_be_hidden()


@checkpoint
def slow_moves(user: User, api: Api) -> None:
    """On a slow server a dragged booking moves at once, and the last of two moves is kept."""
    user.open(day_path(FRIDAY))
    with api.hold(CHANGE):
        grid.move(user, "Focus time", "Camden", "10:00")
        expect_placed(user, "Focus time", "Camden", "10:00", "11:00")
        grid.move(user, "Focus time", "Camden", "11:00")
    expect_stored(api, "Focus time", **slot("Camden", FRIDAY, "11:00", "12:00"))
    expect_placed(user, "Focus time", "Camden", "11:00", "12:00")


@checkpoint
def escape_ends_drag(user: User, api: Api) -> None:
    """A drag shows the time that it would give, and Escape calls it off."""
    user.open("/")
    with grid.moving(user, "Design review", "Thames", "12:30"):
        expect(user.text(time_range("12:30", "13:30")), "the new time").to_be_shown()
        user.keys("Escape")
    expect(user.dialog(), "dialogs after Escape").to_be_hidden()
    expect_stored(api, "Design review", **slot("Thames", TODAY, "11:00", "12:00"))


# The keyboard


@checkpoint
def open_by_keyboard(user: User) -> None:
    """Enter opens a booking, and Escape closes it and puts the focus back on the booking."""
    user.open("/")
    dialogs.open_details(user, "Design review")
    user.keys("Escape")
    expect(booking(user, "Design review")).to_be_focused()
    user.keys("Enter")
    user.press(dialog_button(user, "Edit"))
    user.keys("Escape")
    expect(user.dialog(), "the dialog after Escape").to_be_hidden()
    expect(booking(user, "Design review")).to_be_focused()


@checkpoint
def focus_stays_in_dialog(user: User) -> None:
    """The form opens with the focus on Title, and Tab never leaves the dialog."""
    user.open("/")
    dialogs.open_new(user)
    expect(field(user, "Title")).to_be_focused()
    user.keys("Shift+Tab", "Shift+Tab")
    expect(user.dialog(), "the dialog after Shift+Tab").to_be_focused()
    user.keys("Tab")
    expect(user.dialog(), "the dialog after Tab").to_be_focused()


# Rooms and the agenda


@checkpoint
def room_facts(user: User) -> None:
    """Rooms shows each room's seats, equipment, zone and hours, and whether it is open now."""
    user.open("/")
    follow(user, "Rooms")
    for text in ("10 seats", "Video call", "America/New York", "08:00", "18:00", "Closed now"):
        expect(user.item("Hudson").text(text)).to_be_shown()
    expect(user.item("Thames").text("Open now")).to_be_shown()


@checkpoint
def room_filters(user: User) -> None:
    """The filters for seats, equipment and city narrow the rooms together, and can be cleared."""
    user.open("/rooms")
    user.choose(user.field(starting("Seats")), starting("8"))
    expect_rooms(user, "Thames", "Spree", "Hudson")
    user.press(user.checkbox(starting("Screen")))
    user.press(user.checkbox(starting("Whiteboard")))
    expect_rooms(user, "Thames")
    user.choose(user.field(starting("City")), starting("Berlin"))
    expect_rooms(user)
    press(user, "Clear")
    expect_rooms(user, *ROOMS)


@checkpoint
def room_shortcuts(user: User) -> None:
    """A room's Book offers its next opening time, and View week shows its week."""
    user.open("/rooms")
    user.press(user.item("Hudson").button(starting("Book")))
    dialogs.expect_form(user, "Hudson", TODAY, "12:00", "13:00")
    user.press(dialog_button(user, "Discard"))
    user.press(user.item("Hudson").link(starting("View week")))
    expect_listed(user, "Partner lunch", "Design review")


@checkpoint
def agenda(user: User) -> None:
    """My bookings lists what I organise or attend, upcoming or past, and opens their details."""
    user.open("/")
    follow(user, "My bookings")
    expect_listed(user, "Budget planning", "Candidate interview")
    expect_listed(user, "Board preparation", "Office move")
    press(user, "Past")
    expect_listed(user, "Office move", "Budget planning")
    dialogs.open_details(user, "Office move")
    expect_in_dialog(user, "10 March")


@checkpoint
def agenda_search(user: User) -> None:
    """The search in My bookings finds titles, rooms and people, in any letter case."""
    user.open("/bookings")
    user.type(user.field(starting("Search")), "BUDG")
    expect_listed(user, "Budget planning", "Design review")
    user.type(user.field(starting("Search")), "thames felix")
    expect_listed(user, "Design review", "Sales pipeline")
    user.write("x")
    expect(user.text("No bookings match")).to_be_shown()


# Settings


@checkpoint
def time_zone_setting(user: User, api: Api) -> None:
    """After saving another time zone, the calendar shows bookings at their times in that zone."""
    with keeping_settings(api):
        user.open("/settings")
        user.choose(user.field(starting("Time zone")), starting("New York"))
        press(user, "Save")
        expect_toast(user, "saved")
        follow(user, "Calendar")
        expect_placed(user, "Budget planning", "Thames", "10:00", "11:30")


@checkpoint
def clock_and_week_settings(user: User, api: Api) -> None:
    """The 12-hour clock and the first day of the week are saved, and the calendar follows them."""
    with keeping_settings(api):
        user.open("/settings")
        user.press(user.role("radio", starting("12-hour")))
        user.choose(user.field(starting("First day")), starting("Sunday"))
        press(user, "Save")
        user.open(week_path("Thames", TODAY))
        expect(grid.header(user, "Sun 8")).to_be_shown()
        times = re.compile(r"11:00\s*AM\W+12:00\s*PM")
        expect(booking(user, "Design review").text(times)).to_be_shown()


@checkpoint
def settings_refused(user: User, api: Api) -> None:
    """When settings cannot be saved, the page says why, and the calendar stays as it was."""
    user.open("/settings")
    user.choose(user.field(starting("Time zone")), starting("Tokyo"))
    with api.fail(SAVE_SETTINGS, detail=REFUSAL):
        press(user, "Save")
        expect(user.text(REFUSAL)).to_be_shown()
    follow(user, "Calendar")
    expect_placed(user, "Design review", "Thames", "11:00", "12:00")


# The live connection


@checkpoint
def catches_up(user: User, api: Api) -> None:
    """A lost connection is shown and comes back, with the changes that were made meanwhile."""
    user.open(day_path(THURSDAY))
    expect_connection(user, "Live")
    with disconnected(api):
        expect_connection(user, "Reconnecting")
        moved = change_booking(api, "Data clinic", **slot("Tegel", THURSDAY, "13:00", "14:00"))
        log_event(api, moved)
    expect_reconnected(user)
    expect_placed(user, "Data clinic", "Tegel", "13:00", "14:00")


@checkpoint
def long_break(user: User, api: Api) -> None:
    """After a break in which very much has changed, the calendar is up to date again."""
    user.open(day_path(THURSDAY))
    with disconnected(api):
        change_booking(api, "Customer demo", status="cancelled")
        add_booking(api, "Fire drill", FELIX, **slot("Spree", THURSDAY, "16:00", "17:00"))
        forget_events(api)
    expect_reconnected(user)
    expect_listed(user, "Fire drill", "Customer demo")


@checkpoint
def backs_off(user: User, api: Api) -> None:
    """While the server is away, the page keeps trying to reconnect, but less and less often."""
    user.open("/")
    pages, before = api.count("connections"), len(api.requests(SOCKET))
    with disconnected(api):
        user.wait(seconds=70)
    tries = (len(api.requests(SOCKET)) - before) / pages
    expect(tries, "the tries to reconnect in 70 seconds").to_satisfy(
        lambda count: 3 <= count <= 12, "between 3 and 12"
    )
    expect_reconnected(user)


@checkpoint
def edit_conflict(user: User, api: Api) -> None:
    """Saving a booking that somebody else has changed warns first, and then keeps both changes."""
    user.open(day_path(FRIDAY))
    dialogs.open_edit(user, "Onboarding")
    change_booking(api, "Onboarding", notes="Bring laptops")
    fill(user, title="Welcome")
    user.press(save_button(user))
    expect_in_dialog(user, "changed")
    dialogs.save(user)
    expect_stored(api, "Welcome", notes="Bring laptops")


# Other people


@checkpoint
def live_changes(user: User) -> None:
    """What a colleague books, moves or cancels shows on my calendar without a reload."""
    user.open(day_path(THURSDAY))
    amara = second_user(user, AMARA, day_path(THURSDAY))
    grid.click_slot(amara, "Thames", "13:30")
    fill(amara, title="Chat")
    dialogs.save(amara)
    expect_placed(user, "Chat", "Thames", "13:30", "14:00")
    grid.move(amara, "Chat", "Spree", "12:00")
    expect_placed(user, "Chat", "Spree", "12:00", "12:30")
    dialogs.cancel(amara, "Chat")
    expect(booking(user, "Chat"), "the booking that Amara cancelled").to_be_hidden()


@checkpoint
def member_is_denied(user: User, api: Api) -> None:
    """A member can neither drag, edit nor cancel a booking that somebody else organises."""
    amara = second_user(user, AMARA)
    sent = len(api.requests(CHANGE))
    grid.move(amara, "Design review", "Thames", "12:30")
    expect(len(api.requests(CHANGE)) - sent, "the changes sent to the server").to_equal(0)
    dialogs.open_details(amara, "Design review")
    expect_in_dialog(amara, NORA)
    for name in ("Edit", "Cancel booking"):
        button = dialog_button(amara, name)
        expect(button.shown() and button.enabled(), f"{name} can be pressed").to_be_false()


@checkpoint
def sign_out_and_in(user: User) -> None:
    """After Sign out, a page asks for the right password, and then opens in that person's zone."""
    other = user.another(timezone="Asia/Tokyo")
    other.open("/")
    press(other, "Sign out")
    other.open(day_path(THURSDAY))
    submit_sign_in(other, YUKI, "wrong")
    expect(other.text("password is wrong")).to_be_shown()
    submit_sign_in(other, YUKI)
    expect_placed(other, "Legal briefing", "Thames", "21:00", "22:00")
