"""The five tasks that the judge works with, and selecting and checking them."""

import re

from judgefarm_kit import Api, Control, User, expect

from .helpers.sample import EMAILS, LOGIN, NOTES, PRICING, SSL
from .helpers.task_list import done_checkbox, expect_counts, listed, status_counts
from .helpers.toasts import outwait_toasts

OPEN = [LOGIN, NOTES, PRICING, EMAILS]
TITLES = [*OPEN, SSL]
# Neither "0 of 5 selected" nor "Deleted 2 selected tasks" says that something is selected.
SOME_SELECTED = re.compile(r"(?<!of )(?<!/)(?<!/ )[1-9]\s*selected(?!\s*task)", re.I)


def select_checkbox(user: User, title: str) -> Control:
    return user.checkbox(re.compile(rf"^\W*select\b.*{title}", re.I))


def row_titles(user: User, api: Api) -> list[str]:
    """Returns the rows' titles. A report may link to tasks too, but has no Done checkbox."""
    titles = dict.fromkeys(listed(user, api))
    return [title for title in titles if done_checkbox(user, title).shown()]


def select(user: User, *titles: str) -> None:
    for title in titles:
        user.press(select_checkbox(user, title))


def select_after_toasts(user: User, *titles: str) -> None:
    outwait_toasts(user)
    select(user, *titles)


def expect_selected(user: User, api: Api, *titles: str) -> None:
    shown = expect(lambda: row_titles(user, api), "listed tasks").not_to_equal([])
    ticked = expect(
        lambda: sorted(t for t in shown if select_checkbox(user, t).checked()), "selected tasks"
    )
    ticked.to_equal(sorted(titles))
    if titles:
        user.see(user.text(re.compile(rf"(?<!\d){len(titles)}\s*selected", re.I)))
    else:
        count = user.text(SOME_SELECTED)
        if count.shown():
            outwait_toasts(user)
        expect(count.contents, "the count of selected tasks").to_be_empty()


def expect_tasks(user: User, api: Api, tasks: dict[str, bool]) -> None:
    """The server and the unfiltered list hold these titles, each done or not."""
    expect(lambda: {t["title"]: t["done"] for t in api.rows("tasks")}, "stored").to_equal(tasks)
    expect(
        lambda: {t: done_checkbox(user, t).checked() for t in row_titles(user, api)}, "listed"
    ).to_equal(tasks)
    expect_counts(user, status_counts(tasks.values()))


def start_afresh(user: User, api: Api) -> None:
    tasks = [*api.rows("tasks"), *api.rows("deletedTasks")]
    api.data["deletedTasks"].clear()
    api.data["tasks"][:] = sorted(tasks, key=lambda task: task["id"])[: len(TITLES)]
    for task in api.data["tasks"]:
        done = task["title"] == SSL
        task.update(done=done, status="done" if done else "todo", locked=False)
    user.open("/")


def lock(api: Api, *titles: str) -> None:
    for task in api.data["tasks"]:
        task["locked"] = task["title"] in titles


def see_report(user: User, summary: str, *refused: str) -> None:
    user.see(user.text(summary))
    for title in refused:
        user.see(user.text(f'"{title}" is locked'))
