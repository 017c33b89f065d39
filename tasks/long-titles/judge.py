import re

from judgefarm_kit import Api, Box, Control, User, checkpoint, expect

from .helpers.names import starting
from .helpers.overflow import sideways_scrolling
from .helpers.server import CHANGE_TASK
from .helpers.stored import expect_stored
from .helpers.toasts import outwait_toasts, press_after_toasts
from .helpers.windows import DESKTOP, PHONE

BRANCH = "Fix_" + "_".join(["login_redirect_after_password_reset"] * 4)
LINK = "https://docs.example.com/offsite/" + "a1b2c3d4e5f6" * 9
PRIORITIES = {BRANCH: "High", LINK: "Low"}
SENTENCE = "Update the onboarding emails so that"
SHORT = "Write release notes"
SLACK = 2
TITLE_SIZE = "14px"

LINES = """e => {
  const range = new Range();
  range.selectNodeContents(e);
  return [...range.getClientRects()].filter(r => r.width).map(r => [r.x, r.y, r.width, r.height]);
}"""
# Above or below a pane that scrolls, text is only out of view.
PIXELS_CUT_OFF = """e => {
  const range = new Range();
  range.selectNodeContents(e);
  const text = range.getBoundingClientRect(), cuts = [0, -text.left, text.right - innerWidth];
  for (let node = e, scrolls = false; node !== document.body; node = node.parentElement) {
    const { overflowX, overflowY, display } = getComputedStyle(node);
    const box = node.getBoundingClientRect();
    if (/^(inline|contents)$/.test(display)) continue;
    scrolls ||= /auto|scroll/.test(overflowY);
    if (overflowX !== "visible") cuts.push(box.left - text.left, text.right - box.right);
    if (overflowY !== "visible" && !scrolls) cuts.push(text.bottom - box.bottom);
  }
  return Math.round(Math.max(...cuts));
}"""
BROKEN_WORDS = """e => {
  const walker = document.createTreeWalker(e, NodeFilter.SHOW_TEXT), range = new Range();
  const broken = [];
  for (let node; (node = walker.nextNode()); ) {
    for (const word of node.data.matchAll(/\\w+/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const tops = [...range.getClientRects()].filter(r => r.width).map(r => r.top);
      if (new Set(tops).size > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


def sticks_out(inner: Box, outer: Box) -> int:
    sideways = max(outer.left - inner.left, inner.right - outer.right)
    return round(max(0, sideways, outer.top - inner.top, inner.bottom - outer.bottom))


def overlap(a: Box, b: Box) -> int:
    across = min(a.right, b.right) - max(a.left, b.left)
    return round(max(0, min(across, min(a.bottom, b.bottom) - max(a.top, b.top))))


def expect_no_pixels(pixels: int, what: str) -> None:
    expect(pixels, f"pixels {what}").to_satisfy(lambda _: pixels <= SLACK, "none")


def expect_wrapped(user: User, place: str, holder: Control, title: str, *others: Control) -> None:
    """All of the title shows inside its holder, clear of the others, which are inside it too."""
    text = holder.text(title)
    user.see(text)
    frame, lines = holder.box(), [Box(*line) for line in text.read(LINES)]
    expect_no_pixels(
        max((sticks_out(line, frame) for line in lines), default=0), f"of title outside {place}"
    )
    expect_no_pixels(text.read(PIXELS_CUT_OFF), f"of title cut off in {place}")
    for other in others:
        box = other.box()
        expect_no_pixels(sticks_out(box, frame), f"outside {place}, of {other}")
        expect_no_pixels(
            max((overlap(line, box) for line in lines), default=0), f"of title over {other}"
        )
    for other in others:
        user.see(other, whole=True)
    sideways = sideways_scrolling(user)
    expect_no_pixels(sideways, f"of sideways scrolling around {place}")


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
    item = user.item(SHORT)
    expect_beside(user, item.link(SHORT), badge(item, "Medium"))
    size = item.link(SHORT).style("font-size")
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
    card = user.item(SHORT)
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
