import re

from judgefarm_kit import Api, Box, Control, User, checkpoint, expect

from .helpers.boxes import distance
from .helpers.names import starting_words
from .helpers.server import CHANGE_TASK, expecting_refusal, expecting_requests
from .helpers.stored import expect_stored
from .helpers.task_list import actions_button, done_checkbox, row_action, task_link
from .helpers.toasts import outwait_toasts, press_after_toasts

REFUSAL = "The disk is full."


def title_field(user: User) -> Control:
    return user.field(re.compile(r"^\s*task title\b", re.I))


def stored_title(api: Api, task: int) -> str:
    return str(api.row("tasks", id=task)["title"])


def rename(user: User, api: Api, task: int, text: str = "") -> None:
    """Opens the field, and types over its selected text."""
    row_action(user, stored_title(api, task), "Rename")
    if text:
        user.write(text)


def expect_closed_with(user: User, api: Api, task: int, title: str) -> None:
    expect(lambda: stored_title(api, task), "the stored title").to_equal(title)
    expect(task_link(user, title)).to_have_count(1)
    expect(title_field(user)).to_be_hidden()


def expect_title_asked_for(user: User) -> None:
    """The text may stand at the other end of the row, or in a line above or below."""
    hint = user.text("Enter a title")
    user.see(hint)
    user.see(title_field(user))
    box = title_field(user).box()
    line = Box(0, box.top, 10_000, box.height)
    near = any(distance(line, each.box()) <= 60 for each in hint.all())
    expect(near, '"Enter a title" is by the field').to_be_true()


def expect_focus_on_actions(user: User, title: str) -> None:
    actions = actions_button(user, title)
    expect(user.role("menu")).to_be_hidden()
    expect(actions).to_be_focused()


@checkpoint
def opens_a_field(user: User, api: Api) -> None:
    """Rename puts one field in the title's place, which holds the title."""
    user.open("/")
    title = task_link(user, "Write release notes")
    place = title.box()
    rename(user, api, 2)
    expect(title_field(user)).to_have_value("Write release notes")
    expect(title_field(user)).to_have_count(1)
    expect(
        distance(title_field(user).box(), place) <= 20, "the field is where the title was"
    ).to_be_true()


@checkpoint
def no_buttons(user: User) -> None:
    """The field comes without Save and Cancel."""
    buttons = user.button(starting_words("save|cancel"))
    expect(buttons.count(), "Save and Cancel buttons").to_equal(0)


@checkpoint
def ready_to_type_over(user: User) -> None:
    """What is typed next replaces the title."""
    user.write("Go on")
    expect(title_field(user)).to_have_value("Go on")


@checkpoint
def enter_saves(user: User, api: Api) -> None:
    """Enter stores the title, lists it and closes the field."""
    user.keys("Enter")
    expect_closed_with(user, api, 2, "Go on")


@checkpoint
def focus_after_enter(user: User) -> None:
    """After Enter, the focus is on the task's actions button, whose menu is closed."""
    expect_focus_on_actions(user, "Go on")


@checkpoint
def escape_discards(user: User, api: Api) -> None:
    """Escape closes the field and keeps the title."""
    rename(user, api, 2, "No")
    user.keys("Escape")
    expect_closed_with(user, api, 2, "Go on")


@checkpoint
def focus_after_escape(user: User) -> None:
    """After Escape, the focus is on the task's actions button."""
    expect_focus_on_actions(user, "Go on")


@checkpoint
def reopens_with_the_title(user: User, api: Api) -> None:
    """The field opens again with the title, not with what was thrown away."""
    rename(user, api, 2)
    expect(title_field(user)).to_have_value("Go on")


@checkpoint
def unchanged_is_not_sent(user: User, api: Api) -> None:
    """Enter on an unchanged title closes the field without a request."""
    with expecting_requests(api, CHANGE_TASK, 0):
        user.keys("Enter")
        expect_closed_with(user, api, 2, "Go on")


@checkpoint
def click_elsewhere_saves(user: User, api: Api) -> None:
    """A click on another field saves the title."""
    rename(user, api, 3, "Ink")
    user.press(user.field("New task"))
    expect_closed_with(user, api, 3, "Ink")


@checkpoint
def focus_stays_where_clicked(user: User) -> None:
    """The focus stays on the field that was clicked."""
    expect(user.field("New task")).to_be_focused()


@checkpoint
def tab_saves(user: User, api: Api) -> None:
    """Tab saves the title."""
    rename(user, api, 3, "Pen")
    user.keys("Tab")
    expect_closed_with(user, api, 3, "Pen")


@checkpoint
def click_does_its_job(user: User, api: Api) -> None:
    """One click on another task's checkbox saves the title and completes that task."""
    rename(user, api, 3, "Cup")
    user.press(done_checkbox(user, "Update onboarding emails"))
    expect_closed_with(user, api, 3, "Cup")
    expect_stored(api, 4, "done", True)


@checkpoint
def leaving_unchanged_is_not_sent(user: User, api: Api) -> None:
    """Leaving an unchanged title closes the field without a request."""
    with expecting_requests(api, CHANGE_TASK, 0):
        rename(user, api, 3)
        user.press(user.field("New task"))
        expect_closed_with(user, api, 3, "Cup")


@checkpoint
def blank_is_refused(user: User, api: Api) -> None:
    """Enter on spaces or no text sends nothing, and says "Enter a title" by the open field."""
    with expecting_requests(api, CHANGE_TASK, 0):
        rename(user, api, 3, "  ")
        user.keys("Enter")
        expect_title_asked_for(user)
        user.type(title_field(user), "")
        user.keys("Enter")
        expect_title_asked_for(user)


@checkpoint
def leaving_blank_keeps_the_title(user: User, api: Api) -> None:
    """Leaving a blank field closes it, keeps the old title and sends nothing."""
    with expecting_requests(api, CHANGE_TASK, 0):
        user.type(title_field(user), "  ")
        user.press(user.heading(re.compile(r"^\s*tasks\b", re.I)))
        expect_closed_with(user, api, 3, "Cup")


@checkpoint
def sent_once(user: User, api: Api) -> None:
    """Enter, and then a click elsewhere while the server is slow, send one request."""
    with expecting_requests(api, CHANGE_TASK, 1):
        rename(user, api, 3, "Map")
        with api.hold(CHANGE_TASK):
            user.keys("Enter")
            user.type(user.field("New task"), "a")
        expect_closed_with(user, api, 3, "Map")


@checkpoint
def late_answer_leaves_the_focus(user: User) -> None:
    """The late answer has left the focus in the field where the person went on typing."""
    user.write("b")
    expect(user.field("New task"), '"New task" after typing on').to_have_value("ab")


@checkpoint
def next_rename_is_undisturbed(user: User, api: Api) -> None:
    """A late answer to one rename leaves the next one open, and both are saved."""
    with api.hold(CHANGE_TASK):
        rename(user, api, 3, "Hat")
        user.keys("Enter")
        rename(user, api, 1, "Bo")
    user.write("x")
    user.keys("Enter")
    expect_closed_with(user, api, 1, "Box")
    expect_closed_with(user, api, 3, "Hat")


@checkpoint
def focus_follows_the_row(user: User, api: Api) -> None:
    """When the new title moves the row, the focus is on its actions button in the new place."""
    user.choose(user.field("Sort by"), "Title A to Z")
    rename(user, api, 1, "Zip")
    user.keys("Enter")
    expect_closed_with(user, api, 1, "Zip")
    expect_focus_on_actions(user, "Zip")


@checkpoint
def failure_is_shown(user: User, api: Api) -> None:
    """A refused rename shows the server's message."""
    rename(user, api, 2, "Jam")
    with expecting_refusal(user, api, CHANGE_TASK, REFUSAL):
        user.keys("Enter")


@checkpoint
def failure_keeps_the_title(user: User, api: Api) -> None:
    """After a refusal the row has its old title, at the latest once Escape has closed the field."""
    if title_field(user).shown():
        user.press(title_field(user))
        user.keys("Escape")
    expect_closed_with(user, api, 2, "Go on")


@checkpoint
def late_refusal_leaves_the_focus(user: User, api: Api) -> None:
    """A late refusal leaves the focus in the field where the person went on typing."""
    outwait_toasts(user)
    rename(user, api, 2, "Oil")
    with api.fail(CHANGE_TASK), api.hold(CHANGE_TASK):
        user.keys("Enter")
        user.type(user.field("New task"), "c")
    user.write("d")
    expect(user.field("New task"), '"New task" after typing on').to_have_value("cd")


@checkpoint
def title_still_opens(user: User) -> None:
    """A click on a title still opens the task."""
    press_after_toasts(user, task_link(user, "Hat"))
    expect(user.path, "the address").to_equal("/tasks/3")
    user.see(user.heading("Hat"))
