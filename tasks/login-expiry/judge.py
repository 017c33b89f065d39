import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.accounts import PASSWORD, expire_login
from .helpers.names import starting
from .helpers.server import CHANGE_TASK
from .helpers.stored import expect_stored, expect_stored_count, expect_stored_setting
from .helpers.task_list import task_link
from .helpers.toasts import outwait_toasts

SIGN_IN = starting("sign in")
SIGN_OUT = re.compile(r"sign out", re.IGNORECASE)


def password_prompt(user: User) -> Control:
    return user.dialog().field("Password")


def submit(user: User, form: User | Control, password: str, email: str) -> None:
    """The address may be filled in already, or not be asked for."""
    user.type(form.field("Password"), password)
    address = form.field("Email")
    if address.shown() and not address.value():
        user.type(address, email)
    user.press(form.button(SIGN_IN))


def sign_in_through_dialog(user: User) -> None:
    submit(user, user.dialog(), PASSWORD, "maya@example.com")
    expect(password_prompt(user), "the dialog after signing in").to_be_hidden()


def expect_sign_in_page(user: User) -> None:
    expect(user.path, "the address").to_match(r"^/sign-in")
    expect(password_prompt(user), "the dialog on the sign-in page").to_be_hidden()
    user.reach(user.field("Password"))


@checkpoint
def first_visit(user: User, api: Api) -> None:
    """Somebody who arrives signed out gets the sign-in page, and then the page they asked for."""
    expire_login(api)
    user.open("/tasks/2")
    expect_sign_in_page(user)
    submit(user, user, PASSWORD, "maya@example.com")
    user.see(user.field("Description"))


@checkpoint
def asks_in_place(user: User, api: Api) -> None:
    """A save that meets an expired session brings a dialog to sign in, at the same address."""
    expire_login(api)
    user.type(user.field("Description"), "Hi")
    expect(password_prompt(user)).to_be_shown()
    expect(user.path, "the address").to_equal("/tasks/2")


@checkpoint
def wrong_password(user: User) -> None:
    """A wrong password gets the server's message, and the dialog stays."""
    submit(user, user.dialog(), "x", "maya@example.com")
    user.see(user.text("The email or password is wrong."))
    user.reach(password_prompt(user))


@checkpoint
def form_takes_the_mouse(user: User) -> None:
    """A click puts the focus in the dialog's field, as on the sign-in page."""
    user.press(password_prompt(user))
    user.keys("Tab")
    user.press(password_prompt(user))
    expect(password_prompt(user), '"Password" after a click').to_be_focused()


@checkpoint
def text_survives(user: User) -> None:
    """After signing in, the typed text is still there."""
    sign_in_through_dialog(user)
    expect(user.field("Description")).to_have_value("Hi")


@checkpoint
def save_goes_through(api: Api) -> None:
    """The text is stored without being typed again."""
    expect_stored(api, 2, "description", "Hi")


@checkpoint
def expires_again(user: User, api: Api) -> None:
    """A later expiry is handled too: the settings are kept and stored."""
    user.press(user.link("Settings"))
    user.type(user.field("Workspace name"), "Oak")
    outwait_toasts(user)
    expire_login(api)
    user.press(user.button("Save"))
    sign_in_through_dialog(user)
    expect_stored_setting(api, "workspaceName", "Oak")
    expect(user.field("Workspace name")).to_have_value("Oak")


@checkpoint
def over_another_dialog(user: User, api: Api) -> None:
    """Signing in works over the board's dialog, whose task is then created once."""
    user.press(user.link("Board"))
    user.press(user.button("New task"))
    user.type(user.field("Title"), "Mop")
    expire_login(api)
    user.press(user.button("Create task"))
    sign_in_through_dialog(user)
    expect_stored_count(api, "Mop", 1)
    expect(task_link(user, "Mop")).to_have_count(1)


@checkpoint
def expiry_while_loading(user: User, api: Api) -> None:
    """A search that meets the expiry goes through, and a title that was not yet added stays."""
    user.press(user.link("Tasks"))
    user.type(user.field("New task"), "Ink")
    expire_login(api)
    user.type(user.field(starting("search")), "wr")
    sign_in_through_dialog(user)
    expect(task_link(user, "Write release notes")).to_be_shown()
    expect(task_link(user, "Mop"), "a task that does not match").to_be_hidden()
    expect(user.field("New task")).to_have_value("Ink")


@checkpoint
def added_once_on_the_list(user: User, api: Api) -> None:
    """A task whose addition to the list meets the expiry is created once."""
    outwait_toasts(user)
    expire_login(api)
    user.press(user.button("Add"))
    sign_in_through_dialog(user)
    outwait_toasts(user)
    expect(api.count("tasks", title="Ink"), 'stored tasks "Ink"').to_equal(1)


@checkpoint
def several_changes(user: User, api: Api) -> None:
    """Two changes that meet the same expiry are both stored after signing in once."""
    user.press(task_link(user, "Write release notes"))
    with api.hold(CHANGE_TASK):
        user.type(user.field("Description"), "Go")
        user.choose(user.field("Priority"), "High")
        expire_login(api)
    sign_in_through_dialog(user)
    expect_stored(api, 2, "description", "Go")
    expect_stored(api, 2, "priority", "high")


@checkpoint
def other_refusals(user: User, api: Api) -> None:
    """A change that is not allowed shows its error, and does not ask to sign in."""
    with api.fail(CHANGE_TASK, status=403, detail="That is not allowed."):
        user.choose(user.field("Priority"), "Low")
    expect(password_prompt(user)).to_be_hidden()
    user.see(user.text("That is not allowed."))


@checkpoint
def signs_out(user: User, api: Api) -> None:
    """The dialog's Sign out leads to the sign-in page."""
    outwait_toasts(user)
    expire_login(api)
    user.type(user.field("Description"), "No")
    user.press(user.dialog().button(SIGN_OUT))
    expect_sign_in_page(user)


@checkpoint
def abandoned_change(user: User, api: Api) -> None:
    """A change that was waiting at Sign out is not stored when the next person signs in."""
    submit(user, user, PASSWORD, "jonas@example.com")
    user.see(user.link("Board"))
    user.wait(seconds=5)
    expect_stored(api, 2, "description", "Go")


@checkpoint
def abandoned_for_its_author_too(user: User, api: Api) -> None:
    """A change that was waiting at Sign out is not stored when its author signs in again."""
    user.open("/tasks/2")
    expire_login(api)
    user.type(user.field("Description"), "No")
    user.press(user.dialog().button(SIGN_OUT))
    expect_sign_in_page(user)
    submit(user, user, PASSWORD, "jonas@example.com")
    user.see(user.link("Board"))
    user.wait(seconds=5)
    expect_stored(api, 2, "description", "Go")
