import re
from datetime import date
from itertools import pairwise

from judgefarm_kit import Api, User, checkpoint, expect

from .date_picker import (
    click_days,
    day,
    expect_closed,
    is_open,
    month,
    month_button,
    opener,
    pick,
    turn_to,
)
from .helpers.looks import expect_legible, expect_opaque
from .helpers.names import starting
from .helpers.windows import DESKTOP, PHONE

# In UTC, newest first. Each entry has its time as its title.
TIMES = [
    "2026-03-09T07:00:00",
    "2026-03-09T06:59:59",
    "2026-03-08T15:00:00",
    "2026-03-07T08:00:00",
    "2026-03-07T00:00:00",
    "2026-03-06T23:59:59",
    "2026-03-06T14:59:59",
    "2026-03-04T00:00:00",
    "2026-03-03T23:59:59",
    "2026-02-26T00:00:00",
    "2026-01-31T12:00:00",
    "2025-12-31T12:00:00",
    "2025-12-30T12:00:00",
]
ENTRY_TITLE = re.compile(r"\d{4}-\d\d-\d\dT")
COMPLAINT = re.compile(r"could(n.t| not) load|server is down", re.IGNORECASE)


def march(number: int) -> date:
    return date(2026, 3, number)


def entries(user: User) -> list[str]:
    """Returns the entries in the list. A summary or a toast may link to some too."""
    links = user.role("main").item(ENTRY_TITLE).link().outside("status", "alert", "dialog")
    return [text for text in links.contents() if text in TIMES]


def between(start: str, before: str) -> list[str]:
    return [time for time in TIMES if start <= time < before]


def expect_entries(user: User, start: str, before: str) -> None:
    expect(lambda: entries(user), "the entries, by their UTC times").to_equal(
        between(start, before)
    )


@checkpoint
def opens_this_month(user: User, api: Api) -> None:
    """Date range opens a calendar with every day of the current month."""
    entry = api.data["activity"][0]
    api.data["activity"][:] = [
        {**entry, "id": number, "taskTitle": time, "createdAt": f"{time}Z"}
        for number, time in enumerate(reversed(TIMES), 1)
    ]
    user.open("/activity")
    expect(lambda: entries(user), "the entries at first").to_equal(TIMES)
    user.press(opener(user))
    expect(lambda: month(user), "the month").to_equal("March 2026")
    missing = [number for number in range(1, 32) if not day(user, march(number)).shown()]
    expect(missing, "days missing from March").to_be_empty()


@checkpoint
def weeks_start_on_monday(user: User) -> None:
    """Monday to Sunday make a row, and Sunday the 1st stands above Sunday the 8th."""
    first, *week = (day(user, march(number)).box() for number in range(1, 9))
    in_a_row = all(a.left < b.left and abs(a.top - b.top) < 8 for a, b in pairwise(week))
    expect(in_a_row, "March 2 to 8 make a row").to_be_true()
    above = abs(first.left - week[-1].left) < 8 and first.top < week[-1].top
    expect(above, "March 1 stands above March 8").to_be_true()


@checkpoint
def hides_what_it_covers(user: User) -> None:
    """The entries do not show through the days."""
    for number in range(2, 32, 3):
        expect_opaque(day(user, march(number)))


@checkpoint
def month_buttons_can_be_seen(user: User) -> None:
    """Previous month and Next month have words or an icon on them."""
    expect_legible(user, month_button(user, "previous month"))
    # The future has no activity, so Next month may be disabled and faint in the current month.
    user.press(month_button(user, "previous month"))
    expect_legible(user, month_button(user, "next month"))


@checkpoint
def clicked_day_can_be_read(user: User) -> None:
    """However the first end is marked, its number can still be read."""
    click_days(user, march(4))
    expect_legible(user, day(user, march(4)))


@checkpoint
def includes_both_ends(user: User) -> None:
    """A range lists the entries from the first second of its first day to the last of its last."""
    click_days(user, march(6))
    expect_entries(user, "2026-03-04", "2026-03-07")


@checkpoint
def second_click_closes(user: User) -> None:
    """The second click has closed the calendar."""
    expect_closed(user)


@checkpoint
def spans_months(user: User) -> None:
    """A range can start in one month and end in another, across New Year."""
    pick(user, date(2025, 12, 31), date(2026, 1, 31))
    expect_entries(user, "2025-12-31", "2026-02-01")


@checkpoint
def button_names_the_range(user: User) -> None:
    """The Date range button shows both ends of the range."""
    expect(opener(user).content, "the button").to_match(r"Dec 31, 2025\W+Jan 31, 2026")


@checkpoint
def skips_no_month(user: User) -> None:
    """After a range that ends on a 31st, the calendar still turns one month at a time."""
    user.press(opener(user))
    turn_to(user, march(1))


@checkpoint
def either_order(user: User) -> None:
    """The later day may be clicked first."""
    click_days(user, march(3), date(2026, 2, 26))
    expect_entries(user, "2026-02-26", "2026-03-04")


@checkpoint
def escape_keeps_the_range(user: User) -> None:
    """Escape after one click closes the calendar and leaves the range as it was."""
    pick(user, march(9))
    user.keys("Escape")
    expect_closed(user)
    expect_entries(user, "2026-02-26", "2026-03-04")
    expect(opener(user).content, "the button").to_match(r"Feb 26, 2026\W+Mar 3, 2026")


@checkpoint
def escape_forgets_the_click(user: User) -> None:
    """After Escape, the next click starts a new range."""
    pick(user, march(6))
    expect(lambda: is_open(user), "the calendar is open after one click").to_be_true()


@checkpoint
def single_day(user: User) -> None:
    """Clicking the same day again lists that day alone."""
    click_days(user, march(6))
    expect_entries(user, "2026-03-06", "2026-03-07")


@checkpoint
def fits_a_phone(user: User) -> None:
    """At 375 px, a whole week lies within the window."""
    user.resize(*PHONE)
    user.press(opener(user))
    turn_to(user, march(1))
    edges = (day(user, march(2)).box().left, day(user, march(8)).box().right)
    expect(edges, "the week's left and right edges").to_satisfy(
        lambda edges: edges[0] >= 0 and edges[1] <= PHONE[0], f"within 0 and {PHONE[0]}"
    )


@checkpoint
def empty_range(user: User) -> None:
    """A range without entries says so."""
    click_days(user, march(1), march(2))
    user.see(user.text("No activity in this range"))
    expect(entries(user), "the entries").to_be_empty()


@checkpoint
def failure_is_shown(user: User, api: Api) -> None:
    """While the server fails, a new range shows an error, unless it needs no request."""
    user.resize(*DESKTOP)
    complaint = user.text(COMPLAINT)
    with api.fail("GET /api/activity", detail="The server is down."):
        pick(user, march(3), march(4))
        expect(
            lambda: complaint.shown() or entries(user) == between("2026-03-03", "2026-03-05"),
            "an error or the range's entries are shown",
        ).to_be_true()


@checkpoint
def clears(user: User) -> None:
    """Clear dates lists all entries again, and takes the range off the button."""
    user.press(user.button(starting("clear dates")))
    expect(lambda: entries(user), "the entries").to_equal(TIMES)
    expect(opener(user).content, "the button").not_to_contain("2026")


@checkpoint
def own_time_zone(user: User) -> None:
    """Days are the reader's own, east and west of UTC, even the one on which clocks go forward."""
    for zone, start, before in (
        ("Asia/Tokyo", "2026-03-06T15", "2026-03-08T15"),
        ("America/Los_Angeles", "2026-03-07T08", "2026-03-09T07"),
    ):
        reader = user.another(timezone=zone)
        reader.open("/activity")
        pick(reader, march(7), march(8))
        expect_entries(reader, start, before)
        label = opener(reader).content
        expect(label, f"the button in {zone}").to_match(r"Mar 7, 2026\W+Mar 8, 2026")


@checkpoint
def failed_first_load_is_shown(user: User, api: Api) -> None:
    """If no entries were ever loaded, the page says so, and still does with a range."""
    with api.fail("GET /api/activity", detail="The server is down."):
        user.open("/activity")
        user.see(user.text(COMPLAINT))
        # A page without entries need not offer the calendar.
        if user.try_press(opener(user)):
            click_days(user, march(3), march(4))
            user.see(user.text(COMPLAINT))
