from judgefarm_kit import Api, User, checkpoint, expect

from .helpers.accounts import MEMBER, become
from .helpers.stored import expect_stored_setting
from .helpers.windows import SHORT

MEDIUM, NARROW = (1100, 580), (360, 560)
FAR = 5000
TOAST_SECONDS = 5
FIELDS = ("Workspace name", "Contact email", "Description", "Default priority", "Default column")


def expect_saved(user: User, api: Api, name: str) -> None:
    expect_stored_setting(api, "workspaceName", name)
    # The confirmation lies over the foot of the window for a while.
    user.wait(seconds=TOAST_SECONDS)


def rename(user: User, api: Api, name: str) -> None:
    user.type(user.field("Workspace name"), name)
    user.reach(user.button("Save"), whole=True)
    user.press(user.button("Save"))
    expect_saved(user, api, name)


@checkpoint
def saves_in_short_window(user: User, api: Api) -> None:
    """All of Save can be seen and clicked in a short window, and it saves."""
    user.open("/settings")
    rename(user, api, "Oak")


@checkpoint
def saves_at_other_height(user: User, api: Api) -> None:
    """All of Save can be clicked in a window that is only a little too short for the form."""
    user.resize(*MEDIUM)
    rename(user, api, "Elm")


@checkpoint
def saves_in_narrow_window(user: User, api: Api) -> None:
    """All of Save can be clicked in a window as narrow as a phone."""
    user.resize(*NARROW)
    rename(user, api, "Ash")


@checkpoint
def fields_in_reach(user: User) -> None:
    """Every field can be scrolled clear of the bar."""
    for window in (NARROW, SHORT):
        user.resize(*window)
        for label in FIELDS:
            user.reach(user.field(label), whole=True)
        user.reach(user.checkbox("Send a weekly digest"), whole=True)


@checkpoint
def bar_stays(user: User) -> None:
    """The bar is in view and uncovered at both ends of the form."""
    user.type(user.field("Workspace name"), "Fir")
    for window in (SHORT, MEDIUM, NARROW):
        user.resize(*window)
        for turn in (-FAR, FAR):
            user.wheel(turn)
            user.reach(user.button("Discard changes"), whole=True, scroll=False)
            user.see(user.text("Last changed"), whole=True, scroll=False)


@checkpoint
def discards(user: User, api: Api) -> None:
    """Discarding brings back the saved name and stores nothing."""
    user.press(user.button("Discard changes"))
    expect(user.field("Workspace name")).to_have_value("Ash")
    expect(api.row("settings")["workspaceName"], "the stored name").to_equal("Ash")


@checkpoint
def enter_saves(user: User, api: Api) -> None:
    """Enter in a field saves."""
    user.type(user.field("Workspace name"), "Yew")
    user.keys("Enter")
    expect_saved(user, api, "Yew")


@checkpoint
def admins_only(user: User, api: Api) -> None:
    """A member sees the settings, but no Save button."""
    become(api, MEMBER)
    user.reload()
    expect(user.field("Workspace name")).to_have_value("Yew")
    expect(user.button("Save"), "Save buttons for a member").to_be_hidden()
