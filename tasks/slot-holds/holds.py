"""Holds, as the server stores them and as the grid draws them."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta

from judgefarm_kit import Api, Control, Hold, User, expect

from .helpers import grid
from .helpers.clipping import expect_uncut
from .helpers.connection import disconnected
from .helpers.sample import NORA, PEOPLE

Slot = dict[str, object]

HOLDING = "POST|PUT|DELETE /api/holds**"
PLACING = "POST /api/holds"
# The ticket's minute, and a little for the requests.
A_MINUTE = 65
MOST_ANSWERS = 10
# The words may lie anywhere inside the element that covers the slot.
OUTLINES = """e => {
  const outlines = [];
  for (; e; e = e.parentElement) {
    const { left, right, top, bottom } = e.getBoundingClientRect();
    outlines.push([left, right, top, bottom]);
  }
  return outlines;
}"""


def held_slots(api: Api, name: str = NORA) -> list[Slot]:
    rows = sorted(api.rows("holds", personId=PEOPLE[name]), key=lambda row: row["start"])
    return [{key: row[key] for key in ("roomId", "start", "end")} for row in rows]


def expect_held(api: Api, *slots: Slot, name: str = NORA, seconds: float = 3) -> None:
    """The person holds these slots, earliest first, and no others."""
    what = f"the slots held for {name}"
    expect(lambda: held_slots(api, name), what, seconds=seconds).to_equal(list(slots))


def only_hold(api: Api, id: int, name: str, place: Slot) -> None:
    """Makes this the server's one hold. Only pages that connect afterwards hear of it."""
    expiry = f"{api.now() + timedelta(seconds=120):%Y-%m-%dT%H:%M:%SZ}"
    api.data["holds"][:] = [{"id": id, "personId": PEOPLE[name], "expiresAt": expiry, **place}]


def losing_next_reply(api: Api) -> AbstractContextManager[Hold]:
    """The server places the next hold that it is asked for, but its reply does not arrive."""
    before = len(api.requests(PLACING))
    return api.hold(PLACING, lambda _: len(api.requests(PLACING)) == before + 1, reply_only=True)


def answer_newest_first(slow: Hold) -> None:
    """Answers the waiting requests, and those that follow from them, always taking the newest."""
    for _ in range(MOST_ANSWERS):
        if slow.requests:
            slow.release(-1)


@contextmanager
def offline(api: Api) -> Iterator[None]:
    with disconnected(api), api.fail("* /api/**", status=0):
        yield


def drawn(user: User, name: str) -> Control:
    words = re.compile(r"\s*".join(["Held", "by", *name.split()]), re.IGNORECASE)
    return grid.main(user).text(words).outside("dialog")


def expect_drawn(
    user: User, name: str, column: str, start: str, end: str, seconds: float = 3
) -> None:
    """One hold of that person is drawn, in the column from `start` to `end`."""
    wanted = f"in the column {column}, from {start} to {end}"

    def place() -> str:
        if (count := drawn(user, name).count()) != 1:
            return f"{count} times"
        top, bottom = grid.height_of(user, start), grid.height_of(user, end)
        centre = grid.middle(grid.header(user, column))[0]
        for left, right, upper, lower in drawn(user, name).read(OUTLINES):
            error = max(abs(upper - top), abs(lower - bottom))
            if left <= centre <= right and error <= grid.TOLERANCE_PX:
                return wanted
        return "somewhere else"

    expect(place, f'where "Held by {name}" is drawn', seconds=seconds).to_equal(wanted)


def expect_readable(user: User, name: str) -> None:
    user.see(drawn(user, name))
    expect_uncut(drawn(user, name), f"Held by {name}")
