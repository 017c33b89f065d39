import re
from contextlib import AbstractContextManager
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers import grid
from .helpers.accounts import keeping_settings
from .helpers.connection import SOCKET, disconnected, expect_connection, forget_events
from .helpers.grid import booking, day_path, expect_placed
from .helpers.names import starting, time_pattern
from .helpers.sample import FRIDAY, NEW_YORK, NORA, THURSDAY, slot
from .helpers.stored import LIST, add_booking, change_booking, log_event

# Each of the ticket's limits, with a second to spare.
NOTICE_SECONDS, RECOVERY_SECONDS = 31, 61
SLOW_ANSWER_SECONDS = 4.5
ANY_REQUEST = "* /api/**"


def silenced(api: Api) -> AbstractContextManager[object]:
    """Keeps back all that the server sends on the sockets that are open. New ones work."""
    old = api.requests(SOCKET)
    return api.hold(SOCKET, lambda request: any(request is each for each in old))


def attempts(api: Api) -> int:
    return len(api.requests(SOCKET))


def await_attempt(api: Api) -> None:
    before = attempts(api)
    expect(lambda: attempts(api) > before, "another attempt", seconds=RECOVERY_SECONDS).to_be_true()


def wait_until_second(user: User, api: Api, second: int) -> datetime:
    """Waits for that second of the next minute, and returns the time."""
    user.wait(seconds=60 + second - api.now().second)
    return api.now()


def notice(user: User) -> Control:
    return user.text("may be out of date")


def expect_last_updated(user: User, pattern: str) -> None:
    user.see(notice(user))
    user.see(user.text(re.compile(rf"Last updated\D{{1,6}}{pattern}", re.IGNORECASE)))


def expect_live(user: User) -> None:
    expect_connection(user, "Live", RECOVERY_SECONDS)
    expect(notice(user), 'the notice while the header says "Live"').to_be_hidden()


def expect_not_live(user: User, when: str) -> None:
    expect(user.role("banner").text(starting("Live")).shown(), f'"Live" {when}').to_be_false()
    expect(notice(user), f"the notice {when}").to_be_shown()


def expect_undisturbed(user: User, api: Api, attempts_before: int) -> None:
    """For two minutes, the page stays with the one connection that it has."""
    for seconds in (0.1, 10, 110):
        expect_connection(user, "Live", seconds=0)
        user.wait(seconds)
    expect(attempts(api) - attempts_before, "further attempts to connect").to_equal(0)
    expect(api.count("connections"), "the page’s open connections").to_equal(1)


def miss_very_much(api: Api, title: str, day: str, start: str, end: str) -> None:
    """Breaks the connection, and adds a booking that only loading everything again can find."""
    with disconnected(api):
        add_booking(api, title, NORA, **slot("Tegel", day, start, end))
        forget_events(api)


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
        user.press(user.button(starting("Reconnect now")))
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
