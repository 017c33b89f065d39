"""Reading and working the Tasks page."""

import re
from collections.abc import Collection

from judgefarm_kit import Api, Control, User, expect

ROW_MENU = ("Open details", "Duplicate", "Delete")
STRUCK = """e => [e.closest("li"), e.parentElement, e, ...e.querySelectorAll("*")]
  .some(part => part && getComputedStyle(part).textDecorationLine.includes("line-through"))"""


def task_link(user: User, title: str | re.Pattern[str] | None = None) -> Control:
    """Finds links in the list or board. A toast, a dialog or the sidebar may link to tasks too."""
    return user.role("main").link(title).outside("status", "alert", "dialog", "alertdialog")


def link_to(user: User, title: str) -> Control:
    """A link that covers its row has the title only in its name."""
    return task_link(user, re.compile(re.escape(title))).or_(task_link(user).containing(title))


def task_item(user: User, title: str) -> Control:
    """Finds the task's row or card. A message or a breadcrumb may name the task too."""
    return user.role("main").item(title).outside("status", "alert", "navigation")


def done_checkbox(user: User, title: str) -> Control:
    return user.checkbox(f"Done: {title}")


def actions_button(user: User, title: str) -> Control:
    return user.button(f"Actions for {title}")


def titles_in(links: Control, titles: Collection[str]) -> list[str]:
    if not all(texts := links.contents()):
        texts = [each.content() or each.attribute("aria-label") or "" for each in links.all()]
    return [title for text in texts for title in titles if title in text]


def listed(user: User, api: Api) -> list[str]:
    """Returns the titles that the page links to, in its order. No title may contain another."""
    titles = {task["title"] for task in (*api.data["tasks"], *api.data["deletedTasks"])}
    return titles_in(task_link(user), titles)


def expect_listed(user: User, api: Api, titles: list[str], what: str = "listed tasks") -> None:
    expect(lambda: listed(user, api), what).to_equal(titles)


def search(user: User, text: str) -> None:
    user.type(user.field("Search tasks"), text)


def status_button(user: User, status: str) -> Control:
    return user.button(re.compile(rf"^\s*{status}\W*\d+\W*$", re.IGNORECASE))


def status_counts(done: Collection[bool]) -> dict[str, int]:
    """Returns the numbers that the status buttons show, given whether each task is done."""
    return {"All": len(done), "Open": len(done) - sum(done), "Done": sum(done)}


def expect_counts(user: User, counts: dict[str, int]) -> None:
    for status, count in counts.items():
        button = status_button(user, status)
        expect(button.content, f"the count on {status}").to_match(rf"\D{count}\W*$")


def expect_struck(user: User, title: str, wanted: bool) -> None:
    link = task_link(user).containing(title)
    if not link.shown():
        link = link_to(user, title).around().text(title)
    expect(lambda: link.read(STRUCK), f'"{title}" is struck through').to_equal(wanted)


def row_action(user: User, title: str, entry: str) -> None:
    user.press(actions_button(user, title))
    user.press(user.role("menuitem", entry))


def reach_menu_entries(user: User, *, scroll: bool = True) -> None:
    """Every entry of the open row menu must take a click all over."""
    for entry in ROW_MENU:
        user.reach(user.role("menuitem", entry), whole=True, scroll=scroll)
