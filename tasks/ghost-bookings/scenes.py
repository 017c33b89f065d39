"""Bookings to work with, changes by other people, and lists that come late."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from threading import Event

from judgefarm_kit import Api, Hold, User, expect

from .helpers.accounts import is_noras, second_user
from .helpers.connection import (
    LONGEST_RETRY_SECONDS,
    SOCKET,
    disconnected,
    expect_reconnected,
    forget_events,
)
from .helpers.grid import booking, day_path, expect_placed
from .helpers.sample import AMARA, NORA, PEOPLE, slot
from .helpers.stored import LIST, add_booking, change_booking, log_event

FAR_MONTH = "2026-09"
MOST_REPLIES = 8
# The ticket's minute, with a second to spare.
RECOVERY_SECONDS = 61
# Chrome reports a socket as closed after this long, if the other side does not answer its closing.
CLOSING_SECONDS = 20
SLOW_ANSWER_SECONDS, SLOW_SERVER_SECONDS, STEP_SECONDS = 90, 600, 5
# Returns the middle of the nearest vertical scrollbar around an element, or null.
SCROLLBAR = """(element) => {
  for (let pane = element.parentElement; pane; pane = pane.parentElement) {
    const width = pane.offsetWidth - pane.clientWidth - 2 * pane.clientLeft;
    if (width < 4 || pane.scrollHeight <= pane.clientHeight) continue;
    const { right, top, height } = pane.getBoundingClientRect();
    return [right - pane.clientLeft - width / 2, top + height / 2];
  }
  return null;
}"""


@lru_cache(maxsize=1)
def _colleague(user: User) -> User:
    return second_user(user, AMARA, "/rooms")


def amara_on(user: User, day: str) -> User:
    """Returns Amara, who keeps one browser throughout, with that day open."""
    amara = _colleague(user)
    amara.open(day_path(day))
    return amara


def thames(day: str, hour: int) -> dict[str, object]:
    return slot("Thames", day, f"{hour:02}:00", f"{hour + 1:02}:00")


def add_meetings(api: Api, day: str, *titles: str) -> None:
    """Stores Amara's meetings with Nora in Thames, an hour each, from 09:00 on."""
    for hour, title in enumerate(titles, 9):
        add_booking(api, title, AMARA, attendeeIds=[PEOPLE[NORA]], **thames(day, hour))


def open_day_with(user: User, api: Api, day: str, *titles: str) -> None:
    add_meetings(api, day, *titles)
    user.open(day_path(day))
    expect_shown(user, *titles)


def move_far_away(api: Api, title: str) -> None:
    """Moves a booking, without an event, to the same date and time in a month that nobody opens."""
    row = api.row("bookings", title=title)
    change_booking(api, title, **{key: FAR_MONTH + row[key][7:] for key in ("start", "end")})


def cancel_unheard(api: Api, title: str) -> None:
    log_event(api, change_booking(api, title, status="cancelled"), "cancelled")


def colleague_changes(user: User, api: Api, title: str, /, **fields: object) -> None:
    """Stores a change, which the page hears of after a moment's break."""
    kind = "cancelled" if fields.get("status") == "cancelled" else "updated"
    log_event(api, change_booking(api, title, **fields), kind)
    api.disconnect(SOCKET)
    expect_reconnected(user)


def expect_shown(user: User, *titles: str) -> None:
    for title in titles:
        expect(booking(user, title), f'the booking "{title}"').to_have_count(1)


def expect_gone(user: User, *titles: str) -> None:
    for title in titles:
        expect(booking(user, title), f'the booking "{title}"').to_be_hidden()


def press_scrollbar(user: User, title: str) -> None:
    """Clicks the scrollbar of the pane that holds the booking, if the browser draws one."""
    if spot := booking(user, title).read(SCROLLBAR):
        user.press_at(*spot)


def expect_focus_to_follow(user: User, api: Api, title: str, day: str) -> None:
    """A colleague moves the focused booking to another room, and it keeps the focus."""
    # The ticket leaves open whether my own last step took the focus away.
    if not booking(user, title).focused():
        user.tab_to(booking(user, title))
    colleague_changes(user, api, title, **slot("Camden", day, "11:00", "12:00"))
    expect_placed(user, title, "Camden", "11:00", "12:00")
    expect(booking(user, title)).to_be_focused()


def expect_recovery(user: User, title: str, seconds: float = RECOVERY_SECONDS) -> None:
    expect(booking(user, title), f'the cancelled "{title}"', seconds=seconds).to_be_hidden()


@contextmanager
def swallowing(api: Api, route: str) -> Iterator[Callable[[], None]]:
    """Yields a function that lets new requests through. Nothing comes of the earlier ones."""
    is_over = Event()
    with api.hold(route, lambda _: not is_over.is_set()):
        yield is_over.set


def outwait_dead_socket(user: User, api: Api, title: str) -> int:
    """Waits until the booking has gone, or Chrome would report the dead socket as closed.

    Returns the seconds that are left of the minute.
    """
    dead = api.row("connections", personId=PEOPLE[NORA])["id"]
    left, closing = RECOVERY_SECONDS, 0
    while left > 0 and closing < CLOSING_SECONDS and booking(user, title).shown():
        user.wait(seconds=1)
        left -= 1
        closing += not api.count("connections", id=dead)
    return left


def answer_slowly(user: User, held: Hold, title: str) -> None:
    """Delivers each reply a minute and a half after its request, until the booking has gone."""
    asked_at: list[int] = []
    for now in range(0, SLOW_SERVER_SECONDS, STEP_SECONDS):
        asked_at += [now] * (len(held.requests) - len(asked_at))
        while asked_at and now - asked_at[0] >= SLOW_ANSWER_SECONDS:
            asked_at.pop(0)
            held.release()
        if not booking(user, title).shown():
            return
        user.wait(STEP_SECONDS)


@contextmanager
def long_break(api: Api) -> Iterator[None]:
    """The changes in the block are made during a break that the event log does not cover."""
    with disconnected(api):
        yield
        forget_events(api)
    # The header may wait for the lists before it says "Live".
    expect(
        lambda: api.count("connections", personId=PEOPLE[NORA]) > 0,
        "Nora’s page has connected again",
        seconds=LONGEST_RETRY_SECONDS + 5,
    ).to_be_true()


def late_lists(api: Api) -> AbstractContextManager[Hold]:
    """The server writes each of Nora's lists at once, but they are slow to reach her."""
    return api.hold(LIST, is_noras, reply_only=True)


def answer_newest_first(user: User, held: Hold, *leaving: str) -> None:
    """Delivers the late replies in reverse. Once one of `leaving` has gone, it must stay away."""
    for _ in range(MOST_REPLIES):
        if not held.requests:
            return
        gone = [title for title in leaving if not booking(user, title).shown()]
        held.release(-1)
        back = [title for title in gone if booking(user, title).shown()]
        expect(back, "the bookings that a late reply has brought back").to_be_empty()
