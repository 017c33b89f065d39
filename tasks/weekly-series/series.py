"""Weekly series on the server and in My bookings, and the controls that the ticket adds."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from judgefarm_kit import Api, Control, User, expect

from .helpers import dialogs
from .helpers.dialogs import dialog_button, field
from .helpers.grid import booking
from .helpers.names import starting
from .helpers.sample import AMARA, LONDON, NORA, PEOPLE, instant, slot
from .helpers.stored import add_booking

THIS, FOLLOWING, WHOLE = "Only this one", "This and following", "Whole series"
CANCELLED = "cancelled"


def hour(start: int) -> str:
    """Returns the times of a booking of one hour, in the form that `Series` compares."""
    return f"{start:02}:00–{start + 1:02}:00"


def weekly(first_day: str, count: int) -> list[str]:
    return [str(date.fromisoformat(first_day) + timedelta(weeks=week)) for week in range(count)]


def _clock(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone(ZoneInfo(LONDON)):%H:%M}"


@dataclass(frozen=True)
class Series:
    """Four meetings of Nora and Amara, at first in Thames from 10:00 to 11:00."""

    api: Api
    title: str
    days: list[str]
    ids: list[int]

    def expect_stored(self, *times: str) -> None:
        """The server has the occurrences at these times, or as `CANCELLED`."""

        def stored() -> list[str]:
            rows = [self.api.row("bookings", id=id) for id in self.ids]
            return [
                CANCELLED
                if row["status"] == CANCELLED
                else f"{_clock(row['start'])}–{_clock(row['end'])}"
                for row in rows
            ]

        expect(stored, f'the saved occurrences of "{self.title}"').to_equal(list(times))

    def expect_unchanged(self) -> None:
        self.expect_stored(*[hour(10)] * len(self.ids))

    def expect_listed(self, user: User, *times: str) -> None:
        """My bookings has occurrences at these times, and no others."""

        def listed() -> list[str]:
            rows = booking(user, self.title).contents()
            return ["–".join(re.findall(r"\d\d:\d\d", row)[:2]) for row in rows]

        expect(listed, f'"{self.title}" in My bookings').to_equal(list(times))

    def edit(self, user: User, index: int, start: str, notes: str | None = None) -> None:
        """Gives one of the listed occurrences another start, and presses Save changes."""
        user.press(booking(user, self.title).nth(index))
        user.press(dialog_button(user, "Edit"))
        dialogs.fill(user, start=start, notes=notes)
        user.press(dialog_button(user, "Save changes"))

    def cancel(self, user: User, index: int, scope: str) -> None:
        user.press(booking(user, self.title).nth(index))
        user.press(dialog_button(user, "Cancel booking"))
        answer(user, scope)


def add_series(api: Api, title: str, first_day: str, *, last_is_apart: bool = False) -> Series:
    """Stores a series. Its last occurrence may be an exception, from 15:00 to 16:00."""
    id = max(row["id"] for row in api.data["series"]) + 1
    api.data["series"].append({"id": id, "everyWeeks": 1})
    days, attendees = weekly(first_day, 4), [PEOPLE[AMARA]]
    places = [slot("Thames", day, "10:00", "11:00") for day in days]
    rows = [
        add_booking(api, title, NORA, seriesId=id, attendeeIds=attendees, **at) for at in places
    ]
    if last_is_apart:
        rows[-1].update(slot("Thames", days[-1], "15:00", "16:00"), isException=True)
    return Series(api, title, days, [row["id"] for row in rows])


def choice(user: User, scope: str) -> Control:
    return user.button(starting(scope))


def expect_question(user: User) -> None:
    for scope in (THIS, FOLLOWING, WHOLE):
        expect(choice(user, scope)).to_be_shown()


def expect_no_question(user: User) -> None:
    expect(choice(user, WHOLE), "the question which occurrences are meant").to_be_hidden()


def answer(user: User, scope: str) -> None:
    """Answers the question, after which no dialog is left."""
    user.press(choice(user, scope))
    expect(user.dialog(), f'dialogs after "{scope}"').to_be_hidden()


def repeat_weekly(user: User) -> Control:
    return user.dialog().checkbox(starting("Repeat weekly"))


def set_until(user: User, day: str) -> None:
    user.type(field(user, "Until"), day)


def fill_series(user: User, title: str, room: str, day: str, start: str, until: str) -> None:
    """Opens New booking, and fills it in for a series of the length that the form suggests."""
    dialogs.open_new(user)
    dialogs.fill(user, title=title, room=room, day=day, start=start)
    user.press(repeat_weekly(user))
    set_until(user, until)


def form_text(user: User) -> str:
    return " ".join(user.dialog().contents())


def expect_count(user: User, count: int) -> None:
    expect(lambda: form_text(user), "the form").to_match(rf"(?<!\d){count} occurrences")


def expect_booked(api: Api, title: str, days: list[str], start: str, zone: str = LONDON) -> None:
    """The bookings with this title are one series, at that time on those days."""

    def starts() -> list[str]:
        return sorted(row["start"] for row in api.rows("bookings", title=title))

    expect(starts, f'the starts of "{title}"').to_equal([instant(day, start, zone) for day in days])
    ids = {row["seriesId"] for row in api.rows("bookings", title=title)}
    expect(len(ids) == 1 and None not in ids, f'"{title}" is one series').to_be_true()
