from judgefarm_kit import Api, Control, Unmet, User, checkpoint, expect

from .helpers.dialogs import confirm_deletion
from .helpers.looks import expect_legible
from .helpers.names import starting_words
from .helpers.sample import LOGIN, NOTES, PRICING, keep_first_tasks
from .helpers.server import CHANGE_TASK
from .helpers.stored import expect_stored_count
from .helpers.task_list import (
    done_checkbox,
    expect_listed,
    listed,
    row_action,
    search,
    status_button,
    task_link,
)
from .helpers.toasts import outwait_toasts, press_after_toasts

TITLES = [LOGIN, NOTES, PRICING]
RESTORE = "POST /api/tasks/*/restore"
UNDO = starting_words("undo")
NEAREST_TITLES = """(e, titles) => {
  const named = () => titles.filter(title => e.textContent.includes(title));
  while (e.parentElement && !named().length) e = e.parentElement;
  return named().join(" and ");
}"""


def offers(user: User) -> dict[str, Control]:
    """Returns each Undo button, by the title that stands with it."""
    return {button.read(NEAREST_TITLES, TITLES): button for button in user.button(UNDO).all()}


def undo(user: User, title: str) -> Control:
    found = offers(user)
    if title not in found:
        raise Unmet(f'Undo in a toast that names "{title}"', f"Undo for {list(found)}")
    return found[title]


def delete_row(user: User, title: str) -> None:
    row_action(user, title, "Delete")
    confirm_deletion(user)


def delete_row_after_toasts(user: User, title: str) -> None:
    """An earlier deletion's Undo must not be taken for this one's."""
    outwait_toasts(user)
    delete_row(user, title)


def delete_card(user: User, title: str) -> None:
    user.press(user.button(f"Delete {title}"))
    confirm_deletion(user)


def expect_tasks(user: User, api: Api, titles: list[str]) -> None:
    stored = expect(lambda: sorted(task["title"] for task in api.rows("tasks")), "stored tasks")
    stored.to_equal(sorted(titles))
    expect(lambda: sorted(listed(user, api)), "tasks shown").to_equal(sorted(titles))


@checkpoint
def deletes_at_once(user: User, api: Api) -> None:
    """A confirmed deletion is stored at once, and the row goes."""
    keep_first_tasks(api, 3)
    # The board's order is the reverse of the ids', so that a tie in position shows.
    api.data["tasks"][0]["position"], api.data["tasks"][2]["position"] = 2, 0
    user.open("/")
    delete_row(user, NOTES)
    expect_tasks(user, api, [LOGIN, PRICING])


@checkpoint
def offers_undo(user: User) -> None:
    """A toast names the task and offers Undo."""
    user.reach(undo(user, NOTES))


@checkpoint
def undo_can_be_read(user: User) -> None:
    """Undo stands out from its background."""
    expect_legible(user, undo(user, NOTES))


@checkpoint
def brings_it_back(user: User, api: Api) -> None:
    """Undo restores the same task, in its old place in the list."""
    user.press(undo(user, NOTES))
    expect(lambda: [task["id"] for task in api.rows("tasks")], "stored ids").to_equal([1, 2, 3])
    expect_listed(user, api, TITLES)


@checkpoint
def used_undo_is_gone(user: User) -> None:
    """An Undo that has been used is no longer offered."""
    expect(user.button(UNDO), seconds=1).to_be_hidden()


@checkpoint
def lasts_five_seconds(user: User, api: Api) -> None:
    """Undo is still there after four and a half seconds, and gone after six."""
    before = api.rows("tasks")
    delete_row(user, NOTES)
    user.wait(seconds=3.5)
    expect(list(offers(user)), "Undo after 4.5 s").to_equal([NOTES])
    user.wait(seconds=1.5)
    expect(list(offers(user)), "Undo after 6 s").to_be_empty()
    expect_tasks(user, api, [LOGIN, PRICING])
    api.data["deletedTasks"].clear()
    api.data["tasks"][:] = before


@checkpoint
def from_the_board(user: User, api: Api) -> None:
    """A card that was deleted on the board comes back there."""
    user.open("/board")
    delete_card(user, LOGIN)
    user.press(undo(user, LOGIN))
    expect_tasks(user, api, TITLES)


@checkpoint
def several_in_a_row(user: User, api: Api) -> None:
    """Two deletions can both be undone, the older one first or the newer."""
    for first, second in ((LOGIN, PRICING), (PRICING, LOGIN)):
        outwait_toasts(user)
        with user.settling(seconds=0.6):
            delete_card(user, LOGIN)
            delete_card(user, PRICING)
            user.press(undo(user, first))
            expect_tasks(user, api, [first, NOTES])
            user.press(undo(user, second))
        expect_tasks(user, api, TITLES)


@checkpoint
def from_the_details(user: User, api: Api) -> None:
    """A task that was deleted in its details comes back in the list."""
    press_after_toasts(user, task_link(user, NOTES))
    user.press(user.button("Delete task"))
    confirm_deletion(user)
    user.press(undo(user, NOTES))
    expect(user.path, "the page").to_equal("/")
    expect_tasks(user, api, TITLES)


@checkpoint
def old_place_on_the_board(user: User, api: Api) -> None:
    """A task deleted in the list and undone on the board is back between its neighbours."""
    delete_row_after_toasts(user, NOTES)
    user.press(user.link("Board"))
    user.press(undo(user, NOTES))
    expect_listed(user, api, [PRICING, NOTES, LOGIN], "the cards")


@checkpoint
def search_still_applies(user: User, api: Api) -> None:
    """A restored task that does not match the search stays out of the list."""
    press_after_toasts(user, user.link("Tasks"))
    delete_row(user, NOTES)
    search(user, "x")
    user.press(undo(user, NOTES))
    expect_stored_count(api, 2, 1)
    expect_listed(user, api, [LOGIN], 'the list for "x"')
    search(user, "")


@checkpoint
def filters_still_apply(user: User, api: Api) -> None:
    """Undo leaves the filters as they are, and a task that they rule out stays out of the list."""
    press_after_toasts(user, status_button(user, "Open"))
    delete_row(user, NOTES)
    user.choose(user.field("Priority"), "High")
    user.press(undo(user, NOTES))
    expect_stored_count(api, 2, 1)
    expect_listed(user, api, [LOGIN, PRICING], "the list for High")
    expect(status_button(user, "Open"), '"Open" after Undo').to_be_checked()
    user.choose(user.field("Priority"), "Any priority")
    user.press(status_button(user, "All"))


@checkpoint
def double_click_restores_once(user: User, api: Api) -> None:
    """A double click asks once, and the task returns even if the reply outlasts the toast."""
    delete_row_after_toasts(user, NOTES)
    with api.hold(RESTORE) as held:
        user.press(undo(user, NOTES), times=2)
        user.wait(seconds=6)
        expect(len(held.requests), "requests to restore it").to_equal(1)
    expect_tasks(user, api, TITLES)


@checkpoint
def refused_deletion_has_no_undo(user: User, api: Api) -> None:
    """A refused deletion shows its reason in the dialog, and offers no Undo."""
    outwait_toasts(user)
    with api.fail("DELETE /api/tasks/*", detail="Not today."):
        delete_row(user, NOTES)
    user.see(user.dialog().text("Not today."))
    expect(user.button(UNDO).count(), "Undo buttons").to_equal(0)
    user.press(user.dialog().button("Cancel"))


@checkpoint
def other_toasts_unchanged(user: User, api: Api) -> None:
    """An error's toast has no Undo, and is still there after seven seconds."""
    with api.fail(CHANGE_TASK, detail="Not saved."):
        user.press(done_checkbox(user, LOGIN))
    expect(user.button(UNDO).count(), "Undo buttons").to_equal(0)
    user.wait(seconds=6)
    user.see(user.text("Not saved."))


@checkpoint
def each_has_its_own_time(user: User, api: Api) -> None:
    """A second deletion does not extend the first one's Undo, nor end with it."""
    delete_row(user, LOGIN)
    # The deletions are about 3.2 s apart, and a second passes after each.
    delete_row(user, PRICING)
    user.wait(seconds=1.8)
    expect(list(offers(user)), "Undo 6 s after the first deletion").to_equal([PRICING])


@checkpoint
def failed_undo_says_why(user: User, api: Api) -> None:
    """A refused Undo shows the server's message, and the task stays deleted."""
    with api.fail(RESTORE, detail="The disk is full."):
        user.press(undo(user, PRICING))
        user.see(user.text("The disk is full."))
        expect_tasks(user, api, [NOTES])


@checkpoint
def confirmations_unchanged(user: User) -> None:
    """The toast for a duplicate has no Undo, and still goes after four seconds."""
    outwait_toasts(user)
    toast = user.text("Task duplicated.")
    row_action(user, NOTES, "Duplicate")
    user.wait(seconds=2.5)
    expect(toast.shown(), f"{toast} is shown after 3.5 s").to_be_true()
    expect(user.button(UNDO).count(), "Undo buttons").to_equal(0)
    user.wait(seconds=1.2)
    expect(toast.shown(), f"{toast} is shown after 4.7 s").to_be_false()


@checkpoint
def stays_on_the_page(user: User, api: Api) -> None:
    """Undo works on a page that shows no tasks, and does not leave it."""
    delete_row(user, NOTES)
    user.press(user.link("Members"))
    user.press(undo(user, NOTES))
    expect_stored_count(api, 2, 1)
    expect(user.path(), "the page").to_equal("/members")
