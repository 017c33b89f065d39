"""The rows of repeating tasks, and the dialogs Repeat and Edit series."""

from judgefarm_kit import Control, User, expect

from .helpers.names import starting
from .helpers.pages import main
from .helpers.toasts import press_after_toasts

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def row(user: User, title: str) -> Control:
    return main(user).item(title).outside("status", "alert")


def dialog_field(user: User, label: str) -> Control:
    return user.dialog().field(starting(label))


def dialog_checkbox(user: User, label: str) -> Control:
    return user.dialog().checkbox(starting(label))


def open_dialog(user: User, button: str) -> None:
    press_after_toasts(user, user.button(starting(button)))


def close_dialog(user: User, button: str) -> None:
    user.press(user.dialog().button(starting(button)))
    expect(user.dialog(), f"the dialog after {button}").to_be_hidden()


def expect_message(user: User, words: str) -> None:
    """The message may be a toast under a native dialog's backdrop, so it need only be shown."""
    expect(user.text(words)).to_be_shown()


def ticked_days(user: User) -> list[str]:
    return [day for day in DAYS if dialog_checkbox(user, day).checked()]


def complete(user: User, title: str) -> None:
    """Tick the top row with this title, which is the newest."""
    user.press(row(user, title).checkbox())


def expect_row(user: User, title: str, words: str) -> None:
    expect(row(user, title).content, f'the row of "{title}"').to_match(words)
