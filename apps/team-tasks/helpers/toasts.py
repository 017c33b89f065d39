"""The messages in the window's corner."""

from judgefarm_kit import User

LONGEST_SECONDS = 8


def outwait_toasts(user: User) -> None:
    """A toast covers what lies under it, through no fault of a solution."""
    user.wait(seconds=LONGEST_SECONDS + 1)
