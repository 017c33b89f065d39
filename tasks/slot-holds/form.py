"""The New booking form, and what it says about its slot."""

import re

from judgefarm_kit import Api, Control, User, expect

from .helpers import grid
from .helpers.dialogs import dialog_button
from .helpers.sample import THURSDAY, slot
from .holds import Slot, held_slots

BOOKED, HELD = "already booked", "is booking that time"


def open_form(user: User, room: str, start: str, end: str) -> Slot:
    """Opens the form from Thursday's grid, and returns the slot that it shows."""
    grid.select_slots(user, room, start, end)
    # A solution may wait a moment before it asks for the hold.
    user.wait(seconds=2)
    return slot(room, THURSDAY, start, end)


def discard(user: User) -> None:
    user.press(dialog_button(user, "Discard"))


def reason(user: User) -> Control:
    return user.dialog().text(re.compile(f"{BOOKED}|{HELD}", re.IGNORECASE))


def promise(user: User) -> Control:
    """Finds "Held for you". The capital tells it from a denial such as "Not held for you"."""
    return user.dialog().text(re.compile(r"Held\s+[Ff]or\s+[Yy]ou"))


def expect_honest(user: User, api: Api, shown: Slot) -> None:
    """The form does not promise its slot unless the server holds it."""

    def is_false_promise() -> bool:
        return promise(user).shown() and shown not in held_slots(api)

    expect(is_false_promise, '"Held for you" on a slot that is not held').to_be_false()
