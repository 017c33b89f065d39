"""Ways for the network to fail, and what the page says about the changes that wait."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import Event

from judgefarm_kit import Api, Control, User, expect

from .helpers.connection import disconnected
from .helpers.grid import booking
from .helpers.names import literal, starting

WRITES = "POST|PATCH /api/bookings**"
# The ticket's minute, with a second to spare.
SENDING_SECONDS = 61
DISMISS = starting("Dismiss")


@contextmanager
def offline(api: Api) -> Iterator[None]:
    """Lets nothing through, and breaks the live connection."""
    with api.fail("* /api/**", status=0), disconnected(api):
        yield


def patchy(api: Api) -> AbstractContextManager[None]:
    """Lets everything through except changes to bookings."""
    return api.fail(WRITES, status=0)


@contextmanager
def swallowing(api: Api) -> Iterator[Callable[[], None]]:
    """Yields a function that lets new changes through. The earlier ones are never answered."""
    is_over = Event()
    with api.hold(WRITES, lambda _: not is_over.is_set()):
        yield is_over.set


def counter(user: User, count: str = r"[1-9]\d*") -> Control:
    return user.role("banner").text(re.compile(rf"(?<!\d){count}\s+changes? waiting", re.I))


def expect_waiting(user: User, count: int) -> None:
    expect(counter(user, str(count)), f"{count} waiting in the header").to_be_shown()


def is_marked(user: User, title: str) -> bool:
    """Returns whether "Waiting" is written on the booking, whichever element holds the word."""
    row = booking(user, title).closest("listitem")
    place = (row if row.shown() else booking(user, title)).box()
    words = (each.box() for each in user.role("main").text("Waiting").all() if each.shown())
    return any(
        place.left <= word.left + word.width / 2 <= place.right
        and place.top <= word.top + word.height / 2 <= place.bottom
        for word in words
    )


def expect_marked(user: User, title: str, *, marked: bool = True) -> None:
    user.see(booking(user, title))
    expect(lambda: is_marked(user, title), f'"Waiting" on "{title}"').to_equal(marked)


def refusal(user: User, title: str) -> Control:
    return user.text(re.compile(rf"{literal(title)}\W{{1,3}}was not saved", re.IGNORECASE))


def refusal_message(user: User, title: str) -> Control:
    """Finds the whole of the first message about a booking, with its reason and its button."""
    words = refusal(user, title).nth(0)
    return words if words.button(DISMISS).shown() else words.around(user.button(DISMISS))


def await_refusal(user: User, title: str) -> None:
    message = refusal(user, title)
    expect(message, f"the message about {title}", seconds=SENDING_SECONDS).to_be_shown()


def dismiss_in_dialog(user: User, title: str) -> None:
    """Dismisses the only message. A design may have an inert copy of it behind the dialog."""
    user.press(user.button(DISMISS))
    expect(refusal(user, title), f"the message about {title}, dismissed").to_be_hidden()


def await_sending(user: User) -> None:
    expect(counter(user), "the count of waiting changes", seconds=SENDING_SECONDS).to_be_hidden()
    # A design may count only the changes that have yet to be sent.
    user.wait(seconds=2)


def expect_all_saved(user: User) -> None:
    """Nothing waits any longer, and nothing is reported as refused."""
    await_sending(user)
    complaints = user.text(re.compile("was not (saved|changed)", re.IGNORECASE)).contents()
    expect(complaints, "messages about refused changes").to_be_empty()
