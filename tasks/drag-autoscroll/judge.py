from collections.abc import Callable

from judgefarm_kit import Api, User, checkpoint, expect

from .edges import (
    AT_EDGE_PX,
    CLEAR_PX,
    carrying_away,
    column_x,
    expect_column,
    expect_preview_at,
    expect_readable,
    expect_still,
    holding,
    point_at,
    preview,
    previewed,
    scrolled,
    selecting,
    visible_slots,
)
from .helpers import dialogs, grid
from .helpers.grid import day_path, week_path
from .helpers.names import starting
from .helpers.sample import FRIDAY, NORA, ROOMS, THURSDAY, slot
from .helpers.stored import CHANGE, LIST, add_booking, expect_stored
from .helpers.toasts import expect_toast

SLOWEST, FASTEST = 120, 480
# At the slowest speed, this is enough to reach either end of the day.
TO_THE_END_SECONDS = 4.5
WHOLE_DAY_SECONDS = 13
LOW_DAY = "2026-04-02"
REFUSAL = "The server is busy"


@checkpoint
def scrolls_while_resting(user: User) -> None:
    """A booking that rests at the lower edge scrolls the grid steadily, until it leaves."""
    user.open(day_path(THURSDAY))
    view, x = visible_slots(user), column_x(user, "Camden")
    with holding(user, "Press training"):
        point_at(user, x, view.bottom - AT_EDGE_PX, seconds=0.1)
        before = scrolled(user)
        user.wait(seconds=0.5)
        expect((scrolled(user) - before) * 2, "the pixels scrolled in a second").to_satisfy(
            lambda speed: SLOWEST * 0.85 <= speed <= FASTEST * 1.15, f"{SLOWEST} to {FASTEST}"
        )
        point_at(user, x, view.bottom - CLEAR_PX, seconds=0.1)
        expect_still(user, "away from the edge")
        user.keys("Escape")


@checkpoint
def moves_to_early_morning(user: User, api: Api) -> None:
    """Under the headings the grid scrolls up, the preview follows, and the drop stores it."""
    user.open(day_path(THURSDAY))
    x, y = column_x(user, "Camden"), visible_slots(user).top + AT_EDGE_PX
    with holding(user, "Press training"):
        point_at(user, x, y, seconds=0.6)
        expect_preview_at(user, y, minutes=30)
        user.wait(seconds=TO_THE_END_SECONDS)
        start, end = previewed(user)
        expect(start, "the preview’s start at the top of the day").to_match("00:(00|15)")
    expect_stored(api, "Press training", **slot("Camden", THURSDAY, start, end))


@checkpoint
def resizes_and_selects(user: User, api: Api) -> None:
    """Resizing and selecting scroll too, also with the pointer beyond the edge."""
    user.open(day_path(FRIDAY))
    view, x = visible_slots(user), column_x(user, "Camden")
    with holding(user, "Payroll questions", by_end=True):
        point_at(user, x, view.bottom + 8, seconds=TO_THE_END_SECONDS)
        point_at(user, x, view.bottom - 120, seconds=0.2)
        start, end = previewed(user)
        expect(end, "the preview’s end, two hours above the end of the day").to_match("22:(00|15)")
    expect_stored(api, "Payroll questions", **slot("Camden", FRIDAY, "13:00", end))
    user.open(day_path(FRIDAY))
    with selecting(user, "Tegel", "11:00"):
        point_at(user, column_x(user, "Tegel"), view.top - 80, seconds=TO_THE_END_SECONDS)
        start, end = previewed(user)
        expect(start, "the selection’s start at the top of the day").to_match("00:00")
    dialogs.expect_form(user, "Tegel", FRIDAY, start, "11:15")


@checkpoint
def scrolls_only_while_dragging(user: User, api: Api) -> None:
    """A press at the edge scrolls nothing, and letting go there stops the scrolling."""
    add_booking(api, "Stand-up", NORA, **slot("Tegel", "2026-03-19", "10:00", "11:00"))
    user.open(day_path("2026-03-19"))
    x, y = column_x(user, "Tegel"), visible_slots(user).top + AT_EDGE_PX
    before = scrolled(user)
    user.press_at(x, y)
    expect(round(scrolled(user) - before), "the pixels scrolled by a click").to_equal(0)
    user.keys("Escape")
    with user.settling(0.1), holding(user, "Stand-up"):
        point_at(user, x, y, seconds=0.2)
    expect_still(user, "after the drop")


@checkpoint
def preview_follows_wheel(user: User, api: Api) -> None:
    """Turning the wheel during a drag moves the preview, and the drop stores what it shows."""
    user.open(day_path(THURSDAY))
    with holding(user, "Vendor call"):
        # The wheel is turned over the middle of the window.
        user.wheel(240)
        expect_preview_at(user, 400)
        start, end = previewed(user)
    expect_stored(api, "Vendor call", **slot("Spree", THURSDAY, start, end))


@checkpoint
def turns_each_second(user: User, api: Api) -> None:
    """The week turns after each full second at a side, even while bookings are slow to load."""
    user.open(week_path("Thames", THURSDAY))
    view, y = visible_slots(user), grid.height_of(user, "13:00")
    with holding(user, "Roadmap sync"), api.hold(LIST):
        for _ in range(2):
            point_at(user, view.right - AT_EDGE_PX, y, seconds=0.7)
            point_at(user, view.right - CLEAR_PX, y, seconds=0.6)
        expect_column(user, "Mon 9")
        point_at(user, view.right - AT_EDGE_PX, y, seconds=0.7)
        # A hand is never quite still.
        point_at(user, view.right - AT_EDGE_PX + 2, y + 2, seconds=0.8)
        expect_column(user, "Mon 16")
        user.wait(seconds=1)
        expect_column(user, "Mon 23")
        point_at(user, view.left + AT_EDGE_PX, y, seconds=1.5)
        expect_column(user, "Mon 16")
        user.keys("Escape")


@checkpoint
def drops_in_another_week(user: User, api: Api) -> None:
    """A booking that is let go at the side lands in the week on show, across a clock change."""
    user.open(week_path("Thames", THURSDAY))
    x, y = visible_slots(user).right - AT_EDGE_PX, grid.height_of(user, "13:00")
    with holding(user, "Sprint retro"):
        point_at(user, x, y + grid.MOVE_GRIP_PX, seconds=2.5)
        expect(preview(user), "the preview in the new week", seconds=0).to_be_shown()
    expect_stored(api, "Sprint retro", **slot("Thames", "2026-03-29", "13:00", "14:00"))
    user.wait(seconds=2)
    grid.expect_placed(user, "Sprint retro", "Sun 29", "13:00", "14:00")
    expect(user.dialog(), "dialogs after the drop").to_be_hidden()


@checkpoint
def back_is_one_step(user: User) -> None:
    """After a drag that turned two weeks, one Back returns to the week in which it began."""
    user.back()
    expect(grid.header(user, "Mon 9"), "the week in which the drag began").to_be_shown()


@checkpoint
def escape_puts_view_back(user: User, api: Api) -> None:
    """Escape restores the week and the scroll position, and nothing more happens after it."""
    user.open(week_path("Thames", THURSDAY))
    view, before, sent = visible_slots(user), scrolled(user), len(api.requests(CHANGE))
    with holding(user, "Legal briefing"):
        point_at(user, view.right - CLEAR_PX, view.bottom - AT_EDGE_PX, seconds=0.6)
        point_at(user, view.right - AT_EDGE_PX, view.bottom - CLEAR_PX, seconds=2.5)
        user.keys("Escape")
        point_at(user, view.right - AT_EDGE_PX, view.bottom - AT_EDGE_PX, seconds=1.5)
    expect_column(user, "Mon 9")
    expect(round(scrolled(user) - before), "the pixels scrolled after Escape").to_equal(0)
    expect(len(api.requests(CHANGE)) - sent, "the changes sent to the server").to_equal(0)
    expect(user.dialog(), "dialogs after Escape").to_be_hidden()


@checkpoint
def only_moves_turn_weeks(user: User) -> None:
    """Resizing and selecting do not turn the week, and the day view keeps its day."""
    user.open(week_path("Thames", THURSDAY))
    x, y = visible_slots(user).right - AT_EDGE_PX, grid.height_of(user, "13:00")
    with holding(user, "Legal briefing", by_end=True):
        point_at(user, x, y, seconds=1.5)
        expect_column(user, "Mon 9")
        user.keys("Escape")
    with selecting(user, "Sat", "11:00"):
        point_at(user, x, y, seconds=1.5)
        expect_column(user, "Mon 9")
        user.keys("Escape")
    user.open(day_path(THURSDAY))
    with holding(user, "Legal briefing"):
        point_at(user, x, y, seconds=1.5)
        expect(user.heading().containing("12 March")).to_be_shown()
        user.keys("Escape")


@checkpoint
def scrolls_sideways(user: User, api: Api) -> None:
    """In a narrow window, a booking reaches the columns beyond either side."""
    day = "2026-03-20"
    add_booking(api, "Handover", NORA, **slot("Thames", day, "13:00", "14:00"))
    user.resize(480, 800)
    user.open(day_path(day))
    view, y = visible_slots(user), grid.height_of(user, "13:00") + grid.MOVE_GRIP_PX
    for x, room in ((view.right - AT_EDGE_PX, "Hudson"), (view.left + AT_EDGE_PX, "Thames")):
        with holding(user, "Handover"):
            point_at(user, x, y, seconds=3.5)
        expect_stored(api, "Handover", **slot(room, day, "13:00", "14:00"))


@checkpoint
def scrolls_before_turning(user: User, api: Api) -> None:
    """In a narrow window, the week turns only a second after its last day has scrolled in."""
    add_booking(api, "Planning", NORA, **slot("Tegel", "2026-03-16", "12:00", "13:00"))
    user.open(week_path("Tegel", "2026-03-16"))
    view, y = visible_slots(user), grid.height_of(user, "13:00")
    with holding(user, "Planning"):
        point_at(user, view.right - AT_EDGE_PX, y, seconds=0.1)
        before = None
        for _ in range(30):
            expect_column(user, "Sun 22")
            if (place := column_x(user, "Sun 22")) == before:
                break
            before = place
            user.wait(seconds=0.25)
        expect(place, "the middle of Sunday").to_satisfy(lambda x: x < view.right, "in view")
        expect(grid.header(user, "Sun 29"), "the next week", seconds=1.25).to_be_shown()
        user.keys("Escape")


@checkpoint
def beyond_counts_as_edge(user: User, api: Api) -> None:
    """Over the headings or the hours, the pointer picks the nearest slot that can be seen."""
    add_booking(api, "Briefing", NORA, **slot("Thames", "2026-04-01", "12:00", "13:00"))
    user.resize(480, 800)
    user.open(day_path("2026-04-01"))
    with holding(user, "Briefing"):
        view = visible_slots(user)
        point_at(user, view.left + view.width / 2, view.top - 100, seconds=0.3)
        expect_preview_at(user, view.top, minutes=40)
        point_at(user, view.right - AT_EDGE_PX, view.top + 200, seconds=3.5)
        width = column_x(user, "Tegel") - column_x(user, "Spree")
        point_at(user, view.left - 70, view.top + 200, seconds=0.05)
        # Lets go while the pointer is over the part of Thames that the hours hide.
        for _ in range(80):
            if column_x(user, "Camden") - width / 2 > view.left - 55:
                break
            user.wait(seconds=0.05)
    expect_stored(api, "Briefing", roomId=ROOMS["Camden"])


@checkpoint
def times_stay_readable(user: User) -> None:
    """The times can be read while the preview's top, its side or all of it is out of view."""
    user.open(day_path(FRIDAY))
    with holding(user, "Brand refresh", by_end=True):
        view = visible_slots(user)
        point_at(user, view.left + 150, view.bottom - AT_EDGE_PX, seconds=TO_THE_END_SECONDS)
        expect_readable(user, "at the end of a long resize")
        user.keys("Escape")
    with holding(user, "Brand refresh"):
        for x, y, where in (
            (view.right + 8, view.bottom + 8, "lower right"),
            (view.left - 60, view.top - 40, "upper left"),
        ):
            point_at(user, x, y, seconds=0.15)
            for _ in range(3):
                expect_readable(user, f"beyond the {where} corner")
                user.wait(seconds=0.15)
        user.keys("Escape")


@checkpoint
def times_clear_of_messages(user: User, api: Api) -> None:
    """The message about a refused drag does not cover the times of the next one."""
    user.resize(1280, 800)
    user.open(day_path(FRIDAY))
    view = visible_slots(user)
    with api.fail(CHANGE, detail=REFUSAL):
        grid.move(user, "Brand refresh", "Thames", "12:00")
    expect_toast(user, REFUSAL)
    with user.settling(0.1), holding(user, "Brand refresh"):
        for above in (40, 20, 2):
            point_at(user, column_x(user, "Hudson"), view.bottom - above, seconds=0.2)
            expect_readable(user, "beside a message")
        user.keys("Escape")


@checkpoint
def preview_follows_layout(user: User, api: Api) -> None:
    """The preview stays with the pointer when a failed load pushes the grid down."""
    user.open(week_path("Thames", THURSDAY))
    view, y = visible_slots(user), grid.height_of(user, "13:00")
    with holding(user, "Roadmap sync"):
        with api.fail(LIST, detail=REFUSAL), api.hold(LIST):
            point_at(user, view.right - AT_EDGE_PX, y, seconds=1.5)
            point_at(user, view.right - CLEAR_PX, y, seconds=0.2)
        user.wait(seconds=1)
        expect_column(user, "Mon 16")
        expect_preview_at(user, y - grid.MOVE_GRIP_PX)
        user.keys("Escape")


@checkpoint
def refusal_puts_view_back(user: User, api: Api) -> None:
    """A refused drop restores the week and the scroll position, also if the pointer has moved."""
    user.open(week_path("Thames", THURSDAY))
    before = scrolled(user)
    with api.fail(CHANGE, detail=REFUSAL), api.hold(CHANGE):
        with carrying_away(user, "Roadmap sync"):
            pass
        point_at(user, 600, 400, seconds=2)
    expect_toast(user, REFUSAL)
    expect(grid.header(user, "Mon 9"), "the week in which the drag began").to_be_shown()
    expect(lambda: round(scrolled(user) - before), "the pixels scrolled since then").to_equal(0)
    grid.expect_placed(user, "Roadmap sync", "Thu", "09:00", "10:00")


@checkpoint
def late_refusal_leaves_view(user: User, api: Api) -> None:
    """A refusal leaves the calendar alone after opening a form, scrolling or going Back."""
    cases: tuple[tuple[Callable[[], object], str], ...] = (
        (lambda: dialogs.open_new(user), "Mon 23"),
        (lambda: user.wheel(120), "Mon 23"),
        (user.back, "Mon 9"),
    )
    for go_on, monday in cases:
        user.open(week_path("Thames", "2026-03-05"))
        user.press(user.button(starting("Next week")))
        with api.fail(CHANGE, detail=REFUSAL), api.hold(CHANGE):
            with carrying_away(user, "Roadmap sync"):
                pass
            go_on()
            before = (scrolled(user), user.dialog().count())
        user.wait(seconds=2)
        after = (scrolled(user), user.dialog().count())
        expect(after, "the scroll position and the number of dialogs").to_equal(before)
        user.keys("Escape")
        expect_column(user, monday)


@checkpoint
def no_trace_in_history(user: User, api: Api) -> None:
    """After Escape and after a refusal, one Back leads to the page from before the drag."""
    for escapes in (True, False):
        user.open(week_path("Thames", "2026-03-05"))
        user.press(user.button(starting("Next week")))
        with api.fail(CHANGE, detail=REFUSAL), carrying_away(user, "Roadmap sync"):
            if escapes:
                user.keys("Escape")
        expect(grid.header(user, "Mon 9"), "the week in which the drag began").to_be_shown()
        user.back()
        expect(grid.header(user, "Mon 2"), "the week before it, after Back").to_be_shown()


@checkpoint
def low_window(user: User, api: Api) -> None:
    """In a window so low that the page scrolls, one drag brings each end of the day into view."""
    add_booking(api, "Breakfast", NORA, **slot("Spree", LOW_DAY, "08:15", "08:45"))
    user.resize(1280, 290)
    user.open(day_path(LOW_DAY))
    x, page = column_x(user, "Spree"), grid.main(user).box()
    with holding(user, "Breakfast"):
        for y, time in ((page.bottom - AT_EDGE_PX, "24:00"), (page.top + AT_EDGE_PX, "00:00")):
            point_at(user, x, y, seconds=WHOLE_DAY_SECONDS)
            view, height = visible_slots(user), grid.height_of(user, time)
            hidden = max(view.top - height, height - view.bottom)
            expect(hidden, f"the pixels by which {time} is out of view").to_satisfy(
                lambda pixels: pixels <= grid.TOLERANCE_PX, "none"
            )
        user.keys("Escape")


@checkpoint
def escape_in_low_window(user: User) -> None:
    """In such a window, Escape puts the page back as well as the grid."""
    user.open(day_path(LOW_DAY))
    user.see(grid.booking(user, "Breakfast"), whole=True)
    before, bottom = scrolled(user), grid.main(user).box().bottom
    with holding(user, "Breakfast"):
        point_at(user, column_x(user, "Spree"), bottom - AT_EDGE_PX, seconds=WHOLE_DAY_SECONDS)
        user.keys("Escape")
    expect(round(scrolled(user) - before), "the pixels scrolled after Escape").to_equal(0)
