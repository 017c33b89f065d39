"""The people in the test, and what their pages say about each other."""

import re
from functools import lru_cache

from judgefarm_kit import Api, Box, Control, User, expect

from .helpers.accounts import is_noras, second_user
from .helpers.clipping import expect_uncut
from .helpers.connection import SOCKET, expect_reconnected
from .helpers.dialogs import dialog_button
from .helpers.grid import main
from .helpers.names import literal
from .helpers.sample import AMARA, NORA, PEOPLE

SENTENCE = re.compile(rf"({'|'.join(PEOPLE)})\s+is\s+(viewing|editing)", re.IGNORECASE)
MARK = "Being edited"
# A mark may sit on a booking's edge, or just beside it.
SLACK_PX = 4
SPARE_CONNECTIONS = 9000
COLLEAGUES = [name for name in PEOPLE if name != NORA]


@lru_cache(maxsize=1)
def colleague(user: User) -> User:
    """Returns Amara, who keeps one browser throughout."""
    return second_user(user, AMARA)


def seat(api: Api, name: str, title: str, activity: str) -> None:
    """Gives a person a booking to look at. Only pages that connect afterwards hear of it."""
    person = PEOPLE[name]
    entry = {"connectionId": SPARE_CONNECTIONS + person, "personId": person, "activity": activity}
    api.data["presence"].append({**entry, "bookingId": api.row("bookings", title=title)["id"]})


def unseat(api: Api) -> None:
    """Undoes `seat`, again without a message."""
    rows = api.data["presence"]
    rows[:] = [row for row in rows if row["connectionId"] < SPARE_CONNECTIONS]


def gather(user: User, api: Api, title: str, names: list[str]) -> None:
    """Seats just these people at a booking. Nora, who has it open, hears of it by reconnecting."""
    unseat(api)
    for name in names:
        seat(api, name, title, "viewing")
    api.disconnect(SOCKET, is_noras)
    expect_reconnected(user)
    expect_present(user, *(f"{name} is viewing" for name in names))


def booking(user: User, title: str) -> Control:
    """Finds a booking, whose name may start with the mark."""
    return main(user).button(re.compile(literal(title))).outside("dialog")


def view(user: User, title: str) -> None:
    user.press(booking(user, title))


def edit(user: User, title: str) -> None:
    view(user, title)
    user.press(dialog_button(user, "Edit"))


def close(*users: User) -> None:
    for user in users:
        user.press(dialog_button(user, "Close"))
        expect(user.dialog(), "the dialog after Close").to_be_hidden()


def expect_present(user: User, *sentences: str) -> None:
    """The open dialog has these sentences about people, once each, and no others."""

    def said() -> list[str]:
        found = SENTENCE.findall(" ".join(user.dialog().contents()))
        return sorted(f"{name.title()} is {activity.lower()}" for name, activity in found)

    expect(user.dialog(), "the booking’s dialog").to_be_shown()
    expect(said, "who the dialog says is there").to_equal(sorted(sentences))


def expect_all_in_view(user: User) -> None:
    """The sentence about each colleague can be read in full, without scrolling."""
    for name in COLLEAGUES:
        words = f"{name} is viewing"
        sentence = user.dialog().text(re.compile(r"\s*".join(words.split()), re.IGNORECASE))
        user.see(sentence, scroll=False)
        expect_uncut(sentence, words)


def _touches(a: Box, b: Box) -> bool:
    gaps = (a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom)
    return max(gaps) <= SLACK_PX


def expect_marked(user: User, title: str) -> None:
    """This booking, and no other, has a mark that can be read."""
    mark = main(user).text(MARK).outside("dialog")
    expect(mark, f'the mark "{MARK}"').to_have_count(1)
    user.see(mark)
    expect_uncut(mark, MARK)
    is_on_it = _touches(mark.box(), booking(user, title).box())
    expect(is_on_it, f'the mark is on "{title}"').to_be_true()


def expect_unmarked(user: User) -> None:
    expect(main(user).text(MARK).outside("dialog"), f'the mark "{MARK}"').to_be_hidden()
