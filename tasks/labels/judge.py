import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.accounts import MEMBER, VIEWER, become
from .helpers.dialogs import expect_no_native_dialogs
from .helpers.names import starting_words
from .helpers.sample import LOGIN, NOTES, OFFSITE
from .helpers.server import CHANGE_TASK, expecting_refusal
from .helpers.stored import expect_stored_count, expect_stored_setting
from .helpers.task_list import row_action
from .helpers.toasts import outwait_toasts, press_after_toasts
from .helpers.usable import enabled_among

BUG, WEBSITE, DOCS = 1, 2, 3
NAMES = ("Bug", "Crash", "Docs", "Legal", "Website")
LEAST_FIELD_WIDTH = 40
SECTION_TITLE = re.compile(r"^\W*labels\W*\d*\W*$", re.I)
FOLLOWS_A_WORD = """(e, name) => {
  const text = [e.previousSibling, ...e.childNodes].filter(node => node instanceof Text);
  return /[a-z]/i.test(text.map(node => node.data).join("").split(name)[0]);
}"""


def label_checkbox(user: User, name: str) -> Control:
    return user.checkbox(re.compile(rf"\b{name}\b", re.I))


def follow_link(user: User, link: str) -> None:
    press_after_toasts(user, user.link(starting_words(link)))


def type_name(user: User, label: str, name: str) -> None:
    field = user.field(starting_words(label))
    user.type(field, name)
    expect(round(field.box().width), f"the width of {field}").to_satisfy(
        lambda pixels: pixels >= LEAST_FIELD_WIDTH, "room for a short name"
    )


def add(user: User, name: str) -> None:
    outwait_toasts(user)
    type_name(user, "new label", name)
    user.press(user.button(starting_words("add label")))


def rename(user: User, old: str, new: str) -> None:
    press_after_toasts(user, user.button(starting_words(rf"rename\b.*\b{old}")))
    type_name(user, "new name", new)
    user.keys("Enter")


def delete(user: User, name: str) -> None:
    press_after_toasts(user, user.button(starting_words(rf"delete\b.*\b{name}")))


def expect_in_settings(user: User, *wanted: str) -> None:
    """A hint or a message may name a label that does not exist, within a sentence."""

    def is_listed(name: str) -> bool:
        texts = user.role("main").text(re.compile(name)).outside("status", "alert")
        if name in wanted:
            return texts.shown()
        return not all(text.read(FOLLOWS_A_WORD, name) for text in texts.all())

    expect(lambda: list(filter(is_listed, NAMES)), "the labels in Settings").to_equal(
        sorted(wanted)
    )


def expect_labels(user: User, title: str, *wanted: str) -> None:
    item = user.role("main").item(title)
    expect(item).to_be_shown()
    expect(
        lambda: [name for name in NAMES if item.text(re.compile(name)).shown()],
        f'the labels on "{title}" at {user.path()}',
    ).to_equal(sorted(wanted))


def expect_ticked(user: User, api: Api, *ids: int) -> None:
    """The server and the open details of the task LOGIN have exactly these labels."""
    stored = "the task's stored labels"
    expect(lambda: sorted(api.row("tasks", title=LOGIN)["labelIds"]), stored).to_equal(sorted(ids))
    for label in api.rows("labels"):
        name = label["name"]
        if name in NAMES:
            expect(label_checkbox(user, name)).to_be_checked(checked=label["id"] in ids)


def expect_stored_labels(api: Api, *wanted: str) -> None:
    expect(lambda: sorted(row["name"] for row in api.rows("labels")), "the stored labels").to_equal(
        sorted(wanted)
    )


def expect_label_list(user: User, api: Api, *wanted: str) -> None:
    expect_stored_labels(api, *wanted)
    outwait_toasts(user)
    expect_in_settings(user, *wanted)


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
