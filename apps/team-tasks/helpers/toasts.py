"""The messages in the window's corner."""

from judgefarm_kit import Control, User

LONGEST_SECONDS = 8


def outwait_toasts(user: User) -> None:
    """Wait until all toasts have gone, since they cover controls through no fault of a solution."""
    user.wait(seconds=LONGEST_SECONDS + 1)


def press_after_toasts(user: User, control: Control) -> None:
    outwait_toasts(user)
    user.press(control)
