from judgefarm_kit import Api, User, checkpoint, expect

from .helpers import dialogs
from .helpers.accounts import second_user
from .helpers.grid import booking, day_path, expect_placed, week_path
from .helpers.names import starting, time_range
from .helpers.sample import AMARA, FRIDAY, NORA, SHORT_DAY, THURSDAY, slot
from .helpers.stored import CHANGE, add_booking, expect_stored
from .helpers.toasts import expect_toast

UP, DOWN, LEFT, RIGHT = "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"
SHORTER, LONGER = f"Shift+{UP}", f"Shift+{DOWN}"
REFUSAL = "The server is busy"
MOVED = "was moved in the meantime"
FREE_DAY = "2026-03-19"


def focus(user: User, path: str, title: str) -> None:
    user.open(path)
    user.tab_to(booking(user, title))


def expect_focused_at(user: User, title: str, column: str, start: str, end: str) -> None:
    expect_placed(user, title, column, start, end)
    expect(booking(user, title), f'the booking "{title}"').to_be_focused()


def expect_in_view(user: User, title: str) -> None:
    user.see(booking(user, title), whole=True, scroll=False)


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
