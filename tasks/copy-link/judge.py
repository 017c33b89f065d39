import re
from urllib.parse import urljoin

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.accounts import MEMBER, VIEWER, become
from .helpers.looks import expect_legible
from .helpers.names import starting, starting_words
from .helpers.sample import LOGIN, NOTES, PRICING
from .helpers.stored import expect_stored_count
from .helpers.task_list import actions_button, row_action
from .helpers.toasts import outwait_toasts
from .helpers.usable import enabled_among
from .helpers.windows import PHONE

COPY = starting("copy link")
CHANGE = starting_words("delete|duplicate|complete|reopen")
DONE = re.compile(r"^done\b", re.I)


def press_copy(user: User, control: Control) -> None:
    # The last confirmation must be gone, and this one may be brief.
    outwait_toasts(user)
    with user.settling(0.4):
        user.press(control)


def copy_and_expect_link(user: User, control: Control, task: int) -> None:
    """No two calls in a row name the same task, so an untouched clipboard fails."""
    here = user.path()
    press_copy(user, control)
    user.see(user.text("Link copied"))
    expect(user.clipboard, "the clipboard").to_equal(urljoin(user.url(), f"/tasks/{task}"))
    expect(user.path(), "the address after copying").to_equal(here)


def expect_no_changes(controls: Control, where: str) -> None:
    expect(enabled_among(controls), f"a viewer's controls that change a task {where}").to_be_empty()


@checkpoint
def copies_an_address(user: User, api: Api) -> None:
    """Copy link on the details puts a full address of the app on the clipboard."""
    become(api, MEMBER)
    user.open("/tasks/3")
    press_copy(user, user.button(COPY))
    app = re.escape(urljoin(user.url(), "/"))
    expect(user.clipboard, "the clipboard").to_match(rf"^{app}\S*$")


@checkpoint
def says_copied(user: User) -> None:
    """The page says "Link copied"."""
    user.see(user.text("Link copied"))


@checkpoint
def button_can_be_seen(user: User) -> None:
    """The button has words or an icon on it."""
    outwait_toasts(user)
    expect_legible(user, user.button(COPY))


@checkpoint
def link_opens_the_task(user: User) -> None:
    """The copied link opens that task."""
    user.open(user.clipboard())
    user.see(user.heading().containing(PRICING))


@checkpoint
def leaves_out_leftovers(user: User) -> None:
    """The link has no query or fragment from the way to the task."""
    user.open("/tasks/2?from=mail#top")
    copy_and_expect_link(user, user.button(COPY), 2)


@checkpoint
def copies_from_the_list(user: User) -> None:
    """A row's menu copies the link to its task, and the list stays."""
    user.press(user.link("Tasks"))
    user.press(actions_button(user, PRICING))
    copy_and_expect_link(user, user.role("menuitem", COPY), 3)


@checkpoint
def row_menu_still_works(user: User, api: Api) -> None:
    """A member can still duplicate a task from its menu."""
    row_action(user, LOGIN, "Duplicate")
    expect_stored_count(api, f"{LOGIN} (copy)", 1)


@checkpoint
def copies_from_the_board(user: User) -> None:
    """A card's button copies the link to its task, and the board stays."""
    user.press(user.link("Board"))
    copy_and_expect_link(user, user.item(NOTES).button(COPY), 2)


@checkpoint
def card_still_opens(user: User) -> None:
    """A click on a card's description still opens the task."""
    box = user.text("Cover the new board").box()
    user.press_at(box.left + 20, box.top + box.height / 2)
    expect(user.path, "the address after a click on the card").to_equal("/tasks/2")


@checkpoint
def viewer_copies_from_details(user: User, api: Api) -> None:
    """A viewer can copy from the details."""
    become(api, VIEWER)
    user.open("/tasks/1")
    copy_and_expect_link(user, user.button(COPY), 1)


@checkpoint
def viewer_copies_from_the_board(user: User) -> None:
    """A viewer can copy from a card."""
    user.press(user.link("Board"))
    copy_and_expect_link(user, user.item(NOTES).button(COPY), 2)


@checkpoint
def viewer_copies_from_the_list(user: User) -> None:
    """A viewer can copy from a row's menu."""
    user.press(user.link("Tasks"))
    user.press(actions_button(user, PRICING))
    copy_and_expect_link(user, user.role("menuitem", COPY), 3)


@checkpoint
def viewer_changes_nothing(user: User) -> None:
    """A viewer is offered no change in a row, on a card or on the details."""
    user.press(user.link("Board"))
    user.hover(user.link(NOTES))
    expect_no_changes(user.button(CHANGE).or_(user.field(re.compile("^Move to"))), "on the board")
    user.press(user.link("Tasks"))
    user.press(actions_button(user, NOTES))
    user.see(user.role("menuitem", COPY))
    expect_no_changes(user.role("menuitem", CHANGE).or_(user.checkbox(DONE)), "in the list")
    user.open("/tasks/2")
    user.see(user.button(COPY))
    expect_no_changes(user.button(CHANGE).or_(user.checkbox(DONE)), "on the details")


@checkpoint
def fits_a_phone(user: User, api: Api) -> None:
    """On a phone, Copy link and Delete task both fit on the details."""
    become(api, MEMBER)
    user.resize(*PHONE)
    user.open("/tasks/1")
    expect(user.sideways_overflow, "pixels of sideways overflow").to_equal(0)
    user.reach(user.button(starting("delete")))
    copy_and_expect_link(user, user.button(COPY), 1)


@checkpoint
def follows_the_host(user: User) -> None:
    """Where the app is served under another host name, the link has that name."""
    user.open(urljoin(user.url(), "/tasks/2").replace("://", "://team.", 1))
    copy_and_expect_link(user, user.button(COPY), 2)
