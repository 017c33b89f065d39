"""One booking that is open in the edit form, and what a colleague does to it meanwhile."""

from judgefarm_kit import Api, Control, User, expect

from .helpers import dialogs
from .helpers.connection import SOCKET, disconnected, expect_reconnected, forget_events
from .helpers.grid import day_path
from .helpers.names import starting
from .helpers.sample import AMARA, FELIX, PEOPLE, slot
from .helpers.stored import add_booking, log_event

DAY, OTHER_DAY = "2026-03-19", "2026-03-20"
TITLE, NOTES = "Kickoff", "Agenda"
PARTS = ("title", "room", "time", "notes")


class Editing:
    """Stores a fresh booking of Amara's, and opens its edit form."""

    def __init__(self, user: User, api: Api) -> None:
        self._user, self._api = user, api
        api.data["bookings"].clear()
        place = slot("Thames", DAY, "10:00", "11:00")
        self._row = add_booking(
            api, TITLE, AMARA, notes=NOTES, attendeeIds=[PEOPLE[FELIX]], **place
        )
        user.open(day_path(DAY))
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
