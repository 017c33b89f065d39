"""The whiteboard and its status bar."""

from typing import Literal

from judgefarm_kit import Control, User, expect


def open_board(user: User, system: Literal["linux", "mac"] = "linux") -> None:
    """Shortcuts depend on the system, so it is named, whichever one the judge runs on."""
    user.open(f"/?system={system}")
    expect(canvas(user).text("Budget"), "the sample board").to_be_shown()


def canvas(user: User) -> Control:
    return user.role("application")


def middle(user: User, card: str) -> tuple[float, float]:
    box = canvas(user).text(card).box()
    return box.left + box.width / 2, box.top + box.height / 2


def select(user: User, first: str, *others: str) -> None:
    """Click one card and Shift-click the others. The canvas takes the clicks, not their text."""
    user.press_at(*middle(user, first))
    for card in others:
        with user.holding("Shift"):
            user.press_at(*middle(user, card))
    expect_status(user, "Selected", ", ".join(sorted([first, *others])))


def status(user: User, label: str) -> Control:
    return user.role("contentinfo").labelled(label)


def expect_status(user: User, label: str, text: str) -> None:
    expect(status(user, label).content, f'"{label}" in the status bar').to_equal(text)
