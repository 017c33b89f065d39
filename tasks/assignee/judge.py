import re
from contextlib import suppress

from judgefarm_kit import Api, Control, Unmet, User, checkpoint, expect

from .helpers.accounts import VIEWER, become
from .helpers.looks import expect_opaque
from .helpers.pickers import options, rest_pointer
from .helpers.server import CHANGE_TASK
from .helpers.stored import expect_stored
from .helpers.task_list import (
    expect_counts,
    listed,
    search,
    status_button,
    status_counts,
    task_item,
    task_link,
)

# Ids of members, which are also their places in the picker.
JONAS, PRIYA, FIRST_GUEST, LAST_GUEST = 2, 3, 6, 20
# A button's name may go on with its value, as in "Assignee: Priya Nair".
PICKER = re.compile(r"^\s*assignee\b", re.IGNORECASE)
FILTER = re.compile(r"^\s*filter by assignee\b", re.IGNORECASE)
FIELD_TEXT = "e => e.selectedOptions?.[0]?.label ?? (e.value || e.placeholder || '')"
# An outline or border that is not drawn still has a colour, which follows the text's.
LOOK = """e => [e.parentElement, e, ...e.querySelectorAll("*")]
  .flatMap(part => [null, "::before", "::after"].map(pseudo => getComputedStyle(part, pseudo)))
  .map(style => [style.background, style.boxShadow].concat(
    [style.outline, style.borderTop, style.borderRight, style.borderBottom, style.borderLeft]
      .filter(line => !/none|^0px/.test(line)))).join()"""


def picker(user: User) -> Control:
    return user.role("combobox", PICKER).or_(user.button(PICKER))


def expect_chosen(user: User, name: str, label: re.Pattern[str] = PICKER) -> None:
    """The name may be a field's value, or text in or beside it, but not in a message or a row."""
    text = user.role("main").text(name).outside("status", "alert", "listbox")
    if label is FILTER:
        text = text.outside("listitem")

    def shown() -> bool:
        values = [field.read(FIELD_TEXT) for field in user.field(label).all()]
        return any(name in value for value in values) or text.shown()

    expect(shown, f'the page shows "{name}" as chosen').to_be_true()


def expect_in_view(user: User, name: str) -> None:
    user.see(options(user).containing(name), scroll=False)


def expect_assignee(api: Api, member_id: int | None) -> None:
    expect_stored(api, 4, "assigneeId", member_id)


def expect_all_options(user: User, api: Api) -> None:
    """The list offers each member, and Unassigned."""
    expect(options(user)).to_have_count(api.count("members") + 1)


def filter_by(user: User, choice: str) -> None:
    user.choose(user.field(FILTER).or_(user.button(FILTER)), choice)


def expect_listed_ids(user: User, api: Api, *ids: int) -> None:
    titles = sorted(api.row("tasks", id=id_)["title"] for id_ in ids)
    expect(lambda: sorted(set(listed(user, api))), "listed tasks").to_equal(titles)


@checkpoint
def assigns(user: User, api: Api) -> None:
    """Clicking a member in the picker saves and shows the assignee."""
    members = api.data["members"]
    members += [
        {**members[1], "id": n, "name": f"Guest {n:02}", "email": f"g{n}@example.com"}
        for n in range(FIRST_GUEST, LAST_GUEST + 1)
    ]
    members[FIRST_GUEST - 1].update(name=None, status="invited", joinedAt=None)
    user.open("/tasks/4")
    user.choose(picker(user), "Priya Nair")
    expect_assignee(api, PRIYA)
    expect_chosen(user, "Priya Nair")


@checkpoint
def named_in_the_list(user: User) -> None:
    """Each row of the list names its own assignee."""
    user.press(user.link("All tasks"))
    expect(task_item(user, "Update onboarding emails").content, "its row").to_contain("Priya Nair")
    expect(task_item(user, "Fix login redirect").content, "another row").to_contain("Jonas Weber")


@checkpoint
def list_without_members(user: User, api: Api) -> None:
    """The tasks are listed when the members cannot be loaded."""
    with api.fail("GET /api/members"):
        user.open("/")
        user.see(task_link(user, "Write release notes"))


@checkpoint
def refusal_is_undone(user: User, api: Api) -> None:
    """A refused choice shows the server's message and the previous assignee."""
    user.open("/tasks/4")
    with api.fail(CHANGE_TASK, detail="Not today."):
        user.choose(picker(user), "Jonas Weber")
        user.see(user.text("Not today."))
        expect_chosen(user, "Priya Nair")


@checkpoint
def member_without_a_name(user: User, api: Api) -> None:
    """A member who has no name goes by their email address."""
    user.choose(picker(user), "g6@example.com")
    expect_assignee(api, FIRST_GUEST)
    expect_chosen(user, "g6@example.com")


@checkpoint
def email_in_the_list(user: User) -> None:
    """The list's rows and its filter also call a member without a name by their email address."""
    title = "Update onboarding emails"
    user.press(user.link("All tasks"))
    expect(task_item(user, title).content, "its row").to_contain("g6@example.com")
    filter_by(user, "g6@example.com")
    user.press(task_link(user, title))


@checkpoint
def unassigns(user: User, api: Api) -> None:
    """Choosing Unassigned clears the stored assignee."""
    user.choose(picker(user), "Unassigned")
    expect_assignee(api, None)
    expect_chosen(user, "Unassigned")


@checkpoint
def other_properties_save(user: User, api: Api) -> None:
    """The priority can still be changed on the details."""
    user.choose(user.field("Priority"), "High")
    expect_stored(api, 4, "priority", "high")


@checkpoint
def filters(user: User, api: Api) -> None:
    """The filter lists one member's tasks, everyone's, or the unassigned ones."""
    user.press(user.link("All tasks"))
    filter_by(user, "Jonas Weber")
    expect_listed_ids(user, api, 1, 5)
    filter_by(user, "Anyone")
    expect_listed_ids(user, api, *range(1, 13))
    filter_by(user, "Unassigned")
    expect_listed_ids(user, api, 4, 8, 10)


@checkpoint
def counts_follow(user: User, api: Api) -> None:
    """The numbers on All, Open and Done follow the filter."""
    unassigned = api.rows("tasks", assigneeId=None)
    expect_counts(user, status_counts([task["done"] for task in unassigned]))


@checkpoint
def filter_is_kept(user: User, api: Api) -> None:
    """The filter is still set after a visit to a task."""
    user.press(task_link(user, "Archive old invoices"))
    user.press(user.link("All tasks"))
    expect_listed_ids(user, api, 4, 8, 10)
    expect_chosen(user, "Unassigned", FILTER)


@checkpoint
def filters_combine(user: User, api: Api) -> None:
    """The filter combines with status, priority and search."""
    filter_by(user, "Maya Chen")
    search(user, "w")
    expect_listed_ids(user, api, 2, 11)
    user.press(status_button(user, "Open"))
    expect_listed_ids(user, api, 2)
    user.choose(user.field("Priority"), "High")
    expect_listed_ids(user, api)


@checkpoint
def opens_by_keyboard(user: User, api: Api) -> None:
    """Tab reaches the picker, and Down opens the whole list."""
    api.data["tasks"][3]["assigneeId"] = JONAS
    user.open("/tasks/4")
    rest_pointer(user)
    user.tab_to(picker(user))
    expect(options(user), "options before Down").to_be_hidden()
    user.keys("ArrowDown")
    expect_all_options(user, api)


@checkpoint
def options_in_order(user: User, api: Api) -> None:
    """Unassigned comes first, then everyone in the order of the Members page."""
    names = ["Unassigned", *(member["name"] or member["email"] for member in api.rows("members"))]
    expect(options(user).contents, "the options").to_satisfy(
        lambda found: len(found) == len(names) and all(map(str.__contains__, found, names)),
        f"{names}, in this order",
    )


@checkpoint
def hides_what_it_covers(user: User) -> None:
    """The page's text does not show through the names."""
    expect_opaque(options(user))


@checkpoint
def highlight_is_seen(user: User) -> None:
    """The highlight moves from the current choice, stands out and stays in view."""
    last = options(user).containing(f"Guest {LAST_GUEST}")
    plain = last.read(LOOK)
    user.keys(*["ArrowDown"] * (LAST_GUEST - JONAS))
    expect(lambda: last.read(LOOK) != plain, "the last guest is highlighted").to_be_true()
    expect_in_view(user, f"Guest {LAST_GUEST}")


@checkpoint
def enter_saves(user: User, api: Api) -> None:
    """The arrows save nothing; Enter saves the highlighted option and closes the list."""
    user.keys("ArrowUp")
    expect_assignee(api, JONAS)
    with api.hold(CHANGE_TASK):
        user.keys("Enter")
    expect_assignee(api, LAST_GUEST - 1)
    expect(options(user), "options after Enter").to_be_hidden()


@checkpoint
def focus_after_enter(user: User) -> None:
    """Once the choice is saved, the focus is on the picker."""
    expect(picker(user), "the picker").to_be_focused()


@checkpoint
def far_choice_in_view(user: User) -> None:
    """The list opens with a choice near its end in view, and scrolls back with Up."""
    user.keys("ArrowDown")
    expect_in_view(user, f"Guest {LAST_GUEST - 1}")
    user.keys(*["ArrowUp"] * (LAST_GUEST - 1 - JONAS))
    expect_in_view(user, "Jonas Weber")


@checkpoint
def typing_narrows(user: User, api: Api) -> None:
    """Typing narrows the list in any letter case, and Enter takes the first match."""
    user.write("rI")
    expect(options(user).contents, 'options for "rI"').to_satisfy(
        lambda found: len(found) == 2 and "Priya" in found[0] and "Rivera" in found[1],
        "Priya Nair and Tomás Rivera",
    )
    user.keys("Enter")
    expect_assignee(api, PRIYA)


@checkpoint
def escape_cancels(user: User, api: Api) -> None:
    """Escape closes the list, keeps the assignee and leaves the focus on the picker."""
    user.keys("ArrowDown")
    user.write("j")
    user.keys("Escape")
    expect(options(user), "options after Escape").to_be_hidden()
    expect_assignee(api, PRIYA)
    expect_chosen(user, "Priya Nair")
    expect(picker(user), "the picker after Escape").to_be_focused()


@checkpoint
def reopens_whole(user: User, api: Api) -> None:
    """After Escape has dropped a search, the list opens with every option again."""
    user.keys("ArrowDown")
    expect_all_options(user, api)


@checkpoint
def tab_cancels(user: User, api: Api) -> None:
    """Tab closes the list and keeps the assignee."""
    user.keys("ArrowDown", "Tab")
    expect(options(user), "options after Tab").to_be_hidden()
    expect_assignee(api, PRIYA)


@checkpoint
def no_match_saves_nothing(user: User, api: Api) -> None:
    """Enter keeps the assignee when nothing matches."""
    user.press(picker(user))
    rest_pointer(user)
    user.write("zz")
    user.keys("Enter")
    expect_assignee(api, PRIYA)
    expect(picker(user), "the picker").to_be_shown()


@checkpoint
def viewer_only_reads(user: User, api: Api) -> None:
    """A viewer sees the assignee, and cannot change it by mouse or keyboard."""
    become(api, VIEWER)
    user.open("/tasks/1")
    expect_chosen(user, "Jonas Weber")
    if user.try_press(picker(user)):
        user.try_press(options(user).containing("Priya Nair"))
    if picker(user).shown() and picker(user).enabled():
        with suppress(Unmet):
            user.tab_to(picker(user))
    user.keys("ArrowDown", "ArrowDown", "Enter")
    expect(len(api.requests("PATCH /api/tasks/1")), "changes sent by the viewer").to_equal(0)
