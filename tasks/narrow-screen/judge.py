import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.accounts import expire_login
from .helpers.overflow import sideways_scrolling
from .helpers.stored import expect_stored_count
from .helpers.task_list import actions_button, done_checkbox, status_button
from .helpers.toasts import outwait_toasts
from .helpers.windows import DESKTOP, PHONE

# On either side of the width at which the sidebar appears.
IN_BETWEEN = ((520, 800), (768, 800))
PAGES = ("Tasks", "Board", "Activity", "Members", "Settings", "Billing")
FILTERS = ("Search tasks", "Priority", "Sort by")
TASK = "Fix login redirect"
MENU = re.compile(r"^(?!.*close).*(menu|navigation)", re.IGNORECASE)
NARROWEST_FILTER = 80
DIALOG_FIELD, SLACK = 380, 40


def navigate_to(user: User, page: str) -> None:
    if not user.link(page).shown():
        user.press(user.button(MENU))
    user.press(user.link(page))


def expect_fit(user: User, *controls: Control) -> None:
    """Nothing scrolls sideways, and all of each control can be seen."""
    for control in controls:
        user.see(control, whole=True)
    expect(
        lambda: sideways_scrolling(user),
        f"pixels of sideways scrolling on {user.path()}",
    ).to_satisfy(lambda pixels: pixels <= 1, "none")


def expect_list_fits(user: User) -> None:
    expect_fit(
        user,
        *(status_button(user, status) for status in ("All", "Open", "Done")),
        *map(user.field, FILTERS),
        user.field("New task"),
        user.button("Add"),
        done_checkbox(user, TASK),
        user.link(TASK),
        actions_button(user, TASK),
    )


def expect_filters_wide_enough(user: User) -> None:
    widths = {label: round(user.field(label).box().width) for label in FILTERS}
    expect(widths, "the filters' widths").to_satisfy(
        lambda _: min(widths.values()) >= NARROWEST_FILTER, f"at least {NARROWEST_FILTER} px"
    )


def expect_settings_fit(user: User) -> None:
    expect_fit(
        user,
        *map(user.field, ("Workspace name", "Contact email", "Description")),
        user.checkbox("Send a weekly digest"),
        *map(user.field, ("Default priority", "Default column")),
        *map(user.button, ("Save", "Discard changes")),
    )


def expect_billing_fits(user: User) -> None:
    fields = map(user.field, ("Seats", "Coupon code", "Card"))
    expect_fit(user, *fields, user.button("Apply"), user.button("Pay now"))


def expect_details_fit(user: User) -> None:
    expect_fit(
        user,
        user.button("Delete task"),
        user.link("All tasks"),
        user.checkbox("Done"),
        *map(user.field, ("Description", "Priority", "Column")),
    )


def expect_board_fits(user: User) -> None:
    expect_fit(
        user,
        user.button("New task"),
        user.field(f"Move to: {TASK}"),
        user.button(re.compile(f"^(Complete|Reopen) {TASK}$")),
        user.button(f"Delete {TASK}"),
    )


def expect_beside(left: Control, right: Control) -> None:
    expect(
        lambda: round(right.box().left - left.box().right), f"pixels from {left} across to {right}"
    ).to_satisfy(lambda gap: gap >= 0, "0 or more")


@checkpoint
def menu_opens(user: User) -> None:
    """On a phone, the menu button is in view and offers every page and Sign out."""
    user.open("/")
    user.reach(user.button(MENU), whole=True, scroll=False)
    user.press(user.button(MENU))
    for page in PAGES:
        user.reach(user.link(page))
    user.reach(user.button("Sign out"))


@checkpoint
def menu_gives_way(user: User) -> None:
    """After Escape or a choice in the menu, the page takes clicks again."""
    user.keys("Escape")
    user.reach(done_checkbox(user, TASK))
    navigate_to(user, "Members")
    user.reach(user.text("jonas@example.com"))
    navigate_to(user, "Tasks")


@checkpoint
def list_fits(user: User) -> None:
    """The task list fits a phone, with all of its controls."""
    expect_list_fits(user)


@checkpoint
def filters_not_squeezed(user: User) -> None:
    """The search box and both dropdowns are at least 80 px wide."""
    expect_filters_wide_enough(user)


@checkpoint
def other_pages_fit(user: User) -> None:
    """A task's details, the activity, the members and the board fit a phone."""
    user.press(user.link(TASK))
    expect_details_fit(user)
    navigate_to(user, "Activity")
    expect_fit(user, user.item(TASK))
    navigate_to(user, "Members")
    expect_fit(user, user.button("Remove Jonas Weber"))
    navigate_to(user, "Board")
    expect_board_fits(user)
    expect_fit(user, user.button("Delete Plan team offsite"))


@checkpoint
def dialogs_fit(user: User, api: Api) -> None:
    """The dialogs that add and delete a task fit a phone, and work there."""
    dialog = user.dialog()
    user.press(user.button("New task"))
    expect_fit(user, dialog.field("Title"), dialog.field("Column"), dialog.button("Create task"))
    user.press(dialog.button("Cancel"))
    user.press(user.button("Delete Plan team offsite"))
    expect_fit(user, dialog.heading(), dialog.button("Delete"))
    user.press(dialog.button("Delete"))
    expect_stored_count(api, "Plan team offsite", 0)
    outwait_toasts(user)


@checkpoint
def settings_fit(user: User) -> None:
    """The settings fit a phone."""
    navigate_to(user, "Settings")
    expect_settings_fit(user)


@checkpoint
def billing_fits(user: User) -> None:
    """The billing page fits a phone."""
    navigate_to(user, "Billing")
    expect_billing_fits(user)


@checkpoint
def widths_in_between(user: User) -> None:
    """Billing, the settings and the list also fit windows of 520 and 768 px."""
    for page, expectations in (
        ("Billing", [expect_billing_fits]),
        ("Settings", [expect_settings_fit]),
        ("Tasks", [expect_list_fits, expect_filters_wide_enough]),
    ):
        navigate_to(user, page)
        for window in IN_BETWEEN:
            user.resize(*window)
            for expectation in expectations:
                expectation(user)


@checkpoint
def laptop_unchanged(user: User) -> None:
    """On a laptop, the sidebar, filters, columns and forms still lie side by side."""
    user.resize(*DESKTOP)
    expect_beside(user.link("Board"), status_button(user, "All"))
    expect_beside(status_button(user, "Done"), user.field("Search tasks"))
    expect_beside(user.field("Search tasks"), user.field("Priority"))
    user.press(user.link("Board"))
    expect_beside(user.item("Update onboarding emails"), user.item("Translate help center"))
    user.press(user.link("Settings"))
    expect_beside(user.field("Workspace name"), user.field("Contact email"))
    user.press(user.link("Billing"))
    expect_beside(user.field("Seats"), user.button("Pay now"))


@checkpoint
def laptop_keeps_its_widths(user: User) -> None:
    """On a laptop, the filters still fill their row, and a dialog is about as wide as it was."""
    user.press(user.link("Tasks"))
    spare = user.button("Add").box().right - user.field("Sort by").box().right
    expect(round(spare), "pixels left over beside the filters").to_satisfy(
        lambda pixels: pixels <= SLACK, "about none"
    )
    user.press(user.link("Board"))
    user.press(user.button("New task"))
    expect(round(user.dialog().field("Title").box().width), "a dialog's field, in px").to_satisfy(
        lambda width: abs(width - DIALOG_FIELD) <= SLACK, f"about {DIALOG_FIELD} wide"
    )


@checkpoint
def other_pages_in_between(user: User) -> None:
    """The board and a task's details also fit windows of 520 and 768 px."""
    user.press(user.dialog().button("Cancel"))
    for link, expectation in (("Board", expect_board_fits), (TASK, expect_details_fit)):
        navigate_to(user, link)
        for window in IN_BETWEEN:
            user.resize(*window)
            expectation(user)


@checkpoint
def other_dialogs_fit(user: User, api: Api) -> None:
    """The dialogs that remove a member and renew a session fit a phone."""
    dialog = user.dialog()
    user.resize(*PHONE)
    navigate_to(user, "Members")
    user.press(user.button("Remove Jonas Weber"))
    expect_fit(user, dialog.heading(), dialog.button("Remove"))
    user.press(dialog.button("Cancel"))
    expire_login(api)
    navigate_to(user, "Activity")
    expect_fit(user, dialog.field("Email"), dialog.field("Password"), dialog.button("Sign in"))


@checkpoint
def sign_in_fits(user: User) -> None:
    """The sign-in page fits a phone."""
    user.press(user.dialog().button("Sign out"))
    expect(user.path, "the address").to_match("^/sign-in")
    expect_fit(user, user.field("Email"), user.field("Password"), user.button("Sign in"))
