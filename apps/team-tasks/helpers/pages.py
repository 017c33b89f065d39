"""Getting about the app, and the parts of its pages, whatever markup a change has given them."""

import re

from judgefarm_kit import Api, Control, User, expect

from .accounts import ADMIN, become
from .task_list import link_to

PATHS = {
    "Tasks": "/",
    "Board": "/board",
    "Activity": "/activity",
    "Members": "/members",
    "Settings": "/settings",
    "Billing": "/billing",
}


def visit(user: User, api: Api, page: str, member: int = ADMIN) -> None:
    """Go to a page as this member. The app is loaded only if it is not open as them already."""
    if not _is_open_as(user, api, member):
        become(api, member)
        user.open(PATHS[page])
    elif user.path() != PATHS[page]:
        user.press(sidebar_link(user, page))


def visit_task(user: User, api: Api, title: str, member: int = ADMIN) -> None:
    path = f"/tasks/{api.row('tasks', title=title)['id']}"
    if not _is_open_as(user, api, member):
        become(api, member)
        user.open(path)
    elif user.path() != path:
        visit(user, api, "Board" if user.path() == PATHS["Board"] else "Tasks", member)
        user.press(link_to(user, title))
        expect(user.path, f'the address after a click on "{title}"').to_match(rf"^{path}\b")


def _is_open_as(user: User, api: Api, member: int) -> bool:
    return user.url() != "about:blank" and api.count("sessions", memberId=member) > 0


def sidebar_link(user: User, page: str) -> Control:
    """Finds a page's link, whose name may go on, as with a count."""
    return user.role("navigation").link(re.compile(rf"^\W*{page}\b", re.IGNORECASE))


def main(user: User) -> Control:
    return user.role("main")


def expect_said(user: User, words: str) -> None:
    """The words can be seen somewhere, be it in a toast or in a line of the page."""
    user.see(user.text(re.compile(words, re.IGNORECASE)))


def return_to_all_tasks(user: User) -> None:
    """Press "All tasks" on a task's details, be it a link or a button."""
    user.press(user.link("All tasks").or_(user.button("All tasks")))
