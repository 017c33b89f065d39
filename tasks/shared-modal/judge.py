import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.dialogs import (
    DELETE,
    EXPIRED,
    NEW_TASK,
    REMOVE,
    REMOVE_MEMBER,
    Dialog,
    add_task_with_expired_login,
    click_outside,
    expect_removed,
    insist_on_escape,
    sign_in_again,
)
from .helpers.looks import expect_legible
from .helpers.names import starting
from .helpers.sample import keep_first_tasks
from .helpers.server import ADD_TASK
from .helpers.stored import expect_stored_count
from .helpers.task_list import task_link
from .helpers.windows import DESKTOP

CROSS = re.compile("[x\u00d7\u2573\u2715-\u2718\u274c\u2a09\u2a2f]", re.IGNORECASE)
# From a native dialog Tab may pass through the browser's own controls, which leaves it on the body.
FOCUS_BEHIND = """dialog => {
  const e = document.activeElement;
  return dialog.contains(e) || e === document.body ? "" : e.ariaLabel || e.innerText || e.localName;
}"""


def close_button(dialog: Control) -> Control:
    return dialog.button(starting("close"))


def close_by_corner(user: User, kind: Dialog) -> None:
    dialog = kind.open(user)
    button, title = close_button(dialog).box(), dialog.text(kind.title).box()
    in_corner = button.left > DESKTOP[0] / 2 and button.top < title.bottom
    expect(in_corner, f'Close is at the top right of "{kind.title}"').to_be_true()
    user.press(close_button(dialog))
    kind.expect_closed(user, "after Close")


@checkpoint
def close_buttons(user: User, api: Api) -> None:
    """Close, at the top right, closes New task, Delete task and Remove member, and does no more."""
    keep_first_tasks(api, 4)
    user.open("/members")
    close_by_corner(user, REMOVE)
    user.press(user.link("Board"))
    close_by_corner(user, DELETE)
    dialog = NEW_TASK.open(user)
    user.type(dialog.field("Title"), "No")
    user.press(close_button(dialog))
    NEW_TASK.expect_closed(user, "after Close")
    close_by_corner(user, NEW_TASK)
    expect((api.count("tasks"), api.count("members")), "stored tasks and members").to_equal((4, 5))


@checkpoint
def focus_returns(user: User) -> None:
    """After Close or Escape, the focus is back on the button that opened the dialog."""
    NEW_TASK.expect_focus_on_opener(user, "after Close")
    DELETE.open(user)
    user.keys("Escape")
    DELETE.expect_closed(user, "after Escape")
    DELETE.expect_focus_on_opener(user, "after Escape")


@checkpoint
def focus_starts(user: User) -> None:
    """The focus starts on Cancel in the confirmations, and on Title in New task."""
    for page, kind in (("Members", REMOVE), ("Board", DELETE)):
        user.press(user.link(page))
        expect(kind.open(user).button("Cancel")).to_be_focused()
        user.keys("Enter")
        kind.expect_closed(user, "after Cancel")
    expect(NEW_TASK.open(user).field("Title")).to_be_focused()


@checkpoint
def tab_stays_inside(user: User) -> None:
    """Tab and Shift+Tab reach Close, and never the page behind the dialog."""
    dialog = NEW_TASK.find(user)
    for key in ("Tab", "Shift+Tab"):
        reached = False
        for _ in range(7):
            user.keys(key)
            expect(dialog.read(FOCUS_BEHIND), f"what {key} reaches behind the dialog").to_be_empty()
            reached |= close_button(dialog).focused()
        expect(reached, f"{key} reaches Close").to_be_true()


@checkpoint
def stray_click_keeps_draft(user: User) -> None:
    """A click outside New task leaves it open, with what was typed."""
    title = NEW_TASK.find(user).field("Title")
    user.type(title, "Ink")
    click_outside(user)
    NEW_TASK.expect_open(user, "after a click outside")
    expect(title).to_have_value("Ink")


@checkpoint
def escape_after_stray_click(user: User) -> None:
    """After a click outside, Escape still closes New task."""
    user.keys("Escape")
    NEW_TASK.expect_closed(user, "after a click outside and Escape")


@checkpoint
def only_outside_click_closes(user: User) -> None:
    """A click outside closes either confirmation, and one on its margin does not."""
    for page, kind in (("Members", REMOVE), ("Board", DELETE)):
        user.press(user.link(page))
        title = kind.open(user).text(kind.title).box()
        user.press_at(title.left - 6, title.bottom)
        kind.expect_open(user, "after a click on its margin")
        click_outside(user)
        kind.expect_closed(user, "after a click outside")


@checkpoint
def deletion_can_be_left(user: User, api: Api) -> None:
    """Delete task can be closed while the server is slow, and the task is deleted all the same."""
    dialog = DELETE.open(user)
    with api.hold("DELETE /api/tasks/*"):
        user.press(dialog.button("Delete"))
        user.press(close_button(dialog))
        DELETE.expect_closed(user, "after Close during the request")
    expect_stored_count(api, 2, 0)
    expect(task_link(user, "Write release notes"), "cards of the task").to_be_hidden()


@checkpoint
def removal_cannot_be_left(user: User, api: Api) -> None:
    """Escape closes Remove member, but nothing does while the removal is under way."""
    user.press(user.link("Members"))
    REMOVE.open(user)
    user.keys("Escape")
    REMOVE.expect_closed(user, "after Escape")
    dialog = REMOVE.open(user)
    with api.hold(REMOVE_MEMBER):
        user.press(dialog.button("Remove"))
        insist_on_escape(user)
        REMOVE.expect_open(user, "after Escape during the request")
        user.try_press(close_button(dialog))
        REMOVE.expect_open(user, "after Close during the request")
        user.try_press(dialog.button("Cancel"))
        REMOVE.expect_open(user, "after Cancel during the request")
        click_outside(user)
        REMOVE.expect_open(user, "after a click outside during the request")
    expect_removed(user, api)


@checkpoint
def sign_in_opens_on_top(user: User, api: Api) -> None:
    """An expired session's dialog opens over New task under its own name, focused on Password."""
    add_task_with_expired_login(user, api, "Ink")
    named = user.dialog(re.compile(EXPIRED.title, re.IGNORECASE))
    expect(named).to_have_count(1)
    expect(named.field("Password")).to_be_focused()
    user.reach(named.field("Password"))


@checkpoint
def sign_in_cannot_be_left(user: User) -> None:
    """The dialog for signing in has no Close, and stays after Escape and a click outside."""
    expect(close_button(EXPIRED.find(user))).to_be_hidden()
    insist_on_escape(user)
    EXPIRED.expect_open(user, "after Escape")
    click_outside(user)
    EXPIRED.expect_open(user, "after a click outside")


@checkpoint
def dialog_below_survives(user: User, api: Api) -> None:
    """After signing in, New task is still there, to show a failure and to be sent again."""
    with api.fail(ADD_TASK, detail="The disk is full."):
        sign_in_again(user)
    NEW_TASK.expect_open(user, "after Escape in the dialog above it")
    dialog = NEW_TASK.find(user)
    user.see(dialog.text("The disk is full."))
    expect(dialog, '"New task" after signing in').to_be_focused()
    user.press(dialog.button("Create task"))
    expect_stored_count(api, "Ink", 1)
    NEW_TASK.expect_closed(user, "after the task was created")


@checkpoint
def close_is_a_cross(user: User) -> None:
    """Close can be seen, and shows a sign rather than the word."""
    button = close_button(NEW_TASK.open(user))
    expect_legible(user, button)
    has_sign = button.element("svg").or_(button.element("img")).or_(button.text(CROSS)).shown()
    only_the_word = button.text("Close").shown() and not has_sign
    expect(only_the_word, "Close shows the word and no cross").to_be_false()


@checkpoint
def creation_can_be_left(user: User, api: Api) -> None:
    """Close, like Escape, closes New task while the server is slow."""
    dialog = NEW_TASK.find(user)
    user.type(dialog.field("Title"), "Pen")
    with api.hold(ADD_TASK):
        user.keys("Enter")
        user.press(close_button(dialog))
        NEW_TASK.expect_closed(user, "after Close during the request")


@checkpoint
def refused_removal_can_be_left(user: User, api: Api) -> None:
    """Once a removal has failed, Close works again."""
    user.press(user.link("Members"))
    other = Dialog(REMOVE.title, "Remove Jonas Weber")
    dialog = other.open(user)
    with api.fail(REMOVE_MEMBER):
        user.press(dialog.button("Remove"))
    user.press(close_button(dialog))
    other.expect_closed(user, "after a failure and Close")
    other.expect_focus_on_opener(user, "after Close")
