from datetime import timedelta
from zoneinfo import ZoneInfo

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers import dialogs, grid
from .helpers.accounts import keeping_settings
from .helpers.connection import SOCKET, disconnected, expect_connection
from .helpers.grid import booking, day_path, expect_placed
from .helpers.names import starting, time_pattern, time_range
from .helpers.sample import FRIDAY, NEW_YORK, NORA, THURSDAY, slot
from .helpers.stored import LIST, add_booking, change_booking, log_event
from .helpers.windows import DESKTOP, PHONE
from .trouble import (
    ANY_REQUEST,
    NOTICE_SECONDS,
    RECOVERY_SECONDS,
    SLOW_ANSWER_SECONDS,
    attempts,
    await_attempt,
    expect_last_updated,
    expect_live,
    expect_not_live,
    expect_notice_in_view,
    expect_notice_moves_nothing,
    expect_undisturbed,
    losing_lists,
    miss_change,
    miss_very_much,
    notice_showing,
    reconnect_button,
    says_live,
    silenced,
    wait_until_second,
)

NEXT_MONDAY = "2026-03-16"


@checkpoint
def silence_is_noticed(user: User, api: Api) -> None:
    """The header says "Reconnecting" within 30 seconds, whenever the connection goes silent."""
    user.open(day_path(THURSDAY))
    for seconds_of_work in (0, 37):
        expect_live(user)
        user.wait(seconds_of_work)
        with api.hold(SOCKET):
            expect_connection(user, "Reconnecting", NOTICE_SECONDS)
    expect_live(user)


@checkpoint
def quiet_connection_is_kept(user: User, api: Api) -> None:
    """A connection without news is kept, at a cost of at most one check in 10 seconds."""

    def sent() -> int:
        return len(api.messages(SOCKET)) + len(api.requests(ANY_REQUEST))

    before = sent()
    expect_undisturbed(user, api, attempts(api))
    expect(sent() - before, "messages and requests in two minutes").to_satisfy(
        lambda count: count <= 13, "one in 10 seconds at most"
    )


@checkpoint
def slow_server_is_given_time(user: User, api: Api) -> None:
    """Answers that take under 5 seconds end neither a connection nor an attempt to connect."""
    before = attempts(api)
    with user.settling(0.05):
        for _ in range(24):
            with silenced(api):
                user.wait(SLOW_ANSWER_SECONDS)
                expect_connection(user, "Live", seconds=0)
    expect(attempts(api) - before, "attempts to replace a slow connection").to_equal(0)

    with user.settling(0.05), api.hold(SOCKET):
        user.reload()
        expect(lambda: attempts(api) > before, "an attempt to connect").to_be_true()
        user.wait(SLOW_ANSWER_SECONDS - 0.5)
    expect_connection(user, "Live")
    expect(attempts(api) - before, "attempts to connect to a slow server").to_equal(1)


@checkpoint
def replaces_silent_connection(user: User, api: Api) -> None:
    """A new connection brings what was missed, and the old one's late end does not disturb it."""
    with silenced(api):
        moved = change_booking(api, "Data clinic", **slot("Tegel", THURSDAY, "13:00", "14:00"))
        log_event(api, moved)
        await_attempt(api)
        expect_live(user)
        expect_placed(user, "Data clinic", "Tegel", "13:00", "14:00")
        before = attempts(api)
    expect_undisturbed(user, api, before)


@checkpoint
def unanswered_attempts(user: User, api: Api) -> None:
    """Attempts without an answer are given up, with growing pauses, and leave nothing behind."""
    with api.hold(SOCKET) as held:
        user.wait(seconds=180)
        before = attempts(api)
        user.wait(seconds=180)
        expect(attempts(api) - before, "attempts in the second three minutes").to_satisfy(
            lambda count: 3 <= count <= 9, "between 3 and 9"
        )
        await_attempt(api)
        held.release(-1)
        expect_connection(user, "Live")
        before = attempts(api)
    expect_undisturbed(user, api, before)


@checkpoint
def notice_gives_last_update(user: User, api: Api) -> None:
    """Both pages say when the connection last worked, on my own clock, until it works again."""
    with keeping_settings(api, timeZone=NEW_YORK, clock="12h"):
        user.open(day_path(THURSDAY))
        # The last message falls into this minute, and noticing the silence into the next.
        silent_from = wait_until_second(user, api, 57).astimezone(ZoneInfo(NEW_YORK))
        time = rf"{silent_from.hour % 12 or 12}:{silent_from:%M}\s*{silent_from:%p}"
        with api.hold(SOCKET):
            expect_connection(user, "Reconnecting", NOTICE_SECONDS)
            expect_last_updated(user, time)
            user.wait(seconds=120)
            user.press(user.link(starting("My bookings")))
            expect_last_updated(user, time)
        expect_live(user)


@checkpoint
def first_connection_hangs(user: User, api: Api) -> None:
    """A first connection without an answer is shown with the time of loading, and replaced."""
    loaded = wait_until_second(user, api, 30)
    with api.hold(SOCKET) as held:
        user.open(day_path(THURSDAY))
        expect_connection(user, "Reconnecting", NOTICE_SECONDS)
        user.wait(seconds=60)
        expect_last_updated(user, time_pattern(f"{loaded:%H:%M}"))
        await_attempt(api)
        held.release(-1)
        expect_live(user)


@checkpoint
def reconnect_now(user: User, api: Api) -> None:
    """Reconnect now starts an attempt at once, in a pause or not, and one connection remains."""

    def press() -> None:
        before = attempts(api)
        user.press(reconnect_button(user))
        expect(attempts(api) - before, "the attempts that Reconnect now starts").to_equal(1)

    with disconnected(api):
        user.wait(seconds=70)
        await_attempt(api)
        user.wait(seconds=2)
    with api.hold(SOCKET) as held:
        press()
        user.wait(seconds=1)
        press()
        held.release(-1)
        expect_connection(user, "Live")
        before = attempts(api)
    expect_undisturbed(user, api, before)


@checkpoint
def live_only_when_caught_up(user: User, api: Api) -> None:
    """After a long break, "Live" waits for bookings that were loaded after the break."""
    with api.hold(LIST, reply_only=True) as held:
        user.press(user.button(starting("Next")))
        miss_very_much(api, "Fire drill", FRIDAY, "10:00", "11:00")
        user.wait(seconds=8)
        expect_not_live(user, "while the bookings are being loaded")
        held.release(0)
        expect_not_live(user, "after a late reply from before the break")
    expect_live(user)
    expect(booking(user, "Fire drill").shown(), 'the missed booking, once "Live"').to_be_true()


@checkpoint
def catching_up_fails(user: User, api: Api) -> None:
    """While the missed bookings cannot be loaded, no page with bookings is "Live". Later it is."""
    broken = wait_until_second(user, api, 40)
    with api.fail(LIST, status=0):
        miss_very_much(api, "First aid", FRIDAY, "12:00", "13:00")
        user.wait(seconds=70)
        expect_not_live(user, "while the bookings cannot be loaded")
        expect_last_updated(user, time_pattern(f"{broken:%H:%M}"))
        user.press(user.link(starting("My bookings")))
        expect_not_live(user, "in My bookings, while they cannot be loaded")
    expect_live(user)
    expect(booking(user, "First aid").shown(), 'the missed booking, once "Live"').to_be_true()


@checkpoint
def catching_up_hangs(user: User, api: Api) -> None:
    """The page catches up although its first request for the missed bookings is never answered."""
    recovery = api.now() + timedelta(seconds=8)
    with api.hold(LIST, lambda _: api.now() < recovery):
        miss_very_much(api, "Quiz night", FRIDAY, "18:00", "19:00")
        user.wait(seconds=8)
        expect_live(user)
        expect(booking(user, "Quiz night").shown(), 'the missed booking, once "Live"').to_be_true()


@checkpoint
def live_on_other_pages(user: User, api: Api) -> None:
    """The header returns to "Live" on a page without bookings, also if I go there meanwhile."""
    with api.fail(LIST, status=0):
        miss_very_much(api, "Stocktaking", FRIDAY, "16:00", "17:00")
        user.wait(seconds=8)
        user.press(user.link(starting("Rooms")))
    expect_live(user)
    miss_very_much(api, "Spring clean", FRIDAY, "17:00", "18:00")
    expect_live(user)


@checkpoint
def day_opened_during_break(user: User, api: Api) -> None:
    """A day that could not be loaded during the break has its bookings once the page is "Live"."""
    user.open(day_path(THURSDAY))
    with api.fail(ANY_REQUEST, status=0), disconnected(api):
        user.press(user.button(starting("Next")))
    expect_live(user)
    expect(booking(user, "Sprint retro").shown(), 'Friday’s booking, once "Live"').to_be_true()


@checkpoint
def lost_message(user: User, api: Api) -> None:
    """A change whose message was lost appears within a minute, whether or not others follow."""
    user.open(day_path(THURSDAY))
    log_event(
        api, add_booking(api, "Book club", NORA, **slot("Camden", THURSDAY, "11:00", "12:00"))
    )
    expect(booking(user, "Book club"), seconds=RECOVERY_SECONDS).to_be_shown()
    expect_live(user)

    with grid.moving(user, "Vendor call", "Thames", "13:30"):
        log_event(api, change_booking(api, "Mentoring", status="cancelled"), "cancelled")
    expect(booking(user, "Mentoring"), seconds=RECOVERY_SECONDS).to_be_hidden()
    expect_placed(user, "Vendor call", "Thames", "13:30", "14:30")
    expect_live(user)


@checkpoint
def loading_is_trouble_too(user: User, api: Api) -> None:
    """A day that fails or hangs on a working connection is noticed, and loads by itself later."""
    with api.fail(LIST, status=0):
        user.press(user.button(starting("Next")))
        expect_connection(user, "Reconnecting", NOTICE_SECONDS)
        expect_not_live(user, "while the day cannot be loaded")
    expect_live(user)
    expect(booking(user, "Sprint retro").shown(), 'Friday’s booking, once "Live"').to_be_true()
    add_booking(api, "Open day", NORA, **slot("Tegel", "2026-03-14", "11:00", "12:00"))
    with losing_lists(api) as recovery:
        user.press(user.button(starting("Next")))
        expect_connection(user, "Reconnecting", NOTICE_SECONDS)
        recovery.set()
        expect_live(user)
        expect(booking(user, "Open day").shown(), 'Saturday’s booking, once "Live"').to_be_true()


@checkpoint
def earlier_day_is_not_stale(user: User, api: Api) -> None:
    """Under "Live", a day or page from before a long break never shows a cancelled booking."""
    user.open(day_path(FRIDAY))
    for title, away, back in (
        ("Sprint retro", user.button(starting("Previous")), user.button(starting("Next"))),
        ("Focus time", user.link(starting("Rooms")), user.link(starting("My bookings"))),
    ):
        user.press(away)
        miss_change(api, title, status="cancelled")
        expect_live(user)
        with api.hold(LIST):
            user.press(back)
            is_stale = says_live(user) and booking(user, title).shown()
            expect(is_stale, f'the cancelled "{title}" under "Live"').to_be_false()
        expect_live(user)


@checkpoint
def open_details_catch_up(user: User, api: Api) -> None:
    """Open details stay open and are current once "Live", even if the booking has left the day."""
    user.open(day_path(THURSDAY))
    dialogs.open_details(user, "Roadmap sync")
    miss_change(api, "Roadmap sync", **slot("Thames", NEXT_MONDAY, "16:00", "17:00"))
    expect_live(user)
    expect(user.dialog(), "the details after catching up").to_be_shown()
    for text in ("16 March", time_range("16:00", "17:00")):
        expect(user.dialog().text(text), seconds=0).to_be_shown()
    expect(booking(user, "Roadmap sync"), "the booking on its old day").to_be_hidden()
    user.keys("Escape")


@checkpoint
def typing_survives(user: User, api: Api) -> None:
    """Catching up keeps the form, my text and the focus, even if the booking has left the day."""
    dialogs.open_edit(user, "Press training")
    dialogs.fill(user, notes="Bring a camera")
    miss_change(api, "Press training", **slot("Camden", NEXT_MONDAY, "14:00", "15:00"))
    expect_live(user)
    expect(user.dialog(), "the form after catching up").to_be_shown()
    expect(dialogs.field(user, "Notes")).to_have_value("Bring a camera")
    expect(dialogs.field(user, "Notes")).to_be_focused()


@checkpoint
def notice_moves_nothing(user: User, api: Api) -> None:
    """The notice's coming moves neither the calendar nor My bookings, also on a phone."""
    for size in (DESKTOP, PHONE):
        user.resize(*size)
        user.open(day_path(THURSDAY))
        new_booking = user.button(starting("New booking"))
        expect_notice_moves_nothing(user, api, new_booking, booking(user, "Legal briefing"))
        user.press(user.link(starting("My bookings")))
        search = user.field(starting("Search"))
        expect_notice_moves_nothing(user, api, search, booking(user, "Budget planning"))


@checkpoint
def notice_hides_nothing(user: User, api: Api) -> None:
    """With the notice, the header, the toolbar and the first and last bookings can be reached."""
    add_booking(api, "Night shift", NORA, **slot("Camden", THURSDAY, "00:00", "00:15"))
    add_booking(api, "Lights out", NORA, **slot("Camden", THURSDAY, "23:30", "23:45"))
    for size in (DESKTOP, PHONE):
        user.resize(*size)
        user.open(day_path(THURSDAY))
        with notice_showing(user, api):
            user.see(user.heading().containing("12 March"))
            for name in ("Sign out", "Today", "Next", "Week", "New booking"):
                user.reach(user.button(starting(name)))
            for title in ("Night shift", "Lights out"):
                user.reach(booking(user, title))
            user.press(user.link(starting("My bookings")))
            user.reach(user.field(starting("Search")))
            user.reach(booking(user, "Transatlantic weekly").nth(-1))


@checkpoint
def notice_stays_in_view(user: User, api: Api) -> None:
    """The notice is in view at both ends of both pages, also while a message has popped up."""
    for size, path in ((PHONE, "/"), (PHONE, "/bookings"), (DESKTOP, "/"), (DESKTOP, "/bookings")):
        user.resize(*size)
        user.open(path)
        with notice_showing(user, api), api.fail("DELETE /api/session", status=0):
            for pixels in (5000, -5000):
                user.wheel(pixels, over=grid.main(user))
                expect_notice_in_view(user)
            user.press(user.button(starting("Sign out")))
            user.see(user.text("cannot be reached"), scroll=False)
            expect_notice_in_view(user)
