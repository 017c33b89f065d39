import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.names import starting
from .helpers.server import CHANGE_TASK
from .helpers.stored import expect_stored
from .helpers.toasts import outwait_toasts, press_after_toasts
from .helpers.windows import DESKTOP, PHONE
from .wrapping import BROKEN_WORDS, expect_no_pixels, expect_wrapped

BRANCH = "Fix_" + "_".join(["login_redirect_after_password_reset"] * 4)
LINK = "https://docs.example.com/offsite/" + "a1b2c3d4e5f6" * 9
PRIORITIES = {BRANCH: "High", LINK: "Low"}
SENTENCE = "Update the onboarding emails so that"
SHORT_TITLE = "Write release notes"
TITLE_SIZE = "14px"


def badge(holder: Control, name: str) -> Control:
    return holder.text(re.compile(rf"^\s*{name}\s*$"))


def expect_cards_hold(user: User) -> None:
    for title, priority in PRIORITIES.items():
        card = user.item(title)
        controls = card.field(starting("Move to")), card.button(starting("(Complete|Reopen)"))
        delete = card.button(starting("Delete"))
        expect_wrapped(user, "its card", card, title, badge(card, priority), *controls, delete)
        wider = card.box().width - user.item(SENTENCE).box().width
        expect_no_pixels(round(wider), "by which its card is wider than the next column's")


def expect_rows_hold(user: User) -> None:
    for title, priority in PRIORITIES.items():
        row = user.item(title)
        controls = row.checkbox(), row.button(starting("Actions"))
        date = row.element("time")
        expect_wrapped(user, "its row", row, title, badge(row, priority), date, *controls)


def expect_activity_holds(user: User) -> None:
    entry = user.item(BRANCH)
    expect_wrapped(user, "its activity entry", entry, BRANCH, entry.element("time"))


def expect_whole_words(place: User | Control) -> None:
    expect(lambda: place.text(SENTENCE).read(BROKEN_WORDS), "words broken in two").to_be_empty()


def expect_beside(user: User, left: Control, right: Control) -> None:
    first, second = left.box(), right.box()
    expect(
        second.left >= first.right and second.top < first.bottom,
        f"{right} is beside {left} on {user.path()}",
    ).to_be_true()


def expect_short_title_as_before(user: User) -> None:
    item = user.item(SHORT_TITLE)
    expect_beside(user, item.link(SHORT_TITLE), badge(item, "Medium"))
    size = item.link(SHORT_TITLE).style("font-size")
    expect(size, f"the size of a short title on {user.path()}").to_equal(TITLE_SIZE)


@checkpoint
def board_cards(user: User) -> None:
    """On the board, a long title wraps and everything stays inside its card."""
    user.open("/board")
    expect_cards_hold(user)


@checkpoint
def card_works(user: User, api: Api) -> None:
    """Such a card's button completes the task, and a click on its margin opens it."""
    user.press(user.item(BRANCH).button(starting("Complete")))
    expect_stored(api, 1, "done", True)
    user.press(user.item(BRANCH), at=(6, 20))
    expect(user.path, "the address").to_equal("/tasks/1")


@checkpoint
def details(user: User) -> None:
    """The details show all of the title."""
    expect_wrapped(user, "the details", user.role("main"), BRANCH, user.field("Priority"))


@checkpoint
def list_rows(user: User) -> None:
    """In the list, a long title wraps and everything stays inside its row."""
    user.press(user.link("Tasks"))
    expect_rows_hold(user)


@checkpoint
def short_titles_unchanged(user: User) -> None:
    """A short title keeps its size and its priority beside it, and its card one row of controls."""
    expect_short_title_as_before(user)
    user.press(user.link("Board"))
    expect_short_title_as_before(user)
    card = user.item(SHORT_TITLE)
    expect_beside(user, card.field(starting("Move to")), card.button(starting("Delete")))


@checkpoint
def words_stay_whole(user: User) -> None:
    """A title of ordinary words breaks between them, on the board, in the list and in details."""
    for link in ("Board", "Tasks", starting(SENTENCE)):
        user.press(user.link(link))
        for window in (PHONE, DESKTOP):
            user.resize(*window)
            expect_whole_words(user)


@checkpoint
def activity(user: User) -> None:
    """In the activity, a long title wraps inside its entry."""
    user.press(user.link("Activity"))
    expect_activity_holds(user)


@checkpoint
def on_a_phone(user: User) -> None:
    """Entries, details, cards and rows also hold their titles on a phone."""
    user.resize(*PHONE)
    expect_activity_holds(user)
    user.press(user.item(BRANCH).link())
    expect_wrapped(user, "the details", user.role("main"), BRANCH, user.field("Priority"))
    user.open("/board")
    expect_cards_hold(user)
    user.open("/")
    expect_rows_hold(user)


@checkpoint
def delete_dialog(user: User) -> None:
    """The dialog that confirms a deletion holds the title and its buttons."""
    user.press(user.item(LINK).button(starting("Actions")))
    user.press(user.role("menuitem", "Delete"))
    dialog = user.dialog()
    for window in (PHONE, DESKTOP):
        user.resize(*window)
        buttons = dialog.button("Cancel"), dialog.button("Delete")
        expect_wrapped(user, "the dialog", dialog, LINK, *buttons)
    user.press(dialog.button("Cancel"))


@checkpoint
def error_message(user: User, api: Api) -> None:
    """The message about a refused change holds the title and its Dismiss button."""
    message = user.role("alert")
    for window in (DESKTOP, PHONE):
        user.resize(*window)
        with api.fail(CHANGE_TASK):
            user.press(user.item(LINK).checkbox())
        expect_wrapped(user, "the message", message, LINK, message.button("Dismiss"))
        outwait_toasts(user)


@checkpoint
def words_stay_whole_elsewhere(user: User, api: Api) -> None:
    """Ordinary words also stay whole in the dialog, in an error message and in the activity."""
    row = user.item(SENTENCE)
    user.press(row.button(starting("Actions")))
    user.press(user.role("menuitem", "Delete"))
    expect_whole_words(user.dialog())
    user.press(user.dialog().button("Cancel"))
    with api.fail(CHANGE_TASK):
        user.press(row.checkbox())
    expect_whole_words(user.role("alert"))
    press_after_toasts(user, row.checkbox())
    user.open("/activity")
    expect_whole_words(user.item(SENTENCE))
