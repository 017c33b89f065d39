from judgefarm_kit import User, checkpoint, expect

from .helpers.board import SAMPLE, expect_outline, open_board

# A tool's radio button is transparent; its icon is highlighted in its place.
CHOSEN = "bar => bar.querySelector('input[type=radio]:checked')?.ariaLabel"


def expect_tool(user: User, name: str, when: str) -> None:
    toolbar = user.role("region", "Shapes")
    expect(lambda: toolbar.read(CHOSEN), f"the tool {when}").to_equal(name)


def start_with(user: User, tool: str, key: str) -> None:
    open_board(user)
    user.keys(key)
    expect_tool(user, tool, f"after {key.upper()}")


def click(user: User, *points: tuple[int, int]) -> None:
    for point in points:
        user.press_at(*point)


def expect_e_ignored(user: User, tool: str) -> None:
    user.keys("e")
    expect_tool(user, tool, "after E in the middle of drawing")


def toggle_eraser(user: User, tool: str) -> None:
    user.keys("e")
    expect_tool(user, "Eraser", "after E, with nothing being drawn")
    user.keys("e")
    expect_tool(user, tool, "after a second E")


@checkpoint
def line_goes_on(user: User) -> None:
    """E between a line's points keeps the tool; a click then adds a point, and Enter finishes."""
    start_with(user, "Line", "l")
    click(user, (400, 400), (500, 500), (600, 400))
    expect_e_ignored(user, "Line")
    click(user, (700, 550))
    user.keys("Enter")
    expect_tool(user, "Selection", "after Enter")
    expect_outline(user, *SAMPLE, "Line, 4 points, 300 × 150")


@checkpoint
def eraser_after_a_line(user: User) -> None:
    """Once the line is finished, E takes the eraser, and a second E puts it back."""
    toggle_eraser(user, "Selection")
    expect_outline(user, *SAMPLE, "Line, 4 points, 300 × 150")


@checkpoint
def arrow_goes_on(user: User) -> None:
    """An arrow goes on too, even from its first point, and Escape still finishes it."""
    start_with(user, "Arrow", "a")
    click(user, (400, 400))
    expect_e_ignored(user, "Arrow")
    click(user, (500, 500), (650, 400))
    user.keys("Escape")
    expect_tool(user, "Selection", "after Escape")
    expect_outline(user, *SAMPLE, "Arrow, 3 points, 250 × 100")


@checkpoint
def drags_go_on(user: User) -> None:
    """A rectangle or a pen stroke that is being dragged out goes on growing after E."""
    board = user.role("main")
    for tool, key, shape in ("Rectangle", "r", "Rectangle"), ("Draw", "p", "Stroke"):
        start_with(user, tool, key)
        with user.dragging(board, board, at=(400, 400), to_at=(500, 450)):
            expect_e_ignored(user, tool)
            user.hover(board, at=(600, 520))
        expect_outline(user, *SAMPLE, f"{shape}, 200 × 120")


@checkpoint
def eraser_before_a_line(user: User) -> None:
    """With the Line tool chosen but no line begun, E goes to the eraser and back, and it erases."""
    start_with(user, "Line", "l")
    toggle_eraser(user, "Line")
    user.keys("e")
    click(user, (400, 235))
    expect_outline(user, SAMPLE[0], SAMPLE[2])


@checkpoint
def e_in_text(user: User) -> None:
    """In a new text, E is a letter."""
    start_with(user, "Text", "t")
    click(user, (400, 400))
    user.write("Beech hedge")
    user.keys("Escape")
    expect_outline(user, *SAMPLE, "Text: Beech hedge")
