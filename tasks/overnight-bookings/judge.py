import re

from judgefarm_kit import Api, User, checkpoint, expect

from . import nights
from .helpers import dialogs, grid
from .helpers.accounts import keeping_settings
from .helpers.dialogs import dialog_button, fill, save_button
from .helpers.grid import booking, day_path, expect_placed, week_path
from .helpers.names import starting
from .helpers.sample import FRIDAY, LONG_DAY, NORA, ROOMS, SHORT_DAY, THURSDAY, instant
from .helpers.stored import add_booking, change_booking, expect_not_stored, expect_stored
from .nights import (
    day_headings,
    discard,
    drag,
    drag_edge,
    dragging,
    enter_end,
    expect_end,
    expect_listed,
    expect_plain_times,
    listed,
    on_heading,
    point_at,
    slot_at,
    span,
    times,
)

TOKYO = "Asia/Tokyo"
# The first has both ends of a drag from one evening to the next morning in view.
WHOLE_DAY_WINDOW, USUAL_WINDOW, NARROW_WINDOW = (1280, 1800), (1280, 800), (800, 800)


@checkpoint
def books_overnight(user: User, api: Api) -> None:
    """The form books a night, which is drawn on both days, and Edit starts from its real end."""
    user.open(day_path(THURSDAY))
    dialogs.open_new(user)
    fill(user, title="Launch", room="Camden", start="22:00")
    enter_end(user, FRIDAY, "06:00")
    dialogs.save(user)
    expect_stored(api, "Launch", **span("Camden", "03-12 22:00", "03-13 06:00"))
    expect_placed(user, "Launch", "Camden", "22:00", "24:00")
    user.press(user.button(starting("Next")))
    expect_placed(user, "Launch", "Camden", "00:00", "06:00")
    dialogs.open_edit(user, "Launch")
    dialogs.expect_form(user, "Camden", THURSDAY, "22:00", "06:00")
    expect_end(user, FRIDAY, "06:00")


@checkpoint
def start_keeps_length(user: User, api: Api) -> None:
    """Another start or date takes the end along: onto midnight, past it, and into a short night."""
    add_booking(api, "Backup", NORA, **span("Tegel", "03-20 15:00", "03-20 19:00"))
    user.open(day_path("2026-03-20"))
    dialogs.open_edit(user, "Backup")
    fill(user, start="20:00")
    expect_end(user, "2026-03-21", "00:00")
    fill(user, start="23:00")
    expect_end(user, "2026-03-21", "03:00")
    fill(user, day="2026-03-28")
    expect_end(user, SHORT_DAY, "04:00")
    dialogs.save(user)
    expect_stored(api, "Backup", **span("Tegel", "03-28 23:00", "03-29 04:00"))


@checkpoint
def end_date_keeps_time(user: User, api: Api) -> None:
    """Another end date keeps the end's time over a clock change, and offers that date's times."""
    user.open(day_path("2026-10-24"))
    dialogs.open_new(user)
    fill(user, title="Upgrade", room="Camden", start="20:00", end="22:00")
    enter_end(user, LONG_DAY)
    expect_end(user, LONG_DAY, "22:00")
    fill(user, end="01:30 GMT")
    dialogs.save(user)
    expect_stored(api, "Upgrade", start="2026-10-24T19:00:00Z", end="2026-10-25T01:30:00Z")


@checkpoint
def typed_end_date(user: User) -> None:
    """Typing 30 March over 29 April keeps an end at 01:30, a time that 29 March lacks."""
    user.open(day_path("2026-03-27"))
    dialogs.open_new(user)
    enter_end(user, "2026-04-29", "01:30")
    enter_end(user, "2026-03-30")
    expect_end(user, "2026-03-30", "01:30")


@checkpoint
def rules_still_apply(user: User, api: Api) -> None:
    """The form explains an end before the start, a closed room and more than 14 days."""
    user.open(day_path("2026-06-10"))
    dialogs.open_new(user)
    fill(user, title="Retreat", start="10:00", end="11:00")
    for room, end_day, reason in (
        ("Camden", "2026-06-09", "after the start"),
        ("Thames", "2026-06-11", "only open"),
        ("Camden", "2026-06-24", "14 days"),
    ):
        fill(user, room=room)
        enter_end(user, end_day)
        user.try_press(save_button(user))
        expect_not_stored(api, "Retreat")
        dialogs.expect_in_dialog(user, reason)
    fill(user, end="10:00")
    dialogs.save(user)
    expect_stored(api, "Retreat", **span("Camden", "06-10 10:00", "06-24 10:00"))


@checkpoint
def moves_over_midnight(user: User, api: Api) -> None:
    """A booking can be dragged onto midnight from either side, and off it by either part."""
    add_booking(api, "Deploy", NORA, **span("Camden", "04-14 18:00", "04-14 22:00"))
    user.open(week_path("Camden", "2026-04-14"))
    user.resize(*WHOLE_DAY_WINDOW)
    drag(user, ("Tue", "18:30"), ("Tue", "22:30"))
    expect_stored(api, "Deploy", **span("Camden", "04-14 22:00", "04-15 02:00"))
    drag(user, ("Wed", "01:00"), ("Thu", "07:00"))
    expect_stored(api, "Deploy", **span("Camden", "04-16 04:00", "04-16 08:00"))
    user.open(day_path("2026-04-16"))
    drag(user, ("Camden", "07:00"), ("Tegel", "01:00"))
    expect_stored(api, "Deploy", **span("Tegel", "04-15 22:00", "04-16 02:00"))
    expect_placed(user, "Deploy", "Tegel", "00:00", "02:00")


@checkpoint
def moves_when_clocks_change(user: User, api: Api) -> None:
    """In the short night and the long one, the grabbed moment lands where it is dropped."""
    add_booking(api, "Rollout", NORA, **span("Camden", "03-25 20:00", "03-26 02:00"))
    add_booking(api, "Vigil", NORA, **span("Tegel", "10-21 22:00", "10-22 06:00"))
    user.open(week_path("Camden", SHORT_DAY))
    drag(user, ("Thu", "01:00"), ("Sun", "02:00"))
    expect_stored(api, "Rollout", **span("Camden", "03-28 20:00", "03-29 03:00"))
    expect_placed(user, "Rollout", "Sun", "00:00", "03:00")
    drag(user, ("Sun", "02:30"), ("Fri", "05:30"))
    expect_stored(api, "Rollout", **span("Camden", "03-27 00:00", "03-27 06:00"))
    user.open(week_path("Tegel", LONG_DAY))
    drag(user, ("Thu", "04:00"), ("Sun", "04:00"))
    expect_stored(api, "Vigil", **span("Tegel", "10-24 23:00", "10-25 06:00"))


@checkpoint
def grabbed_in_the_repeated_hour(user: User, api: Api) -> None:
    """A booking that starts at the second 01:00 is half an hour old where I grab it at 01:30."""
    night = {"start": f"{LONG_DAY}T01:00:00Z", "end": f"{LONG_DAY}T05:00:00Z"}
    add_booking(api, "Reindex", NORA, roomId=ROOMS["Tegel"], **night)
    change_booking(api, "Vigil", status="cancelled")
    user.open(week_path("Tegel", LONG_DAY))
    drag(user, ("Sun", "01:30"), ("Thu", "23:30"))
    expect_stored(api, "Reindex", **span("Tegel", "10-22 23:00", "10-23 03:00"))


@checkpoint
def dropped_just_after_the_change(user: User, api: Api) -> None:
    """A moment grabbed at 01:13 and dropped at 02:02 of the short night lands there."""
    add_booking(api, "Failover", NORA, **span("Camden", "03-25 20:00", "03-26 02:00"))
    change_booking(api, "Server migration", status="cancelled")
    user.open(week_path("Camden", SHORT_DAY))
    with dragging(user, slot_at(user, "Thu", "01:00", 13), slot_at(user, "Sun", "02:00", 2)):
        pass
    # The exact start would be 19:49, which may be rounded either way.
    starts = [instant("2026-03-28", time) for time in ("19:45", "20:00")]
    expect(lambda: api.row("bookings", title="Failover")["start"], "the saved start").to_satisfy(
        lambda start: start in starts, " or ".join(starts)
    )


@checkpoint
def resizes_across_days(user: User, api: Api) -> None:
    """The last edge goes to a later or earlier day, also from midnight, and leaves 15 minutes."""
    add_booking(api, "Sprint", NORA, **span("Camden", "10-19 20:00", "10-20 00:00"))
    user.open(week_path("Camden", "2026-10-19"))
    expect(booking(user, "Sprint"), "the parts of a booking until midnight").to_have_count(1)
    for source, target, end in (
        (("Mon", "24:00"), ("Wed", "03:00"), "10-21 03:00"),
        (("Wed", "03:00"), ("Mon", "23:00"), "10-19 23:00"),
        (("Mon", "23:00"), ("Tue", "05:00"), "10-20 05:00"),
        (("Tue", "05:00"), ("Mon", "10:00"), "10-19 20:15"),
    ):
        drag_edge(user, source, target)
        expect_stored(api, "Sprint", **span("Camden", "10-19 20:00", end))

    add_booking(api, "Soak test", NORA, **span("Tegel", "10-30 20:00", "10-31 03:00"))
    user.open(day_path("2026-10-31"))
    drag_edge(user, ("Tegel", "03:00"), ("Camden", "05:00"))
    expect_stored(api, "Soak test", **span("Tegel", "10-30 20:00", "10-31 05:00"))


@checkpoint
def cut_is_no_edge(user: User, api: Api) -> None:
    """Dragging where midnight cuts a booking moves all of it."""
    add_booking(api, "Import", NORA, **span("Camden", "04-21 21:00", "04-22 03:00"))
    user.open(week_path("Camden", "2026-04-21"))
    drag_edge(user, ("Tue", "24:00"), ("Tue", "22:00"))
    expect_stored(api, "Import", **span("Camden", "04-21 19:00", "04-22 01:00"))


@checkpoint
def selects_across_days(user: User) -> None:
    """A drag over empty slots spans days in the week view, and keeps its room in the day view."""
    user.open(week_path("Tegel", "2026-05-05"))
    evening, morning = ("Tue", "21:00"), ("Thu", "05:45")
    for source, target in ((evening, morning), (morning, evening)):
        drag(user, source, target)
        dialogs.expect_form(user, "Tegel", "2026-05-05", "21:00", "06:00")
        expect_end(user, "2026-05-07", "06:00")
        discard(user)
    user.open(day_path("2026-05-05"))
    drag(user, ("Camden", "22:00"), ("Tegel", "23:45"))
    dialogs.expect_form(user, "Camden", "2026-05-05", "22:00", "00:00")
    expect_end(user, "2026-05-06", "00:00")


@checkpoint
def midnight_is_the_viewers(user: User, api: Api) -> None:
    """In Tokyo, a London afternoon is booked, written and dragged over midnight."""
    with keeping_settings(api, timeZone=TOKYO):
        user.open(week_path("Thames", "2026-03-24"))
        drag(user, ("Tue", "23:00"), ("Wed", "00:45"))
        expect_end(user, "2026-03-25", "01:00")
        fill(user, title="Bridge")
        dialogs.save(user)
        expect_stored(api, "Bridge", **span("Thames", "03-24 14:00", "03-24 16:00"))
        dialogs.open_details(user, "Bridge")
        expect(times(user.dialog(), "Tue 24 23:00 – Wed 25 01:00")).to_be_shown()
        expect_plain_times(user.dialog(), "14:00", "16:00")
        user.press(dialog_button(user, "Close"))
        drag(user, ("Wed", "00:30"), ("Thu", "21:30"))
        expect_stored(api, "Bridge", **span("Thames", "03-26 20:00", "03-26 22:00", TOKYO))
        drag(user, ("Thu", "20:30"), ("Thu", "23:30"))
        expect_stored(api, "Bridge", **span("Thames", "03-26 23:00", "03-27 01:00", TOKYO))


@checkpoint
def times_name_their_days(user: User, api: Api) -> None:
    """The details and the question name days, but only on a clock whose midnight is crossed."""
    user.open(day_path(FRIDAY))
    dialogs.open_details(user, "Launch")
    expect(times(user.dialog(), "Thu 12 22:00 – Fri 13 06:00"), "the details’ times").to_be_shown()
    user.press(dialog_button(user, "Cancel booking"))
    expect(times(user.dialog(), "Thu 12 22:00 – Fri 13 06:00"), "the times asked").to_be_shown()

    add_booking(api, "Late call", NORA, **span("Tegel", "03-17 22:30", "03-18 00:00"))
    user.open(day_path("2026-03-17"))
    dialogs.open_details(user, "Late call")
    expect_plain_times(user.dialog(), "22:30", "00:00")
    expect(times(user.dialog(), "Tue 17 23:30 – Wed 18 01:00"), "the time in Berlin").to_be_shown()


@checkpoint
def agenda_lists_each_day(user: User, api: Api) -> None:
    """My bookings has a booking under each day that it reaches into, with its whole times."""
    add_booking(api, "Marathon", NORA, **span("Camden", "03-28 23:30", "03-30 09:00"))
    user.open("/bookings")
    expect_listed(user, "Launch", "12 March", "13 March")
    for row in listed(user, "Launch").values():
        expect(times(row, "Thu 12 22:00 – Fri 13 06:00"), "the row’s times").to_be_shown()
    expect_listed(user, "Late call", "17 March")
    expect_listed(user, "Marathon", "28 March", "29 March", "30 March")


@checkpoint
def agenda_keeps_its_order(user: User, api: Api) -> None:
    """A running booking is upcoming from today on, and past days are listed newest first."""
    add_booking(api, "Lock-in", NORA, **span("Tegel", "03-10 18:00", "03-12 08:00"))
    add_booking(api, "Stocktake", NORA, **span("Camden", "03-07 18:00", "03-10 08:00"))
    user.open("/bookings")
    expect_listed(user, "Lock-in", "11 March", "12 March")
    badge = re.compile(r"^\s*Now\s*$")
    running = [day for day, row in listed(user, "Lock-in").items() if row.text(badge).shown()]
    expect(running, 'the days with "Now"').to_equal(["11 March"])
    user.press(user.button(starting("Past")))
    expect_listed(user, "Stocktake", "10 March", "9 March", "8 March", "7 March")
    days = [int(day.split()[0]) for _, day in day_headings(user)]
    expect(days, "the past days of March").to_equal([11, 10, 9, 8, 7])


@checkpoint
def title_stays_in_view(user: User, api: Api) -> None:
    """Parts whose tops are scrolled out of view still show their title."""
    add_booking(api, "Hackathon", NORA, **span("Camden", "07-06 05:00", "07-08 11:00"))
    user.resize(*USUAL_WINDOW)
    user.open(week_path("Camden", "2026-07-06"))
    for column in ("Mon", "Tue", "Wed"):
        nights.expect_title_in_view(user, "Hackathon", column)
    user.wheel(1500)
    for column in ("Mon", "Tue"):
        nights.expect_title_in_view(user, "Hackathon", column)


@checkpoint
def wheel_during_a_drag(user: User, api: Api) -> None:
    """After a turn of the wheel, a drag shows and saves what has come under the resting pointer."""
    add_booking(api, "Patching", NORA, **span("Camden", "07-15 21:15", "07-15 23:15"))
    user.open(week_path("Camden", "2026-07-15"))
    user.wheel(1500)
    # The kit turns the wheel in the middle of the window, which is over Thursday.
    middle = USUAL_WINDOW[0] / 2, USUAL_WINDOW[1] / 2
    with dragging(user, slot_at(user, "Wed", "22:30"), middle):
        user.wheel(round(slot_at(user, "Thu", "06:30")[1] - middle[1]))
        expect(grid.main(user).text("05:15"), "the start that the drag shows").to_be_shown()
    expect_stored(api, "Patching", **span("Camden", "07-16 05:15", "07-16 07:15"))


@checkpoint
def scrolls_while_dragging(user: User, api: Api) -> None:
    """Held on the headings or below the grid, a selection, a move and a resize scroll it."""
    user.open(week_path("Camden", "2026-07-21"))
    user.wheel(1500)
    with dragging(user, slot_at(user, "Tue", "22:00"), on_heading(user, "Wed")):
        nights.expect_scrolled_to(user, "00:00")
        point_at(user, slot_at(user, "Wed", "05:45"))
    fill(user, title="Cutover")
    dialogs.save(user)
    expect_stored(api, "Cutover", **span("Camden", "07-21 22:00", "07-22 06:00"))
    with dragging(user, slot_at(user, "Wed", "04:00"), nights.below_grid(user, "Wed")):
        nights.expect_scrolled_to(user, "24:00")
        point_at(user, slot_at(user, "Wed", "21:00"))
    expect_stored(api, "Cutover", **span("Camden", "07-22 15:00", "07-22 23:00"))
    edge = -grid.RESIZE_GRIP_PX
    with dragging(user, slot_at(user, "Wed", "23:00", edge), on_heading(user, "Thu")):
        nights.expect_scrolled_to(user, "00:00")
        point_at(user, slot_at(user, "Thu", "03:00", edge))
    expect_stored(api, "Cutover", **span("Camden", "07-22 15:00", "07-23 03:00"))


@checkpoint
def stands_still_over_slots(user: User) -> None:
    """The grid does not scroll while a drag rests on the first or the last slots in view."""
    user.open(week_path("Camden", "2026-07-28"))
    noon = grid.height_of(user, "12:00")
    first = slot_at(user, "Tue", "08:00")
    with dragging(user, slot_at(user, "Tue", "12:00"), first):
        nights.expect_unscrolled(user, noon)
        point_at(user, (first[0], nights.schedule(user).box().bottom - 25))
        nights.expect_unscrolled(user, noon)


@checkpoint
def scrolling_ends_with_the_drag(user: User) -> None:
    """After Escape or a drop on the headings, the grid stays where I scroll it."""
    user.open(week_path("Camden", "2026-07-28"))
    for escapes in (True, False):
        with dragging(user, slot_at(user, "Tue", "12:00"), on_heading(user, "Tue")):
            nights.expect_scrolled_to(user, "00:00")
            if escapes:
                user.keys("Escape")
        if user.dialog().shown():
            discard(user)
        noon = grid.height_of(user, "12:00")
        user.wheel(400)
        nights.expect_unscrolled(user, noon - 400)


@checkpoint
def scrolls_sideways(user: User) -> None:
    """In a narrow window, a drag to the right of the grid or onto the hour labels scrolls it."""
    user.resize(*NARROW_WINDOW)
    user.open(week_path("Camden", "2026-08-03"))
    labels = grid.middle(grid.hour_label(user, "12:00"))
    beside = grid.main(user).box().right - nights.MARGIN_PX, labels[1]
    for source, hold, target in (("Mon", beside, "Sun"), ("Sun", labels, "Mon")):
        with dragging(user, slot_at(user, source, "11:00"), hold):
            user.wait(seconds=5)
            centre = on_heading(user, target)[0]
            expect(labels[0] < centre < beside[0], f"{target} has come into view").to_be_true()
            point_at(user, slot_at(user, target, "11:00"))
        dialogs.expect_form(user, "Camden", "2026-08-03", "11:00", "11:15")
        expect_end(user, "2026-08-09", "11:15")
        discard(user)
