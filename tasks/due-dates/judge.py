import re
from functools import partial

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.accounts import VIEWER, become
from .helpers.looks import expect_legible
from .helpers.names import starting_words
from .helpers.sample import keep_first_tasks
from .helpers.server import CHANGE_TASK, expecting_refusal
from .helpers.stored import expect_stored
from .helpers.task_list import expect_listed, row_action
from .helpers.toasts import outwait_toasts
from .helpers.usable import is_editable

EAST, WEST = "Pacific/Kiritimati", "Pacific/Pago_Pago"
# Newest first. Today is March 11 in UTC.
DUE = {
    (MARCH_10 := "Fix login redirect"): "2026-03-10",
    (MARCH_11 := "Write release notes"): "2026-03-11",
    (NEXT_YEAR := "Review pricing page"): "2027-01-05",
    (UNDATED := "Update onboarding emails"): None,
    (DONE := "Renew SSL certificate"): "2026-03-06",
    (MARCH_12 := "Plan team offsite"): "2026-03-12",
    (MARCH_9 := "Design empty states"): "2026-03-09",
}
OPEN = [title for title in DUE if title != DONE]
# Red letters, or letters on red. A canvas turns any notation of a color into numbers.
IS_RED = """e => [e, e.parentElement].flatMap((each, outer) => {
  const { color, backgroundColor } = getComputedStyle(each);
  return outer ? [backgroundColor] : [color, backgroundColor];
}).some(color => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  canvas.fillStyle = color;
  canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
  return red > 100 && red > 1.8 * Math.max(green, blue);
})"""


def date_field(user: User) -> Control:
    return user.field(re.compile(r"^\s*due date", re.I))


def enter_field(user: User) -> None:
    """Click the first part of the date field, which is the month."""
    user.press(date_field(user), at=(14, date_field(user).box().height / 2))


def leave_field(user: User) -> None:
    user.press(user.heading("Task details"))


def expect_date(user: User, api: Api, date: str | None) -> None:
    expect_stored(api, 4, "dueDate", date)
    expect(date_field(user)).to_have_value(date or "")


def entry(user: User, title: str) -> Control:
    """Finds the task's row or card. A summary may list the task too, but without its controls."""
    items = user.role("main").item(title).outside("status", "alert", "dialog")
    if len(found := items.all()) < 2:
        return items
    return next((i for i in found if i.checkbox().or_(i.role("combobox")).shown()), items)


def expect_no_half_year(api: Api) -> None:
    sent = [
        year for r in api.requests(CHANGE_TASK) for year in re.findall(rb'"(0\d{3})-\d\d-', r.body)
    ]
    expect([year.decode() for year in sent], "half-typed years that were sent").to_be_empty()


def expect_dates_shown(user: User) -> None:
    for title, words in (NEXT_YEAR, r"due\W*Jan 5, 2027"), (MARCH_9, "Mar 9, 2026"):
        expect(entry(user, title).content, f'"{title}"').to_match(words)
    expect(entry(user, UNDATED).content, "a task without a date").to_satisfy(
        lambda text: "due" not in text.lower(), "nothing about being due"
    )


def overdue(user: User, titles: list[str]) -> list[str]:
    return [title for title in titles if "overdue" in entry(user, title).content().lower()]


def expect_red(user: User) -> None:
    mark = entry(user, MARCH_9).text("Overdue")
    user.see(mark)
    expect(lambda: any(m.read(IS_RED) for m in mark.all()), '"Overdue" is red').to_be_true()


@checkpoint
def saves_a_date(user: User, api: Api) -> None:
    """A date typed into a date input is stored without a Save button, and stays there."""
    keep_first_tasks(api, len(DUE))
    for task in api.data["tasks"]:
        task["dueDate"] = DUE[task["title"]]
    user.open("/tasks/4")
    expect(lambda: date_field(user).attribute("type"), "the field's type").to_match("^date$")
    enter_field(user)
    user.write("040520")
    user.wait(seconds=30)
    user.write("26")
    save = user.button(starting_words("save"))
    expect(save.shown(), "a Save button is shown").to_be_false()
    leave_field(user)
    expect_date(user, api, "2026-04-05")


@checkpoint
def half_typed_year_is_not_saved(api: Api) -> None:
    """A half-typed year such as 0020 is never sent, even after a pause in typing."""
    expect_no_half_year(api)


@checkpoint
def changes_on_a_slow_server(user: User, api: Api) -> None:
    """A date can be typed over another while the server is slow."""
    with api.hold(CHANGE_TASK):
        user.type(date_field(user), "2027-06-08")
        leave_field(user)
    expect_date(user, api, "2027-06-08")


@checkpoint
def failure_is_shown(user: User, api: Api) -> None:
    """A refused date shows the server's message and gives way to the saved one."""
    saved = api.row("tasks", id=4)["dueDate"]
    with expecting_refusal(user, api, CHANGE_TASK, "The disk is full."):
        enter_field(user)
        user.keys("ArrowUp")
        leave_field(user)
    expect_date(user, api, saved)
    outwait_toasts(user)


@checkpoint
def removes_the_date(user: User, api: Api) -> None:
    """Emptying the field removes the date."""
    enter_field(user)
    user.keys("Backspace", "ArrowRight", "Backspace", "ArrowRight", "Backspace")
    leave_field(user)
    expect_date(user, api, None)


@checkpoint
def dates_in_the_list(user: User) -> None:
    """A row says when its task is due, if it has a date."""
    user.press(user.link("All tasks"))
    expect_dates_shown(user)


@checkpoint
def overdue_in_the_list(user: User) -> None:
    """Open tasks that were due before today are overdue, and no other open task is."""
    expect(lambda: overdue(user, OPEN), "overdue rows").to_equal([MARCH_10, MARCH_9])


@checkpoint
def overdue_is_red(user: User) -> None:
    """The mark "Overdue" is red."""
    expect_red(user)


@checkpoint
def overdue_can_be_read(user: User) -> None:
    """The letters of "Overdue" stand out from their background."""
    expect_legible(user, entry(user, MARCH_9).text("Overdue"))


@checkpoint
def done_is_not_overdue(user: User) -> None:
    """Completing a task takes its mark away, and reopening one brings it back."""
    both = [MARCH_10, DONE]
    expect(lambda: overdue(user, both), "overdue at first").to_equal([MARCH_10])
    for wanted in [DONE], [MARCH_10]:
        for title in both:
            user.press(entry(user, title).checkbox())
        expect(lambda: overdue(user, both), "overdue after ticking both").to_equal(wanted)


@checkpoint
def starts_newest_first(user: User, api: Api) -> None:
    """The list still starts with the newest task."""
    expect_listed(user, api, list(DUE))


@checkpoint
def sorts_by_due_date(user: User, api: Api) -> None:
    """Sorting by due date puts the earliest first, and tasks without a date last."""
    user.choose(user.field("Sort by"), "Due date")
    order = [DONE, MARCH_9, MARCH_10, MARCH_11, MARCH_12, NEXT_YEAR, UNDATED]
    expect_listed(user, api, order)


@checkpoint
def dates_on_the_board(user: User) -> None:
    """A card says when its task is due, if it has a date."""
    user.press(user.link("Board"))
    user.see(user.heading("Board"))
    expect_dates_shown(user)


@checkpoint
def overdue_on_the_board(user: User) -> None:
    """The same tasks are marked on the board, also in red."""
    expect(lambda: overdue(user, list(DUE)), "overdue cards").to_equal([MARCH_10, MARCH_9])
    expect_red(user)


@checkpoint
def duplicate_keeps_the_date(user: User, api: Api) -> None:
    """A duplicate is due when its original is."""
    user.press(user.link("Tasks"))
    row_action(user, NEXT_YEAR, "Duplicate")
    copy = f"{NEXT_YEAR} (copy)"
    expect_stored(api, copy, "dueDate", DUE[NEXT_YEAR])
    api.data["tasks"].pop()


@checkpoint
def same_day_everywhere(user: User, api: Api) -> None:
    """A date entered far east of UTC is stored as typed, and reads the same far west of it."""
    east = user.another(timezone=EAST)
    east.open("/tasks/4")
    east.type(date_field(east), "2026-05-01")
    leave_field(east)
    expect_date(east, api, "2026-05-01")
    west = user.another(timezone=WEST)
    west.open("/tasks/4")
    expect_date(west, api, "2026-05-01")
    for zone, person in (EAST, east), (WEST, west):
        for page in "Board", "Tasks":
            person.press(person.link(page))
            expect(entry(person, UNDATED).content, f"{page} in {zone}").to_match("May 1, 2026")


@checkpoint
def overdue_by_the_local_date(user: User) -> None:
    """Overdue follows the reader's date: March 12 in Kiritimati, and March 10 in Pago Pago."""
    for zone, late in (EAST, [MARCH_10, MARCH_11, MARCH_9]), (WEST, [MARCH_9]):
        person = user.another(timezone=zone)
        person.open("/")
        expect(partial(overdue, person, OPEN), f"overdue in {zone}").to_equal(late)


@checkpoint
def leaving_saves_no_half_year(user: User, api: Api) -> None:
    """Leaving the field in the middle of the year does not send that year."""
    user.open("/tasks/4")
    enter_field(user)
    user.write("0405202")
    leave_field(user)
    expect_no_half_year(api)


@checkpoint
def viewer_cannot_change_it(user: User, api: Api) -> None:
    """A viewer sees the date in the details, and has no field that takes input."""
    become(api, VIEWER)
    user.open("/tasks/3")
    user.see(user.heading(NEXT_YEAR))
    field = date_field(user)
    written = re.compile(r"Jan(uary)? 5, 2027|2027-01-05")
    if field.shown():
        expect(field.value, "the date in the field").to_match(written.pattern)
        expect(is_editable(field), "a viewer can change the field").to_be_false()
    else:
        user.see(user.text(written))
