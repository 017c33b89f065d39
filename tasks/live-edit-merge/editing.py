"""One booking that is open in the edit form, and what a colleague does to it meanwhile."""

from collections.abc import Iterator
from contextlib import contextmanager

from judgefarm_kit import Api, Control, User, expect

from .helpers import dialogs
from .helpers.connection import SOCKET, disconnected, expect_reconnected, forget_events
from .helpers.grid import day_path, middle
from .helpers.names import starting
from .helpers.sample import AMARA, FELIX, NORA, PEOPLE, slot
from .helpers.stored import CHANGE, add_booking, log_event

DAY, OTHER_DAY = "2026-03-19", "2026-03-20"
TITLE, NOTES = "Kickoff", "Agenda"
PARTS = ("title", "room", "time", "notes")
TOLERANCE_PX = 3


class Editing:
    """Stores a fresh booking of Amara's, and opens its edit form."""

    def __init__(self, user: User, api: Api, *, is_open: bool = True) -> None:
        self._user, self._api = user, api
        api.data["bookings"].clear()
        place = slot("Thames", DAY, "10:00", "11:00")
        self._row = add_booking(
            api, TITLE, AMARA, notes=NOTES, attendeeIds=[PEOPLE[FELIX]], **place
        )
        user.open(day_path(DAY))
        if is_open:
            dialogs.open_edit(user, TITLE)

    def change_unheard(self, **fields: object) -> None:
        """Stores a colleague's change, which has yet to reach the page."""
        self._row.update(fields, version=self._row["version"] + 1)

    def change(self, **fields: object) -> None:
        """Stores a colleague's change, which the page hears of after a moment's break."""
        self.change_unheard(**fields)
        is_cancelled = self._row["status"] == "cancelled"
        log_event(self._api, self._row, "cancelled" if is_cancelled else "updated")
        self._api.disconnect(SOCKET)
        expect_reconnected(self._user)

    def change_during_long_break(self, **fields: object) -> None:
        """Stores a colleague's change during a break whose events the server no longer has."""
        with disconnected(self._api):
            self.change_unheard(**fields)
            forget_events(self._api)
        expect_reconnected(self._user)

    def save_without_answer(self, **fields: object) -> None:
        """Presses Save. The server stores these fields, and the page hears nothing of it."""
        with self._api.fail(CHANGE, status=0), self._api.hold(CHANGE):
            self._user.press(dialogs.save_button(self._user))
            self.change_unheard(**fields)
            log_event(self._api, self._row)
            self._api.data["events"][-1]["actorId"] = PEOPLE[NORA]


@contextmanager
def slow_save(user: User, api: Api) -> Iterator[None]:
    """Presses Save. After the block, the page gets the save's event and then its reply."""
    with api.hold(CHANGE, reply_only=True), api.hold(SOCKET):
        user.press(dialogs.save_button(user))
        yield


@contextmanager
def staying_put(user: User, label: str) -> Iterator[None]:
    """Clicks into a field, which must keep its focus and its place in sight through the block."""
    field = dialogs.field(user, label)
    user.press(field)
    before = field.box().top
    yield
    expect(
        lambda: round(field.box().top - before), f"the pixels that {label} has moved"
    ).to_satisfy(lambda distance: abs(distance) <= TOLERANCE_PX, "none")
    expect(field).to_be_focused()
    user.see(field, scroll=False)


def click_save(user: User) -> None:
    """Clicks Save, even if it is marked as unavailable."""
    user.see(dialogs.save_button(user))
    user.press_at(*middle(dialogs.save_button(user)))


def expect_revealed(user: User, part: str, value: str) -> None:
    expect(keep_mine(user, part)).to_be_focused()
    user.see(user.dialog().text(value), scroll=False)
    user.reach(keep_mine(user, part), whole=True, scroll=False)
    user.reach(use_theirs(user, part), whole=True, scroll=False)


def keep_mine(user: User, part: str) -> Control:
    return user.dialog().button(starting(f"Keep my {part}"))


def use_theirs(user: User, part: str) -> Control:
    return user.dialog().button(starting(f"Use their {part}"))


def expect_conflicts(user: User, *parts: str) -> None:
    def offered() -> list[str]:
        return [p for p in PARTS if keep_mine(user, p).or_(use_theirs(user, p)).shown()]

    expect(offered, "the parts with a conflict").to_equal(list(parts))


def expect_value(user: User, label: str, value: str) -> None:
    expect(dialogs.field(user, label), f"the field {label}").to_have_value(value)


def expect_attendees(user: User, *names: str) -> None:
    def ticked() -> set[str]:
        boxes = {name: user.dialog().checkbox(starting(name)) for name in PEOPLE if name != AMARA}
        return {name for name, box in boxes.items() if box.checked()}

    expect(ticked, "the ticked attendees").to_equal(set(names))
