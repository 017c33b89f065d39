"""What the whiteboard must still do after any change."""

from judgefarm_kit import User, checkpoint, expect

from .helpers.board import canvas, expect_status, middle, open_board, select


@checkpoint
def dragging_draws_a_shape(user: User) -> None:
    """A drag with the Rectangle tool draws a shape there, and selects it."""
    open_board(user)
    user.keys("r")
    user.drag(canvas(user), canvas(user), at=(400, 280), to_at=(500, 350))
    expect_status(user, "Selected", "geo")
    expect_status(user, "Position", "400, 280")


@checkpoint
def dragging_moves_a_card(user: User) -> None:
    """A card follows the pointer that drags it."""
    open_board(user)
    x, y = middle(user, "Budget")
    user.drag(canvas(user), canvas(user), at=(x, y), to_at=(x + 40, y + 120))
    expect_status(user, "Position", "520, 260")


@checkpoint
def undo_restores_a_deleted_card(user: User) -> None:
    """Delete removes the selected card, and Undo brings it back."""
    open_board(user)
    card = canvas(user).text("Budget")
    select(user, "Budget")
    user.keys("Delete")
    expect(card.shown, '"Budget" shows after Delete').to_be_false()
    user.keys("Control+z")
    expect(card.shown, '"Budget" shows after Undo').to_be_true()


@checkpoint
def typing_renames_a_card(user: User) -> None:
    """Enter opens the selected card's text, and typing replaces it."""
    open_board(user)
    select(user, "Budget")
    user.keys("Enter")
    user.write("Go")
    expect_status(user, "Selected", "Go")
