from judgefarm_kit import Api, User, checkpoint, expect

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
from .helpers.sample import keep_first_tasks
from .helpers.server import ADD_TASK
from .helpers.stored import expect_stored, expect_stored_count


def expect_closed_cleanly(user: User, kind: Dialog, when: str) -> None:
    """The dialog has closed, and has left nothing over the page."""
    kind.expect_closed(user, when)
    user.reach(user.link("Activity"), whole=True)
    user.reach(user.button(kind.opener), whole=True)


@checkpoint
def next_click_works(user: User, api: Api) -> None:
    """After Escape has closed New task, the next click completes a task."""
    keep_first_tasks(api, 4)
    user.open("/board")
    NEW_TASK.open(user)
    user.keys("Escape")
    expect_closed_cleanly(user, NEW_TASK, "after Escape")
    user.press(user.button("Complete Fix login redirect"))
    expect_stored(api, 1, "done", True)


@checkpoint
def opens_again(user: User, api: Api) -> None:
    """New task opens again, and creates a task."""
    dialog = NEW_TASK.open(user)
    user.type(dialog.field("Title"), "Ink")
    user.press(dialog.button("Create task"))
    expect_stored_count(api, "Ink", 1)
    expect_closed_cleanly(user, NEW_TASK, "after the task was created")


@checkpoint
def confirmations_too(user: User, api: Api) -> None:
    """Escape closes Remove member and Delete task cleanly too, and nothing is deleted."""
    before = api.count("tasks"), api.count("members")
    for page, kind in (("Members", REMOVE), ("Board", DELETE)):
        user.press(user.link(page))
        for _ in range(2):
            kind.open(user)
            user.keys("Escape")
            expect_closed_cleanly(user, kind, "after Escape")
    expect((api.count("tasks"), api.count("members")), "stored tasks and members").to_equal(before)


@checkpoint
def focus_returns(user: User) -> None:
    """After Escape, the focus is back on the button that opened the dialog."""
    DELETE.expect_focus_on_opener(user, "after Escape")


@checkpoint
def repeated_escape(user: User) -> None:
    """Escape, pressed again and held down, leaves nothing behind and returns the focus."""
    for page, kinds in (("Members", [REMOVE]), ("Board", [DELETE, NEW_TASK])):
        user.press(user.link(page))
        for kind in kinds:
            kind.open(user)
            insist_on_escape(user)
            expect_closed_cleanly(user, kind, "after holding Escape")
            kind.expect_focus_on_opener(user, "after holding Escape")


@checkpoint
def focus_starts_on_title(user: User) -> None:
    """New task still opens with the focus on its title."""
    expect(NEW_TASK.open(user).field("Title")).to_be_focused()


@checkpoint
def open_dialog_shields_page(user: User) -> None:
    """A click outside New task neither closes it nor reaches the page."""
    click_outside(user)
    expect(user.path, "the address after a click outside").to_equal("/board")
    NEW_TASK.expect_open(user, "after a click outside")


@checkpoint
def tab_goes_round(user: User) -> None:
    """Tab still leads from a dialog's last control to its first."""
    dialog = NEW_TASK.find(user)
    user.tab_to(dialog.button("Create task"))
    user.keys("Tab")
    expect(dialog.field("Title"), '"Title" after Tab from the last button').to_be_focused()


@checkpoint
def cancel_closes(user: User) -> None:
    """Cancel still closes a dialog and leaves nothing behind."""
    user.press(NEW_TASK.find(user).button("Cancel"))
    expect_closed_cleanly(user, NEW_TASK, "after Cancel")


@checkpoint
def outside_click_closes(user: User) -> None:
    """A click outside still closes each confirmation and leaves nothing behind."""
    DELETE.open(user)
    click_outside(user)
    expect_closed_cleanly(user, DELETE, "after a click outside")
    user.press(user.link("Members"))
    REMOVE.open(user)
    click_outside(user)
    expect_closed_cleanly(user, REMOVE, "after a click outside")


@checkpoint
def removal_ignores_escape(user: User, api: Api) -> None:
    """Remove member stays until the server has answered, through Escape and a click outside."""
    dialog = REMOVE.open(user)
    with api.hold(REMOVE_MEMBER):
        user.press(dialog.button("Remove"))
        insist_on_escape(user)
        REMOVE.expect_open(user, "after Escape during the request")
        click_outside(user)
        REMOVE.expect_open(user, "after a click outside during the request")
    expect_removed(user, api)


@checkpoint
def focus_starts_on_password(user: User, api: Api) -> None:
    """An expired session's dialog still opens with the focus on the password."""
    add_task_with_expired_login(user, api, "Pen")
    EXPIRED.expect_open(user, "after the session expired")
    expect(EXPIRED.find(user).field("Password")).to_be_focused()


@checkpoint
def sign_in_ignores_escape(user: User) -> None:
    """The dialog for signing in stays through repeated Escape and a click outside."""
    insist_on_escape(user)
    EXPIRED.expect_open(user, "after Escape")
    click_outside(user)
    EXPIRED.expect_open(user, "after a click outside")


@checkpoint
def dialog_below_survives(user: User, api: Api) -> None:
    """New task outlasts Escape in the dialog above it, and afterwards closes cleanly."""
    with api.fail(ADD_TASK):
        sign_in_again(user)
    NEW_TASK.expect_open(user, "after Escape in the dialog above it")
    expect(NEW_TASK.find(user).field("Title")).to_have_value("Pen")
    user.keys("Escape")
    expect_closed_cleanly(user, NEW_TASK, "after Escape")
