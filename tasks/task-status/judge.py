import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.accounts import VIEWER, become
from .helpers.task_list import expect_counts, expect_struck, listed, status_button
from .helpers.toasts import outwait_toasts
from .helpers.windows import DESKTOP, PHONE

SAVE = "PATCH /api/tasks/*"
STATUS = re.compile(r"^\s*status\b", re.I)
LOGIN, NOTES, PRICING = "Fix login redirect", "Write release notes", "Review pricing page"
SSL, EMAILS = "Renew SSL certificate", "Update onboarding emails"


def select(place: User | Control) -> Control:
    return place.role("combobox", STATUS).or_(place.button(STATUS))


def choose(user: User, place: User | Control, state: str) -> None:
    user.choose(select(place), re.compile(state, re.I))


def shows(place: User | Control, state: str) -> None:
    """A viewer may get plain text in place of the select."""
    if select(place).shown():
        expect(select(place).value, f"the state in {select(place)}").to_match(state)
    else:
        expect(place.text(state).shown, f"{place.text(state)} is shown").to_be_true()


def stored(api: Api, title: str, status: str) -> None:
    expect(lambda: api.row("tasks", title=title)["status"], "the stored state").to_equal(status)


def lists(user: User, api: Api, state: str, **fields: str) -> None:
    user.press(status_button(user, state))
    wanted = sorted(task["title"] for task in api.rows("tasks", **fields))
    expect(lambda: sorted(listed(user, api)), f"the tasks under {state}").to_equal(wanted)


@checkpoint
def list_shows_states(user: User) -> None:
    """Each row of the list has a select with its task's state."""
    user.open("/")
    for title, state in ((NOTES, "To do"), (LOGIN, "In progress"), (SSL, "Done")):
        expect(select(user.item(title)).value, f'the state of "{title}"').to_match(state)


@checkpoint
def changes_in_the_list(user: User, api: Api) -> None:
    """A state chosen in a row is stored and shown."""
    choose(user, user.item(NOTES), "In progress")
    stored(api, NOTES, "in_progress")
    shows(user.item(NOTES), "In progress")


@checkpoint
def counts_each_state(user: User) -> None:
    """Each filter button counts its own tasks."""
    expect_counts(user, {"All": 12, "To do": 6, "In progress": 3, "Done": 3})


@checkpoint
def filters_each_state(user: User, api: Api) -> None:
    """Each filter button lists its own tasks."""
    lists(user, api, "To do", status="todo")
    lists(user, api, "Done", status="done")
    lists(user, api, "In progress", status="in_progress")


@checkpoint
def filters_combine(user: User, api: Api) -> None:
    """The list and the counts still follow the priority filter."""
    user.choose(user.field("Priority"), "High")
    expect(lambda: listed(user, api), "high tasks in progress").to_equal([LOGIN])
    expect_counts(user, {"All": 4, "To do": 2, "In progress": 1, "Done": 1})
    lists(user, api, "All", priority="high")


@checkpoint
def follows_at_once(user: User, api: Api) -> None:
    """The row and the counts follow a choice before the server has answered."""
    with api.hold(SAVE):
        choose(user, user.item(LOGIN), "Done")
        shows(user.item(LOGIN), "Done")
        expect_counts(user, {"To do": 2, "In progress": 0, "Done": 2})
        expect_struck(user, LOGIN, True)
    stored(api, LOGIN, "done")


@checkpoint
def refusal_is_undone(user: User, api: Api) -> None:
    """A refused choice shows the server's message, and the row and the counts go back."""
    with api.fail(SAVE, detail="Not today."):
        choose(user, user.item(PRICING), "In progress")
        user.see(user.text("Not today."))
        shows(user.item(PRICING), "To do")
        expect_counts(user, {"To do": 2, "In progress": 0, "Done": 2})
    outwait_toasts(user)


@checkpoint
def fits_a_phone(user: User) -> None:
    """On a phone, the filter buttons are in view and a row's controls can be reached."""
    user.resize(*PHONE)
    for state in ("All", "To do", "In progress", "Done"):
        user.reach(status_button(user, state), scroll=False)
    user.reach(select(user.item(LOGIN)))
    user.reach(user.button(f"Actions for {LOGIN}"))
    user.resize(*DESKTOP)


@checkpoint
def changes_on_the_board(user: User, api: Api) -> None:
    """A card shows its state, and a choice there is stored without moving the card."""
    user.press(user.link("Board"))
    shows(user.item(NOTES), "In progress")
    choose(user, user.item(SSL), "In progress")
    stored(api, SSL, "in_progress")
    shows(user.item(SSL), "In progress")
    expect(api.row("tasks", title=SSL)["column"], "the stored column").to_equal("now")


@checkpoint
def cards_still_move(user: User, api: Api) -> None:
    """Move to changes a card's column and leaves its state alone."""
    user.choose(user.field(f"Move to: {NOTES}"), "Later")
    expect(lambda: api.row("tasks", title=NOTES)["column"], "the stored column").to_equal("later")
    stored(api, NOTES, "in_progress")


@checkpoint
def card_follows_at_once(user: User, api: Api) -> None:
    """A card, too, follows a choice before the server has answered."""
    with api.hold(SAVE):
        choose(user, user.item(EMAILS), "Done")
        shows(user.item(EMAILS), "Done")
        expect_struck(user, EMAILS, True)
    stored(api, EMAILS, "done")


@checkpoint
def changes_in_the_details(user: User, api: Api) -> None:
    """The details show the state, and store another."""
    user.press(user.link().containing(PRICING))
    expect(select(user).value, "the state in the details").to_match("To do")
    choose(user, user, "In progress")
    stored(api, PRICING, "in_progress")
    shows(user, "In progress")


@checkpoint
def old_controls_are_gone(user: User) -> None:
    """The Done checkboxes, Complete, Reopen and the Open filter are gone."""
    old = user.checkbox(re.compile(r"^done\b", re.I))
    old = old.or_(user.button(re.compile(r"^((complete|reopen) |open\W*\d)", re.I)))
    expect(old.count, "old controls in the details").to_equal(0)
    for page in ("Board", "Tasks"):
        user.press(user.link(page))
        expect(user.item(LOGIN).shown, f"tasks are shown on {page}").to_be_true()
        expect(old.count, f"old controls on {page}").to_equal(0)


@checkpoint
def only_done_is_struck(user: User) -> None:
    """In the list and on the board, only a done task's title is struck through."""
    for page in ("Tasks", "Board"):
        user.press(user.link(page))
        expect_struck(user, LOGIN, True)
        expect_struck(user, SSL, False)
        expect_struck(user, "Speed up image uploads", False)


@checkpoint
def viewer_sees_states(user: User, api: Api) -> None:
    """A viewer sees the state in the list, on the board and in the details."""
    become(api, VIEWER)
    user.open("/")
    shows(user.item(NOTES), "In progress")
    user.press(user.link("Board"))
    shows(user.item(NOTES), "In progress")
    user.press(user.link().containing(NOTES))
    shows(user, "In progress")


@checkpoint
def viewer_cannot_change(user: User) -> None:
    """A viewer has no working Status select in any of the three places."""

    def usable(place: User | Control) -> bool:
        return any(each.enabled() for each in select(place).all())

    expect(usable(user), "a viewer can use Status in the details").to_be_false()
    for page in ("Board", "Tasks"):
        user.press(user.link(page))
        shows(user.item(NOTES), "In progress")
        expect(usable(user.item(NOTES)), f"a viewer can use Status on {page}").to_be_false()
