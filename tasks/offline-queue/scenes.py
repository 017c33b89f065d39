"""Bookings to work with, and what other people do to them."""

from judgefarm_kit import Api, User

from .helpers import dialogs, grid
from .helpers.dialogs import fill
from .helpers.grid import day_path
from .helpers.sample import FELIX, NORA, PEOPLE, slot
from .helpers.stored import add_booking, change_booking, log_event


def open_day(user: User, api: Api, day: str, **bookings: int) -> None:
    """Opens a day on which Nora has Thames for an hour from each title's o'clock."""
    for title, hour in bookings.items():
        add_booking(api, title, NORA, **hour_in("Thames", day, hour))
    user.open(day_path(day))


def hour_in(room: str, day: str, hour: int) -> dict[str, object]:
    return slot(room, day, f"{hour:02}:00", f"{hour + 1:02}:00")


def draft(user: User, title: str, room: str, hour: int) -> None:
    grid.select_slots(user, room, f"{hour:02}:00", f"{hour + 1:02}:00")
    fill(user, title=title)


def book(user: User, title: str, room: str, hour: int) -> None:
    draft(user, title, room, hour)
    dialogs.save(user)


def colleague_moves(api: Api, title: str, place: dict[str, object]) -> None:
    log_event(api, change_booking(api, title, **place))
    api.data["events"][-1]["actorId"] = PEOPLE[FELIX]


def colleague_takes_camden(api: Api, day: str, until: str = "10:00") -> None:
    taken = add_booking(api, "Exams", FELIX, **slot("Camden", day, "09:00", until))
    log_event(api, taken, "created")
