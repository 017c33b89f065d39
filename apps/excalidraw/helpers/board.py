"""The whiteboard and its outline."""

from judgefarm_kit import User, expect

SAMPLE = ["Text: Garden plan", "Rectangle, 160 × 90", "Ellipse, 140 × 90"]


def open_board(user: User) -> None:
    user.open("/")
    expect_outline(user, *SAMPLE)


def expect_outline(user: User, *shapes: str) -> None:
    items = user.role("complementary", "Outline").role("listitem")
    expect(items.contents, "the shapes in the outline").to_equal([*shapes])
