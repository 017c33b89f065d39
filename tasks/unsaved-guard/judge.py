from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.names import starting, starting_words
from .helpers.stored import expect_stored_setting
from .helpers.toasts import outwait_toasts

SAVE = "PATCH /api/settings"
QUESTION = "Leave without saving"
NAME = "Fernwood Studio"


def name_field(user: User) -> Control:
    return user.field("Workspace name")


def digest(user: User) -> Control:
    return user.checkbox("Send a weekly digest")


def question(user: User) -> Control:
    return user.dialog().containing(QUESTION)


def answer(user: User, choice: str) -> None:
    user.press(question(user).button(starting_words(choice)))


def page_link(user: User, page: str) -> Control:
    """A link may gain a mark for unsaved changes."""
    return user.link(starting(page))


def follow(user: User, page: str) -> None:
    user.press(page_link(user, page))


def expect_page(user: User, page: str) -> None:
    """The page is open, with no question on it."""
    expect(question(user)).to_be_hidden()
    expect(user.path, "the address").to_equal(f"/{page.lower()}")
    user.see(user.heading(starting(page)))


def expect_asked(user: User, after: str) -> None:
    expect(question(user), f'"{QUESTION}?" after {after}').to_be_shown()


def expect_stayed(user: User) -> None:
    expect_page(user, "Settings")
    expect(name_field(user)).to_have_value("Oak")


def expect_guarded(user: User, after: str) -> None:
    follow(user, "Members")
    expect_asked(user, after)
    answer(user, "Stay")


def expect_free_to_leave(user: User) -> None:
    before = len(user.native_dialogs())
    follow(user, "Members")
    expect_page(user, "Members")
    expect(user.native_dialogs()[before:], "the browser's warnings").to_be_empty()


@checkpoint
def untouched_form(user: User) -> None:
    """A form that was not changed is left without a question."""
    user.open("/settings")
    user.press(name_field(user))
    expect_free_to_leave(user)


@checkpoint
def asks_on_a_link(user: User) -> None:
    """Following a link from a changed form asks first."""
    follow(user, "Settings")
    user.type(name_field(user), "Oak")
    follow(user, "Activity")
    expect_asked(user, "a change of name")


@checkpoint
def stay_keeps_changes(user: User) -> None:
    """Stay closes the dialog, and keeps the page and its changes."""
    answer(user, "Stay")
    expect_stayed(user)


@checkpoint
def escape_stays(user: User) -> None:
    """The next attempt asks again, and Escape does what Stay does."""
    follow(user, "Board")
    expect_asked(user, "an earlier Stay")
    user.keys("Escape")
    expect_stayed(user)


@checkpoint
def link_to_settings(user: User) -> None:
    """The link to Settings itself loses nothing, and asks nothing."""
    follow(user, "Settings")
    expect_stayed(user)


@checkpoint
def warns_on_reload(user: User) -> None:
    """Reloading brings the browser's warning, and calling it off keeps the changes."""
    with user.answering(False):
        user.reload()
    expect(user.native_dialogs, "the browser's warnings").to_equal(["beforeunload"])
    expect_stayed(user)


@checkpoint
def guards_back(user: User) -> None:
    """Back asks too: Stay stays, and Leave goes to the page before."""
    user.back()
    expect_asked(user, "Back")
    answer(user, "Stay")
    expect_stayed(user)
    user.back()
    answer(user, "Leave")
    expect_page(user, "Members")


@checkpoint
def leave_drops_changes(user: User, api: Api) -> None:
    """Leave follows the link that was pressed, and the changes are gone."""
    follow(user, "Settings")
    user.type(user.field("Description"), "Hi")
    follow(user, "Activity")
    answer(user, "Leave")
    expect_page(user, "Activity")
    expect(api.requests(SAVE), "requests to save").to_be_empty()
    follow(user, "Settings")
    expect(name_field(user)).to_have_value(NAME)
    expect(user.field("Description").value, "the description").not_to_equal("Hi")


@checkpoint
def choices_count(user: User) -> None:
    """A change of the checkbox or of either default counts as unsaved."""
    user.press(digest(user))
    expect_guarded(user, "a change of the digest")
    user.press(digest(user))
    user.choose(user.field("Default priority"), "High")
    expect_guarded(user, "a change of priority")
    user.choose(user.field("Default priority"), "Medium")
    user.choose(user.field("Default column"), "Later")
    expect_guarded(user, "a change of column")


@checkpoint
def changed_back(user: User) -> None:
    """A field that is changed back no longer counts."""
    user.choose(user.field("Default column"), "Next")
    expect_free_to_leave(user)


@checkpoint
def discarded(user: User) -> None:
    """After Discard changes, reloading brings no warning."""
    follow(user, "Settings")
    user.press(digest(user))
    user.press(user.button("Discard changes"))
    before = len(user.native_dialogs())
    user.reload()
    expect(user.native_dialogs()[before:], "the browser's warnings").to_be_empty()


@checkpoint
def failed_save(user: User, api: Api) -> None:
    """Changes that the server refused are still unsaved."""
    user.type(user.field("Contact email"), "A@b.co")
    with api.fail(SAVE):
        user.press(user.button("Save"))
    outwait_toasts(user)
    expect_guarded(user, "a failed save")


@checkpoint
def saved(user: User, api: Api) -> None:
    """A saved form is left without a question, though the server tidied what was typed."""
    user.press(user.button("Save"))
    expect_stored_setting(api, "contactEmail", "a@b.co")
    expect_free_to_leave(user)


@checkpoint
def changed_during_a_save(user: User, api: Api) -> None:
    """A change that was made during a save is still unsaved after it."""
    follow(user, "Settings")
    user.type(name_field(user), "Elm")
    outwait_toasts(user)
    with api.hold(SAVE):
        user.press(user.button("Save"))
        # A solution may lock the form while it saves.
        user.try_press(digest(user))
    expect_stored_setting(api, "workspaceName", "Elm")
    if not digest(user).checked():
        expect_guarded(user, "a change during a save")


@checkpoint
def changed_back_after_a_save(user: User) -> None:
    """Taking back a change that was made during a save leaves nothing to warn of."""
    if not digest(user).checked():
        user.press(digest(user))
    expect_free_to_leave(user)


@checkpoint
def unanswered_save(user: User, api: Api) -> None:
    """A change is unsaved until the server has answered, so a link does not just leave."""
    follow(user, "Settings")
    user.type(name_field(user), "Ash")
    outwait_toasts(user)
    with api.hold(SAVE):
        user.press(user.button("Save"))
        # A solution may ask, or hold the link back until the answer has come.
        user.try_press(page_link(user, "Members"))
        expect(user.path(), "the address during the save").to_equal("/settings")
