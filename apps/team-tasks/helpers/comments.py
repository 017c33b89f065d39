"""The comment box on a task's details."""

import re

from judgefarm_kit import Control, User

from .toasts import outwait_toasts

POST_COMMENT = "POST /api/tasks/*/comments"


def comment_field(user: User) -> Control:
    return user.field(re.compile(r"^\s*add a comment", re.IGNORECASE))


def post_button(user: User) -> Control:
    """While it waits, it may read "Posting…"."""
    return user.button(re.compile(r"^\W*post", re.IGNORECASE))


def post(user: User) -> None:
    outwait_toasts(user)
    user.press(post_button(user))
