import re
from urllib.parse import urljoin

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.stored import expect_stored, expect_stored_count
from .helpers.task_list import (
    actions_button,
    done_checkbox,
    reach_menu_entries,
    row_action,
    status_button,
)

TITLE, DETAILS = "Review pricing page", "/tasks/3"
DATE = re.compile(r"\d, 20\d\d")


def row(user: User) -> Control:
    """Finds the task's row by its date, which other mentions of the task lack."""
    return user.role("main").item(TITLE).containing(DATE)


def title(user: User) -> Control:
    return row(user).link(re.compile(TITLE))


def row_point(user: User, across: float, down: float) -> tuple[float, float]:
    box = row(user).box()
    return box.width * across, box.height * down


def expect_tabs(user: User, *paths: str) -> None:
    expect(user.tabs, "open tabs").to_equal([urljoin(user.url(), path) for path in paths])


def expect_list_as_left(user: User) -> None:
    expect(user.path, "the address").to_equal("/")
    expect(status_button(user, "Open")).to_be_checked()


def expect_new_tab_and_close_it(user: User) -> None:
    expect_tabs(user, "/", DETAILS)
    user.switch_to(1)
    user.close_tab()
    expect_list_as_left(user)


@checkpoint
def ctrl_click_opens_a_tab(user: User) -> None:
    """Ctrl-click on a title opens one new tab, which shows the task."""
    user.open("/")
    user.press(status_button(user, "Open"))
    user.press(title(user), holding=["Mod"])
    expect(lambda: user.tabs()[1:], "new tabs").to_equal([urljoin(user.url(), DETAILS)])
    user.switch_to(1)
    user.see(user.heading(TITLE))
    user.close_tab()


@checkpoint
def this_tab_stays(user: User) -> None:
    """The first tab still shows the list, with its filter."""
    expect_list_as_left(user)


@checkpoint
def middle_click_on_title(user: User) -> None:
    """A middle-click on a title opens one new tab, and this one stays."""
    user.press(title(user), button="middle")
    expect_new_tab_and_close_it(user)


@checkpoint
def ctrl_click_on_row(user: User) -> None:
    """Ctrl-click on a row's empty space opens one new tab, and this one stays."""
    user.press(row(user), at=row_point(user, 0.5, 0.5), holding=["Mod"])
    expect_new_tab_and_close_it(user)


@checkpoint
def middle_click_on_row(user: User) -> None:
    """A middle-click on a row's date opens one new tab, and this one stays."""
    user.press(row(user), at=row_point(user, 0.88, 0.5), button="middle")
    expect_new_tab_and_close_it(user)


@checkpoint
def title_is_a_link(user: User) -> None:
    """The title is a link to the task, for which the browser offers its menu."""
    address = title(user).read("e => e.href ?? null")
    expect(address, "the address of the title's link").to_equal(urljoin(user.url(), DETAILS))


@checkpoint
def plain_click_stays_in_the_tab(user: User) -> None:
    """A plain click on a title opens the task in this tab only."""
    user.press(title(user))
    expect_tabs(user, DETAILS)


@checkpoint
def back_returns(user: User) -> None:
    """One step back leads to the list."""
    user.back()
    expect(user.path, "the address after Back").to_equal("/")


@checkpoint
def plain_click_on_row(user: User) -> None:
    """A plain click near the row's edge opens the task too."""
    user.press(row(user), at=row_point(user, 0.5, 0.1))
    expect_tabs(user, DETAILS)


@checkpoint
def filter_survives(user: User) -> None:
    """After visits to a task, the list still has its filter."""
    user.press(user.link("All tasks"))
    expect_list_as_left(user)


@checkpoint
def enter_opens(user: User) -> None:
    """Tab reaches a title, and Enter opens the task."""
    user.tab_to(title(user))
    user.keys("Enter")
    expect_tabs(user, DETAILS)
    user.back()


@checkpoint
def open_details_stays_in_the_tab(user: User) -> None:
    """A row's "Open details" still opens the task in this tab."""
    row_action(user, TITLE, "Open details")
    expect_tabs(user, DETAILS)
    user.back()


@checkpoint
def open_task_looks_open(user: User) -> None:
    """The title of a task that is not done is not struck through."""
    lines = title(user).style("text-decoration-line")
    expect(lines, "the lines on an open task's title").not_to_contain("line-through")


@checkpoint
def checkbox_works(user: User, api: Api) -> None:
    """A click on a row's checkbox completes the task and opens nothing."""
    user.press(done_checkbox(user, "Write release notes"))
    expect_stored(api, 2, "done", True)
    expect_tabs(user, "/")


@checkpoint
def new_tab_from_the_edge(user: User) -> None:
    """Near the row's edge, where a plain click opens the task, both clicks open a tab too."""
    user.press(row(user), at=row_point(user, 0.5, 0.1), holding=["Mod"])
    expect_new_tab_and_close_it(user)
    user.press(row(user), at=row_point(user, 0.5, 0.1), button="middle")
    expect_new_tab_and_close_it(user)


@checkpoint
def menu_works(user: User, api: Api) -> None:
    """A row's menu lies above the other rows, and Duplicate stores a copy and opens nothing."""
    user.press(actions_button(user, TITLE))
    reach_menu_entries(user)
    user.press(user.role("menuitem", "Duplicate"))
    expect_stored_count(api, f"{TITLE} (copy)", 1)
    expect_tabs(user, "/")


@checkpoint
def right_click_opens_nothing(user: User) -> None:
    """A right-click on a row opens no task."""
    user.press(row(user), at=row_point(user, 0.5, 0.5), button="right")
    expect_tabs(user, "/")
