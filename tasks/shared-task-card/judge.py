import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from . import as_today
from .as_today import INK, MUTED, TextStyle, expect_at_both_ends, expect_side_by_side
from .helpers.accounts import VIEWER, become
from .helpers.boxes import middle
from .helpers.dialogs import confirm_deletion
from .helpers.looks import styles
from .helpers.sample import EMAILS, LOGIN, NOTES, PRICING, SSL, keep_first_tasks
from .helpers.stored import expect_stored, expect_stored_count
from .helpers.task_list import (
    actions_button,
    done_checkbox,
    reach_menu_entries,
    row_action,
    task_link,
)
from .helpers.toasts import outwait_toasts
from .helpers.windows import PHONE

# The judge takes the creator off the first, and the second is done from the start.
ORPHAN, FINISHED = EMAILS, SSL
EXCERPT, SECOND_LINE, DATE = "Cover billing.", "Ask Sam.", "Mar 11, 2026"
LONG_WORD = "Onboarding" * 6
COLUMN = re.compile(r"^\W*now\W*$", re.IGNORECASE)
# A line through an element also runs through its children.
STRUCK = """e => {
  for (; e; e = e.parentElement)
    if (getComputedStyle(e).textDecorationLine.includes("line-through")) return true;
  return false;
}"""


def card(user: User, title: str) -> Control:
    main = user.role("main")
    return main.role("listitem").containing(title).or_(main.item(title))


def title_of(user: User, title: str) -> Control:
    return card(user, title).text(title)


def expect_creators(user: User) -> None:
    for title, name in ((LOGIN, "Maya Chen"), (NOTES, "Jonas Weber")):
        # An avatar's initials may stand before the name.
        words = rf"added by\W*(\w\w\W*)?{name}"
        expect(card(user, title).content, f'the card of "{title}"').to_match(words)
        user.see(card(user, title).text(name))


def expect_hidden(*controls: Control) -> None:
    for control in controls:
        expect(control).to_be_hidden()


def expect_deleted(user: User, api: Api, title: str) -> None:
    expect_stored_count(api, title, 0)
    expect_hidden(task_link(user, title))
    outwait_toasts(user)


def click_on(user: User, text: Control) -> None:
    """Whatever lies over the text takes the click."""
    user.press_at(*middle(text.box()))


@checkpoint
def list_names_creator(user: User, api: Api) -> None:
    """Each task in the list says who added it."""
    keep_first_tasks(api, 5)
    api.data["tasks"][1]["description"] = f"{EXCERPT}\n{SECOND_LINE}"
    api.data["tasks"][3]["createdBy"] = None
    user.open("/")
    expect_creators(user)


@checkpoint
def list_keeps_details(user: User) -> None:
    """A row still shows its priority, its column and when it was created."""
    for text in ("Medium", COLUMN, DATE):
        user.see(card(user, NOTES).text(text))


@checkpoint
def list_checkbox(user: User, api: Api) -> None:
    """A row's checkbox completes the task and keeps the focus, so that Space reopens it."""
    checkbox = done_checkbox(user, NOTES)
    user.press(checkbox)
    expect_stored(api, NOTES, "done", True)
    expect(checkbox).to_be_checked()
    expect(checkbox).to_be_focused()
    user.keys("Space")
    expect_stored(api, NOTES, "done", False)


@checkpoint
def list_menu(user: User, api: Api) -> None:
    """A row's menu lies over the rows below it, and duplicates, deletes and opens a task."""
    user.press(actions_button(user, LOGIN))
    reach_menu_entries(user)
    user.press(user.role("menuitem", "Duplicate"))
    copy = f"{LOGIN} (copy)"
    expect_stored_count(api, copy, 1)
    row_action(user, copy, "Delete")
    confirm_deletion(user)
    expect_deleted(user, api, copy)
    row_action(user, NOTES, "Open details")
    expect(user.path, "the address").to_equal("/tasks/2")
    user.back()


@checkpoint
def list_gains_nothing_else(user: User) -> None:
    """A row has neither the board's description nor its controls."""
    row = card(user, NOTES)
    user.see(row.link(NOTES))
    buttons = row.button(re.compile(r"^(complete|delete) ", re.IGNORECASE))
    expect_hidden(row.text(EXCERPT), row.role("combobox"), buttons)


@checkpoint
def only_title_opens_row(user: User) -> None:
    """In the list the title opens a task, and the rest of its row does not."""
    click_on(user, card(user, NOTES).text(DATE))
    expect(user.path, "the address after a click on a row's date").to_equal("/")
    user.press(task_link(user, NOTES))
    expect(user.path, "the address after a click on its title").to_equal("/tasks/2")


@checkpoint
def board_names_creator(user: User) -> None:
    """Each card on the board says who added it."""
    user.press(user.link("Board"))
    expect_creators(user)


@checkpoint
def board_keeps_details(user: User) -> None:
    """A card still shows its priority and only the first line of its description."""
    for text in ("Medium", EXCERPT):
        user.see(card(user, NOTES).text(text))
    expect_hidden(card(user, NOTES).text(SECOND_LINE))


@checkpoint
def board_gains_nothing_else(user: User) -> None:
    """A card has none of the list's column badge, date, checkbox and menu."""
    notes = card(user, NOTES)
    expect_hidden(notes.text(DATE), notes.checkbox(), notes.button(f"Actions for {NOTES}"))
    # "Move to" shows the column too, but as an option, which has no box.
    expect_hidden(notes.text(COLUMN))


@checkpoint
def board_controls(user: User, api: Api) -> None:
    """A card's controls complete, reopen, move and delete its task."""
    for verb, done in (("Complete", True), ("Reopen", False)):
        user.press(user.button(f"{verb} {PRICING}"))
        expect_stored(api, PRICING, "done", done)
    user.choose(user.field(f"Move to: {PRICING}"), "Later")
    expect_stored(api, PRICING, "column", "later")
    user.see(user.role("region", "Later").link(PRICING))
    user.press(user.button(f"Delete {PRICING}"))
    confirm_deletion(user)
    expect_deleted(user, api, PRICING)


@checkpoint
def whole_card_opens(user: User) -> None:
    """On the board, a click on a card's description opens that task."""
    click_on(user, card(user, NOTES).text(EXCERPT))
    expect(user.path, "the address after a click on a card").to_equal("/tasks/2")


@checkpoint
def done_is_struck(user: User) -> None:
    """On both pages a done task's title is struck through, and an open task's is not."""
    for page in ("Board", "Tasks"):
        user.press(user.link(page))
        struck = [title for title in (NOTES, FINISHED) if title_of(user, title).read(STRUCK)]
        expect(struck, f"struck titles on {page}").to_equal([FINISHED])


@checkpoint
def unknown_creator(user: User) -> None:
    """Neither page says who added a task whose creator is unknown."""
    for page in ("Tasks", "Board"):
        user.press(user.link(page))
        expect(card(user, ORPHAN).content, f'"{ORPHAN}" on {page}').to_satisfy(
            lambda text: not re.search(r"added by|unknown|null|undefined", text, re.IGNORECASE),
            "nothing on who added it",
        )


@checkpoint
def cards_look_as_today(user: User) -> None:
    """A card keeps its surface, its text styles and its icons."""
    notes, title = card(user, NOTES), title_of(user, NOTES)
    expect(title.read(as_today.SURFACE), "what the card has").to_equal(
        ["background", "border", "corners", "shadow"]
    )
    TextStyle(INK, 14, 550).expect_in(title)
    TextStyle(MUTED, 13).expect_in(notes.text(EXCERPT))
    TextStyle(MUTED, 12.5).expect_in(notes.text("Move to"))
    TextStyle(INK, 12.5).expect_in(notes.role("combobox"))
    expect(title_of(user, FINISHED).style("color"), "a done title's colour").to_equal(MUTED)
    icon = notes.button(f"Complete {NOTES}").element("path")
    expect(icon.attribute("d"), "the icon of Complete").to_equal(as_today.CHECK_MARK)


@checkpoint
def cards_keep_their_layout(user: User) -> None:
    """Title and priority come first, then the description, and then one line of controls."""
    notes = card(user, NOTES)
    title, move_to, delete = notes.text(NOTES), notes.text("Move to"), f"Delete {NOTES}"
    expect_at_both_ends(notes, title, notes.text("Medium"))
    expect_side_by_side(title, notes.text("Medium"))
    expect_at_both_ends(notes, move_to, notes.button(delete))
    expect_side_by_side(notes.role("combobox"), notes.button(delete))
    tops = [part.box().top for part in (title, notes.text(EXCERPT), move_to)]
    expect(tops[0] < tops[1] < tops[2], "title, description and controls lie in order").to_be_true()


@checkpoint
def long_texts_stay_inside(user: User, api: Api) -> None:
    """A card still breaks a long word in its title, and cuts its description short."""
    api.data["tasks"][2].update(title=LONG_WORD, description="Ask around. " * 20)
    user.reload()
    long = card(user, LONG_WORD)
    beyond = round(long.text(LONG_WORD).box().right - long.box().right)
    expect(max(beyond, 0), "pixels of the title beyond its card").to_equal(0)
    is_cut = long.text("Ask around.").read(as_today.IS_CUT_SHORT)
    expect(is_cut, "the description is one line that ends in an ellipsis").to_be_true()
    del api.data["tasks"][2]


@checkpoint
def rows_look_as_today(user: User) -> None:
    """A row keeps its text styles, and its parts keep their order from left to right."""
    user.press(user.link("Tasks"))
    row = card(user, NOTES)
    TextStyle(INK, 14, 500).expect_in(row.text(NOTES))
    TextStyle(MUTED, 12).expect_in(row.text(DATE))
    menu = row.button(f"Actions for {NOTES}")
    expect_at_both_ends(row, row.checkbox(), menu)
    texts = row.text(NOTES), row.text("Medium"), row.text(COLUMN), row.text(DATE)
    expect_side_by_side(row.checkbox(), *texts, menu)
    in_right_half = row.text(DATE).box().left > row.box().left + row.box().width / 2
    expect(in_right_half, "the date is in the row's right half").to_be_true()


@checkpoint
def answers_the_pointer(user: User) -> None:
    """A row's title is underlined under the pointer, and rows and cards change their look."""
    user.hover(task_link(user, NOTES))
    TextStyle(INK, 14, 500, "underline").expect_in(task_link(user, NOTES))
    for page in ("Tasks", "Board"):
        user.press(user.link(page))
        at_rest = styles(card(user, NOTES))
        user.hover(card(user, NOTES), at=(4, 10))
        expect(styles(card(user, NOTES)) != at_rest, f"a task on {page} changes").to_be_true()


@checkpoint
def viewers_only_read(user: User, api: Api) -> None:
    """Viewers see who added a task; they get no controls but the list's disabled checkbox."""
    become(api, VIEWER)
    for path in ("/board", "/"):
        user.open(path)
        expect_creators(user)
        expect_hidden(card(user, NOTES).button(), card(user, NOTES).role("combobox"))
    checkbox = done_checkbox(user, FINISHED)
    expect(checkbox).to_be_checked()
    expect(checkbox, "a viewer's checkbox").to_be_disabled()


@checkpoint
def fits_a_phone(user: User) -> None:
    """On a phone, a row's creator and date fit in the window, and cards name their creator."""
    user.resize(*PHONE)
    # Measured first, since looking would scroll the list sideways.
    for text in ("Jonas Weber", DATE):
        right = round(card(user, NOTES).text(text).box().right)
        expect(max(right - PHONE[0], 0), f'pixels of "{text}" beyond the window').to_equal(0)
    gap = card(user, NOTES).text(NOTES).box().left - card(user, NOTES).checkbox().box().right
    expect(gap <= as_today.MOST_INSET, "the title still follows its checkbox").to_be_true()
    user.see(card(user, NOTES).text(DATE), whole=True)
    expect_creators(user)
    user.open("/board")
    expect_creators(user)
