"""The comment box on a task's details."""

import re

from judgefarm_kit import Control, User

from .names import starting
from .toasts import press_after_toasts

POST_COMMENT = "POST /api/tasks/*/comments"


def comment_field(user: User) -> Control:
    return user.field(re.compile(r"^\s*add a comment", re.IGNORECASE))


def post_button(user: User) -> Control:
    """Finds Post comment, which may read "Posting…" while it waits."""
    return user.button(starting("post"))


def post(user: User) -> None:
    press_after_toasts(user, post_button(user))
