"""Each thing that a user of Team Tasks can do, once, and what each role is denied.

Any of these may run after any earlier one, so each has rows of its own to change, and leaves the
filters as it found them. A check that a task's base fails is not required at all, so what a seed
may break stands apart from the rest.
"""

import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.accounts import MEMBER, PASSWORD, VIEWER, expire_login
from .helpers.dialogs import click_outside
from .helpers.looks import expect_legible, expect_opaque
from .helpers.names import starting_words
from .helpers.pages import expect_said, main, sidebar_link, visit, visit_task
from .helpers.stored import expect_stored
from .helpers.task_list import (
    expect_counts,
    expect_listed,
    expect_struck,
    link_to,
    status_button,
    titles_in,
)
from .helpers.toasts import outwait_toasts
from .helpers.usable import expect_denied, is_editable
from .helpers.windows import DESKTOP, PHONE, SHORT

REFUSAL = "The server is busy"
NARROWER = (1000, SHORT[1])
NEAR_PX = 30
FIRST_WORD = (48, 12)
RANKS = {"high": 0, "medium": 1, "low": 2}


def newest_first(api: Api, **fields: object) -> list[str]:
    tasks = sorted(api.data["tasks"], key=lambda task: (task["createdAt"], task["id"]))
    return [task["title"] for task in reversed(tasks) if fields.items() <= task.items()]


def expect_column(user: User, api: Api, name: str) -> None:
    cards = sorted(api.rows("tasks", column=name.lower()), key=lambda task: task["position"])
    titles, column = [task["title"] for task in cards], user.role("region", starting_words(name))

    expect(lambda: titles_in(column.link(), titles), f"the cards in {name}").to_equal(titles)
    expect(column.content, f"the column {name}").to_match(rf"\b{len(titles)} tasks?\b")


def use_menu_entry(user: User, title: str, entry: str) -> None:
    user.press(user.button(f"Actions for {title}"))
    press_entry(user, entry)


def press_entry(user: User, name: str) -> None:
    """A person also uses an entry that sticks out of the window, if its first word shows."""
    entry = user.role("menuitem", starting_words(name))
    user.press(entry, at=None if user.can_reach(entry) else FIRST_WORD)


def dialog_button(user: User, name: str) -> Control:
    return user.dialog().button(starting_words(name))


def finish_deletion(user: User, api: Api, title: str) -> None:
    user.press(dialog_button(user, "Delete"))
    expect(lambda: api.count("tasks", title=title), f'"{title}" stored after Delete').to_equal(0)
    expect(user.dialog(), "dialogs after Delete").to_be_hidden()
    expect(link_to(user, title), f'links to "{title}" after Delete').to_be_hidden()
    expect_said(user, "deleted")
    outwait_toasts(user)


def expect_dialog_keys(user: User, opener: Control) -> None:
    """The focus is in the open dialog and stays there, and Escape gives it back."""
    expect(user.dialog().focused, "the focus is in the dialog").to_be_true()
    user.keys("Shift+Tab", "Shift+Tab", "Tab")
    # From a native dialog, Tab also leads to the browser's own controls.
    behind = user.focused_control().outside("dialog", "alertdialog")
    expect(behind, "controls behind the dialog that Tab reaches").to_be_hidden()
    user.tab_to(user.dialog())
    user.keys("Escape")
    expect(user.dialog(), "dialogs after Escape").to_be_hidden()
    expect(opener.focused, f"the focus is back on {opener}").to_be_true()


def expect_one_refusal(user: User, api: Api, route: str, button: Control) -> None:
    """A second click on a slow server sends nothing more, and the server's refusal is shown."""
    sent = len(api.requests(route))
    with api.fail(route, detail=REFUSAL), api.hold(route):
        user.press(button)
        user.try_press(button)
    expect(len(api.requests(route)) - sent, f"requests after two clicks on {button}").to_equal(1)
    expect_said(user, REFUSAL)


def expect_tab_both_ways(user: User, first: Control, second: Control) -> None:
    user.tab_to(second)
    user.keys("Shift+Tab")
    expect(first).to_be_focused()
    user.keys("Tab")
    expect(second).to_be_focused()


# The list


@checkpoint
def filter_tasks(user: User, api: Api) -> None:
    """The status buttons and the priority narrow the list, together too, and the counts follow."""
    visit(user, api, "Tasks")
    user.press(status_button(user, "Done"))
    expect_listed(user, api, newest_first(api, done=True), "the tasks under Done")
    user.choose(user.field("Priority"), "High")
    expect_listed(user, api, newest_first(api, done=True, priority="high"), "Done and High")
    high, done = api.count("tasks", priority="high"), api.count("tasks", priority="high", done=True)
    expect_counts(user, {"All": high, "Done": done})
    pressed = status_button(user, "Done").attribute("aria-pressed")
    expect(pressed, "aria-pressed of the chosen status").not_to_equal("false")
    user.press(status_button(user, "All"))
    user.choose(user.field("Priority"), "Any priority")
    expect_listed(user, api, newest_first(api), "the tasks under All")


@checkpoint
def sort_tasks(user: User, api: Api) -> None:
    """Each sort order is what it says."""
    visit(user, api, "Tasks")
    newest = newest_first(api)
    ranks = {task["title"]: RANKS[task["priority"]] for task in api.rows("tasks")}
    for choice, titles in {
        "Oldest first": newest[::-1],
        "Highest priority": sorted(newest, key=ranks.__getitem__),
        "Title A to Z": sorted(newest),
        "Newest first": newest,
    }.items():
        user.choose(user.field("Sort by"), choice)
        expect_listed(user, api, titles, f"the tasks under {choice}")


@checkpoint
def search_tasks(user: User, api: Api) -> None:
    """Search finds a task in any letter case, says when nothing matches, and hides new tasks."""
    visit(user, api, "Tasks")
    user.type(user.field("Search tasks"), "sSl")
    expect_listed(user, api, ["Renew SSL certificate"], 'the tasks found for "sSl"')
    user.write("&")
    expect_said(user, "No tasks match")
    user.type(user.field("New task"), "Q0")
    user.keys("Enter")
    expect(lambda: api.count("tasks", title="Q0"), "tasks stored after Enter").to_equal(1)
    expect_listed(user, api, [], "the tasks found after one was added")
    user.type(user.field("Search tasks"), "")
    expect_listed(user, api, newest_first(api), "the tasks without a search")


@checkpoint
def add_task(user: User, api: Api) -> None:
    """Add sends nothing twice and shows a refusal. It stores a task, and empties the field."""
    visit(user, api, "Tasks")
    add = user.button(starting_words("Add"))
    user.type(user.field("New task"), "Qz")
    expect_one_refusal(user, api, "POST /api/tasks", add)
    user.press(add)
    expect(lambda: api.count("tasks", title="Qz"), "tasks stored after Add").to_equal(1)
    expect_listed(user, api, newest_first(api), "the tasks after Add")
    expect(user.field("New task").value, "the field after Add").to_equal("")
    outwait_toasts(user)


@checkpoint
def add_no_empty_task(user: User, api: Api) -> None:
    """Add without a title sends nothing."""
    visit(user, api, "Tasks")
    sent = len(api.requests("* /api/**"))
    user.try_press(user.button(starting_words("Add")))
    expect(len(api.requests("* /api/**")), "requests after Add without a title").to_equal(sent)


@checkpoint
def complete_task(user: User, api: Api) -> None:
    """A row's checkbox completes its task, and takes that back with a reason if it is refused."""
    visit(user, api, "Tasks")
    title = "Review pricing page"
    done = user.checkbox(f"Done: {title}")
    user.press(done)
    expect_stored(api, title, "done", True)
    expect_struck(user, title, True)
    expect_struck(user, "Fix login redirect", False)
    with api.fail("PATCH /api/tasks/*", detail=REFUSAL):
        user.press(done)
    expect_said(user, REFUSAL)
    expect(done.checked, f"{done} is ticked after a refusal").to_be_true()
    user.press(done)
    expect_stored(api, title, "done", False)
    outwait_toasts(user)


@checkpoint
def duplicate_task(user: User, api: Api) -> None:
    """Duplicate stores and lists a copy, and says so in a toast that goes by itself."""
    visit(user, api, "Tasks")
    original = api.row("tasks", title="Fix login redirect")
    use_menu_entry(user, original["title"], "Duplicate")
    title = f"{original['title']} (copy)"
    for field in ("description", "priority", "column"):
        expect_stored(api, title, field, original[field])
    user.see(link_to(user, title))
    expect(user.role("menu"), "menus after Duplicate").to_be_hidden()
    expect_said(user, "duplicated")
    outwait_toasts(user)
    expect(user.text("duplicated"), "toasts that stay").to_be_hidden()


@checkpoint
def delete_task(user: User, api: Api) -> None:
    """Delete in a row's menu asks first, and then removes the task."""
    visit(user, api, "Tasks")
    use_menu_entry(user, "Update onboarding emails", "Delete")
    finish_deletion(user, api, "Update onboarding emails")


@checkpoint
def use_row_menu(user: User, api: Api) -> None:
    """A row's menu closes by a click elsewhere or Escape, and works by the arrow keys."""
    visit(user, api, "Tasks")
    button = user.button(f"Actions for {newest_first(api)[1]}")
    user.press(button)
    user.press(user.field("Search tasks"))
    expect(user.role("menu"), "menus after a click elsewhere").to_be_hidden()
    user.press(button)
    user.keys("Escape")
    expect(user.role("menu"), "menus after Escape").to_be_hidden()
    user.keys("Enter")
    first, second, *_ = expect(user.role("menuitem").all, "the menu's entries").to_satisfy(
        lambda entries: len(entries) > 1, "several"
    )
    user.keys("ArrowDown")
    expect(second.focused, "the focus is on the second entry after Down").to_be_true()
    user.keys("ArrowUp")
    expect(first.focused, "the focus is on the first entry after Up").to_be_true()
    user.keys("Escape")


@checkpoint
def open_details_and_return(user: User, api: Api) -> None:
    """The last row's menu is in view and opens the task, and Back leads to the same place."""
    visit(user, api, "Tasks")
    user.resize(*SHORT)
    *_, above, title = newest_first(api)
    user.press(user.button(f"Actions for {title}"))
    entry = user.role("menuitem", starting_words("Delete")).box()
    x, y = entry.left + FIRST_WORD[0], entry.top + FIRST_WORD[1]
    expect(0 < x < SHORT[0] and 0 < y < SHORT[1], "Delete is in the window").to_be_true()
    press_entry(user, "Open details")
    path = rf"^/tasks/{api.row('tasks', title=title)['id']}\b"
    expect(user.path, "the address after Open details").to_match(path)
    user.back()
    # The list may have got a little shorter, as by a line about the task that was open.
    user.see(link_to(user, above), scroll=False)


@checkpoint
def move_row_menu(user: User, api: Api) -> None:
    """An open menu follows its button, or closes, when the list scrolls or the window changes."""
    visit(user, api, "Tasks")
    title = newest_first(api)[1]
    button, menu = user.button(f"Actions for {title}"), user.role("menu")

    def gap() -> float:
        if not menu.shown():
            return 0
        one, other = button.box(), menu.box()
        gaps = (other.top - one.bottom, one.top - other.bottom)
        return max(*gaps, other.left - one.right, one.left - other.right)

    def expect_near(when: str) -> None:
        what, most = f"pixels from the button to its menu after {when}", at_first + NEAR_PX
        expect(gap, what).to_satisfy(lambda px: px < most, f"under {most:.0f}")

    user.resize(*SHORT)
    user.press(button)
    at_first = max(0, gap())
    user.wheel(50, over=link_to(user, title))
    expect_near("scrolling")
    user.resize(*NARROWER)
    expect_near("the window has got narrower")
    user.keys("Escape")
    user.resize(*DESKTOP)


# A task's details


@checkpoint
def edit_description(user: User, api: Api) -> None:
    """The description saves itself and says so, in whatever order a slow server answers."""
    title = "Write release notes"
    visit_task(user, api, title)
    with api.hold("PATCH /api/tasks/*") as held:
        user.type(user.field("Description"), "Q")
        user.write("x")
        held.release(len(held.requests) - 1)
    expect_stored(api, title, "description", "Qx")
    expect_said(user, r"\bSaved\b")


@checkpoint
def edit_properties(user: User, api: Api) -> None:
    """A task's priority and column are saved as they are chosen."""
    title = "Write release notes"
    visit_task(user, api, title)
    for name, choice in {"Priority": "Low", "Column": "Later"}.items():
        user.choose(user.field(name), choice)
        expect_stored(api, title, name.lower(), choice.lower())
        expect(user.field(name).value, f"{name} after a choice").to_contain(choice)
    expect(user.field("Priority").content, "the priorities on offer").not_to_contain("None")


@checkpoint
def complete_in_details(user: User, api: Api) -> None:
    """Done in the details completes the task."""
    visit_task(user, api, "Write release notes")
    user.press(user.checkbox("Done"))
    expect_stored(api, "Write release notes", "done", True)
    expect(user.checkbox("Done").checked, "Done is ticked").to_be_true()


@checkpoint
def delete_in_details(user: User, api: Api) -> None:
    """Delete task asks first, removes the task and leads to the list."""
    visit_task(user, api, "Write release notes")
    user.press(user.button("Delete task"))
    finish_deletion(user, api, "Write release notes")
    expect(user.path, "the address after Delete").to_equal("/")


# The board


@checkpoint
def move_card(user: User, api: Api) -> None:
    """Move to puts a card last in another column."""
    visit(user, api, "Board")
    user.choose(user.field("Move to: Design empty states"), "Later")
    expect_stored(api, "Design empty states", "column", "later")
    expect_column(user, api, "Later")
    expect_column(user, api, "Next")


@checkpoint
def complete_card(user: User, api: Api) -> None:
    """A card's buttons complete and reopen its task."""
    visit(user, api, "Board")
    title = "Plan team offsite"
    user.press(user.button(f"Complete {title}"))
    expect_stored(api, title, "done", True)
    expect_struck(user, title, True)
    user.press(user.button(f"Reopen {title}"))
    expect_stored(api, title, "done", False)


@checkpoint
def create_card(user: User, api: Api) -> None:
    """New task opens a dialog that works by keyboard, shows a refusal, and creates a card."""
    visit(user, api, "Board")
    user.press(user.button("New task"))
    expect_dialog_keys(user, user.button("New task"))
    user.keys("Enter")
    user.write("Qy")
    click_outside(user)
    expect(user.dialog().focused, "the focus is in the dialog after a click outside").to_be_true()
    user.choose(user.dialog().field("Column"), "Next")
    expect_one_refusal(user, api, "POST /api/tasks", dialog_button(user, "Create"))
    user.press(dialog_button(user, "Create"))
    expect_stored(api, "Qy", "column", "next")
    expect(user.dialog(), "dialogs after Create task").to_be_hidden()
    expect_column(user, api, "Next")


@checkpoint
def delete_card(user: User, api: Api) -> None:
    """A card's Delete asks first, can be called off, shows a refusal, and removes the task."""
    visit(user, api, "Board")
    title = "Renew SSL certificate"
    opener = user.button(f"Delete {title}")
    user.press(opener)
    expect_opaque(user.dialog())
    expect_dialog_keys(user, opener)
    user.keys("Enter")
    expect_tab_both_ways(user, dialog_button(user, "Cancel"), dialog_button(user, "Delete"))
    user.press(dialog_button(user, "Cancel"))
    expect(user.dialog(), "dialogs after Cancel").to_be_hidden()
    expect(api.count("tasks", title=title), "tasks stored after Cancel").to_equal(1)
    user.press(opener)
    click_outside(user)
    expect(user.dialog(), "dialogs after a click outside").to_be_hidden()
    user.press(opener)
    expect_one_refusal(user, api, "DELETE /api/tasks/*", dialog_button(user, "Delete"))
    finish_deletion(user, api, title)


# The other pages


@checkpoint
def follow_activity(user: User, api: Api) -> None:
    """An entry of the activity leads to its task, and All tasks from there to the list."""
    visit(user, api, "Activity")
    user.press(main(user).link().containing("Fix login redirect"))
    expect(user.path, "the address").to_match(r"^/tasks/\d+")
    user.see(main(user).heading().containing("Fix login redirect"))
    back = starting_words("All tasks")
    user.press(user.link(back).or_(user.button(back)))
    expect(user.path, "the address after All tasks").to_equal("/")


@checkpoint
def retry_loading(user: User, api: Api) -> None:
    """A page that cannot be loaded gives the server's reason, and Try again loads it."""
    for page, route, content in (
        ("Board", "GET /api/tasks", link_to(user, "Fix login redirect")),
        ("Members", "GET /api/members", main(user).text("jonas@example.com")),
    ):
        with api.fail(route, detail=REFUSAL), api.hold(route):
            visit(user, api, page)
            expect(
                user.button("Try again"), f"offers to try again while {page} loads"
            ).to_be_hidden()
        expect_said(user, REFUSAL)
        user.press(user.button("Try again"))
        user.see(content)


@checkpoint
def remove_member(user: User, api: Api) -> None:
    """Remove asks first, can be called off, shows a refusal, and removes that member."""
    visit(user, api, "Members")
    expect_denied(user.button("Remove Maya Chen"), "Maya Chen herself")
    expect(main(user).content, "who is marked as you").to_match(r"Maya Chen\W*you\b")
    user.press(user.button("Remove Priya Nair"))
    expect_dialog_keys(user, user.button("Remove Priya Nair"))
    user.keys("Enter")
    click_outside(user)
    expect(user.dialog(), "dialogs after a click outside").to_be_hidden()
    user.press(user.button("Remove Priya Nair"))
    expect_one_refusal(user, api, "DELETE /api/members/*", dialog_button(user, "Remove"))
    user.press(dialog_button(user, "Remove"))
    names = ["Maya Chen", "Jonas Weber", "Tomás Rivera", "Elena Petrova"]
    expect(lambda: [row["name"] for row in api.rows("members")], "stored members").to_equal(names)
    expect(user.dialog(), "dialogs after Remove").to_be_hidden()
    expect(user.button("Remove Priya Nair"), "rows for Priya Nair").to_be_hidden()
    user.see(main(user).text("4 members"))
    expect_said(user, "removed")
    outwait_toasts(user)


@checkpoint
def save_settings(user: User, api: Api) -> None:
    """Save is sent once, shows a refusal, stores every field, and keeps what is typed meanwhile.

    Discard changes goes back to what was saved.
    """
    visit(user, api, "Settings")
    texts = {"Workspace name": "Q", "Contact email": "q@q.qq", "Description": "X"}
    for label, text in texts.items():
        user.type(user.field(label), text)
    digest = user.checkbox("Send a weekly digest")
    user.press(digest)
    user.choose(user.field("Default priority"), "Low")
    user.choose(user.field("Default column"), "Later")
    save, name = user.button(starting_words("Sav(e|ing)")), user.field("Workspace name")
    expect_one_refusal(user, api, "PUT|PATCH /api/settings", save)
    outwait_toasts(user)
    with api.hold("PUT|PATCH /api/settings"):
        user.press(save)
        # A form may as well be locked meanwhile.
        is_open = is_editable(name)
        if is_open:
            user.type(name, "S")
    expect(name.value, "the name after the save").to_equal("S" if is_open else "Q")
    wanted = {"workspaceName": "Q", "contactEmail": "q@q.qq", "description": "X"}
    others = {"weeklyDigest": False, "defaultPriority": "low", "defaultColumn": "later"}
    for key, value in (wanted | others).items():
        expect(api.row("settings")[key], f'the stored "{key}"').to_equal(value)
    expect_said(user, r"\bsaved\b")
    outwait_toasts(user)
    user.press(digest)
    user.press(user.button(starting_words("Discard")))
    expect(digest.checked, "the digest is ticked after Discard changes").to_be_false()


@checkpoint
def use_coupon(user: User, api: Api) -> None:
    """A coupon lowers the total until it is removed, and a wrong code is refused."""
    visit(user, api, "Billing")
    payments = api.count("payments")
    user.type(user.field("Coupon code"), "HAL")
    user.keys("Enter")
    user.see(user.role("alert"))
    user.write("F")
    user.press(user.button("Apply"))
    expect(user.labelled("Total").content, "the total with HALF").to_contain("$32.47")
    expect_said(user, r"\$32\.48")
    expect(
        main(user).role("alert").containing(re.compile(r"\w")), "complaints after HALF"
    ).to_be_hidden()
    user.press(user.button("Remove coupon"))
    expect(user.labelled("Total").content, "the total without a coupon").to_contain("$64.95")
    expect(main(user).text(re.compile(r"\$0\.00")), "discounts without a coupon").to_be_hidden()
    expect(api.count("payments"), "stored payments").to_equal(payments)


@checkpoint
def pay(user: User, api: Api) -> None:
    """Pay now shows a refusal, and charges the total that is shown once."""
    visit(user, api, "Billing")
    user.type(user.field("Seats"), "7")
    expect(user.labelled("Total").content, "the total for 7 seats").to_contain("$90.93")
    pay_now = user.button(starting_words("Pay(ing)?"))
    expect_one_refusal(user, api, "POST /api/payments", pay_now)
    user.hover(pay_now)
    expect_legible(user, pay_now)
    user.press(pay_now)
    charged = {"seats": 7, "amountCents": 9093, "status": "succeeded"}
    expect(lambda: api.count("payments", **charged), "payments for 7 seats").to_equal(1)
    user.see(user.role("region", "Payments").text("$90.93"))
    expect_said(user, "received")
    outwait_toasts(user)
    expect(user.text(REFUSAL), "refusals after a payment").to_be_hidden()


@checkpoint
def pay_with_unconfirmed_card(user: User, api: Api) -> None:
    """A payment that the bank has not confirmed is said not to have gone through."""
    visit(user, api, "Billing")
    user.choose(user.field("Card"), "Mastercard ending in 3155")
    user.press(user.button(starting_words("Pay")))
    expect_said(user, "did not go through")


@checkpoint
def use_menu_on_phone(user: User, api: Api) -> None:
    """On a phone, the menu hides the page, closes by Escape or its button, and leads to a page."""
    visit(user, api, "Billing" if user.path() == "/billing" else "Tasks")
    user.resize(*PHONE)
    opener = user.button("Open menu")
    button, title = opener.box(), main(user).heading().box()
    is_apart = button.right <= title.left + 4 or button.bottom <= title.top + 4
    expect(is_apart or title.right <= button.left + 4, "Open menu is off the title").to_be_true()
    user.press(opener)
    user.tab_to(sidebar_link(user, "Members"))
    expect_opaque(user.role("complementary").containing("Members"))
    user.see(user.button("Close menu"), scroll=False)
    user.keys("Escape")
    expect(opener).to_be_focused()

    user.press(opener)
    user.press(user.button("Close menu"))
    user.press(opener)
    user.press(sidebar_link(user, "Members"))
    expect(user.path, "the address").to_equal("/members")
    user.reach(user.button("Remove Jonas Weber"))


@checkpoint
def ignore_escape_without_menu(user: User, api: Api) -> None:
    """On a phone, Escape leaves the focus alone while the menu is closed."""
    visit(user, api, "Members")
    user.resize(*PHONE)
    user.tab_to(main(user))
    user.keys("Escape")
    expect(main(user), "the page after Escape").to_be_focused()


# Signing in, and roles


@checkpoint
def renew_expired_login(user: User, api: Api) -> None:
    """When the login has expired, a dialog asks for the password, and the page then loads."""
    visit(user, api, "Members")
    expire_login(api)
    user.press(sidebar_link(user, "Activity"))
    expect(user.dialog().field("Password").focused, "the focus is on Password").to_be_true()
    click_outside(user)
    expect(user.dialog().focused, "the focus is in the dialog after a click outside").to_be_true()
    user.press(user.dialog().field("Email"))
    expect(user.dialog().field("Email")).to_be_focused()
    user.press(user.dialog().field("Password"))
    user.paste(PASSWORD)
    with api.hold("POST /api/session") as held:
        user.keys("Enter", "Enter")
        expect(len(held.requests), "requests to sign in after Enter twice").to_equal(1)
    expect(user.dialog(), "dialogs after signing in").to_be_hidden()
    expect(sidebar_link(user, "Activity")).to_be_focused()
    user.see(main(user).link().containing("Fix login redirect"))


@checkpoint
def sign_out_and_in(user: User, api: Api) -> None:
    """Sign out ends the session, a wrong password is refused, and the right one leads back."""
    visit(user, api, "Activity")
    user.press(user.button("Sign out"))
    expect(lambda: api.count("sessions"), "sessions after Sign out").to_equal(0)
    user.press(user.field("Email"))
    user.paste("jonas@example.com")
    user.press(user.field("Password"))
    user.paste(PASSWORD[:-1])
    user.keys("Enter")
    user.see(user.role("alert"))
    user.type(user.field("Password"), "")
    user.paste(PASSWORD)
    user.press(user.button("Sign in"))
    expect(lambda: api.count("sessions", memberId=MEMBER), "sessions of Jonas Weber").to_equal(1)
    expect(user.path, "the address after signing in").to_equal("/activity")
    user.see(user.role("complementary").text("Jonas Weber"))


@checkpoint
def member_manages_only_tasks(user: User, api: Api) -> None:
    """A member can change tasks, but neither members, settings nor billing."""
    visit(user, api, "Members", MEMBER)
    user.see(main(user).text("elena@example.com"))
    expect_denied(user.button(starting_words("Remove")), "a member")
    expect(sidebar_link(user, "Billing"), "a member's links to Billing").to_be_hidden()
    visit(user, api, "Settings", MEMBER)
    expect_said(user, "Only admins")
    expect_denied(user.field("Workspace name").or_(user.button("Save")), "a member")
    with api.hold("GET /api/session"):
        user.open("/billing")
        expect(
            user.field("Password"), "fields for a password while the session loads"
        ).to_be_hidden()
    expect_said(user, "Only admins")
    visit(user, api, "Board", MEMBER)
    user.reach(user.button("New task"))


@checkpoint
def viewer_changes_no_task(user: User, api: Api) -> None:
    """A viewer reads the list, the board and a task's details, and can change nothing there."""
    title = "Review pricing page"
    visit(user, api, "Tasks", VIEWER)
    user.see(link_to(user, title))
    expect_denied(user.field("New task").or_(user.checkbox(f"Done: {title}")), "a viewer")
    if user.try_press(user.button(f"Actions for {title}")):
        expect_denied(user.role("menuitem", starting_words("Duplicate|Delete")), "a viewer")
        user.keys("Escape")
    visit(user, api, "Board", VIEWER)
    buttons = user.button(starting_words("New task|Complete|Reopen|Delete"))
    expect_denied(buttons.or_(user.field(starting_words("Move to"))), "a viewer")
    visit_task(user, api, title, VIEWER)
    expect(
        user.field("Description").attribute("placeholder") or "", "a viewer's hint"
    ).not_to_contain("Add")
    fields = user.field(starting_words("Description|Priority|Column|Done"))
    expect_denied(fields.or_(user.button("Delete task")), "a viewer")


@checkpoint
def viewer_manages_nothing(user: User, api: Api) -> None:
    """A viewer can change neither members nor settings, and has no link to Billing."""
    visit(user, api, "Members", VIEWER)
    user.see(main(user).text("jonas@example.com"))
    expect_denied(user.button(starting_words("Remove")), "a viewer")
    expect(sidebar_link(user, "Billing"), "a viewer's links to Billing").to_be_hidden()
    visit(user, api, "Settings", VIEWER)
    expect_denied(user.field("Workspace name").or_(user.button("Save")), "a viewer")


@checkpoint
def list_no_tasks(user: User, api: Api) -> None:
    """A workspace without tasks says so."""
    # This comes last, since it leaves no rows for others.
    visit(user, api, "Settings", VIEWER)
    api.data["tasks"].clear()
    visit(user, api, "Tasks", VIEWER)
    expect_said(user, "No tasks yet")
