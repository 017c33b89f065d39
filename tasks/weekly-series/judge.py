from judgefarm_kit import Api, User, checkpoint, expect

from .helpers import dialogs, grid
from .helpers.accounts import keeping_settings, second_user
from .helpers.connection import disconnected, expect_reconnected
from .helpers.dialogs import dialog_button, expect_in_dialog, field, fill
from .helpers.grid import day_path, expect_placed, week_path
from .helpers.names import starting
from .helpers.sample import AMARA, LEILA, NEW_YORK, PEOPLE, ROOMS, TODAY, instant, slot
from .helpers.stored import CHANGE, add_booking, expect_not_stored, expect_stored
from .series import (
    CANCELLED,
    FOLLOWING,
    THIS,
    WHOLE,
    add_series,
    answer,
    choice,
    expect_booked,
    expect_count,
    expect_no_question,
    expect_question,
    fill_series,
    form_text,
    hour,
    repeat_weekly,
    set_until,
    weekly,
)

SHIFT_WARNING = "it starts at"
OUT_OF_RANGE = "A series has 2 to 52 occurrences"


@checkpoint
def books_a_series(user: User, api: Api) -> None:
    """Repeat weekly counts and books each week up to and including Until, as one series."""
    user.open(day_path("2026-03-20"))
    fill_series(user, "Team sync", "Thames", "2026-03-20", "10:00", until="2026-04-09")
    expect_count(user, 3)
    set_until(user, "2026-04-10")
    expect_count(user, 4)
    fill(user, attendees=[LEILA], notes="Agenda")
    dialogs.save(user)
    expect_booked(api, "Team sync", weekly("2026-03-20", 4), "10:00")
    complete = api.count("bookings", title="Team sync", attendeeIds=[PEOPLE[LEILA]], notes="Agenda")
    expect(complete, "the occurrences with the attendee and the notes").to_equal(4)
    dialogs.open_details(user, "Team sync")
    expect_in_dialog(user, "Repeats weekly")
    user.keys("Escape")


@checkpoint
def single_bookings_as_before(user: User, api: Api) -> None:
    """With Repeat weekly unticked again, one booking is made, and dragging it asks nothing."""
    fill_series(user, "One-off", "Camden", "2026-03-20", "10:00", until="2026-04-10")
    user.press(repeat_weekly(user))
    dialogs.save(user)
    grid.move(user, "One-off", "Camden", "12:00")
    expect_stored(api, "One-off", seriesId=None, start=instant("2026-03-20", "12:00"))
    dialogs.open_details(user, "One-off")
    expect(user.dialog().text("Repeats weekly")).to_be_hidden()
    user.keys("Escape")


@checkpoint
def two_to_fifty_two(user: User, api: Api) -> None:
    """A series of 1 or of 53 is refused with the reason, and one of 52 can be booked."""
    fill_series(user, "All year", "Tegel", "2026-03-22", "10:00", until="2026-03-28")
    for until in ("2026-03-28", "2027-03-21"):
        set_until(user, until)
        user.try_press(dialog_button(user, "Book room"))
        expect_not_stored(api, "All year")
        expect_in_dialog(user, OUT_OF_RANGE)
    set_until(user, "2027-03-20")
    dialogs.save(user)
    expect_booked(api, "All year", weekly("2026-03-22", 52), "10:00")
    # So many rows would only slow down the later checkpoints.
    api.data["bookings"][:] = [row for row in api.data["bookings"] if row["title"] != "All year"]


@checkpoint
def until_is_my_day(user: User, api: Api) -> None:
    """Until is a day in my zone, also where the room has another date or changes its clocks."""
    with keeping_settings(api, timeZone="Asia/Tokyo"):
        user.open("/")
        # Tuesday 01:00 in Tokyo is Monday noon in New York.
        fill_series(user, "Night call", "Hudson", "2026-03-17", "01:00", until="2026-04-06")
        expect_count(user, 3)
        dialogs.save(user)
        expect_booked(api, "Night call", weekly("2026-03-16", 3), "12:00", NEW_YORK)
    with keeping_settings(api, timeZone=NEW_YORK):
        user.open("/")
        # Once London has changed its clocks, this is Wednesday 23:30 in New York.
        fill_series(user, "Backup", "Camden", "2026-03-19", "00:30", until="2026-04-01")
        expect_count(user, 3)
        dialogs.save(user)
        expect_booked(api, "Backup", weekly("2026-03-19", 3), "04:30")


@checkpoint
def warns_of_a_shift(user: User) -> None:
    """The form names the first occurrence that starts at another time for me, if there is one."""
    user.open("/")
    fill_series(user, "Overseas", "Hudson", "2026-03-18", "16:00", until="2026-04-15")
    warning = rf"From\D+1 April.{{0,7}} {SHIFT_WARNING} 17:00 your time"
    expect(lambda: form_text(user), "the form").to_match(warning)
    fill(user, room="Spree")
    expect(user.dialog().text(SHIFT_WARNING), "the warning for Berlin").to_be_hidden()
    fill(user, room="Hudson")
    set_until(user, "2026-03-31")
    expect(user.dialog().text(SHIFT_WARNING), "the warning for March alone").to_be_hidden()


@checkpoint
def taken_dates(user: User, api: Api) -> None:
    """Occurrences whose room is taken are named, and the others are booked only on request."""
    days = {"start": instant("2026-05-12", "09:00"), "end": instant("2026-05-15", "17:00")}
    add_booking(api, "Painting", LEILA, roomId=ROOMS["Camden"], **days)
    add_booking(api, "Exam", LEILA, **slot("Camden", "2026-05-28", "10:30", "12:00"))
    user.open("/")
    fill_series(user, "Clinic", "Camden", "2026-05-07", "10:00", until="2026-06-04")
    user.try_press(dialog_button(user, "Book room"))
    for day in ("14 May", "28 May"):
        expect(lambda: form_text(user), "the form").to_contain(day)
    expect_not_stored(api, "Clinic")
    user.press(dialog_button(user, "Book the free dates"))
    expect_booked(api, "Clinic", ["2026-05-07", "2026-05-21", "2026-06-04"], "10:00")


@checkpoint
def taken_dates_are_current(user: User, api: Api) -> None:
    """Another room ends the list of taken days and the offer, also if the refusal comes late."""

    def expect_nothing_taken() -> None:
        expect(lambda: form_text(user), "the form for Tegel").not_to_contain("11 June")
        expect(dialog_button(user, "Book the free dates")).to_be_hidden()

    add_booking(api, "Audit", LEILA, **slot("Camden", "2026-06-11", "16:00", "17:00"))
    user.open("/")
    fill_series(user, "Drop-in", "Camden", "2026-06-04", "16:00", until="2026-06-18")
    user.try_press(dialog_button(user, "Book room"))
    expect(lambda: form_text(user), "the form").to_contain("11 June")
    fill(user, room="Tegel")
    expect_nothing_taken()
    fill(user, room="Camden")
    with api.hold("POST /api/series"):
        user.try_press(dialog_button(user, "Book room"))
        # A form may well be locked while it waits.
        if not (user.can_reach(field(user, "Room")) and field(user, "Room").enabled()):
            return
        fill(user, room="Tegel")
    user.wait(seconds=1)
    expect_nothing_taken()


@checkpoint
def edit_is_kept(user: User, api: Api) -> None:
    """Escape at the question, and a refusal, both lead back to the form with what I entered."""
    series = add_series(api, "Reading group", "2026-06-01")
    add_booking(api, "Inspection", LEILA, **slot("Thames", series.days[3], "12:00", "13:00"))

    def expect_my_form() -> None:
        expect_no_question(user)
        user.reach(field(user, "Notes"))
        expect(field(user, "Notes")).to_have_value("Chapter 2")
        dialogs.expect_form(user, "Thames", series.days[1], "12:00", "13:00")
        series.expect_unchanged()

    user.open("/bookings")
    series.edit(user, 1, "12:00", notes="Chapter 2")
    expect_question(user)
    user.keys("Escape")
    expect_my_form()
    user.press(dialog_button(user, "Save changes"))
    user.press(choice(user, WHOLE))
    user.see(user.text("already booked"))
    expect_my_form()


@checkpoint
def edit_scopes(user: User, api: Api) -> None:
    """An edit changes the occurrences that I choose, for me and live for a colleague."""
    series = add_series(api, "Planning", "2026-06-02")
    user.open("/bookings")
    amara = second_user(user, AMARA, "/bookings")
    for index, start, scope, hours in (
        (1, "11:00", WHOLE, (11, 11, 11, 11)),
        (2, "13:00", FOLLOWING, (11, 11, 13, 13)),
        (2, "09:00", THIS, (11, 11, 9, 13)),
    ):
        series.edit(user, index, start)
        answer(user, scope)
        series.expect_stored(*map(hour, hours))
        series.expect_listed(user, *map(hour, hours))
        series.expect_listed(amara, *map(hour, hours))
    amara.open("about:blank")


@checkpoint
def cancel_scopes(user: User, api: Api) -> None:
    """Cancelling removes this occurrence, those from it on, or all of them."""
    series = add_series(api, "Choir", "2026-06-03")
    other = add_series(api, "Chess", "2026-06-04")
    user.open("/bookings")
    series.cancel(user, 2, FOLLOWING)
    series.expect_stored(hour(10), hour(10), CANCELLED, CANCELLED)
    series.cancel(user, 0, THIS)
    series.expect_stored(CANCELLED, hour(10), CANCELLED, CANCELLED)
    series.expect_listed(user, hour(10))
    other.cancel(user, 1, WHOLE)
    other.expect_stored(*[CANCELLED] * 4)
    other.expect_listed(user)


@checkpoint
def while_reconnecting(user: User, api: Api) -> None:
    """Without the live connection, I still see what my change has done to each occurrence."""
    series = add_series(api, "Surgery", "2026-06-05", last_is_apart=True)
    user.open("/bookings")
    with disconnected(api):
        series.edit(user, 1, "12:00")
        answer(user, FOLLOWING)
        series.expect_listed(user, hour(10), hour(12), hour(12), hour(15))
        series.cancel(user, 2, FOLLOWING)
        series.expect_listed(user, hour(10), hour(12))
        user.press(user.link("Calendar"))
        fill_series(user, "Wrap-up", "Camden", TODAY, "16:00", until="2026-03-18")
        dialogs.save(user)
        expect(grid.booking(user, "Wrap-up"), "the new series’ first occurrence").to_be_shown()
    expect_reconnected(user)


@checkpoint
def drag_scopes(user: User, api: Api) -> None:
    """A moved or resized occurrence waits where I dropped it, and is saved as I then choose."""
    series = add_series(api, "Workshop", "2026-07-06")
    user.open(day_path(series.days[1]))
    grid.move(user, series.title, "Thames", "12:00")
    expect_question(user)
    expect_placed(user, series.title, "Thames", "12:00", "13:00")
    series.expect_unchanged()
    answer(user, WHOLE)
    series.expect_stored(*[hour(12)] * 4)
    grid.resize(user, series.title, "13:30")
    expect_placed(user, series.title, "Thames", "12:00", "13:30")
    answer(user, FOLLOWING)
    series.expect_stored(hour(12), *["12:00–13:30"] * 3)


@checkpoint
def drop_is_undone(user: User, api: Api) -> None:
    """A drop is undone by Escape, by the browser's Back, and by a refusal, which gives a reason."""
    series = add_series(api, "Briefing", "2026-07-07")
    add_booking(api, "Repairs", LEILA, **slot("Thames", series.days[3], "12:00", "13:00"))

    def drop() -> None:
        grid.move(user, series.title, "Thames", "12:00")
        expect_question(user)

    def expect_undone() -> None:
        expect_no_question(user)
        expect_placed(user, series.title, "Thames", "10:00", "11:00")
        series.expect_unchanged()

    user.open(day_path("2026-07-06"))
    user.press(user.button(starting("Next")))
    drop()
    user.keys("Escape")
    expect_undone()
    drop()
    user.back()
    user.forward()
    expect_undone()
    drop()
    user.press(choice(user, WHOLE))
    user.see(user.text("already booked"))
    expect_undone()
    user.press(user.link("My bookings"))
    series.expect_listed(user, *[hour(10)] * 4)


@checkpoint
def drags_on_a_slow_server(user: User, api: Api) -> None:
    """While a move is being saved, a further drag can be called off or given its own scope."""
    series = add_series(api, "Lab hour", "2026-07-08")
    user.open(day_path(series.days[1]))
    with api.hold(CHANGE):
        grid.move(user, series.title, "Thames", "12:00")
        answer(user, WHOLE)
        grid.move(user, series.title, "Thames", "14:00")
        expect_question(user)
        user.keys("Escape")
        expect_placed(user, series.title, "Thames", "12:00", "13:00")
        grid.move(user, series.title, "Thames", "15:00")
        answer(user, THIS)
        expect_placed(user, series.title, "Thames", "15:00", "16:00")
    series.expect_stored(hour(12), hour(15), hour(12), hour(12))
    expect_placed(user, series.title, "Thames", "15:00", "16:00")


@checkpoint
def series_moves_at_once(user: User, api: Api) -> None:
    """An unsaved move shows on the others, but neither on an exception nor on one that is over."""
    series = add_series(api, "Stand-up", "2026-03-05", last_is_apart=True)
    user.open(day_path(series.days[1]))
    with api.hold(CHANGE):
        grid.move(user, series.title, "Thames", "13:00")
        answer(user, WHOLE)
        user.press(user.link("My bookings"))
        series.expect_listed(user, hour(13), hour(13), hour(15))
        user.press(user.button(starting("Past")))
        series.expect_listed(user, hour(10))
    series.expect_stored(hour(10), hour(13), hour(13), hour(15))


@checkpoint
def moves_on_the_rooms_clock(user: User, api: Api) -> None:
    """A series on its way from London to New York is shown at its time on New York's clock."""
    series = add_series(api, "Town hall", "2026-10-13")
    user.open(day_path(series.days[0]))
    # Only in the third week have London's clocks changed, and New York's not yet.
    times = (hour(14), hour(14), hour(13), hour(14))
    with api.hold(CHANGE):
        grid.move(user, series.title, "Hudson", "14:00")
        answer(user, WHOLE)
        user.press(user.link("My bookings"))
        series.expect_listed(user, *times)
    series.expect_stored(*times)


@checkpoint
def moves_to_a_day_not_yet_seen(user: User, api: Api) -> None:
    """An occurrence is shown on its new day though its old one has never been in view."""
    series = add_series(api, "Yoga", "2026-08-04")
    user.open(week_path("Thames", "2026-08-09"))
    with api.hold(CHANGE):
        grid.move(user, series.title, "Mon", "12:00")
        answer(user, FOLLOWING)
        user.press(user.button("Day"))
        user.press(user.button(starting("Next")))
        expect_placed(user, series.title, "Thames", "12:00", "13:00")
    series.expect_stored(*[hour(12)] * 4)


@checkpoint
def nothing_jumps(user: User, api: Api) -> None:
    """Another occurrence stays in its new place if the events come first, or only the reply."""
    series = add_series(api, "Demo day", "2026-09-07")
    user.open(week_path("Thames", series.days[0]))
    with api.hold(CHANGE, reply_only=True):
        grid.move(user, series.title, "Fri", "12:00")
        answer(user, WHOLE)
        user.press(user.button(starting("Next")))
        expect_placed(user, series.title, "Fri", "12:00", "13:00")
    with disconnected(api), api.hold(CHANGE) as changes:
        grid.move(user, series.title, "Thu", "14:00")
        answer(user, WHOLE)
        user.press(user.button(starting("Next")))
        expect(lambda: len(changes.requests), "the moves that were sent").not_to_equal(0)
        with api.hold("GET /api/**", lambda request: not request.opens_socket):
            changes.release(0)
            user.wait(seconds=1)
            expect_placed(user, series.title, "Thu", "14:00", "15:00")
    series.expect_stored(*[hour(14)] * 4)


@checkpoint
def drags_other_occurrences(user: User, api: Api) -> None:
    """Unsaved drags of several occurrences add up, on the page and then on the server."""
    series = add_series(api, "Study group", "2026-11-11")
    user.open(week_path("Thames", series.days[1]))
    times = (hour(10), hour(16), hour(14), hour(16))
    with disconnected(api):
        with api.hold(CHANGE):
            for start, scope, turn in (
                ("12:00", FOLLOWING, "Next"),
                ("14:00", THIS, "Next"),
                ("16:00", WHOLE, "Previous"),
            ):
                grid.move(user, series.title, "Wed", start)
                answer(user, scope)
                user.press(user.button(starting(turn)))
            user.press(user.link("My bookings"))
            series.expect_listed(user, *times)
        series.expect_stored(*times)
        series.expect_listed(user, *times)


@checkpoint
def exception_rejoins(user: User, api: Api) -> None:
    """An exception that is dragged with the whole series also follows the next unsaved drag."""
    series = add_series(api, "Book club", "2026-12-10", last_is_apart=True)
    user.open(week_path("Thames", series.days[3]))
    with api.hold(CHANGE):
        for start in ("12:00", "14:00"):
            grid.move(user, series.title, "Thu", start)
            answer(user, WHOLE)
            user.press(user.button(starting("Previous")))
        user.press(user.link("My bookings"))
        series.expect_listed(user, *[hour(14)] * 4)
    series.expect_stored(*[hour(14)] * 4)
