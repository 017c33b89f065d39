import re
from collections.abc import Iterator
from contextlib import contextmanager

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.boxes import middle
from .helpers.dialogs import confirm_deletion
from .helpers.stored import expect_stored, expect_stored_count

TITLE, DETAILS = "Plan team offsite", "/tasks/6"
MOVED, DELETED = "Design empty states", "Write release notes"


def press_whole(user: User, control: Control) -> None:
    user.reach(control, whole=True)
    user.press(control)


def expect_board(user: User) -> None:
    expect(user.path, "the address").to_equal("/board")


def expect_details_and_return(user: User, after: str) -> None:
    expect(user.path, f"the address after {after}").to_equal(DETAILS)
    user.back()
    expect(user.path, "the address after Back").to_equal("/board")


def middle_of(user: User, part: Control) -> tuple[float, float]:
    """Returns the part's middle as a point of the card, since the link may lie over the part."""
    card = user.item(TITLE).box()
    x, y = middle(part.box())
    return x - card.left, y - card.top


def excerpt(user: User) -> tuple[float, float]:
    return middle_of(user, user.item(TITLE).text("Two days in May"))


@contextmanager
def opening_a_tab(user: User) -> Iterator[None]:
    board = user.url()
    yield
    expect(user.tabs, "open tabs").to_equal([board, board.replace("/board", DETAILS)])
    user.switch_to(1)
    user.close_tab()


@checkpoint
def completes_and_reopens(user: User, api: Api) -> None:
    """A click on the tick completes the task, and the next reopens it, on the board."""
    user.open("/board")
    for action, done in (("Complete", True), ("Reopen", False)):
        press_whole(user, user.button(f"{action} {TITLE}"))
        expect_board(user)
        expect_stored(api, TITLE, "done", done)


@checkpoint
def move_list_takes_clicks(user: User) -> None:
    """A click on the "Move to" list goes to the list, and does not open the task."""
    press_whole(user, user.field(f"Move to: {MOVED}"))
    expect_board(user)
    expect(user.field(f"Move to: {MOVED}")).to_be_focused()
    user.keys("Escape")


@checkpoint
def moves(user: User, api: Api) -> None:
    """Choosing a column moves the card there."""
    user.choose(user.field(f"Move to: {MOVED}"), "Later")
    expect_stored(api, MOVED, "column", "later")
    user.see(user.role("region", "Later").item(MOVED))


@checkpoint
def deletes(user: User, api: Api) -> None:
    """A click on the bin asks, and then deletes the task, on the board."""
    press_whole(user, user.button(f"Delete {DELETED}"))
    confirm_deletion(user)
    expect_stored_count(api, DELETED, 0)
    expect_board(user)


@checkpoint
def dialog_covers_the_cards(user: User, api: Api) -> None:
    """While a dialog is open, a click does not reach a card's button behind it."""
    tick = user.button(f"Complete {TITLE}").box()
    user.press(user.button("Delete Fix login redirect"))
    user.see(user.dialog())
    user.press_at(*middle(tick))
    expect(
        api.row("tasks", title=TITLE)["done"], "the card behind the dialog is done"
    ).to_be_false()
    expect_board(user)
    user.try_press(user.dialog().button("Cancel"))


@checkpoint
def card_opens_the_task(user: User) -> None:
    """A click on the card's title, description, badge or margin opens the task."""
    card = user.item(TITLE)
    spots = {
        "title": middle_of(user, card.text(TITLE)),
        "description": excerpt(user),
        "badge": middle_of(user, card.text("Low")),
        "margin": (5, card.box().height / 2),
    }
    for name, spot in spots.items():
        user.press(card, at=spot)
        expect_details_and_return(user, f"a click on the {name}")


@checkpoint
def gap_opens_the_task(user: User) -> None:
    """A click on the empty space between the controls opens the task."""
    list_end = user.field(f"Move to: {TITLE}").box().right
    tick = user.button(f"Complete {TITLE}")
    x, y = middle_of(user, tick)
    gap = tick.box().left - list_end
    user.press(user.item(TITLE), at=(x - (tick.box().width + gap) / 2, y))
    expect_details_and_return(user, "a click between the controls")


@checkpoint
def ctrl_click_opens_a_tab(user: User) -> None:
    """Ctrl-click beside the title opens the task in one new tab, and the board stays."""
    with opening_a_tab(user):
        user.press(user.item(TITLE), at=excerpt(user), holding=["Mod"])


@checkpoint
def middle_click_opens_a_tab(user: User) -> None:
    """A middle-click beside the title opens the task in one new tab, and the board stays."""
    with opening_a_tab(user):
        user.press(user.item(TITLE), at=excerpt(user), button="middle")


@checkpoint
def link_by_keyboard(user: User) -> None:
    """Tab reaches a link with the task's title, and Enter follows it."""
    user.open("/board")
    user.tab_to(user.link(re.compile("Fix login redirect")))
    user.keys("Enter")
    expect(user.path, "the address after Enter").to_equal("/tasks/1")


@checkpoint
def controls_by_keyboard(user: User, api: Api) -> None:
    """Tab still reaches a card's three controls, and Enter works its tick and its bin."""
    first = "Fix login redirect"
    user.open("/board")
    user.tab_to(user.field(f"Move to: {first}"))
    user.tab_to(user.button(f"Complete {first}"))
    user.keys("Enter")
    expect_board(user)
    expect_stored(api, first, "done", True)
    user.tab_to(user.button(f"Delete {first}"))
    user.keys("Enter")
    user.see(user.dialog().button("Delete"))
