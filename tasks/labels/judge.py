import re

from judgefarm_kit import Api, User, checkpoint, expect

from .controls import (
    add,
    delete,
    expect_in_settings,
    expect_label_list,
    expect_labels,
    expect_ticked,
    follow_link,
    label_checkbox,
    rename,
)
from .helpers.accounts import MEMBER, VIEWER, become
from .helpers.dialogs import expect_no_native_dialogs
from .helpers.names import starting_words
from .helpers.sample import LOGIN, NOTES, OFFSITE
from .helpers.server import CHANGE_TASK, expecting_refusal
from .helpers.stored import expect_stored_count, expect_stored_setting
from .helpers.task_list import row_action
from .helpers.toasts import outwait_toasts
from .helpers.usable import enabled_among

BUG, WEBSITE, DOCS = 1, 2, 3
SECTION_TITLE = re.compile(r"^\W*labels\W*\d*\W*$", re.I)


@checkpoint
def shown_in_the_list(user: User) -> None:
    """Each row names its own labels."""
    user.open("/")
    expect_labels(user, LOGIN, "Bug")
    expect_labels(user, NOTES, "Docs")
    expect_labels(user, OFFSITE)


@checkpoint
def shown_on_the_board(user: User) -> None:
    """Each card names its own labels."""
    follow_link(user, "Board")
    expect_labels(user, LOGIN, "Bug")
    expect_labels(user, NOTES, "Docs")


@checkpoint
def ticks_and_unticks(user: User, api: Api) -> None:
    """A checkbox in the details adds or removes its label, and leaves the others."""
    follow_link(user, LOGIN)
    expect_ticked(user, api, BUG)
    user.press(label_checkbox(user, "Docs"))
    expect_ticked(user, api, BUG, DOCS)
    user.press(label_checkbox(user, "Docs"))
    expect_ticked(user, api, BUG)


@checkpoint
def done_loading(user: User) -> None:
    """With the labels shown, the details no longer say that something is loading."""
    expect(user.text(starting_words("loading")).contents, "notices").to_be_empty()


@checkpoint
def refused_tick(user: User, api: Api) -> None:
    """A refused tick shows the server's message and is taken back."""
    outwait_toasts(user)
    with api.fail(CHANGE_TASK, detail="Not today."):
        user.press(label_checkbox(user, "Docs"))
        user.see(user.text("Not today."))
        expect_ticked(user, api, BUG)


@checkpoint
def quick_ticks(user: User, api: Api) -> None:
    """Two ticks in a row on a slow server are both stored."""
    outwait_toasts(user)
    with api.hold(CHANGE_TASK):
        user.press(label_checkbox(user, "Docs"))
        pressed = user.try_press(label_checkbox(user, "Website"))
    # The checkboxes may be disabled during a save.
    if not pressed:
        user.press(label_checkbox(user, "Website"))
    expect_ticked(user, api, BUG, WEBSITE, DOCS)


@checkpoint
def adds(user: User, api: Api) -> None:
    """Add label stores a label and lists it under Labels in Settings."""
    follow_link(user, "Settings")
    user.type(user.field("Workspace name"), "Oak")
    user.see(user.heading(starting_words("labels")).or_(user.role("main").text(SECTION_TITLE)))
    add(user, "Legal")
    expect_label_list(user, api, "Bug", "Docs", "Legal", "Website")


@checkpoint
def renames(user: User, api: Api) -> None:
    """Rename stores and lists the same label under its new name."""
    rename(user, "Bug", "Crash")
    expect_label_list(user, api, "Crash", "Docs", "Legal", "Website")
    expect(api.row("labels", name="Crash")["id"], "the renamed label's id").to_equal(BUG)


@checkpoint
def deletes(user: User, api: Api) -> None:
    """Delete removes the label from the server and from Settings, without asking."""
    delete(user, "Docs")
    expect_no_native_dialogs(user)
    expect_label_list(user, api, "Crash", "Legal", "Website")


@checkpoint
def other_settings_wait(user: User, api: Api) -> None:
    """An edit of the other settings outlasts these changes, and is stored only by Save."""
    expect_stored_setting(api, "workspaceName", "Fernwood Studio")
    expect(user.field("Workspace name")).to_have_value("Oak")
    user.press(user.button("Save"))
    expect_stored_setting(api, "workspaceName", "Oak")


@checkpoint
def rename_shows_everywhere(user: User) -> None:
    """Without a reload, the list, the board and the details use the new name."""
    for page in ("Tasks", "Board"):
        follow_link(user, page)
        expect_labels(user, "Speed up image uploads", "Crash")
    follow_link(user, LOGIN)
    expect(label_checkbox(user, "Crash")).to_be_checked()
    expect(label_checkbox(user, "Bug")).to_be_hidden()


@checkpoint
def new_label_can_be_used(user: User, api: Api) -> None:
    """The new label can be ticked, on a task that had the deleted one."""
    user.press(label_checkbox(user, "Legal"))
    expect_ticked(user, api, BUG, WEBSITE, api.row("labels", name="Legal")["id"])


@checkpoint
def deletion_shows_everywhere(user: User) -> None:
    """Without a reload, the deleted label is gone from the details, the board and the list."""
    expect(label_checkbox(user, "Docs")).to_be_hidden()
    for page in ("Board", "Tasks"):
        follow_link(user, page)
        expect_labels(user, NOTES)
        expect_labels(user, "Review pricing page", "Website")


@checkpoint
def duplicate_still_works(user: User, api: Api) -> None:
    """A task can still be duplicated."""
    row_action(user, OFFSITE, "Duplicate")
    expect_stored_count(api, f"{OFFSITE} (copy)", 1)


@checkpoint
def tasks_without_labels(user: User, api: Api) -> None:
    """The list and the board show the tasks when the labels cannot be loaded."""
    with api.fail("GET /api/labels"):
        user.open("/")
        user.see(user.link(starting_words(LOGIN)))
        follow_link(user, "Board")
        user.see(user.link(starting_words(LOGIN)))


@checkpoint
def member_manages(user: User, api: Api) -> None:
    """A member can add a label, but still not edit the other settings."""
    become(api, MEMBER)
    user.open("/settings")
    add(user, "Docs")
    expect_label_list(user, api, "Crash", "Docs", "Legal", "Website")
    expect(user.field("Workspace name"), "a member's field for the workspace name").to_be_disabled()


@checkpoint
def refused_changes(user: User, api: Api) -> None:
    """A refused addition, deletion or rename shows the server's message and changes nothing."""
    with expecting_refusal(user, api, "POST /api/labels", "That one is taken.", status=409):
        add(user, "Bug")
    with expecting_refusal(user, api, "DELETE /api/labels/*", "It has to stay."):
        delete(user, "Legal")
    if user.dialog().shown():
        user.keys("Escape")
    expect(user.button(starting_words(r"rename\b.*\bLegal")), "the label Legal").to_be_shown()
    with api.fail("PATCH /api/labels/*", status=409, detail="Pick another name."):
        rename(user, "Crash", "Bug")
        user.see(user.text("Pick another name."))
        listed = user.button(starting_words(r"(rename|delete)\b.*\bBug"))
        expect(listed, "buttons for a label of the refused name").to_be_hidden()


@checkpoint
def viewer_sees_labels(user: User, api: Api) -> None:
    """A viewer sees the labels in Settings, in the list, on the board and in the details."""
    become(api, VIEWER)
    user.open("/settings")
    expect_in_settings(user, "Crash", "Docs", "Legal", "Website")
    for page in ("Tasks", "Board"):
        follow_link(user, page)
        expect_labels(user, LOGIN, "Crash", "Legal", "Website")
    follow_link(user, LOGIN)
    user.see(user.text("Crash"))


@checkpoint
def viewer_cannot_change(user: User) -> None:
    """A viewer has no working control for labels, in the details or in Settings."""
    controls = label_checkbox(user, "Crash").or_(
        user.button(starting_words("(add label|rename|delete)"))
    )
    expect(lambda: enabled_among(controls), "what a viewer can use in the details").to_be_empty()
    follow_link(user, "Settings")
    user.see(user.text("Crash"))
    expect(lambda: enabled_among(controls), "what a viewer can use in Settings").to_be_empty()
