"""The messages in the window's corner."""

from judgefarm_kit import Control, User

LONGEST_SECONDS = 8


def outwait_toasts(user: User) -> None:
    """A toast covers what lies under it, through no fault of a solution."""
    user.wait(seconds=LONGEST_SECONDS + 1)


def press_after_toasts(user: User, control: Control) -> None:
    outwait_toasts(user)
    user.press(control)
