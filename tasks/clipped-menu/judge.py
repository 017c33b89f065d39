import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.boxes import distance
from .helpers.dialogs import confirm_deletion
from .helpers.sample import keep_first_tasks
from .helpers.stored import expect_stored_count
from .helpers.task_list import reach_menu_entries, row_action
from .helpers.windows import PHONE, SHORT

LAST = "Translate help center"
TOAST_SECONDS = 5
NEAR = 40


def row_button(user: User, index: int) -> Control:
    buttons = user.button(re.compile("^Actions for "))
    enough = max(index + 1, 1)
    expect(buttons.count, "rows with a menu").to_satisfy(lambda n: n >= enough, f"{enough} or more")
    return buttons.all()[index]


def gap_to_menu(user: User, button: Control) -> int:
    """Returns the pixels between the menu and its button, or 0 if the menu is closed."""
    if not user.role("menu").shown():
        return 0
    return round(distance(user.role("menu").box(), button.box()))


def expect_near(user: User, button: Control) -> None:
    expect(lambda: gap_to_menu(user, button), "pixels between the menu and its button").to_satisfy(
        lambda pixels: pixels <= NEAR, f"at most {NEAR}"
    )


def open_whole_menu(user: User, index: int) -> None:
    """Open a row's menu, and find each entry clickable where it appeared."""
    button = row_button(user, index)
    user.press(button)
    reach_menu_entries(user, scroll=False)
    expect_near(user, button)


def expect_whole_menus(user: User, *indexes: int) -> None:
    for index in indexes:
        open_whole_menu(user, index)
        user.keys("Escape")


@checkpoint
def last_menu_whole(user: User) -> None:
    """The last row's menu opens by its button, with every entry in view."""
    user.open("/")
    open_whole_menu(user, -1)


@checkpoint
def entries_work(user: User, api: Api) -> None:
    """A click on each entry does what it says."""
    user.press(user.role("menuitem", "Duplicate"))
    expect_stored_count(api, f"{LAST} (copy)", 1)
    user.wait(seconds=TOAST_SECONDS)
    row_action(user, LAST, "Delete")
    confirm_deletion(user)
    expect_stored_count(api, LAST, 0)
    user.wait(seconds=TOAST_SECONDS)
    row_action(user, "Order new laptops", "Open details")
    expect(user.path, "the address").to_equal("/tasks/11")


@checkpoint
def keyboard(user: User) -> None:
    """The focus enters the menu and follows the arrows, and Escape returns it to the button."""
    user.open("/")
    button = row_button(user, -1)
    user.press(button)
    expect(user.role("menuitem", "Open details")).to_be_focused()
    user.keys("ArrowDown")
    expect(user.role("menuitem", "Duplicate"), "the second entry after Down").to_be_focused()
    user.keys("ArrowUp")
    expect(user.role("menuitem", "Open details"), "the first entry after Up").to_be_focused()
    user.keys("Escape")
    expect(user.role("menu"), "open menus after Escape").to_be_hidden()
    expect(button, "the row's button after Escape").to_be_focused()


@checkpoint
def click_elsewhere_closes(user: User) -> None:
    """A click outside the menu closes it."""
    heading = user.heading("Tasks").box()
    user.keys("Enter")
    expect(user.role("menu"), "open menus after Enter on the button").to_have_count(1)
    user.press_at(heading.left + 10, heading.top + 10)
    expect(user.role("menu"), "open menus after a click elsewhere").to_be_hidden()


@checkpoint
def other_rows(user: User) -> None:
    """The menus of the first row and of the last but one are whole too."""
    expect_whole_menus(user, 0, -2)


@checkpoint
def small_windows(user: User) -> None:
    """Menus are whole at the window's edge and after scrolling, in a short and a narrow window."""
    user.resize(*PHONE)
    expect_whole_menus(user, 0, 4, -1)
    user.resize(*SHORT)
    user.wheel(-5000)
    expect_whole_menus(user, 1, 2, 3, -1)


@checkpoint
def controls_stay(user: User) -> None:
    """The filters and "New task" are still in view at the end of the list."""
    user.reach(row_button(user, -1))
    for label in ("Search tasks", "New task"):
        user.reach(user.field(label), whole=True, scroll=False)


@checkpoint
def not_left_behind(user: User) -> None:
    """When the list scrolls, an open menu follows its row or closes."""
    user.wheel(-5000)
    user.wheel(100)
    button = row_button(user, 4)
    user.press(button)
    # The row goes away from the menu, since it would stay near while it passed alongside.
    is_below = user.role("menu").box().bottom > button.box().bottom
    user.wheel(90 if is_below else -90)
    expect_near(user, button)


@checkpoint
def single_task(user: User, api: Api) -> None:
    """The menu is whole in a list of one task."""
    keep_first_tasks(api, 1)
    user.reload()
    open_whole_menu(user, 0)
