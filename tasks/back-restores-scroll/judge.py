from collections.abc import Iterator
from contextlib import contextmanager

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers.pages import return_to_all_tasks
from .helpers.server import LIST_TASKS
from .helpers.stored import expect_stored
from .helpers.task_list import done_checkbox, row_action, status_button, task_link

# A quarter of a row.
MOST_PIXELS = 12


def scroll_to(user: User, title: str) -> None:
    """Leave the row off centre, where scrolling it into view would not put it."""
    row = done_checkbox(user, title)
    user.reach(row)
    user.wheel(row.box().top - 290)


@contextmanager
def keeping_place(user: User, title: str) -> Iterator[None]:
    """Afterwards the task's row must be on the list, as high in the window as it was."""
    row = done_checkbox(user, title)
    top = row.box().top
    yield
    expect(lambda: round(row.box().top - top), f'pixels by which "{title}" moved').to_satisfy(
        lambda moved: abs(moved) <= MOST_PIXELS, f"at most {MOST_PIXELS}"
    )
    user.reach(row, scroll=False)


def open_task(user: User, title: str) -> None:
    user.press(task_link(user, title))
    user.see(user.heading(title))


@checkpoint
def back_keeps_place(user: User) -> None:
    """Back from a task returns to the same place in the list."""
    user.open("/")
    title = "Audit weekly report"
    scroll_to(user, title)
    with keeping_place(user, title):
        open_task(user, title)
        user.back()


@checkpoint
def slow_list(user: User, api: Api) -> None:
    """The place is restored when the list takes 12 seconds to load."""
    title = "Test error messages"
    scroll_to(user, title)
    with keeping_place(user, title):
        open_task(user, title)
        with api.hold(LIST_TASKS):
            user.back()
            user.wait(seconds=12)


@checkpoint
def all_tasks_link(user: User) -> None:
    """The "All tasks" link returns to the same place."""
    title = "Test search results"
    scroll_to(user, title)
    with keeping_place(user, title):
        open_task(user, title)
        return_to_all_tasks(user)


@checkpoint
def opened_from_the_menu(user: User) -> None:
    """The place is kept for a task that was opened by "Open details"."""
    title = "Audit account page"
    scroll_to(user, title)
    with keeping_place(user, title):
        row_action(user, title, "Open details")
        user.see(user.heading(title))
        user.back()


@checkpoint
def no_later_jump(user: User, api: Api) -> None:
    """After returning and scrolling on, ticking a task does not move the list."""
    title = "Audit mobile menu"
    scroll_to(user, title)
    with keeping_place(user, title):
        user.press(done_checkbox(user, title))
        expect_stored(api, title, "done", True)


@checkpoint
def top_is_a_place_too(user: User) -> None:
    """A list that was scrolled back to its top comes back at its top."""
    title = "Write release notes"
    user.wheel(-5000)
    with keeping_place(user, title):
        open_task(user, title)
        user.back()


@checkpoint
def changes_are_shown(user: User) -> None:
    """The list still shows what was changed on the task's details."""
    title = "Write release notes"
    open_task(user, title)
    user.press(user.checkbox("Done"))
    user.back()
    expect(done_checkbox(user, title)).to_be_checked()


@checkpoint
def filtered_list(user: User) -> None:
    """A filtered and sorted list comes back as it was, at the same place."""
    title = "Measure search results"
    user.press(status_button(user, "Open"))
    user.choose(user.field("Sort by"), "Title A to Z")
    scroll_to(user, title)
    with keeping_place(user, title):
        open_task(user, title)
        user.back()
    expect(status_button(user, "Open")).to_be_checked()
    expect(user.field("Sort by")).to_have_value("Title A to Z")


@checkpoint
def opened_by_forward(user: User) -> None:
    """The place is kept for a task that was opened by the browser's Forward button."""
    title = "Measure search results"
    user.wheel(-150)
    with keeping_place(user, title):
        user.forward()
        user.see(user.heading(title))
        user.back()
