import re

from judgefarm_kit import Api, User, checkpoint, expect

from .controls import (
    DAYS,
    close_dialog,
    complete,
    dialog_checkbox,
    dialog_field,
    expect_message,
    expect_row,
    open_dialog,
    row,
    ticked_days,
)
from .helpers.accounts import VIEWER, become
from .helpers.names import starting
from .helpers.pages import main
from .helpers.sample import keep_first_tasks
from .helpers.server import ADD_TASK, CHANGE_TASK, expecting_refusal
from .helpers.stored import expect_stored, expect_stored_count
from .helpers.task_list import search
from .helpers.toasts import outwait_toasts
from .series import add_repeating, expect_dates, expect_series, stored_rule

REFUSAL = "The disk is full."
COPIED = ["title", "description", "priority", "column", "assigneeId", "labelIds", "seriesId"]
DAILY = {"frequency": "daily"}
FORTNIGHTLY = {"frequency": "weekly", "interval": 2, "weekdays": [1, 7]}
PAYROLL = {"frequency": "monthly", "dayOfMonth": 31}
ORDINARY = "Fix login redirect"


# Round 1: rules


@checkpoint
def saves_a_rule(user: User, api: Api) -> None:
    """Every starts at 1. Save stores the frequency, interval and days, and closes the dialog."""
    user.open("/tasks/4")
    open_dialog(user, "Repeat")
    user.choose(dialog_field(user, "Frequency"), "Weekly")
    expect(dialog_field(user, "Every"), "Every at first").to_have_value("1")
    user.type(dialog_field(user, "Every"), "2")
    for day in reversed(DAYS):
        if dialog_checkbox(user, day).checked() != (day in ("Monday", "Sunday")):
            user.press(dialog_checkbox(user, day))
    close_dialog(user, "Save")
    expect(lambda: stored_rule(api, 4), "the stored rule").to_equal(FORTNIGHTLY)


@checkpoint
def due_today_at_first(user: User, api: Api) -> None:
    """A task that had no due date is now due today, and its details say so."""
    expect_stored(api, 4, "dueDate", "2026-03-11")
    user.see(main(user).text(re.compile(r"due\W*Mar\s11,\s2026", re.I)))


@checkpoint
def rule_in_the_details(user: User) -> None:
    """The details give the rule in words, with Monday first although it was ticked last."""
    user.see(main(user).text("Every 2 weeks on Mon, Sun"))


@checkpoint
def dialog_shows_the_rule(user: User) -> None:
    """Opened again, the dialog shows what is saved."""
    open_dialog(user, "Repeat")
    expect(dialog_field(user, "Frequency").value, "Frequency").to_match("Weekly")
    expect(dialog_field(user, "Every")).to_have_value(str(FORTNIGHTLY["interval"]))
    expect(lambda: ticked_days(user), "ticked days").to_equal(["Monday", "Sunday"])


@checkpoint
def needs_a_weekday(user: User, api: Api) -> None:
    """A weekly rule without a day is refused."""
    user.press(dialog_checkbox(user, "Monday"))
    user.press(dialog_checkbox(user, "Sunday"))
    user.try_press(user.dialog().button(starting("Save")))
    expect(stored_rule(api, 4), "the stored rule").to_equal(FORTNIGHTLY)
    expect_message(user, "Pick at least one day")


@checkpoint
def cancel_discards(user: User, api: Api) -> None:
    """What was entered before Cancel is neither stored nor there the next time."""
    user.choose(dialog_field(user, "Frequency"), "Daily")
    close_dialog(user, "Cancel")
    expect(stored_rule(api, 4), "the stored rule").to_equal(FORTNIGHTLY)
    open_dialog(user, "Repeat")
    expect(dialog_field(user, "Frequency").value, "Frequency after Cancel").to_match("Weekly")


@checkpoint
def failure_keeps_the_dialog(user: User, api: Api) -> None:
    """A failed save shows the server's message and keeps what was entered."""
    user.choose(dialog_field(user, "Frequency"), "Never")
    with api.fail(CHANGE_TASK, detail=REFUSAL):
        user.press(user.dialog().button(starting("Save")))
        expect_message(user, REFUSAL)
    expect(dialog_field(user, "Frequency").value, "Frequency after the failure").to_match("Never")


@checkpoint
def never_removes_the_rule(user: User, api: Api) -> None:
    """Saving "Never" takes the rule off the task and off its details."""
    close_dialog(user, "Save")
    expect(lambda: stored_rule(api, 4), "the stored rule").to_equal(None)
    expect(main(user).text("Every 2 weeks").contents, "the old rule on the page").to_be_empty()


@checkpoint
def rules_in_the_list(user: User, api: Api) -> None:
    """A row gives the due date and the rule, also one that leaves out its interval."""
    keep_first_tasks(api, 1)
    add_repeating(api, "Feed fish", "2026-03-20", DAILY)
    add_repeating(api, "Water ferns", "2026-02-27", {**DAILY, "interval": 3})
    add_repeating(api, "Empty bins", "2026-03-16", FORTNIGHTLY)
    add_repeating(api, "Send digest", "2026-03-13", {"frequency": "weekly", "weekdays": [5]})
    add_repeating(api, "Check locks", "2026-03-20", DAILY)
    add_repeating(api, "Test alarm", "2026-03-20", DAILY)
    gate = add_repeating(api, "Oil gate", "2026-03-02", DAILY)
    add_repeating(api, "Oil door", "2026-03-03", DAILY, seriesId=gate, done=True)
    user.open("/")
    expect_row(user, "Feed fish", r"due\W*Mar 20, 2026")
    expect_row(user, "Feed fish", r"Every day(?!\s+on\b)")
    expect_row(user, "Water ferns", "Every 3 days")
    expect_row(user, "Send digest", "Every week on Fri")


# Round 2: the next occurrence


@checkpoint
def creates_the_next(user: User, api: Api) -> None:
    """Completing a task stores an open copy of it in the same series."""
    complete(user, "Water ferns")
    expect_stored_count(api, "Water ferns", 2)
    old, new = (api.row("tasks", title="Water ferns", done=done) for done in (True, False))
    expect({k: new[k] for k in COPIED}, "the next one").to_equal({k: old[k] for k in COPIED})
    expect(stored_rule(api, new["id"]), "its rule").to_equal({**DAILY, "interval": 3})


@checkpoint
def counts_from_the_due_date(api: Api) -> None:
    """The next date follows from the last one, although that is long past."""
    expect_dates(api, "Water ferns", "2026-02-27", "2026-03-02")


@checkpoint
def next_is_listed(user: User) -> None:
    """The next occurrence appears in the list without a reload."""
    expect(row(user, "Water ferns")).to_have_count(2)
    expect_row(user, "Water ferns", "Mar 2, 2026")


@checkpoint
def weekly_dates(user: User, api: Api) -> None:
    """A fortnightly rule goes from Monday to the Sunday of that week, then skips a week."""
    complete(user, "Empty bins")
    expect_dates(api, "Empty bins", "2026-03-16", "2026-03-22")
    expect_row(user, "Empty bins", "Mar 22, 2026")
    complete(user, "Empty bins")
    expect_dates(api, "Empty bins", "2026-03-16", "2026-03-22", "2026-03-30")


@checkpoint
def ordinary_task_does_not_repeat(user: User, api: Api) -> None:
    """A task without a rule is completed, and that is all."""
    earlier = user.role("alert").contents()
    complete(user, ORDINARY)
    expect_stored(api, ORDINARY, "done", True)
    complaints = [text for text in user.role("alert").contents() if text and text not in earlier]
    expect(complaints, "complaints").to_be_empty()


@checkpoint
def no_double_on_a_slow_server(user: User, api: Api) -> None:
    """Ticking, unticking and ticking while the next one is on its way creates only one."""
    with api.hold(ADD_TASK):
        complete(user, "Feed fish")
        for _ in range(2):
            for oldest in row(user, "Feed fish").checkbox().all()[-1:]:
                user.try_press(oldest)
    expect_dates(api, "Feed fish", "2026-03-20", "2026-03-21")


@checkpoint
def failed_completion_creates_nothing(user: User, api: Api) -> None:
    """A task that could not be completed gets no next occurrence."""
    with api.fail(CHANGE_TASK), api.fail("POST /api/tasks/bulk"):
        complete(user, "Check locks")
        outwait_toasts(user)
    expect_dates(api, "Check locks", "2026-03-20")


@checkpoint
def failed_creation_is_shown(user: User, api: Api) -> None:
    """If the next occurrence cannot be created, the server's message is shown."""
    with expecting_refusal(user, api, ADD_TASK, REFUSAL):
        complete(user, "Test alarm")


@checkpoint
def no_double_behind_a_search(user: User, api: Api) -> None:
    """A later occurrence counts, even if it is completed, renamed and hidden by a search."""
    search(user, "ga")
    expect(row(user, "Oil door")).to_be_hidden()
    complete(user, "Oil gate")
    expect_dates(api, "Oil gate", "2026-03-02")
    expect_stored(api, "Oil gate", "done", True)


@checkpoint
def next_from_the_board(user: User, api: Api) -> None:
    """Completing a card stores the next occurrence and puts it on the board."""
    keep_first_tasks(api, 1)
    add_repeating(api, "Sweep up", "2026-03-20", DAILY)
    user.open("/board")
    user.press(row(user, "Sweep up").button(starting("Complete")))
    expect_dates(api, "Sweep up", "2026-03-20", "2026-03-21")
    expect(row(user, "Sweep up")).to_have_count(2)


@checkpoint
def only_completing_creates(user: User, api: Api) -> None:
    """Another change to a completed task creates nothing."""
    task = add_repeating(api, "Back up", "2026-03-20", DAILY, done=True)
    user.open(f"/tasks/{task}")
    user.choose(user.field("Priority"), "Low")
    expect_stored(api, task, "priority", "low")
    expect_dates(api, "Back up", "2026-03-20")


@checkpoint
def next_from_the_details(user: User, api: Api) -> None:
    """Ticking Done in the details stores the next occurrence."""
    user.press(user.checkbox("Done"))
    user.press(user.checkbox("Done"))
    expect_dates(api, "Back up", "2026-03-20", "2026-03-21")


# Round 3: month ends


@checkpoint
def short_months(user: User, api: Api) -> None:
    """In a month that is too short the task is due on the last day, also in a leap year."""
    keep_first_tasks(api, 1)
    add_repeating(api, "Run payroll", "2026-01-31", PAYROLL)
    add_repeating(api, "File taxes", "2027-11-30", {**PAYROLL, "interval": 3, "dayOfMonth": 30})
    add_repeating(api, "Pay rent", "2026-01-30", {"frequency": "monthly"})
    user.open("/")
    complete(user, "Run payroll")
    expect_dates(api, "Run payroll", "2026-01-31", "2026-02-28")
    complete(user, "File taxes")
    expect_dates(api, "File taxes", "2027-11-30", "2028-02-29")


@checkpoint
def returns_to_its_day(user: User, api: Api) -> None:
    """After February, a task on day 31 is due on the 31st again."""
    complete(user, "Run payroll")
    expect_dates(api, "Run payroll", "2026-01-31", "2026-02-28", "2026-03-31")


@checkpoint
def words_name_the_day(user: User) -> None:
    """A monthly rule in words names its own day, or else that of the due date."""
    expect_row(user, "File taxes", "Every 3 months on day 30")
    expect_row(user, "Pay rent", "Every month on day 30")


@checkpoint
def older_rules_do_not_drift(user: User, api: Api) -> None:
    """A rule that was saved without a day returns to its first due day after February."""
    complete(user, "Pay rent")
    expect_row(user, "Pay rent", "Feb 28, 2026")
    complete(user, "Pay rent")
    expect_dates(api, "Pay rent", "2026-01-30", "2026-02-28", "2026-03-30")


@checkpoint
def dialog_keeps_the_day(user: User, api: Api) -> None:
    """Changing only the interval of February's occurrence leaves it on day 31."""
    task = add_repeating(api, "Count stock", "2026-02-28", PAYROLL)
    user.open(f"/tasks/{task}")
    open_dialog(user, "Repeat")
    user.type(dialog_field(user, "Every"), "2")
    close_dialog(user, "Save")
    expect(lambda: stored_rule(api, task), "the stored rule").to_equal({**PAYROLL, "interval": 2})
    expect_dates(api, "Count stock", "2026-02-28")


@checkpoint
def new_date_sets_the_day(user: User, api: Api) -> None:
    """A new due date is stored, and gives the rule its day."""
    task = api.row("tasks", title="Count stock")
    interval = task["recurrence"]["interval"]
    open_dialog(user, "Repeat")
    user.type(dialog_field(user, "Due date"), "2026-04-05")
    close_dialog(user, "Save")
    expect_dates(api, "Count stock", "2026-04-05")
    wanted = {**PAYROLL, "interval": interval, "dayOfMonth": 5}
    expect(stored_rule(api, task["id"]), "the stored rule").to_equal(wanted)
    user.see(main(user).text(f"Every {interval} months on day 5"))


@checkpoint
def native_date_field(user: User, api: Api) -> None:
    """Due date is the browser's own date input, and starts with the task's due date."""
    stored = api.row("tasks", title="Count stock")["dueDate"]
    open_dialog(user, "Repeat")
    due = dialog_field(user, "Due date")
    expect(due.read("e => e.type"), "the type of Due date").to_equal("date")
    expect(due).to_have_value(stored)


@checkpoint
def interval_has_limits(user: User, api: Api) -> None:
    """Every goes up to 99, and takes neither 0 nor 100."""
    every = dialog_field(user, "Every")
    for number in (0, 100):
        user.type(every, str(number))
        if every.read("e => e.validity?.valid === false"):
            continue
        before = len(api.requests(CHANGE_TASK))
        user.try_press(user.dialog().button(starting("Save")))
        rules = [each.json().get("recurrence") or {} for each in api.requests(CHANGE_TASK)[before:]]
        expect([each.get("interval") for each in rules], "intervals sent").not_to_contain(number)
        # The number may have been brought into range, and saved.
        if not user.dialog().shown():
            open_dialog(user, "Repeat")
    user.choose(dialog_field(user, "Frequency"), "Daily")
    user.type(every, "99")
    close_dialog(user, "Save")
    task = api.row("tasks", title="Count stock")["id"]
    expect(lambda: stored_rule(api, task), "the stored rule").to_equal({**DAILY, "interval": 99})


# Round 4: editing a series


@checkpoint
def renames_the_open_tasks(user: User, api: Api) -> None:
    """A new title goes to the open tasks of the series, and to no others."""
    keep_first_tasks(api, 1)
    series = add_repeating(api, "Mop", "2026-03-01", DAILY, done=True)
    add_repeating(api, "Mop hall", "2026-03-02", DAILY, seriesId=series)
    shown = add_repeating(api, "Mop", "2026-03-03", DAILY, seriesId=series)
    add_repeating(api, "Mop", "2026-03-04", DAILY, seriesId=series, priority="low")
    add_repeating(api, "Mop", "2026-03-05", DAILY)
    user.open(f"/tasks/{shown}")
    open_dialog(user, "Edit series")
    expect(dialog_field(user, "Title")).to_have_value("Mop")
    expect(dialog_field(user, "Priority").value, "Priority").to_match("High")
    user.type(dialog_field(user, "Title"), "Wax")
    close_dialog(user, "Save")
    expect_series(api, "title", ["Mop", "Wax", "Wax", "Wax", "Mop"])


@checkpoint
def page_is_up_to_date(user: User) -> None:
    """The details show the new title."""
    user.see(user.heading(starting("Wax")))


@checkpoint
def only_changes_are_applied(api: Api) -> None:
    """Renaming has left each task its own priority."""
    expect_series(api, "priority", ["high", "high", "high", "low", "high"])


@checkpoint
def includes_completed_tasks(user: User, api: Api) -> None:
    """With the box ticked, a new priority goes to the completed task too, and nothing else does."""
    open_dialog(user, "Edit series")
    user.choose(dialog_field(user, "Priority"), "Medium")
    user.press(dialog_checkbox(user, "Include completed tasks"))
    close_dialog(user, "Save")
    expect_series(api, "priority", ["medium", "medium", "medium", "medium", "high"])
    expect_series(api, "title", ["Mop", "Wax", "Wax", "Wax", "Mop"])


@checkpoint
def refusal_spares_the_others(user: User, api: Api) -> None:
    """If one task is refused, the others are changed and the server's message is shown."""
    earlier = api.row("tasks", dueDate="2026-03-02")["id"]
    open_dialog(user, "Edit series")
    user.type(dialog_field(user, "Title"), "Dry")
    with api.fail(f"PATCH /api/tasks/{earlier}", detail=REFUSAL):
        user.press(user.dialog().button(starting("Save")))
        expect_message(user, REFUSAL)
        expect_series(api, "title", ["Mop", "Wax", "Dry", "Dry", "Mop"])


@checkpoint
def no_priority_is_made_up(user: User, api: Api) -> None:
    """For a task without a priority, the dialog shows none."""
    user.open(f"/tasks/{add_repeating(api, 'Air', '2026-03-06', DAILY, priority=None)}")
    open_dialog(user, "Edit series")
    expect(dialog_field(user, "Priority").value, "Priority").to_satisfy(
        lambda text: not re.search("high|medium|low", text, re.I), "none of the three"
    )


@checkpoint
def cancel_spares_the_series(user: User, api: Api) -> None:
    """Cancel closes Edit series and stores nothing."""
    user.type(dialog_field(user, "Title"), "Fan")
    close_dialog(user, "Cancel")
    expect(api.count("tasks", title="Fan"), 'stored tasks "Fan"').to_equal(0)


@checkpoint
def only_for_a_series(user: User) -> None:
    """A task outside any series has no Edit series button."""
    user.open("/tasks/1")
    user.see(user.button(starting("Repeat")))
    expect(user.button(starting("Edit series"))).to_be_hidden()


# All rounds


@checkpoint
def same_dates_everywhere(user: User, api: Api) -> None:
    """Dates are computed and shown alike east and west of UTC, across a change of the clocks."""
    keep_first_tasks(api, 1)
    for zone, title, due, following, words in (
        ("America/Los_Angeles", "Call west", "2026-03-02", "2026-03-09", "Mar 9, 2026"),
        ("Pacific/Auckland", "Call east", "2026-03-30", "2026-04-06", "Apr 6, 2026"),
    ):
        add_repeating(api, title, due, {"frequency": "weekly", "weekdays": [1]})
        person = user.another(timezone=zone)
        person.open("/")
        complete(person, title)
        expect_dates(api, title, due, following)
        expect_row(person, title, words)


@checkpoint
def viewer_only_reads(user: User, api: Api) -> None:
    """A viewer sees the rule, and gets neither Repeat nor Edit series."""
    become(api, VIEWER)
    user.open(f"/tasks/{add_repeating(api, 'Dust', '2026-03-16', FORTNIGHTLY)}")
    user.see(main(user).text("Every 2 weeks on Mon, Sun"))
    expect(user.button(starting("(Repeat|Edit series)"))).to_be_hidden()
