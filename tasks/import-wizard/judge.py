import re
from collections import Counter
from itertools import product

from judgefarm_kit import Api, User, checkpoint, expect

from .files import BERLIN, CAFE, EMPTY, LONG, READY, TEAM, csv_file, large_file
from .helpers.accounts import PASSWORD, VIEWER, become, expire_login
from .helpers.dialogs import expect_no_native_dialogs
from .helpers.sample import keep_first_tasks
from .helpers.stored import expect_stored_count
from .helpers.task_list import search, task_link
from .helpers.toasts import outwait_toasts, press_after_toasts
from .helpers.windows import DESKTOP, SHORT
from .wizard import (
    FIELDS,
    column_select,
    expect_choices,
    expect_closed,
    expect_no_file,
    expect_summary,
    match_column,
    open_wizard,
    opener,
    pick_file,
    previewed,
    wizard_button,
)

IMPORT = "POST /api/tasks/import"
OLD_TASKS = 1
PROBLEMS = ("title is missing", "title is too long", "unknown priority", "unknown status")
MISSING, TOO_LONG, BAD_PRIORITY, BAD_STATUS = PROBLEMS
# While it waits or after a failure, the button may change its words.
IMPORT_BUTTON = "import|importing|retry|try again"


# Round 1: the file


@checkpoint
def opens(user: User, api: Api) -> None:
    """Import CSV opens a dialog headed "Import tasks"."""
    keep_first_tasks(api, OLD_TASKS)
    api.data["settings"][0]["defaultPriority"] = "low"
    user.open("/")
    user.press(opener(user))
    user.see(user.dialog().text("Import tasks"))


@checkpoint
def counts_rows(user: User) -> None:
    """The count leaves out headers, empty rows and line breaks within a cell."""
    pick_file(user, TEAM)
    expect(user.dialog().content, "the dialog").to_match(r"(?<!\d)7 rows found")


@checkpoint
def good_file_is_no_error(user: User) -> None:
    """The dialog shows no error for a file that it can read."""
    alerts = user.dialog().role("alert").contents()
    expect([text for text in alerts if text and "7 rows" not in text], "alerts").to_be_empty()


@checkpoint
def nothing_before_the_first_step(user: User) -> None:
    """If the first step has a Back, it leads nowhere."""
    user.try_press(wizard_button(user, "back"))
    expect(user.dialog().content, "the dialog").to_contain("7 rows")


@checkpoint
def reports_no_rows(user: User) -> None:
    """A file without rows replaces the earlier one, and is said to have none."""
    pick_file(user, EMPTY)
    user.see(user.text("This file has no rows"))
    expect_no_file(user)


# Round 2: the columns


@checkpoint
def needs_rows(user: User) -> None:
    """Next does not go on from a file without rows."""
    user.try_press(wizard_button(user, "next"))
    expect(user.dialog()).to_be_shown()
    expect(column_select(user, "Title"), "the second step").to_be_hidden()


@checkpoint
def guesses_columns(user: User) -> None:
    """Each select starts on the header of its name, or on Skip."""
    outwait_toasts(user)
    pick_file(user, TEAM)
    user.press(wizard_button(user, "next"))
    expect_choices(user, "Title", "Skip", "Priority", "Status")


@checkpoint
def offers_every_header(user: User) -> None:
    """Each select offers Skip and all headers, even those that another select has."""
    for field in FIELDS:
        # The list of a select that is not native exists only while it is open.
        options = column_select(user, field).read(
            "e => [...e.options ?? []].map(each => each.label)"
        )
        for name in ("Skip", "Title", "Notes", "Priority", "Status", "Owner") if options else ():
            expect(" | ".join(options), f"the options of {field}").to_match(name)


@checkpoint
def back_keeps_choices(user: User) -> None:
    """The file and the choices survive Back and Next."""
    match_column(user, "Description", "Notes")
    match_column(user, "Status", "Skip")
    user.press(wizard_button(user, "back"))
    user.press(wizard_button(user, "next"))
    expect_choices(user, "Title", "Notes", "Priority", "Skip")


@checkpoint
def new_file_new_choices(user: User) -> None:
    """Another file starts the choices over."""
    user.press(wizard_button(user, "back"))
    pick_file(user, LONG)
    user.press(wizard_button(user, "next"))
    expect_choices(user, "Title", "Description", "Priority", "Skip")


# Round 3: the preview, and leaving it


@checkpoint
def needs_a_title(user: User) -> None:
    """Next does not go on while Title is skipped."""
    match_column(user, "Title", "Skip")
    user.try_press(wizard_button(user, "next"))
    expect(column_select(user, "Title"), "the second step").to_be_shown()


@checkpoint
def long_preview(user: User) -> None:
    """In a short window, the last row of a long file and the buttons are within reach."""
    outwait_toasts(user)
    match_column(user, "Title", "Title")
    user.press(wizard_button(user, "next"))
    user.resize(*SHORT)
    user.see(user.dialog().text("Lock up"))
    user.reach(wizard_button(user, "back"))
    user.reach(wizard_button(user, "cancel"))
    user.resize(*DESKTOP)


@checkpoint
def cancel_closes(user: User, api: Api) -> None:
    """Cancel closes the dialog, and nothing is saved."""
    user.press(wizard_button(user, "cancel"))
    expect_closed(user)
    expect(api.count("tasks"), "stored tasks").to_equal(OLD_TASKS)


@checkpoint
def starts_afresh(user: User) -> None:
    """Opened again, the dialog is on its first step and has no file."""
    user.press(opener(user))
    expect_no_file(user)
    expect(user.dialog().text("Sweep").shown(), "the earlier rows are shown").to_be_false()


@checkpoint
def needs_a_file(user: User) -> None:
    """Next does not go on before a file is chosen, so that one can still be picked."""
    user.try_press(wizard_button(user, "next"))
    expect(column_select(user, "Title"), "the second step").to_be_hidden()
    outwait_toasts(user)
    pick_file(user, TEAM)


@checkpoint
def previews_problems(user: User) -> None:
    """Each row shows its title and all of its problems, and no others."""
    user.press(wizard_button(user, "next"))
    user.press(wizard_button(user, "next"))
    expect(
        lambda: [[problem for problem in PROBLEMS if problem in row] for row in previewed(user)],
        "the problems of each row",
    ).to_equal([[], [MISSING], [], [BAD_PRIORITY, BAD_STATUS], [TOO_LONG], [], []])
    titles = [CAFE, "", "Buy ink", "Pay rent", "Long Long", "Fits Fits", "Call Sam"]
    for row, title in zip(previewed(user), titles, strict=False):
        expect(row, "a previewed row").to_contain(title.lower())


@checkpoint
def numbers_rows(user: User) -> None:
    """Rows have the numbers that a spreadsheet gives them."""
    numbers = [re.findall(r"\d+", row)[0] for row in previewed(user)]
    expect(numbers, "the rows' numbers").to_equal(["2", "4", "5", "6", "7", "8", "9"])


@checkpoint
def sums_up(user: User) -> None:
    """The summary counts the rows that are ready and those with problems."""
    expect_summary(user, 4, 3)


@checkpoint
def nothing_after_the_preview(user: User) -> None:
    """If the preview has a Next, it leads nowhere."""
    user.try_press(wizard_button(user, "next"))
    expect_summary(user, 4, 3)


@checkpoint
def preview_follows_choices(user: User) -> None:
    """After Back and other choices, the preview is worked out again, with skipped fields empty."""
    user.press(wizard_button(user, "back"))
    match_column(user, "Title", "Owner")
    match_column(user, "Priority", "Skip")
    match_column(user, "Status", "Skip")
    user.press(wizard_button(user, "next"))
    expect_summary(user, 6, 1)


@checkpoint
def escape_closes(user: User) -> None:
    """Escape closes the dialog right after a change of step."""
    user.keys("Escape")
    expect_closed(user)


@checkpoint
def focus_returns(user: User) -> None:
    """After Escape, the focus is back on Import CSV."""
    expect(opener(user)).to_be_focused()


@checkpoint
def earlier_steps_close(user: User) -> None:
    """Escape and Cancel close the first two steps as well, and return the focus."""
    for steps, way in product((0, 1), ("Escape", "Cancel")):
        open_wizard(user, LONG, steps)
        if way == "Escape":
            user.keys(way)
        else:
            user.press(wizard_button(user, way))
        expect_closed(user)
        expect(opener(user), f'"Import CSV" after {way}').to_be_focused()


@checkpoint
def closes_without_asking(user: User) -> None:
    """Neither Escape nor Cancel has asked for a confirmation."""
    expect_no_native_dialogs(user)


@checkpoint
def reads_semicolons(user: User) -> None:
    """A file with semicolons is split at those, and not at its commas."""
    open_wizard(user, BERLIN, steps=1)
    expect_choices(user, "Title", "Skip", "Skip", "Skip")
    match_column(user, "Status", "Owner")
    user.press(wizard_button(user, "next"))
    expect(lambda: " ".join(previewed(user)), "the preview").to_contain("eis, tee, saft, brot")


# Round 4: the import


@checkpoint
def needs_a_ready_row(user: User, api: Api) -> None:
    """With no row ready, nothing can be imported."""
    expect_summary(user, 0, 1)
    user.try_press(wizard_button(user, IMPORT_BUTTON))
    expect(len(api.requests(IMPORT)), "import requests").to_equal(0)
    press_after_toasts(user, wizard_button(user, "cancel"))


@checkpoint
def imports_ready_rows(user: User, api: Api) -> None:
    """The ready rows are stored with their fields, and the others are not."""
    open_wizard(user, TEAM, steps=1)
    match_column(user, "Description", "Notes")
    user.press(wizard_button(user, "next"))
    user.press(wizard_button(user, "import 4 tasks"))
    expect(
        lambda: sorted(
            (t["title"], t["description"] or "", t["done"]) for t in api.rows("tasks")[OLD_TASKS:]
        ),
        "new tasks' titles, descriptions and whether they are done",
    ).to_equal(sorted([(CAFE, "One\nTwo", True), *((title, "", False) for title in READY[1:])]))


@checkpoint
def imports_rows_together(api: Api) -> None:
    """The rows are sent through the import request, and not one by one."""
    expect(len(api.requests(IMPORT)), "import requests for four tasks").to_satisfy(
        lambda count: 0 < count < len(READY), "at least one, and fewer than four"
    )


@checkpoint
def stores_priorities(api: Api) -> None:
    """A task has its row's priority, or else the workspace's default."""
    priorities = [api.row("tasks", title=title)["priority"] for title in READY]
    expect(priorities, "stored priorities").to_equal(["high", "low", "medium", "low"])


@checkpoint
def reports_success(user: User) -> None:
    """The dialog closes, and a message says how many tasks were imported."""
    user.see(user.text(re.compile(r"(?<!\d)4\s+tasks\s+imported", re.I)))
    expect_closed(user)


@checkpoint
def lists_new_tasks(user: User) -> None:
    """The list shows the new tasks beside the old one."""
    for title in ("Fix login redirect", *READY):
        expect(task_link(user, title), f'listed tasks "{title[:20]}"').to_have_count(1)


@checkpoint
def sums_up_without_problems(user: User) -> None:
    """The summary has both numbers when no row has a problem."""
    open_wizard(user, csv_file("slow.csv", "Title", "Wait"))
    expect_summary(user, 1, 0)


@checkpoint
def imported_once(user: User, api: Api) -> None:
    """Pressing again while the server is slow imports nothing twice."""
    with api.hold(IMPORT):
        user.press(wizard_button(user, "import 1 task"))
        user.wait(seconds=8)
        user.try_press(wizard_button(user, IMPORT_BUTTON))
    expect_stored_count(api, "Wait", 1)


@checkpoint
def failure_is_shown(user: User, api: Api) -> None:
    """A failed import shows the server's message, and the preview stays, ready for another try."""
    open_wizard(user, csv_file("late.csv", "Title", "Fix door"))
    with api.fail(IMPORT, detail="The disk is full."):
        user.press(wizard_button(user, "import 1 task"))
        user.see(user.text("The disk is full."))
        outwait_toasts(user)
    user.see(user.dialog().text("Fix door"))
    expect(
        wizard_button(user, IMPORT_BUTTON), "the import button after the failure"
    ).to_be_enabled()


@checkpoint
def survives_expired_session(user: User, api: Api) -> None:
    """An import that meets an expired session goes through after signing in."""
    expire_login(api)
    user.press(wizard_button(user, IMPORT_BUTTON))
    user.type(user.field("Password"), PASSWORD)
    user.keys("Enter")
    expect_stored_count(api, "Fix door", 1)


def copies(api: Api) -> dict[int, int]:
    """Returns how many rows of the large file are stored once, how many twice, and so on."""
    titles = Counter(task["title"] for task in api.data["tasks"] if task["title"].startswith("Job"))
    return dict(Counter(titles.values()))


def fail_near_the_end(user: User, api: Api) -> None:
    keep_first_tasks(api, OLD_TASKS)
    open_wizard(user, large_file(502))
    with api.fail(IMPORT, lambda request: b"Job 502" in request.body):
        user.press(wizard_button(user, "import 502 tasks"))
        outwait_toasts(user)


@checkpoint
def previews_a_large_file(user: User) -> None:
    """The preview of 700 rows goes on to the last, without pages."""
    # The search keeps the list behind the dialog short, and so the judging quick.
    search(user, "z")
    open_wizard(user, large_file(700))
    last = user.dialog().text("Job 700")
    if not last.shown():
        # The table may draw only the rows that are in view.
        user.wheel(100_000, over=user.dialog().role("row").containing("Job"))
    expect(last).to_be_shown()


@checkpoint
def imports_a_large_file(user: User, api: Api) -> None:
    """A file with more rows than one request takes is imported by one press."""
    user.press(wizard_button(user, "import 700 tasks"))
    expect(lambda: copies(api), "rows by their number of stored copies").to_equal({1: 700})


@checkpoint
def resumes_a_large_file(user: User, api: Api) -> None:
    """When a large import fails near its end, another try stores no row twice."""
    fail_near_the_end(user, api)
    user.press(wizard_button(user, IMPORT_BUTTON))
    expect(lambda: copies(api), "rows by their number of stored copies").to_equal({1: 502})


@checkpoint
def next_file_is_imported_whole(user: User, api: Api) -> None:
    """After a large import has failed, no row of another file counts as saved."""
    fail_near_the_end(user, api)
    keep_first_tasks(api, OLD_TASKS)
    other = csv_file("other.csv", "Title", *(f"Job {number}b" for number in range(500)))
    # A dialog that has saved some rows may refuse to go back.
    if user.try_press(wizard_button(user, "back")) and user.try_press(wizard_button(user, "back")):
        pick_file(user, other)
        user.press(wizard_button(user, "next"))
        user.press(wizard_button(user, "next"))
    else:
        user.press(wizard_button(user, "cancel"))
        open_wizard(user, other)
    user.press(wizard_button(user, "import 500 tasks"))
    expect(lambda: copies(api), "rows by their number of stored copies").to_equal({1: 500})


@checkpoint
def full_request_is_the_last(user: User) -> None:
    """The import of a file that exactly fills one request ends with the dialog closed."""
    expect_closed(user)


@checkpoint
def viewer_cannot_import(user: User, api: Api) -> None:
    """A viewer gets the list, but no Import CSV button."""
    keep_first_tasks(api, OLD_TASKS)
    become(api, VIEWER)
    user.open("/")
    user.see(task_link(user, "Fix login redirect"))
    expect(opener(user), '"Import CSV" for a viewer').to_be_hidden()
