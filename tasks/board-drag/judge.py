import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.accounts import VIEWER, become
from .helpers.server import CHANGE_TASK
from .helpers.stored import expect_stored
from .helpers.task_list import expect_struck
from .helpers.toasts import outwait_toasts

COLUMNS = ("now", "next", "later")
UPPER, LOWER = 0.25, 0.75


def column_regions(user: User) -> Control:
    """Finds the columns. A message about a move may name or link the task too."""
    return user.role("region", re.compile(f"^({'|'.join(COLUMNS)})$", re.IGNORECASE))


def card(user: User, title: str) -> Control:
    return column_regions(user).item(title).outside("status", "alert")


def title_link(user: User, title: str) -> Control:
    return card(user, title).link(title)


def stored_order(api: Api) -> list[str]:
    tasks = sorted(api.rows("tasks"), key=lambda task: task["position"])
    return [" ".join(t["title"] for t in tasks if t["column"] == name) for name in COLUMNS]


def shown_order(user: User) -> list[str]:
    links = [user.role("region", name).link().outside("status", "alert") for name in COLUMNS]
    return [" ".join(each.contents()) for each in links]


def expect_board(user: User, api: Api, *columns: str) -> None:
    expect(user.path, "the address after a drag").to_equal("/board")
    expect(lambda: shown_order(user), "cards shown in Now, Next and Later").to_equal([*columns])
    expect(lambda: stored_order(api), "cards stored in Now, Next and Later").to_equal([*columns])


def drop_on_card(user: User, title: str, other: str, half: float) -> None:
    box = card(user, other).box()
    user.drag(title_link(user, title), card(user, other), to_at=(box.width / 2, box.height * half))


def drop_in_column(user: User, title: str, name: str) -> None:
    """Picks the card up by its edge, and lets go at the foot of the column."""
    outwait_toasts(user)
    column = user.role("region", name)
    box = column.box()
    user.drag(card(user, title), column, at=(6, 30), to_at=(box.width / 2, box.height - 20))


@checkpoint
def within_a_column(user: User, api: Api) -> None:
    """A card dragged down or up its column lands beside the half it is dropped on."""
    board = {"now": "Ads Blog Copy Demo Email", "next": "Fonts Grid Help"}
    cards = [
        {"title": title, "column": column, "position": position, "done": False, "status": "todo"}
        for column, titles in board.items()
        for position, title in enumerate(titles.split())
    ]
    api.data["tasks"][:] = [row | each for row, each in zip(api.rows("tasks"), cards, strict=False)]
    user.open("/board")
    drop_on_card(user, "Ads", "Copy", LOWER)
    expect_board(user, api, "Blog Copy Ads Demo Email", "Fonts Grid Help", "")
    drop_on_card(user, "Demo", "Blog", UPPER)
    expect_board(user, api, "Demo Blog Copy Ads Email", "Fonts Grid Help", "")
    drop_on_card(user, "Blog", "Email", UPPER)
    expect_board(user, api, "Demo Copy Ads Blog Email", "Fonts Grid Help", "")


@checkpoint
def preview_moves_no_target(user: User, api: Api) -> None:
    """Two pixels from a card's middle, the half counts as the card lay before the drag."""
    for pixels, order in ((2, "Copy Demo"), (-2, "Demo Copy")):
        drop_on_card(user, "Demo", "Copy", 0.5 + pixels / card(user, "Copy").box().height)
        expect_board(user, api, f"{order} Ads Blog Email", "Fonts Grid Help", "")


@checkpoint
def between_columns(user: User, api: Api) -> None:
    """A card dragged to another column lands beside the half it is dropped on."""
    drop_on_card(user, "Ads", "Grid", UPPER)
    expect_board(user, api, "Demo Copy Blog Email", "Fonts Ads Grid Help", "")
    drop_on_card(user, "Help", "Demo", LOWER)
    expect_board(user, api, "Demo Help Copy Blog Email", "Fonts Ads Grid", "")


@checkpoint
def preview_ends(user: User) -> None:
    """After a drop, no card is faded and no column is marked."""
    user.hover(user.heading("Board"))
    regions = [user.role("region", name) for name in COLUMNS]
    cards = [each for column in regions for each in column.role("listitem").all()]
    expect(lambda: {each.style("opacity") for each in cards}, "the cards' opacity").to_equal({"1"})
    expect(
        lambda: len({column.style("background-color") for column in regions}),
        "different backgrounds of the columns",
    ).to_equal(1)


@checkpoint
def into_free_space(user: User, api: Api) -> None:
    """A card dropped in an empty column, or below its own or another column's cards, goes last."""
    drop_in_column(user, "Fonts", "Next")
    expect_board(user, api, "Demo Help Copy Blog Email", "Ads Grid Fonts", "")
    drop_in_column(user, "Fonts", "Later")
    expect_board(user, api, "Demo Help Copy Blog Email", "Ads Grid", "Fonts")
    drop_in_column(user, "Demo", "Next")
    expect_board(user, api, "Help Copy Blog Email", "Ads Grid Demo", "Fonts")


@checkpoint
def slow_server(user: User, api: Api) -> None:
    """Two moves show at once while the server is slow, and both are stored."""
    board = ["Help Copy", "Email Ads Blog Grid Demo", "Fonts"]
    with api.hold(CHANGE_TASK):
        drop_on_card(user, "Email", "Ads", UPPER)
        expect(
            lambda: shown_order(user), "cards shown before the server answers", seconds=0
        ).to_equal(["Help Copy Blog", "Email Ads Grid Demo", "Fonts"])
        drop_on_card(user, "Blog", "Ads", LOWER)
        expect(lambda: shown_order(user), "cards shown after a second drag", seconds=0).to_equal(
            board
        )
    expect_board(user, api, *board)


@checkpoint
def refused_move(user: User, api: Api) -> None:
    """A move that the server refuses is undone, and its reason is shown."""
    board = stored_order(api)
    with api.fail(CHANGE_TASK, status=409, detail="This task is locked."):
        drop_on_card(user, "Ads", "Help", UPPER)
        expect(user.text("This task is locked")).to_be_shown()
        expect_board(user, api, *board)
    user.wait(seconds=10)


@checkpoint
def drag_called_off(user: User, api: Api) -> None:
    """Letting go on the card's own place, or outside the columns, moves and opens nothing."""
    board = stored_order(api)
    user.drag(title_link(user, "Ads"), card(user, "Ads"), to_at=(150, 30))
    expect_board(user, api, *board)
    user.drag(title_link(user, "Demo"), user.heading("Board"), to_at=(20, 10))
    expect_board(user, api, *board)


@checkpoint
def controls_work(user: User, api: Api) -> None:
    """Move to, Complete and Delete still work by mouse."""
    move_to = card(user, "Help").field(re.compile("move to", re.IGNORECASE))
    # `choose` sets a select by script, so only a real click shows that it still opens.
    user.press(move_to)
    expect(move_to, '"Move to" after a click').to_be_focused()
    user.keys("Escape")
    user.choose(move_to, "Later")
    user.press(user.button("Complete Copy"))
    expect_stored(api, "Copy", "done", True)
    expect_struck(user, "Copy", True)
    expect_struck(user, "Ads", False)
    user.press(user.button("Delete Email"))
    user.press(user.dialog().button(re.compile("^delete", re.IGNORECASE)))
    expect_board(user, api, "Copy", "Ads Blog Grid Demo", "Fonts Help")


@checkpoint
def after_a_deletion(user: User, api: Api) -> None:
    """A card lands in the right place in a column that has just lost a card."""
    drop_on_card(user, "Help", "Blog", UPPER)
    expect_board(user, api, "Copy", "Ads Help Blog Grid Demo", "Fonts")


@checkpoint
def click_opens(user: User, api: Api) -> None:
    """The first click after a drag opens the task."""
    user.press(title_link(user, "Help"))
    path = f"/tasks/{api.row('tasks', title='Help')['id']}"
    expect(user.path, "the address after a click on a title").to_equal(path)


@checkpoint
def order_is_kept(user: User, api: Api) -> None:
    """A freshly loaded board shows the saved order."""
    user.open("/board")
    expect_board(user, api, "Copy", "Ads Help Blog Grid Demo", "Fonts")


@checkpoint
def viewers_cannot_move(user: User, api: Api) -> None:
    """A viewer's drag moves nothing and asks nothing of the server."""
    board = stored_order(api)
    become(api, VIEWER)
    user.reload()
    with api.hold(CHANGE_TASK) as held:
        drop_on_card(user, "Blog", "Copy", UPPER)
        expect(len(held.requests), "changes sent for a viewer").to_equal(0)
        expect_board(user, api, *board)
