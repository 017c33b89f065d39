"""The booking that has the focus, and the page that shows it."""

from judgefarm_kit import User, expect

from .helpers.grid import booking, expect_placed


def focus(user: User, path: str, title: str) -> None:
    user.open(path)
    user.tab_to(booking(user, title))


def expect_focused_at(user: User, title: str, column: str, start: str, end: str) -> None:
    expect_placed(user, title, column, start, end)
    expect(booking(user, title), f'the booking "{title}"').to_be_focused()


def expect_in_view(user: User, title: str) -> None:
    user.see(booking(user, title), whole=True, scroll=False)


def expect_day(user: User, date: str) -> None:
    expect(user.heading().containing(date), f"the calendar’s title with {date}").to_be_shown()
