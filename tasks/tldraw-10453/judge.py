from judgefarm_kit import User, checkpoint

from .helpers.board import canvas, expect_status, open_board, select

HOME = "480, 140"


def expect_budget_at(user: User, position: str) -> None:
    expect_status(user, "Selected", "Budget")
    expect_status(user, "Position", position)


def keep_down(user: User, key: str) -> None:
    """A key that is down already repeats, so this is one stroke and two repeats."""
    with user.holding(key, key, key):
        pass


@checkpoint
def space_and_arrow(user: User) -> None:
    """With Space held, no arrow key moves the selected shape or drops the selection."""
    open_board(user)
    select(user, "Budget")
    with user.holding("Space"):
        for key in ("ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp"):
            user.keys(key)
            expect_budget_at(user, HOME)
    expect_budget_at(user, HOME)


@checkpoint
def view_moves(user: User) -> None:
    """Space and an arrow key still move the view by a screenful."""
    board = canvas(user).box()
    with user.holding("Space"):
        user.keys("ArrowRight")
        expect_status(user, "View", f"{board.width:.0f}, 0")
        user.keys("ArrowUp")
        expect_status(user, "View", f"{board.width:.0f}, -{board.height:.0f}")


@checkpoint
def space_and_held_arrow(user: User) -> None:
    """The shape does not drift while the arrow key stays down."""
    with user.holding("Space"):
        keep_down(user, "ArrowDown")
    expect_budget_at(user, HOME)


@checkpoint
def nudges_after_space(user: User) -> None:
    """Once Space is up, an arrow key nudges by one, by ten with Shift, and on while it is down."""
    user.keys("ArrowRight")
    expect_budget_at(user, "481, 140")
    user.keys("Shift+ArrowDown")
    expect_budget_at(user, "481, 150")
    keep_down(user, "ArrowLeft")
    expect_budget_at(user, "478, 150")


@checkpoint
def alt_and_arrow(user: User) -> None:
    """Alt and an arrow key change the page, and the shape left behind stays put and selected."""
    open_board(user)
    select(user, "Budget")
    for onward, back in (("ArrowRight", "ArrowLeft"), ("ArrowDown", "ArrowUp")):
        user.keys(f"Alt+{onward}")
        expect_status(user, "Page", "Ideas")
        user.keys(f"Alt+{back}")
        expect_status(user, "Page", "Party")
        expect_budget_at(user, HOME)


@checkpoint
def alt_on_the_first_page(user: User) -> None:
    """Where there is no page to go to, Alt and a held arrow key move nothing either."""
    with user.holding("Alt"):
        keep_down(user, "ArrowUp")
        keep_down(user, "ArrowLeft")
    expect_budget_at(user, HOME)


@checkpoint
def nudges_after_alt(user: User) -> None:
    """Once Alt is up, an arrow key nudges again."""
    user.keys("ArrowUp")
    expect_budget_at(user, "480, 139")
