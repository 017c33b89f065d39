from judgefarm_kit import Api, User, checkpoint

from .helpers import dialogs, grid
from .helpers.connection import disconnected, expect_reconnected
from .helpers.grid import expect_placed
from .helpers.names import starting
from .helpers.sample import NORA
from .helpers.stored import CHANGE, add_booking, change_booking, expect_stored, log_event
from .scenes import (
    add_meetings,
    amara_on,
    answer_newest_first,
    expect_gone,
    expect_shown,
    is_noras,
    late_lists,
    long_break,
    move_far_away,
    open_day_with,
    thames,
)


@checkpoint
def cancelled_stays_gone(user: User, api: Api) -> None:
    """A booking that a colleague cancels while the week is loading does not come back."""
    day = "2026-04-01"
    open_day_with(user, api, day, "Tax review", "Stocktake")
    amara = amara_on(user, day)
    with late_lists(api) as held:
        user.press(user.button("Week"))
        dialogs.cancel(amara, "Tax review")
        answer_newest_first(user, held, "Tax review")
    expect_gone(user, "Tax review")
    expect_shown(user, "Stocktake")


@checkpoint
def late_list_keeps_news(user: User, api: Api) -> None:
    """What a colleague moves or books while the week is loading ends up where she put it."""
    day = "2026-04-02"
    open_day_with(user, api, day, "Site visit", "Pricing")
    amara = amara_on(user, day)
    with late_lists(api) as held:
        user.press(user.button("Week"))
        grid.move(amara, "Site visit", "Camden", "09:00")
        grid.move(amara, "Pricing", "Thames", "12:00")
        grid.click_slot(amara, "Thames", "14:00")
        dialogs.fill(amara, title="Chat")
        dialogs.save(amara)
        answer_newest_first(user, held, "Site visit")
    expect_gone(user, "Site visit")
    expect_placed(user, "Pricing", "Thu", "12:00", "13:00")
    expect_placed(user, "Chat", "Thu", "14:00", "14:30")


@checkpoint
def late_reply_to_my_move(user: User, api: Api) -> None:
    """The late reply to my move does not bring back a booking that has been cancelled since."""
    day = "2026-04-08"
    open_day_with(user, api, day, "Rehearsal")
    amara = amara_on(user, day)
    with api.hold(CHANGE, is_noras, reply_only=True) as held:
        grid.move(user, "Rehearsal", "Thames", "11:00")
        dialogs.cancel(amara, "Rehearsal")
        answer_newest_first(user, held, "Rehearsal")
    expect_gone(user, "Rehearsal")
    amara.open("about:blank")


@checkpoint
def every_page_catches_up(user: User, api: Api) -> None:
    """After a long break, the pages that I had seen are up to date, wherever I spent the break."""
    day, next_day = "2026-04-15", "2026-04-16"
    add_meetings(api, next_day, "Fit-out", "Tender", "Appraisal")
    open_day_with(user, api, day, "Town hall", "Print run")
    user.press(user.link("My bookings"))
    expect_shown(user, "Appraisal")
    user.back()
    user.press(user.button(starting("Next")))
    expect_shown(user, "Fit-out")
    user.back()
    with long_break(api):
        change_booking(api, "Fit-out", status="cancelled")
        move_far_away(api, "Tender")
        add_booking(api, "Fire drill", NORA, **thames(next_day, 15))
    user.press(user.button(starting("Next")))
    expect_gone(user, "Fit-out", "Tender")
    expect_shown(user, "Appraisal", "Fire drill")

    user.press(user.link("Rooms"))
    with long_break(api):
        change_booking(api, "Fire drill", status="cancelled")
        change_booking(api, "Print run", attendeeIds=[], responses={})
    user.back()
    expect_shown(user, "Appraisal")
    expect_gone(user, "Fire drill")
    user.press(user.link("My bookings"))
    expect_shown(user, "Town hall")
    expect_gone(user, "Print run")


@checkpoint
def list_from_before_a_break(user: User, api: Api) -> None:
    """A list from before a long break does not bring back what went during the break."""
    open_day_with(user, api, "2026-04-22", "Lease talks", "Photo shoot", "Book club")
    with late_lists(api) as held:
        user.press(user.button("Week"))
        with long_break(api):
            change_booking(api, "Lease talks", status="cancelled")
            move_far_away(api, "Photo shoot")
        answer_newest_first(user, held, "Lease talks", "Photo shoot")
    expect_gone(user, "Lease talks", "Photo shoot")
    expect_shown(user, "Book club")


@checkpoint
def lists_cross_during_a_break(user: User, api: Api) -> None:
    """While the connection is down, an older list does not undo what a newer one has shown."""
    open_day_with(user, api, "2026-04-29", "Induction", "Forecast")
    with disconnected(api), late_lists(api) as held:
        user.press(user.button("Week"))
        move_far_away(api, "Induction")
        log_event(api, api.row("bookings", title="Induction"))
        user.press(user.button("Day"))
        answer_newest_first(user, held, "Induction")
    expect_reconnected(user)
    expect_gone(user, "Induction")
    expect_shown(user, "Forecast")


@checkpoint
def reply_from_before_a_break(user: User, api: Api) -> None:
    """A reply to my move that comes after a long break leaves no booking that has moved on."""
    day = "2026-05-06"
    open_day_with(user, api, day, "Dry run", "Pensions")
    with api.hold(CHANGE, is_noras, reply_only=True), long_break(api):
        grid.move(user, "Dry run", "Thames", "12:00")
        expect_stored(api, "Dry run", **thames(day, 12))
        move_far_away(api, "Dry run")
    expect_gone(user, "Dry run")
    expect_shown(user, "Pensions")


@checkpoint
def really_back(user: User, api: Api) -> None:
    """A booking that is really restored or moved back returns."""
    day = "2026-05-13"
    open_day_with(user, api, day, "Yoga", "Tasting")
    dialogs.cancel(user, "Yoga")
    with long_break(api):
        move_far_away(api, "Tasting")
    expect_gone(user, "Yoga", "Tasting")
    with disconnected(api):
        log_event(api, change_booking(api, "Yoga", status="confirmed"), "restored")
        log_event(api, change_booking(api, "Tasting", **thames(day, 10)))
    expect_reconnected(user)
    expect_shown(user, "Yoga", "Tasting")


@checkpoint
def my_changes_while_reconnecting(user: User, api: Api) -> None:
    """Without the connection, what I book, move and cancel shows, and a late list leaves it so."""
    open_day_with(user, api, "2026-05-20", "Audit prep", "Copy review")

    def expect_my_changes() -> None:
        expect_gone(user, "Audit prep")
        expect_placed(user, "Copy review", "Wed", "12:00", "13:00")
        expect_placed(user, "Debrief", "Wed", "14:00", "14:30")

    with disconnected(api):
        with late_lists(api) as held:
            user.press(user.button("Week"))
            dialogs.cancel(user, "Audit prep")
            grid.move(user, "Copy review", "Wed", "12:00")
            grid.click_slot(user, "Wed", "14:00")
            dialogs.fill(user, title="Debrief")
            dialogs.save(user)
            expect_my_changes()
            answer_newest_first(user, held, "Audit prep")
        expect_my_changes()
    expect_reconnected(user)


@checkpoint
def never_blank(user: User, api: Api) -> None:
    """On a slow server, a day that I have seen appears at once, and stays while it catches up."""
    open_day_with(user, api, "2026-05-27", "Open day")
    user.press(user.button(starting("Next")))
    expect_gone(user, "Open day")
    with late_lists(api):
        user.press(user.button(starting("Previous")))
        expect_shown(user, "Open day")
        with long_break(api):
            expect_shown(user, "Open day")
        expect_shown(user, "Open day")
