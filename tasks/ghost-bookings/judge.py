from judgefarm_kit import Api, User, checkpoint, expect

from .helpers import dialogs, grid
from .helpers.accounts import is_noras
from .helpers.connection import SOCKET, disconnected, expect_connection, expect_reconnected
from .helpers.dialogs import expect_in_dialog
from .helpers.grid import booking, expect_placed
from .helpers.names import starting, time_range
from .helpers.sample import NORA, slot
from .helpers.stored import CHANGE, LIST, add_booking, change_booking, expect_stored, log_event
from .scenes import (
    add_meetings,
    amara_on,
    answer_newest_first,
    answer_slowly,
    cancel_unheard,
    colleague_changes,
    expect_focus_to_follow,
    expect_gone,
    expect_recovery,
    expect_shown,
    late_lists,
    long_break,
    move_far_away,
    open_day_with,
    outwait_dead_socket,
    press_scrollbar,
    swallowing,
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


@checkpoint
def no_longer_mine(user: User, api: Api) -> None:
    """A booking that has only left My bookings is still there at once on a day that I have seen."""
    open_day_with(user, api, "2026-06-01", "Salon")
    user.press(user.link("My bookings"))
    with long_break(api):
        change_booking(api, "Salon", attendeeIds=[], responses={})
    expect_gone(user, "Salon")
    with late_lists(api):
        user.back()
        expect_shown(user, "Salon")


@checkpoint
def dead_connection(user: User, api: Api) -> None:
    """When the connection goes dead without a sign, the day is right within a minute."""
    open_day_with(user, api, "2026-06-02", "Seminar")
    with swallowing(api, SOCKET) as recover:
        recover()
        cancel_unheard(api, "Seminar")
        left = outwait_dead_socket(user, api, "Seminar")
    expect_recovery(user, "Seminar", left)


@checkpoint
def attempt_to_connect_hangs(user: User, api: Api) -> None:
    """An attempt to connect that is never answered does not keep the day from catching up."""
    open_day_with(user, api, "2026-06-03", "Recital")
    with disconnected(api):
        expect_connection(user, "Reconnecting")
    with swallowing(api, SOCKET) as recover:
        user.wait(seconds=10)
        recover()
        cancel_unheard(api, "Recital")
        expect_recovery(user, "Recital")


@checkpoint
def catching_up_fails(user: User, api: Api) -> None:
    """The day stays while its list fails for two minutes, and is right within a minute after."""
    for day, status, title, other in (("04", 0, "Raffle", "Quiz"), ("05", 503, "Gala", "Choir")):
        open_day_with(user, api, f"2026-06-{day}", title, other)
        with api.fail(LIST, status=status):
            with long_break(api):
                change_booking(api, title, status="cancelled")
            user.wait(seconds=120)
            expect_shown(user, other)
        expect_recovery(user, title)


@checkpoint
def catching_up_hangs(user: User, api: Api) -> None:
    """After two minutes in which lists are never answered, the day is right within a minute."""
    open_day_with(user, api, "2026-06-08", "Hearing")
    with swallowing(api, LIST) as recover:
        with long_break(api):
            change_booking(api, "Hearing", status="cancelled")
        user.wait(seconds=120)
        recover()
        expect_recovery(user, "Hearing")


@checkpoint
def very_slow_server(user: User, api: Api) -> None:
    """The day catches up though every list takes a minute and a half."""
    open_day_with(user, api, "2026-06-09", "Lecture")
    with late_lists(api) as held:
        with long_break(api):
            change_booking(api, "Lecture", status="cancelled")
        answer_slowly(user, held, "Lecture")
        expect_gone(user, "Lecture")


@checkpoint
def details_follow(user: User, api: Api) -> None:
    """Open details follow their booking to another month, on from there, and to its end."""
    open_day_with(user, api, "2026-06-10", "Retreat")
    dialogs.open_details(user, "Retreat")
    with long_break(api):
        move_far_away(api, "Retreat")
    expect_in_dialog(user, "10 September")
    with long_break(api):
        change_booking(api, "Retreat", **thames("2026-10-01", 14))
    expect_in_dialog(user, "1 October")
    expect(user.dialog().text(time_range("14:00", "15:00")), "the new time").to_be_shown()
    colleague_changes(user, api, "Retreat", status="cancelled")
    expect_in_dialog(user, "This booking has been cancelled")


@checkpoint
def details_opened_while_catching_up(user: User, api: Api) -> None:
    """Details that I open after a long break, before the day has loaded again, catch up too."""
    open_day_with(user, api, "2026-06-11", "Summit")
    with late_lists(api):
        with long_break(api):
            move_far_away(api, "Summit")
        # A solution may have found out without a list.
        if not booking(user, "Summit").shown():
            return
        dialogs.open_details(user, "Summit")
    expect_in_dialog(user, "11 September")


@checkpoint
def focus_follows_the_booking(user: User, api: Api) -> None:
    """A booking keeps the focus past its neighbours, into another room and onto another day."""
    day = "2026-06-12"
    open_day_with(user, api, day, "Pitch", "Survey", "Training")
    user.tab_to(booking(user, "Pitch"))
    for room in ("Thames", "Camden"):
        colleague_changes(user, api, "Pitch", **slot(room, day, "13:00", "14:00"))
        expect_placed(user, "Pitch", room, "13:00", "14:00")
        expect(booking(user, "Pitch")).to_be_focused()
    user.press(user.link("My bookings"))
    user.tab_to(booking(user, "Design review"))
    colleague_changes(user, api, "Design review", **thames("2026-03-12", 17))
    expect(booking(user, "Design review")).to_be_focused()


@checkpoint
def focus_after_going_back(user: User, api: Api) -> None:
    """A booking that has the focus after I go back from Week to Day keeps it when it is moved."""
    day = "2026-06-18"
    open_day_with(user, api, day, "Tour")
    user.press(user.button("Week"))
    user.tab_to(booking(user, "Tour"))
    user.back()
    expect_focus_to_follow(user, api, "Tour", day)


@checkpoint
def focus_after_scrollbar(user: User, api: Api) -> None:
    """A booking that has the focus after I use the scrollbar keeps it when it is moved."""
    day = "2026-06-19"
    open_day_with(user, api, day, "Demo")
    user.tab_to(booking(user, "Demo"))
    press_scrollbar(user, "Demo")
    expect_focus_to_follow(user, api, "Demo", day)


@checkpoint
def focus_after_details(user: User, api: Api) -> None:
    """A booking that was moved to another room behind its details gets the focus back."""
    day = "2026-06-15"
    open_day_with(user, api, day, "Launch")
    user.tab_to(booking(user, "Launch"))
    user.keys("Enter")
    colleague_changes(user, api, "Launch", **slot("Camden", day, "11:00", "12:00"))
    expect_in_dialog(user, "Camden")
    user.keys("Escape")
    expect(booking(user, "Launch")).to_be_focused()


@checkpoint
def drag_undoes_nothing(user: User, api: Api) -> None:
    """Letting go of a booking that was moved or cancelled under my hand changes nothing."""
    day = "2026-06-16"
    open_day_with(user, api, day, "Drill", "Expo", "Fair")
    with grid.moving(user, "Drill", "Thames", "13:00"):
        colleague_changes(user, api, "Drill", status="cancelled")
    expect_gone(user, "Drill")
    user.reload()
    theirs = slot("Camden", day, "09:00", "10:00")
    with grid.resizing(user, "Fair", "13:00"):
        colleague_changes(user, api, "Fair", **theirs)
    expect_stored(api, "Fair", **theirs)
    expect_placed(user, "Fair", "Camden", "09:00", "10:00")
    user.reload()
    with grid.moving(user, "Expo", "Thames", "13:00"):
        colleague_changes(user, api, "Expo", **thames(day, 11))
    expect_stored(api, "Expo", **thames(day, 11))


@checkpoint
def drag_outlasts_other_news(user: User, api: Api) -> None:
    """My drag goes on through a long break in which the booking only got another title."""
    day = "2026-06-17"
    open_day_with(user, api, day, "Draft")
    with grid.moving(user, "Draft", "Thames", "12:00"):
        with long_break(api):
            change_booking(api, "Draft", title="Final")
        user.wait(seconds=3)
    expect_stored(api, "Final", **thames(day, 12))
