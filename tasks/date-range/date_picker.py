"""Finding the calendar's days and buttons, and picking a range with them."""

import re
from datetime import date

from judgefarm_kit import Control, User, expect

from .helpers.names import starting

MONTHS = ["December 2025", "January 2026", "February 2026", "March 2026"]
MONTH_TITLE = re.compile(r"^\s*[a-z]+\s+\d{4}\s*$", re.IGNORECASE)
# The number of elements in the smallest part of the page that holds both this one and the days.
SIZE_WITH_DAYS = """e => {
  const days = "button, [role=button], [role=gridcell]";
  while (e.parentElement && e.querySelectorAll(days).length < 28) e = e.parentElement;
  return e.querySelectorAll("*").length;
}"""


def opener(user: User) -> Control:
    return user.button(starting("date range"))


def day(user: User, on: date) -> Control:
    """Finds a day, whose name may also give a weekday or a state. Other buttons name the range."""
    name = re.compile(rf"^(?!\W*(date range|clear)).*{on:%B} {on.day}, {on.year}", re.IGNORECASE)
    return user.button(name).or_(user.role("gridcell", name))


def month(user: User) -> str:
    """Returns the calendar's title. The list may have headings that name months too."""
    title = user.text(MONTH_TITLE)
    if len(titles := title.all()) > 1:
        title = min(titles, key=lambda each: int(each.read(SIZE_WITH_DAYS)))
    return title.content().title()


def month_button(user: User, name: str) -> Control:
    return user.button(re.compile(name, re.IGNORECASE))


def turn_to(user: User, on: date) -> None:
    """A calendar that is opened again may start at today or at either end of its range."""
    shown = expect(lambda: month(user), "the month").to_satisfy(MONTHS.__contains__, f"in {MONTHS}")
    here, goal = MONTHS.index(shown), MONTHS.index(f"{on:%B %Y}")
    step, name = (1, "next month") if goal > here else (-1, "previous month")
    for index in range(here, goal, step):
        user.press(month_button(user, name))
        expect(lambda: month(user), f"the {name}").to_equal(MONTHS[index + step])


def click_days(user: User, *days: date) -> None:
    for on in days:
        turn_to(user, on)
        user.press(day(user, on))


def pick(user: User, *days: date) -> None:
    user.press(opener(user))
    click_days(user, *days)


def is_open(user: User) -> bool:
    """The calendar is open if it shows a 15th, which every month has."""
    name = re.compile(r"^(?!\W*(date range|clear)).*[a-z] 15, \d{4}", re.IGNORECASE)
    return user.button(name).or_(user.role("gridcell", name)).shown()


def expect_closed(user: User) -> None:
    expect(lambda: is_open(user), "the calendar is open").to_be_false()
