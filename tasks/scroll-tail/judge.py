from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.sample import keep_first_tasks
from .helpers.stored import expect_stored
from .helpers.task_list import status_button
from .helpers.windows import DESKTOP, PHONE, SHORT

LAST = "Simplify status page"
HALF = (800, 700)
FAR = 20_000
# The page's margin is 16 px; this leaves room for any other that a design might choose.
WIDEST_MARGIN = 72


def scroll_to_end(user: User, title: str) -> Control:
    """Scroll down and see the last row, down to its lower edge."""
    row = user.item(title)
    user.wheel(FAR)
    user.reach(row, whole=True)
    return row


def expect_at_bottom(row: Control, window: tuple[int, int]) -> None:
    expect(
        lambda: round(window[1] - row.box().bottom), f"pixels below the last row at {window}"
    ).to_satisfy(lambda gap: gap <= WIDEST_MARGIN, f"at most {WIDEST_MARGIN}")


def expect_controls_in_view(user: User) -> None:
    fields = [user.field(label) for label in ("Search tasks", "Priority", "Sort by", "New task")]
    for control in (status_button(user, "Open"), *fields):
        user.reach(control, whole=True, scroll=False)


@checkpoint
def last_row_in_reach(user: User, api: Api) -> None:
    """The last of 60 tasks can be scrolled wholly into view and ticked."""
    user.open("/")
    user.press(scroll_to_end(user, LAST).checkbox())
    expect_stored(api, LAST, "done", True)
    user.press(user.item(LAST).checkbox())


@checkpoint
def no_empty_stretch(user: User) -> None:
    """At the end of the list, the last row is at the bottom of the window."""
    user.wheel(FAR)
    expect_at_bottom(user.item(LAST), DESKTOP)


@checkpoint
def narrow_window(user: User) -> None:
    """The list ends with its last row in half a screen, and in a window as narrow as a phone."""
    for window in (HALF, PHONE):
        user.resize(*window)
        expect_at_bottom(scroll_to_end(user, LAST), window)


@checkpoint
def controls_stay(user: User) -> None:
    """The filters and "New task" are still in view at the end of the list."""
    for window in (PHONE, DESKTOP):
        user.resize(*window)
        scroll_to_end(user, LAST)
        expect_controls_in_view(user)


@checkpoint
def enlarged_window(user: User) -> None:
    """After the window has grown, the last row is at its bottom again."""
    expect_at_bottom(user.item(LAST), DESKTOP)


@checkpoint
def back_keeps_place(user: User) -> None:
    """Back from a task returns to the same place in the list."""
    user.wheel(-600)
    link = user.link("Audit data export")
    user.reach(link)
    top = link.box().top
    user.press(link)
    user.back()
    expect(lambda: round(link.box().top - top), "pixels by which the task moved").to_satisfy(
        lambda moved: abs(moved) <= 24, "at most 24"
    )


@checkpoint
def short_window(user: User, api: Api) -> None:
    """Lists of 60 and of 12 tasks end with their last row in a short window."""
    user.resize(*SHORT)
    expect_at_bottom(scroll_to_end(user, LAST), SHORT)
    keep_first_tasks(api, 12)
    user.reload()
    expect_at_bottom(scroll_to_end(user, "Translate help center"), SHORT)


@checkpoint
def controls_stay_in_short_window(user: User) -> None:
    """The filters and "New task" are in view at the end of the list in a short window too."""
    expect_controls_in_view(user)


@checkpoint
def other_pages_scroll(user: User) -> None:
    """The members page and the settings still scroll to their end."""
    user.press(user.link("Members"))
    user.reach(user.button("Remove Tess Eze"), whole=True)
    user.press(user.link("Settings"))
    user.reach(user.button("Save"), whole=True)
