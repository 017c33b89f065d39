import re

from judgefarm_kit import Api, User, checkpoint, expect

from .focused import expect_day, expect_focused_at, expect_in_view, focus
from .helpers import dialogs
from .helpers.accounts import second_user
from .helpers.connection import disconnected
from .helpers.grid import booking, click_slot, day_path, expect_placed, header, week_path
from .helpers.names import starting, time_pattern, time_range
from .helpers.sample import AMARA, FRIDAY, NORA, SHORT_DAY, THURSDAY, slot
from .helpers.stored import CHANGE, LIST, add_booking, change_booking, expect_stored
from .helpers.toasts import expect_toast

UP, DOWN, LEFT, RIGHT = "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"
SHORTER, LONGER = f"Shift+{UP}", f"Shift+{DOWN}"
EARLIER_PAGE, LATER_PAGE = "PageUp", "PageDown"
REFUSAL = "The server is busy"
MOVED = "was moved in the meantime"
FREE_DAY = "2026-03-19"


@checkpoint
def keys_take_steps(user: User, api: Api) -> None:
    """The arrows move and resize the booking on the grid, and send nothing to the server."""
    focus(user, day_path(THURSDAY), "Vendor call")
    user.keys(DOWN, DOWN, DOWN, UP)
    expect_focused_at(user, "Vendor call", "Thames", "15:30", "16:30")
    user.keys(RIGHT, RIGHT, LEFT)
    expect_focused_at(user, "Vendor call", "Camden", "15:30", "16:30")
    user.keys(LONGER, LONGER, SHORTER)
    expect_focused_at(user, "Vendor call", "Camden", "15:30", "16:45")
    expect(booking(user, "Vendor call").text(time_range("15:30", "16:45"))).to_be_shown()
    user.wait(seconds=30)
    expect(api.requests(CHANGE), "the changes sent before Enter").to_be_empty()


@checkpoint
def enter_saves(user: User, api: Api) -> None:
    """Enter saves the steps as one change, and opens the details only if there are none."""
    version = api.row("bookings", title="Vendor call")["version"]
    user.keys("Enter")
    place = slot("Camden", THURSDAY, "15:30", "16:45")
    expect_stored(api, "Vendor call", **place, version=version + 1)
    expect(user.dialog(), "a dialog after saving").to_be_hidden()
    expect_focused_at(user, "Vendor call", "Camden", "15:30", "16:45")
    user.keys("Enter")
    expect(user.dialog(starting("Vendor call")), "the details").to_be_shown()


@checkpoint
def passes_other_bookings(user: User, api: Api) -> None:
    """The booking keeps the focus when it passes another, down or up, and is saved beyond it."""
    add_booking(api, "Stand-up", NORA, **slot("Thames", FREE_DAY, "10:00", "10:30"))
    add_booking(api, "Review", NORA, **slot("Thames", FREE_DAY, "10:30", "11:00"))
    focus(user, day_path(FREE_DAY), "Stand-up")
    for key, start, end in ((DOWN, "11:00", "11:30"), (UP, "10:00", "10:30")):
        user.keys(*[key] * 4)
        expect_focused_at(user, "Stand-up", "Thames", start, end)
        user.keys("Enter")
        expect_stored(api, "Stand-up", **slot("Thames", FREE_DAY, start, end))
        expect_focused_at(user, "Stand-up", "Thames", start, end)


@checkpoint
def same_time_next_day(user: User, api: Api) -> None:
    """In the week view, Right keeps the time on the clock, also when the clocks change."""
    add_booking(api, "Rehearsal", NORA, **slot("Tegel", "2026-03-27", "10:00", "11:00"))
    focus(user, week_path("Tegel", SHORT_DAY), "Rehearsal")
    user.keys(RIGHT)
    expect_focused_at(user, "Rehearsal", "Sat", "10:00", "11:00")
    user.keys(RIGHT, RIGHT, DOWN, "Enter")
    expect_stored(api, "Rehearsal", **slot("Tegel", SHORT_DAY, "10:15", "11:15"))


@checkpoint
def stops_at_limits(user: User, api: Api) -> None:
    """A step off the grid or below 15 minutes does nothing, and the next one back counts."""
    add_booking(api, "Early", NORA, **slot("Camden", FREE_DAY, "00:15", "01:00"))
    add_booking(api, "Late", NORA, **slot("Tegel", FREE_DAY, "22:45", "23:45"))
    focus(user, day_path(FREE_DAY), "Early")
    user.keys(UP, UP, UP, LEFT, LEFT, LEFT)
    expect_focused_at(user, "Early", "Thames", "00:00", "00:45")
    user.keys(*[SHORTER] * 4, LONGER, DOWN, RIGHT)
    expect_focused_at(user, "Early", "Camden", "00:15", "00:45")
    focus(user, day_path(FREE_DAY), "Late")
    user.keys(DOWN, DOWN, LONGER, RIGHT, RIGHT)
    expect_focused_at(user, "Late", "Hudson", "23:00", "24:00")
    user.keys(UP, LEFT)
    expect_focused_at(user, "Late", "Tegel", "22:45", "23:45")


@checkpoint
def stays_in_view(user: User) -> None:
    """In a small window, no edge, heading, hour label or other booking hides the focused one."""
    user.resize(560, 560)
    focus(user, day_path(FRIDAY), "Focus time")
    # Fifteen minutes into Sprint retro, then past each edge, and back from far away.
    for keys in ([LEFT, DOWN], [DOWN] * 24, [RIGHT] * 4, [UP] * 28, [LEFT] * 4, [RIGHT] * 4):
        user.keys(*keys)
        expect_in_view(user, "Focus time")
    user.keys(*[UP] * 24, "Escape")
    expect_in_view(user, "Focus time")
    user.resize(1280, 800)


@checkpoint
def steps_are_dropped(user: User, api: Api) -> None:
    """Escape, Tab and a click elsewhere put the booking back, and only Escape keeps the focus."""
    sent = len(api.requests(CHANGE))
    focus(user, day_path(FRIDAY), "Sprint retro")
    user.keys(RIGHT, DOWN, LONGER, "Escape")
    expect_focused_at(user, "Sprint retro", "Thames", "10:00", "11:00")

    user.keys(RIGHT, DOWN, "Tab")
    expect_placed(user, "Sprint retro", "Thames", "10:00", "11:00")
    expect(booking(user, "Sprint retro").focused(), "it has the focus after Tab").to_be_false()

    focus(user, day_path(FRIDAY), "Sprint retro")
    user.keys(RIGHT, DOWN)
    user.press(user.heading().containing("13 March"))
    expect_placed(user, "Sprint retro", "Thames", "10:00", "11:00")
    expect(booking(user, "Sprint retro").focused(), "it has the focus after a click").to_be_false()
    expect(len(api.requests(CHANGE)) - sent, "the changes sent to the server").to_equal(0)


@checkpoint
def refusal_is_undone(user: User, api: Api) -> None:
    """A refused booking goes back with the reason, and the focus stays where the person has it."""
    focus(user, day_path(FRIDAY), "Sprint retro")
    with api.fail(CHANGE, detail=REFUSAL):
        with api.hold(CHANGE):
            user.keys(RIGHT, DOWN, "Enter")
        expect_toast(user, REFUSAL)
        expect_focused_at(user, "Sprint retro", "Thames", "10:00", "11:00")
        with api.hold(CHANGE):
            user.keys(RIGHT, DOWN, "Enter")
            user.tab_to(booking(user, "Onboarding"))
        expect_placed(user, "Sprint retro", "Thames", "10:00", "11:00")
        expect(booking(user, "Onboarding"), "the booking that I went on to").to_be_focused()


@checkpoint
def goes_on_while_saving(user: User, api: Api) -> None:
    """Steps, Enter and Escape during a slow save build on it, and outlast its reply."""
    focus(user, day_path(FRIDAY), "Sprint retro")
    with api.hold(CHANGE):
        user.keys(RIGHT, "Enter")
        user.keys(DOWN, DOWN, "Escape")
        expect_focused_at(user, "Sprint retro", "Camden", "10:00", "11:00")
        user.keys(DOWN, "Enter")
        user.keys(DOWN, LONGER)
    expect_stored(api, "Sprint retro", **slot("Camden", FRIDAY, "10:15", "11:15"))
    expect_focused_at(user, "Sprint retro", "Camden", "10:30", "11:45")
    expect(user.text(MOVED), "a message about my own move").to_be_hidden()
    user.keys("Enter")
    expect_stored(api, "Sprint retro", **slot("Camden", FRIDAY, "10:30", "11:45"))


@checkpoint
def colleague_meanwhile(user: User, api: Api) -> None:
    """A colleague's new title leaves my steps alone, and their new room replaces them."""
    amara = second_user(user, AMARA, day_path(FRIDAY))
    focus(user, day_path(FRIDAY), "Brand refresh")
    user.keys(DOWN, DOWN)
    dialogs.open_edit(amara, "Brand refresh")
    dialogs.fill(amara, title="Logo")
    dialogs.save(amara)
    expect_focused_at(user, "Logo", "Thames", "14:30", "15:30")
    user.keys("Enter")
    expect_stored(api, "Logo", **slot("Thames", FRIDAY, "14:30", "15:30"))

    user.keys(RIGHT, DOWN)
    dialogs.open_edit(amara, "Logo")
    dialogs.fill(amara, room="Spree")
    dialogs.save(amara)
    expect(user.text(MOVED)).to_be_shown()
    expect_focused_at(user, "Logo", "Spree", "14:30", "15:30")
    user.keys(DOWN, "Enter")
    expect_stored(api, "Logo", **slot("Spree", FRIDAY, "14:45", "15:45"))


@checkpoint
def only_with_permission(user: User, api: Api) -> None:
    """A member's keys move their own booking, and not somebody else's."""
    amara = second_user(user, AMARA, day_path(THURSDAY))
    amara.tab_to(booking(amara, "Legal briefing"))
    amara.keys(DOWN, LONGER, RIGHT)
    expect_placed(amara, "Legal briefing", "Thames", "12:00", "13:00")
    amara.tab_to(booking(amara, "Mentoring"))
    amara.keys(DOWN, "Enter")
    expect_stored(api, "Mentoring", **slot("Camden", THURSDAY, "09:15", "10:15"))


@checkpoint
def short_booking_shows_time(user: User, api: Api) -> None:
    """A booking of 15 minutes shows its new time too."""
    add_booking(api, "Call", NORA, **slot("Thames", "2026-04-01", "10:00", "10:15"))
    focus(user, day_path("2026-04-01"), "Call")
    user.keys(DOWN)
    start = re.compile(time_pattern("10:15"))
    expect(booking(user, "Call").text(start), "the new start, on the booking").to_be_shown()


@checkpoint
def refusal_drops_later_steps(user: User, api: Api) -> None:
    """A refusal also takes back the steps taken since, and is not blamed on a colleague."""
    focus(user, day_path(THURSDAY), "Roadmap sync")
    with api.fail(CHANGE, detail=REFUSAL), api.hold(CHANGE):
        user.keys(DOWN, "Enter")
        user.keys(RIGHT, DOWN)
    expect_toast(user, REFUSAL)
    expect_focused_at(user, "Roadmap sync", "Thames", "09:00", "10:00")
    expect(user.text(MOVED), "a message about a colleague’s move", seconds=0).to_be_hidden()


@checkpoint
def colleague_unheard(user: User, api: Api) -> None:
    """If only Enter reveals a colleague's change, their notes are kept and their move counts."""
    focus(user, day_path(THURSDAY), "Roadmap sync")
    with disconnected(api):
        user.keys(DOWN)
        change_booking(api, "Roadmap sync", notes="Bring figures")
        user.keys("Enter")
        place = slot("Thames", THURSDAY, "09:15", "10:15")
        expect_stored(api, "Roadmap sync", **place, notes="Bring figures")
        user.keys(DOWN)
        place = slot("Spree", THURSDAY, "12:00", "13:00")
        change_booking(api, "Roadmap sync", **place)
        user.keys("Enter")
        expect(user.text(MOVED)).to_be_shown()
        expect_focused_at(user, "Roadmap sync", "Spree", "12:00", "13:00")
        expect_stored(api, "Roadmap sync", **place)


@checkpoint
def focus_after_details(user: User, api: Api) -> None:
    """Closing the details returns to the booking, even if it has gone back meanwhile."""
    focus(user, day_path(THURSDAY), "Legal briefing")
    with api.fail(CHANGE, detail=REFUSAL), api.hold(CHANGE):
        user.keys(RIGHT, "Enter")
        user.keys("Enter")
        expect(user.dialog(starting("Legal briefing")), "the details").to_be_shown()
    user.keys("Escape")
    expect_focused_at(user, "Legal briefing", "Thames", "12:00", "13:00")


@checkpoint
def clear_of_messages(user: User, api: Api) -> None:
    """A message does not cover the focused booking, not even at the end of the day."""
    add_booking(api, "Backup", NORA, **slot("Tegel", "2026-04-01", "22:30", "23:30"))
    user.resize(560, 640)
    focus(user, day_path("2026-04-01"), "Backup")
    with api.fail(CHANGE, detail=REFUSAL):
        user.keys(DOWN, "Enter")
    expect_toast(user, REFUSAL)
    expect_in_view(user, "Backup")
    user.keys(RIGHT, DOWN, DOWN)
    expect_in_view(user, "Backup")
    user.resize(1280, 800)


@checkpoint
def pages_take_steps(user: User, api: Api) -> None:
    """The Page keys carry the booking by a day or a week, also while the bookings are loading."""
    add_booking(api, "Audit", NORA, **slot("Camden", "2026-03-27", "15:00", "16:00"))
    focus(user, day_path("2026-03-27"), "Audit")
    sent = len(api.requests(CHANGE))
    with api.hold(LIST):
        user.keys(DOWN, LATER_PAGE, LATER_PAGE, LATER_PAGE, EARLIER_PAGE, DOWN)
        expect_day(user, "29 March")
        expect_focused_at(user, "Audit", "Camden", "15:30", "16:30")
    expect_in_view(user, "Audit")
    expect(len(api.requests(CHANGE)) - sent, "the changes sent before Enter").to_equal(0)
    user.keys("Enter")
    expect_stored(api, "Audit", **slot("Camden", SHORT_DAY, "15:30", "16:30"))
    focus(user, week_path("Camden", SHORT_DAY), "Audit")
    user.keys(LEFT, LATER_PAGE, "Enter")
    expect_stored(api, "Audit", **slot("Camden", "2026-04-04", "15:30", "16:30"))
    expect_focused_at(user, "Audit", "Sat 4", "15:30", "16:30")


@checkpoint
def calendar_goes_back(user: User, api: Api) -> None:
    """After Escape or a refusal, the calendar returns with the booking, to its last saved day."""
    focus(user, day_path("2026-04-04"), "Audit")
    with api.hold(CHANGE):
        user.keys(LATER_PAGE, "Enter")
        user.keys(LATER_PAGE, LATER_PAGE, "Escape")
        expect_day(user, "5 April")
        expect_focused_at(user, "Audit", "Camden", "15:30", "16:30")
    expect_stored(api, "Audit", **slot("Camden", "2026-04-05", "15:30", "16:30"))
    with api.fail(CHANGE, detail=REFUSAL), api.hold(CHANGE):
        user.keys(LATER_PAGE, "Enter")
        user.keys(LATER_PAGE, *[UP] * 30)
    expect_day(user, "5 April")
    expect_focused_at(user, "Audit", "Camden", "15:30", "16:30")
    user.wait(seconds=1)
    expect_in_view(user, "Audit")


@checkpoint
def leaving_keeps_page(user: User, api: Api) -> None:
    """Tab, a click, and a refusal that comes after them leave the calendar on its page."""
    add_booking(api, "Lunch", NORA, **slot("Spree", "2026-04-06", "12:00", "13:00"))
    focus(user, day_path("2026-04-05"), "Audit")
    user.keys(LATER_PAGE)
    user.keys("Tab")
    expect(booking(user, "Audit"), "the booking on the day that I left it").to_be_hidden()
    expect_day(user, "6 April")

    focus(user, day_path("2026-04-05"), "Audit")
    user.keys(LATER_PAGE)
    click_slot(user, "Thames", "14:00")
    dialogs.expect_form(user, "Thames", "2026-04-06", "14:00", "14:30")

    focus(user, day_path("2026-04-05"), "Audit")
    with api.fail(CHANGE, detail=REFUSAL), api.hold(CHANGE):
        user.keys(LATER_PAGE, "Enter")
        user.tab_to(booking(user, "Lunch"))
    expect_toast(user, REFUSAL)
    expect_day(user, "6 April")
    expect(booking(user, "Lunch"), "the booking that I went on to").to_be_focused()


@checkpoint
def follows_colleagues_move(user: User, api: Api) -> None:
    """When a colleague's move replaces my steps, the week view turns to their week and room."""
    add_booking(api, "Offsite", AMARA, **slot("Thames", "2026-04-08", "10:00", "11:00"))
    amara = second_user(user, AMARA, day_path("2026-04-08"))
    focus(user, week_path("Thames", "2026-04-08"), "Offsite")
    user.keys(LATER_PAGE, DOWN)
    expect(header(user, "Wed 15"), "the next week").to_be_shown()
    dialogs.open_edit(amara, "Offsite")
    dialogs.fill(amara, room="Spree")
    dialogs.save(amara)
    expect(user.text(MOVED)).to_be_shown()
    expect_focused_at(user, "Offsite", "Wed 8", "10:00", "11:00")


@checkpoint
def clear_of_notice(user: User, api: Api) -> None:
    """The booking stays in view when the page that it has turned to says that it failed to load."""
    focus(user, day_path("2026-04-01"), "Backup")
    with api.fail(LIST, detail=REFUSAL), api.hold(LIST):
        user.keys(DOWN, DOWN, LATER_PAGE)
    expect(user.text(REFUSAL)).to_be_shown()
    user.wait(seconds=1)
    expect_focused_at(user, "Backup", "Tegel", "23:00", "24:00")
    expect_in_view(user, "Backup")
