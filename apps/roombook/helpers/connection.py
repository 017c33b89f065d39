"""The live connection: its indicator, and breaking it."""

from collections.abc import Iterator
from contextlib import contextmanager

from judgefarm_kit import Api, User, expect

from .names import starting

SOCKET = "GET /api/live"
LONGEST_RETRY_SECONDS = 30


def expect_connection(user: User, state: str, seconds: float = 3) -> None:
    """The header says "Live", "Reconnecting" or the like."""
    indicator = user.role("banner").text(starting(state))
    expect(indicator, f'the connection status "{state}"', seconds=seconds).to_be_shown()


def expect_reconnected(user: User) -> None:
    expect_connection(user, "Live", LONGEST_RETRY_SECONDS + 5)


@contextmanager
def disconnected(api: Api) -> Iterator[None]:
    """Breaks every user's socket, and refuses new ones during the block. Requests still work."""
    with api.fail(SOCKET, status=0):
        api.disconnect(SOCKET)
        yield


def forget_events(api: Api) -> None:
    """Moves the log so far on that every page which catches up has to reload."""
    events = api.data["events"]
    seq = (events[-1]["seq"] if events else 0) + 1000
    booking = api.rows("bookings")[0]
    events[:] = [{"type": "booking.updated", "seq": seq, "actorId": 1, "booking": booking}]
