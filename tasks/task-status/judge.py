import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.accounts import VIEWER, become
from .helpers.names import starting
from .helpers.pages import main
from .helpers.sample import EMAILS, LOGIN, NOTES, PRICING, SSL
from .helpers.server import CHANGE_TASK, expecting_refusal
from .helpers.stored import expect_stored
from .helpers.task_list import (
    actions_button,
    expect_counts,
    expect_listed,
    expect_struck,
    listed,
    status_button,
    task_link,
)
from .helpers.toasts import outwait_toasts
from .helpers.usable import enabled_among
from .helpers.windows import DESKTOP, PHONE

MESSAGES = ("status", "alert", "dialog", "alertdialog")
STATES = {"To do": "todo", "In progress": "in_progress", "Done": "done"}
DETAILS = None


def item(user: User, title: str) -> Control:
    """Finds the task's row or card, and not a message that names it."""
    return main(user).item(title).outside(*MESSAGES)


def status_select(user: User, title: str | None) -> Control:
    """Finds Status in the task's row or card or, without a title, in the details.

    The name of a select that is made of a button may end in its value.
    """
    place, label = (item(user, title), rf"status:\s*{title}") if title else (main(user), "status")
    name = re.compile(rf"^\s*{label}[\s:,*]*((to do|in progress|done)\W*)?$", re.I)
    return place.role("combobox", name).or_(place.button(name))


def choose(user: User, title: str | None, state: str) -> None:
    user.choose(status_select(user, title), re.compile(state, re.I))


def expect_state(user: User, title: str | None, state: str) -> None:
    """A viewer may get plain text in place of the select."""
    control = status_select(user, title)
    if control.shown():
        expect(control.value, f"the state in {control}").to_match(state)
    else:
        text = item(user, title).text(state) if title else main(user).text(state)
        expect(text).to_be_shown()


def choose_refused(user: User, api: Api, title: str | None, state: str) -> None:
    with expecting_refusal(user, api, CHANGE_TASK, "Not today."):
        choose(user, title, state)


def open_page(user: User, name: str) -> None:
    user.press(user.role("navigation").link(starting(name)))


def stored_counts(api: Api, **fields: str) -> dict[str, int]:
    return {name: api.count("tasks", status=status, **fields) for name, status in STATES.items()}


def filter_and_expect(user: User, api: Api, state: str, **fields: str) -> None:
    user.press(status_button(user, state))
    wanted = sorted(task["title"] for task in api.rows("tasks", **fields))
    expect(lambda: sorted(listed(user, api)), f"the tasks under {state}").to_equal(wanted)


@checkpoint
def list_shows_states(user: User) -> None:
    """Each row has a select that is labelled with its task's title and shows its state."""
    user.open("/")
    for title, state in ((NOTES, "To do"), (LOGIN, "In progress"), (SSL, "Done")):
        expect(status_select(user, title).value, f'the state of "{title}"').to_match(state)


@checkpoint
def changes_in_the_list(user: User, api: Api) -> None:
    """A state chosen in a row is stored and shown."""
    choose(user, NOTES, "In progress")
    expect_stored(api, NOTES, "status", "in_progress")
    expect_state(user, NOTES, "In progress")


@checkpoint
def counts_each_state(user: User, api: Api) -> None:
    """Each filter button counts its own tasks."""
    expect_counts(user, {"All": api.count("tasks"), **stored_counts(api)})


@checkpoint
def filters_each_state(user: User, api: Api) -> None:
    """Each filter button lists its own tasks."""
    filter_and_expect(user, api, "To do", status="todo")
    filter_and_expect(user, api, "Done", status="done")
    filter_and_expect(user, api, "In progress", status="in_progress")


@checkpoint
def filters_combine(user: User, api: Api) -> None:
    """The list and the counts still follow the priority filter."""
    user.choose(user.field("Priority"), "High")
    expect_listed(user, api, [LOGIN], "high tasks in progress")
    expect_counts(user, {"All": 4, "To do": 2, "In progress": 1, "Done": 1})
    filter_and_expect(user, api, "All", priority="high")


@checkpoint
def follows_at_once(user: User, api: Api) -> None:
    """The row and the counts follow a choice before the server has answered."""
    counts = stored_counts(api, priority="high")
    counts["In progress"] -= 1
    counts["Done"] += 1
    with api.hold(CHANGE_TASK):
        choose(user, LOGIN, "Done")
        expect_state(user, LOGIN, "Done")
        expect_counts(user, counts)
        expect_struck(user, LOGIN, True)
    expect_stored(api, LOGIN, "status", "done")


@checkpoint
def refusal_is_undone(user: User, api: Api) -> None:
    """A refused choice shows the server's message, and the row and the counts go back."""
    before = stored_counts(api, priority="high")
    choose_refused(user, api, PRICING, "In progress")
    expect_state(user, PRICING, "To do")
    expect_counts(user, before)
    outwait_toasts(user)


@checkpoint
def fits_a_phone(user: User) -> None:
    """On a phone, the filter buttons are in view and a row's controls can be reached."""
    user.resize(*PHONE)
    for state in ("All", "To do", "In progress", "Done"):
        user.reach(status_button(user, state), scroll=False)
    user.reach(status_select(user, LOGIN))
    user.reach(actions_button(user, LOGIN))
    user.resize(*DESKTOP)


@checkpoint
def changes_on_the_board(user: User, api: Api) -> None:
    """A card shows its state, and a choice there is stored without moving the card."""
    open_page(user, "Board")
    expect_state(user, NOTES, "In progress")
    choose(user, SSL, "In progress")
    expect_stored(api, SSL, "status", "in_progress")
    expect_state(user, SSL, "In progress")
    expect(api.row("tasks", title=SSL)["column"], "the stored column").to_equal("now")


@checkpoint
def cards_still_move(user: User, api: Api) -> None:
    """Move to changes a card's column and leaves its state alone."""
    user.choose(user.field(f"Move to: {NOTES}"), "Later")
    expect_stored(api, NOTES, "column", "later")
    expect_stored(api, NOTES, "status", "in_progress")


@checkpoint
def card_follows_at_once(user: User, api: Api) -> None:
    """A card, too, follows a choice before the server has answered."""
    with api.hold(CHANGE_TASK):
        choose(user, EMAILS, "Done")
        expect_state(user, EMAILS, "Done")
        expect_struck(user, EMAILS, True)
    expect_stored(api, EMAILS, "status", "done")


@checkpoint
def card_keeps_its_column(user: User, api: Api) -> None:
    """A card that is now done is still in its column, on the server and on the board."""
    expect(api.row("tasks", title=EMAILS)["column"], "the stored column").to_equal("next")
    card = user.role("region", starting("Next")).item(EMAILS)
    expect(card).to_be_shown()


@checkpoint
def card_refusal_is_undone(user: User, api: Api) -> None:
    """A card takes a refused choice back."""
    choose_refused(user, api, PRICING, "Done")
    expect_state(user, PRICING, "To do")
    expect_struck(user, PRICING, False)
    outwait_toasts(user)


@checkpoint
def changes_in_the_details(user: User, api: Api) -> None:
    """The details show the state under "Status", follow a choice at once, and store it."""
    user.press(task_link(user).containing(PRICING))
    expect(status_select(user, DETAILS).value, "the state in the details").to_match("To do")
    with api.hold(CHANGE_TASK):
        choose(user, DETAILS, "In progress")
        expect_state(user, DETAILS, "In progress")
    expect_stored(api, PRICING, "status", "in_progress")
    expect_state(user, DETAILS, "In progress")


@checkpoint
def details_refusal_is_undone(user: User, api: Api) -> None:
    """The details take a refused choice back."""
    choose_refused(user, api, DETAILS, "Done")
    expect_state(user, DETAILS, "In progress")


@checkpoint
def old_controls_are_gone(user: User) -> None:
    """The Done checkboxes, Complete, Reopen and the Open filter are gone."""
    old = user.checkbox(re.compile(r"^done\b", re.I))
    old = old.or_(user.button(re.compile(r"^((complete|reopen) |open\W*\d)", re.I)))
    expect(old, "old controls in the details").to_be_hidden()
    for name in ("Board", "Tasks"):
        open_page(user, name)
        expect(item(user, LOGIN), f"the tasks on {name}").to_be_shown()
        expect(old, f"old controls on {name}").to_be_hidden()


@checkpoint
def only_done_is_struck(user: User) -> None:
    """In the list and on the board, only a done task's title is struck through."""
    for name in ("Tasks", "Board"):
        open_page(user, name)
        expect_struck(user, LOGIN, True)
        expect_struck(user, SSL, False)
        expect_struck(user, "Speed up image uploads", False)


@checkpoint
def viewer_sees_states(user: User, api: Api) -> None:
    """A viewer sees the state in the list, on the board and in the details."""
    become(api, VIEWER)
    user.open("/")
    expect_state(user, NOTES, "In progress")
    open_page(user, "Board")
    expect_state(user, NOTES, "In progress")
    user.press(task_link(user).containing(NOTES))
    expect_state(user, DETAILS, "In progress")


@checkpoint
def viewer_cannot_change(user: User) -> None:
    """A viewer has no working Status select in any of the three places."""

    def usable(title: str | None) -> list[Control]:
        # Under any label, since a viewer need not be shown the select at all.
        place = item(user, title) if title else main(user)
        controls = status_select(user, title).or_(place.role("combobox", starting("Status")))
        return enabled_among(controls)

    expect(usable(DETAILS), "what a viewer can use in the details").to_be_empty()
    for name in ("Board", "Tasks"):
        open_page(user, name)
        expect_state(user, NOTES, "In progress")
        expect(usable(NOTES), f"what a viewer can use on {name}").to_be_empty()
