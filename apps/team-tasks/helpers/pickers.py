"""The lists of members that open on a task's details."""

from judgefarm_kit import Control, User


def options(user: User) -> Control:
    return user.role("listbox").role("option")


def rest_pointer(user: User) -> None:
    """Move the pointer aside, since a list that opens under it may highlight what it points at."""
    user.hover(user.heading("Task details"))
