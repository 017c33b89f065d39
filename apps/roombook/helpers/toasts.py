"""The short messages in the corner of the window."""

from judgefarm_kit import Control, User, expect


def toast(user: User, text: str) -> Control:
    return user.role("status").or_(user.role("alert")).containing(text)


def expect_toast(user: User, text: str) -> None:
    expect(toast(user, text), f'a message that says "{text}"').to_be_shown()


def outwait_toasts(user: User) -> None:
    """Waits until the toasts have gone, since they cover what lies under them."""
    user.wait(seconds=15)
