import re

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers.accounts import VIEWER, become
from .helpers.dialogs import expect_no_native_dialogs
from .helpers.names import starting
from .helpers.sample import EMAILS, LOGIN, NOTES, PRICING, SSL
from .helpers.server import expecting_refusal
from .helpers.stored import expect_stored
from .helpers.task_list import done_checkbox, search, status_button, task_link
from .helpers.toasts import press_after_toasts
from .helpers.usable import enabled_among
from .helpers.windows import DESKTOP, PHONE
from .selection import (
    OPEN,
    TITLES,
    expect_selected,
    expect_tasks,
    lock,
    row_titles,
    see_report,
    select,
    select_after_toasts,
    select_checkbox,
    start_afresh,
)

# The bulk route, or one request for each task.
WRITES = "POST|PATCH|DELETE /api/tasks/**"
SELECT_ALL = re.compile(r"select all\b", re.I)
CLEAR = starting("clear selection")
COMPLETE = re.compile(r"^\W*complete\b.*selected", re.I)
DELETE = re.compile(r"^\W*delete\b.*selected", re.I)
# While it waits, the button may read "Deleting…".
CONFIRM = starting("delet")
MIXED = "e => e.indeterminate || e.ariaChecked === 'mixed'"


@checkpoint
def selects_rows(user: User, api: Api) -> None:
    """Rows are selected, unselected and counted, and no task changes."""
    start_afresh(user, api)
    select(user, LOGIN, NOTES, SSL, NOTES)
    expect_selected(user, api, LOGIN, SSL)
    expect_tasks(user, api, {title: title == SSL for title in TITLES})


@checkpoint
def select_all_is_above(user: User) -> None:
    """Select all lies above the rows."""
    first = min(select_checkbox(user, title).box().top for title in TITLES)
    expect(user.checkbox(SELECT_ALL).box().top < first, "Select all is above the rows").to_be_true()


@checkpoint
def mixed_state(user: User) -> None:
    """With some rows selected, Select all is in the mixed state."""
    expect(lambda: user.checkbox(SELECT_ALL).read(MIXED), "Select all is mixed").to_be_true()


@checkpoint
def sorting_keeps_selection(user: User, api: Api) -> None:
    """The same tasks are selected in another order."""
    user.choose(user.field("Sort by"), "Title A to Z")
    expect_selected(user, api, LOGIN, SSL)


@checkpoint
def filter_unselects(user: User, api: Api) -> None:
    """A task that a filter hides is unselected for good, and the others stay selected."""
    user.press(status_button(user, "Open"))
    expect_selected(user, api, LOGIN)
    user.press(status_button(user, "All"))
    expect_selected(user, api, LOGIN)


@checkpoint
def selects_all_shown(user: User, api: Api) -> None:
    """Select all selects the tasks that the filter shows, and is then ticked."""
    user.press(status_button(user, "Open"))
    user.press(user.checkbox(SELECT_ALL))
    expect_selected(user, api, *OPEN)
    expect(user.checkbox(SELECT_ALL)).to_be_checked()
    expect(lambda: user.checkbox(SELECT_ALL).read(MIXED), "Select all is mixed").to_be_false()


@checkpoint
def search_unselects(user: User, api: Api) -> None:
    """A task that the search hides is unselected for good."""
    search(user, "g")
    expect_selected(user, api, LOGIN, PRICING, EMAILS)
    search(user, "")
    expect(lambda: row_titles(user, api), "listed tasks").to_contain(NOTES)
    expect_selected(user, api, LOGIN, PRICING, EMAILS)


@checkpoint
def ticking_done_unselects(user: User, api: Api) -> None:
    """Done saves only its own task, which leaves the Open list and the selection."""
    user.press(done_checkbox(user, EMAILS))
    expect_selected(user, api, LOGIN, PRICING)
    user.press(status_button(user, "All"))
    expect_tasks(user, api, {title: title in (EMAILS, SSL) for title in TITLES})
    expect_selected(user, api, LOGIN, PRICING)


@checkpoint
def select_all_clears(user: User, api: Api) -> None:
    """With every row selected, Select all clears the selection."""
    user.press(user.checkbox(SELECT_ALL))
    expect_selected(user, api, *TITLES)
    user.press(user.checkbox(SELECT_ALL))
    expect_selected(user, api)


@checkpoint
def clears_selection(user: User, api: Api) -> None:
    """Clear selection leaves nothing selected, and Select all empty."""
    select(user, LOGIN)
    user.press(user.button(CLEAR))
    expect_selected(user, api)
    master = user.checkbox(SELECT_ALL)
    expect(lambda: master.checked() or master.read(MIXED), "Select all is marked").to_be_false()


@checkpoint
def nothing_to_act_on(user: User) -> None:
    """With nothing selected, neither action is offered."""
    buttons = user.button(COMPLETE).or_(user.button(DELETE))
    expect(lambda: enabled_among(buttons), "actions offered").to_be_empty()


@checkpoint
def completes(user: User, api: Api) -> None:
    """Complete selected marks the tasks done without asking, and one that was done stays so."""
    select(user, LOGIN, SSL)
    user.press(user.button(COMPLETE))
    expect_tasks(user, api, {title: title not in (NOTES, PRICING) for title in TITLES})
    expect_no_native_dialogs(user)


@checkpoint
def completing_unselects(user: User, api: Api) -> None:
    """Nothing is selected after completing."""
    expect_selected(user, api)


@checkpoint
def asks_before_deleting(user: User, api: Api) -> None:
    """Delete selected asks in a dialog, and has deleted nothing yet."""
    select_after_toasts(user, NOTES)
    user.press(user.button(DELETE))
    user.see(user.dialog().text("Delete 1 task?"))
    expect(api.count("tasks"), "stored tasks").to_equal(len(TITLES))


@checkpoint
def escape_cancels(user: User, api: Api) -> None:
    """Escape closes the dialog and keeps the selection."""
    user.keys("Escape")
    expect(user.dialog(), "the dialog after Escape").to_be_hidden()
    expect_selected(user, api, NOTES)


@checkpoint
def cancel_keeps_everything(user: User, api: Api) -> None:
    """Cancel closes the dialog, deletes nothing and keeps the selection."""
    select(user, EMAILS)
    user.press(user.button(DELETE))
    user.see(user.dialog().text("Delete 2 tasks?"))
    user.press(user.dialog().button("Cancel"))
    expect(user.dialog(), "the dialog after Cancel").to_be_hidden()
    expect(api.count("tasks"), "stored tasks").to_equal(len(TITLES))
    expect_selected(user, api, NOTES, EMAILS)


@checkpoint
def fits_a_phone(user: User) -> None:
    """At 375 px, the buttons can be reached and the page does not scroll sideways."""
    user.resize(*PHONE)
    for name in (COMPLETE, DELETE, CLEAR):
        user.reach(user.button(name))
    expect(user.sideways_overflow, "pixels too wide").to_equal(0)
    user.resize(*DESKTOP)


@checkpoint
def deletes(user: User, api: Api) -> None:
    """Delete removes the selected tasks and no others, closes the dialog and ends the selection."""
    user.press(user.button(DELETE))
    user.press(user.dialog().button(CONFIRM))
    expect(user.dialog()).to_be_hidden()
    expect_tasks(user, api, {LOGIN: True, PRICING: False, SSL: True})
    expect_selected(user, api)


@checkpoint
def sent_once(user: User, api: Api) -> None:
    """Pressing Complete selected or Delete again while the server is slow sends nothing more."""
    select_after_toasts(user, PRICING)
    with api.hold(WRITES) as held:
        user.press(user.button(COMPLETE))
        user.try_press(user.button(COMPLETE))
        expect(len(held.requests), "requests to complete one task").to_equal(1)
    select_after_toasts(user, SSL)
    user.press(user.button(DELETE))
    with api.hold(WRITES) as held:
        user.press(user.dialog().button(CONFIRM))
        user.try_press(user.dialog().button(CONFIRM))
        expect(len(held.requests), "requests to delete one task").to_equal(1)


@checkpoint
def completes_in_part(user: User, api: Api) -> None:
    """Under Open, the task that was completed leaves the list and the refused ones stay."""
    start_afresh(user, api)
    user.press(status_button(user, "Open"))
    select(user, LOGIN, NOTES, PRICING)
    lock(api, NOTES, PRICING)
    # With a slow reply, rows that are completed early have time to leave the list.
    with api.hold(WRITES):
        user.press(user.button(COMPLETE))
    expect_stored(api, LOGIN, "done", True)
    expect(lambda: sorted(row_titles(user, api)), "open tasks").to_equal([PRICING, EMAILS, NOTES])


@checkpoint
def refused_stay_selected(user: User, api: Api) -> None:
    """The refused tasks are still selected."""
    expect_selected(user, api, NOTES, PRICING)


@checkpoint
def reports_each_refusal(user: User) -> None:
    """The page says how many could not be completed, and why for each."""
    see_report(user, "2 of 3 tasks could not be completed", NOTES, PRICING)


@checkpoint
def report_stays(user: User) -> None:
    """The report on the refused tasks is still there a minute later."""
    user.wait(seconds=60)
    see_report(user, "2 of 3 tasks could not be completed", NOTES, PRICING)


@checkpoint
def report_goes_after_success(user: User, api: Api) -> None:
    """Another try completes the tasks that were refused, and the report goes."""
    lock(api)
    user.press(user.button(COMPLETE))
    expect(lambda: row_titles(user, api), "open tasks").to_equal([EMAILS])
    expect(user.text("could not be completed").contents, "reports").to_be_empty()


@checkpoint
def failure_keeps_selection(user: User, api: Api) -> None:
    """A request that fails altogether shows the server's message, and changes nothing."""
    press_after_toasts(user, status_button(user, "All"))
    select(user, EMAILS)
    with expecting_refusal(user, api, WRITES, "The disk is full."):
        user.press(user.button(COMPLETE))
    expect_tasks(user, api, {title: title != EMAILS for title in TITLES})
    expect_selected(user, api, EMAILS)


@checkpoint
def retry_after_failure(user: User, api: Api) -> None:
    """After a request has failed, pressing Complete selected again completes the task."""
    press_after_toasts(user, user.button(COMPLETE))
    expect_tasks(user, api, dict.fromkeys(TITLES, True))


@checkpoint
def failed_deletion_says_why(user: User, api: Api) -> None:
    """A deletion that fails altogether shows the server's message and keeps the selection."""
    select_after_toasts(user, LOGIN, NOTES, SSL)
    user.press(user.button(DELETE))
    with expecting_refusal(user, api, WRITES, "Not today."):
        user.press(user.dialog().button(CONFIRM))
    if user.dialog().shown():
        expect(user.dialog().button(CONFIRM), "Delete after the failure").to_be_enabled()
        user.try_press(user.dialog().button("Cancel"))
    expect_selected(user, api, LOGIN, NOTES, SSL)


@checkpoint
def deletes_in_part(user: User, api: Api) -> None:
    """A task that cannot be deleted stays listed and selected, and the page says why."""
    press_after_toasts(user, user.button(DELETE))
    lock(api, NOTES)
    user.press(user.dialog().button(CONFIRM))
    expect(user.dialog()).to_be_hidden()
    expect_tasks(user, api, dict.fromkeys([NOTES, PRICING, EMAILS], True))
    expect_selected(user, api, NOTES)
    user.wait(seconds=60)
    see_report(user, "1 of 3 tasks could not be deleted", NOTES)


@checkpoint
def viewer_cannot_select(user: User, api: Api) -> None:
    """A viewer sees the tasks, but nothing to select them with."""
    become(api, VIEWER)
    user.reload()
    user.see(task_link(user, NOTES))
    expect(user.checkbox(re.compile(r"select", re.I))).to_be_hidden()
