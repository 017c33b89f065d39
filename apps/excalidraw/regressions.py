"""What the whiteboard must still do after any change."""

from judgefarm_kit import User, checkpoint

from .helpers.board import SAMPLE, expect_outline, open_board

TEXT, RECTANGLE, ELLIPSE = SAMPLE
IN_THE_RECTANGLE = (400, 235)


@checkpoint
def dragging_draws_a_shape(user: User) -> None:
    """A drag with the Diamond tool draws a diamond of that size."""
    open_board(user)
    user.keys("d")
    user.drag(user.role("main"), user.role("main"), at=(400, 400), to_at=(520, 480))
    expect_outline(user, *SAMPLE, "Diamond, 120 × 80")


@checkpoint
def dragging_moves_a_shape(user: User) -> None:
    """A shape that was dragged away is found in its new place, where the eraser takes it."""
    open_board(user)
    user.drag(user.role("main"), user.role("main"), at=IN_THE_RECTANGLE, to_at=(600, 500))
    user.keys("0")
    user.press_at(600, 500)
    expect_outline(user, TEXT, ELLIPSE)


@checkpoint
def undo_restores_a_deleted_shape(user: User) -> None:
    """Delete removes the shape that was clicked, and Undo brings it back."""
    open_board(user)
    user.press_at(*IN_THE_RECTANGLE)
    user.keys("Delete")
    expect_outline(user, TEXT, ELLIPSE)
    user.keys("Mod+z")
    expect_outline(user, *SAMPLE)


@checkpoint
def duplicate_copies_a_shape(user: User) -> None:
    """The shortcut for Duplicate adds a copy of the selected shape."""
    open_board(user)
    user.press_at(*IN_THE_RECTANGLE)
    user.keys("Mod+d")
    expect_outline(user, TEXT, RECTANGLE, RECTANGLE, ELLIPSE)
