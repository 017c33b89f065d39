"""Ways to disturb the connection, and what the page says about it."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from threading import Event

from judgefarm_kit import Api, Control, User, expect

from .helpers.connection import SOCKET, disconnected, expect_connection, forget_events
from .helpers.names import starting
from .helpers.sample import NORA, slot
from .helpers.stored import LIST, add_booking, change_booking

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


def reconnect_button(user: User) -> Control:
    return user.button(starting("Reconnect now"))


def says_live(user: User) -> bool:
    return user.role("banner").text(starting("Live")).shown()


def expect_last_updated(user: User, pattern: str) -> None:
    user.see(notice(user))
    user.see(user.text(re.compile(rf"Last updated\D{{1,6}}{pattern}", re.IGNORECASE)))


def expect_live(user: User) -> None:
    expect_connection(user, "Live", RECOVERY_SECONDS)
    expect(notice(user), 'the notice while the header says "Live"').to_be_hidden()


def expect_not_live(user: User, when: str) -> None:
    expect(says_live(user), f'"Live" {when}').to_be_false()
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


def miss_change(api: Api, title: str, **fields: object) -> None:
    """Breaks the connection, and changes a booking so that only loading it again can tell."""
    with disconnected(api):
        change_booking(api, title, **fields)
        forget_events(api)


@contextmanager
def losing_lists(api: Api) -> Iterator[Event]:
    """Leaves requests for bookings unanswered. Once the event is set, new ones work."""
    recovery = Event()
    with api.hold(LIST, lambda _: not recovery.is_set()):
        yield recovery


@contextmanager
def notice_showing(user: User, api: Api) -> Iterator[None]:
    with disconnected(api):
        expect(notice(user), "the notice", seconds=NOTICE_SECONDS).to_be_shown()
        yield
    expect_live(user)


def expect_notice_moves_nothing(user: User, api: Api, *controls: Control) -> None:
    boxes = [control.box() for control in controls]
    with notice_showing(user, api):
        for control, before in zip(controls, boxes, strict=True):
            after = control.box()
            distance = max(abs(after.left - before.left), abs(after.top - before.top))
            expect(distance, f"the pixels by which {control} has moved").to_satisfy(
                lambda pixels: pixels <= 1, "none"
            )


def expect_notice_in_view(user: User) -> None:
    user.see(notice(user), whole=True, scroll=False)
    user.reach(reconnect_button(user), whole=True, scroll=False)
