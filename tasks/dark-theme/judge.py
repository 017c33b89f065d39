import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .colours import colours
from .helpers.accounts import ADMIN, VIEWER, become
from .helpers.looks import expect_opaque
from .helpers.sample import keep_first_tasks
from .helpers.server import ADD_TASK
from .helpers.task_list import actions_button, row_action
from .helpers.toasts import outwait_toasts

TASK = "Fix login redirect"
NAME = re.compile(r"dark theme", re.IGNORECASE)


def switch(user: User) -> Control:
    return user.checkbox(NAME).or_(user.role("switch", NAME)).or_(user.button(NAME))


def expect_dark(user: User, place: str, landmark: Control) -> None:
    """The colours are read only once, since a faint toast would be gone on a later reading."""
    expect(landmark, f"{landmark} on {place}").to_be_shown()
    page = colours(user)
    expect(page.light_surfaces, f"light patches on {place}").to_be_empty()
    expect(page.faint_texts, f"faint text on {place}").to_be_empty()


def expect_light(user: User, place: str) -> None:
    user.see(user.link(TASK))
    expect(lambda: colours(user).dark_surfaces, f"dark patches on {place}").to_be_empty()


@checkpoint
def starts_light(user: User, api: Api) -> None:
    """A first visit is light."""
    # These five have every priority, and one is done.
    keep_first_tasks(api, 5)
    del api.data["activity"][3:]
    user.open("/")
    expect_light(user, "the list")


@checkpoint
def turns_dark(user: User) -> None:
    """Dark theme leaves no light patch on the task list."""
    user.press(switch(user))
    user.see(user.link(TASK))
    expect(lambda: colours(user).light_surfaces, "light patches on the list").to_be_empty()


@checkpoint
def switch_follows(user: User) -> None:
    """The switch is on once the dark theme has been chosen."""
    expect(switch(user)).to_be_checked()


@checkpoint
def switch_is_in_the_sidebar(user: User) -> None:
    """The switch lies in the sidebar, left of the page."""
    beside = switch(user).box().left < user.role("main").box().left
    expect(beside, '"Dark theme" is in the sidebar').to_be_true()


@checkpoint
def list_is_readable(user: User) -> None:
    """All text on the list has enough contrast, placeholders included."""
    expect(lambda: colours(user).faint_texts, "faint text on the list").to_be_empty()


@checkpoint
def browser_parts_are_dark(user: User) -> None:
    """Fields and scrolling panes have a dark colour scheme."""
    expect(colours(user).drawn_light_by_browser, "elements with a light scheme").to_be_empty()


@checkpoint
def under_the_mouse(user: User) -> None:
    """A row, a button and a link stay dark and readable under the mouse."""
    for control in (user.link(TASK), user.button("Add"), user.link("Board")):
        user.hover(control)
        expect_dark(user, f"the list with the mouse over {control}", control)


@checkpoint
def menu(user: User) -> None:
    """A row's menu is dark and readable, also under the mouse."""
    user.press(actions_button(user, TASK))
    expect_dark(user, "the menu", user.role("menuitem", "Delete"))
    expect_opaque(user.role("menuitem"))
    entry = user.role("menuitem", "Duplicate")
    user.hover(entry)
    expect_dark(user, "the menu with the mouse over an entry", entry)


@checkpoint
def toasts(user: User, api: Api) -> None:
    """Toasts about a success and about a failure are readable."""
    user.press(user.role("menuitem", "Duplicate"))
    expect_dark(user, "a toast", user.text("Task duplicated."))
    with api.fail(ADD_TASK):
        row_action(user, TASK, "Duplicate")
    expect_dark(user, "an error toast", user.text("Could not duplicate the task."))
    outwait_toasts(user)


@checkpoint
def every_page(user: User) -> None:
    """The details, Board, Activity, Members, Settings and Billing are dark and readable."""
    for page, landmark in {
        TASK: user.field("Description"),
        "Board": user.heading("Later"),
        "Activity": user.link("Order new laptops"),
        "Members": user.text("jonas@example.com"),
        "Settings": user.field("Workspace name"),
        "Billing": user.button("Pay now"),
    }.items():
        user.press(user.link(page))
        expect_dark(user, f'"{page}"', landmark)


@checkpoint
def messages(user: User) -> None:
    """The messages about an accepted and an unknown coupon are readable."""
    for code, message in (("HALF", user.text("HALF applied")), ("X", user.role("alert"))):
        user.type(user.field("Coupon code"), code)
        user.keys("Enter")
        expect_dark(user, f"Billing after the coupon {code}", message)


@checkpoint
def dialogs(user: User, api: Api) -> None:
    """All four dialogs are dark and readable."""
    user.press(user.link("Board"))
    for button in ("New task", f"Delete {TASK}"):
        user.press(user.button(button))
        expect_dark(user, f'the dialog of "{button}"', user.dialog())
        expect_opaque(user.dialog())
        user.keys("Escape")
    user.press(user.link("Members"))
    user.press(user.button("Remove Jonas Weber"))
    expect_dark(user, 'the dialog of "Remove"', user.dialog())
    user.keys("Escape")
    with api.fail("GET /api/activity", status=401):
        user.press(user.link("Activity"))
    expect_dark(user, "the dialog for an expired session", user.dialog())


@checkpoint
def remembered(user: User) -> None:
    """A later visit, in another tab, is dark."""
    user.new_tab("/")
    user.switch_to(0)
    user.close_tab()
    expect_dark(user, "a later visit", user.link(TASK))


@checkpoint
def switch_shows_the_choice(user: User) -> None:
    """On a later visit the switch is still on."""
    expect(switch(user)).to_be_checked()


@checkpoint
def dark_while_loading(user: User, api: Api) -> None:
    """The page is dark before the server has answered anything."""
    with api.hold("GET /api/**"):
        user.reload()
        expect_dark(user, "the loading page", user.element("body"))


@checkpoint
def sign_in_page(user: User) -> None:
    """After signing out, the sign-in page is dark and readable."""
    user.press(user.button("Sign out"))
    user.reload()
    expect_dark(user, "the sign-in page", user.field("Password"))


@checkpoint
def viewer_switches_back(user: User, api: Api) -> None:
    """A viewer has the switch too, and turning it off makes the page light."""
    api.data["sessions"][:] = [{"id": 1, "memberId": VIEWER, "expiresAt": "2030-01-01T00:00:00Z"}]
    user.open("/")
    expect_dark(user, "a viewer's list", user.link(TASK))
    user.press(switch(user))
    expect_light(user, "the list after switching back")


@checkpoint
def light_is_remembered(user: User, api: Api) -> None:
    """The next visit is light again."""
    become(api, ADMIN)
    user.reload()
    expect_light(user, "the next visit")


@checkpoint
def light_is_still_readable(user: User) -> None:
    """In the light theme, the list, its toasts and the board have enough contrast."""
    row_action(user, TASK, "Duplicate")
    expect(colours(user).faint_texts, "faint text on the light list").to_be_empty()
    user.press(user.link("Board"))
    user.see(user.heading("Later"))
    expect(colours(user).faint_texts, "faint text on the light board").to_be_empty()
