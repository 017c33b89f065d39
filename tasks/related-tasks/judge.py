import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.accounts import VIEWER, become
from .helpers.dialogs import expect_no_native_dialogs
from .helpers.names import starting_words
from .helpers.server import CHANGE_TASK
from .helpers.stored import expect_stored
from .helpers.task_list import task_link
from .helpers.toasts import outwait_toasts, press_after_toasts
from .helpers.usable import enabled_among

LINKING = "POST /api/tasks/*/related"
NOTES, PRICING, EMAILS, INTERVIEW = 2, 3, 4, 9
TITLES = {
    NOTES: "Write release notes",
    PRICING: "Review pricing page",
    EMAILS: "Update onboarding emails",
    INTERVIEW: "Interview five customers",
}
PICKER = re.compile(r"^\s*task to link\b", re.I)
LINK = starting_words("link")
OPTIONS = "e => e.options ? [...e.options].filter(o => !o.disabled).map(o => o.label) : null"
FOLLOWS_THE_HEADING = """link => {
  const before = new Range();
  before.setStart(link.closest("main, [role=main]"), 0);
  before.setEndBefore(link);
  return /related tasks/i.test(before.toString());
}"""


def title(task: int) -> re.Pattern[str]:
    return re.compile(TITLES[task], re.I)


def picker(user: User) -> Control:
    return user.field(PICKER).or_(user.button(PICKER))


def link(user: User, task: int) -> None:
    outwait_toasts(user)
    user.choose(picker(user), title(task))
    user.press(user.button(LINK))


def unlink(user: User, task: int) -> None:
    press_after_toasts(user, user.button(re.compile(rf"^\W*unlink\b.*{TITLES[task]}", re.I)))


def follow(user: User, task: int) -> None:
    press_after_toasts(user, task_link(user, title(task)))


def related_titles(user: User, api: Api) -> list[str]:
    """Returns the titles that the section links to. A breadcrumb may link to a task too."""
    texts = [each.content() for each in task_link(user).all() if each.read(FOLLOWS_THE_HEADING)]
    return [task["title"] for text in texts for task in api.rows("tasks") if task["title"] in text]


def expect_related(user: User, api: Api, *tasks: int) -> None:
    wanted = sorted(TITLES[task] for task in tasks)
    expect(lambda: sorted(related_titles(user, api)), "the related tasks").to_equal(wanted)


def expect_stored_links(api: Api, task: int, *related: int) -> None:
    what = f'stored links of "{TITLES[task]}"'
    expect(lambda: sorted(api.row("tasks", id=task)["relatedIds"]), what).to_equal(sorted(related))


def expect_offered_except(user: User, api: Api, *tasks: int) -> None:
    def missing() -> list[int]:
        options = picker(user).read(OPTIONS)
        if options is None:
            user.press(picker(user))
            options = user.role("option").contents()
            user.keys("Escape")
        return [task["id"] for task in api.rows("tasks") if task["title"] not in " ".join(options)]

    expect(missing, "ids of the tasks that are not offered").to_equal(sorted(tasks))


def expect_details(user: User, api: Api, task: int) -> None:
    row = api.row("tasks", id=task)
    expect(user.path, "the address").to_match(rf"^/tasks/{task}\b")
    expect(user.heading(title(task))).to_be_shown()
    expect(user.field("Description")).to_have_value(row["description"])
    expect(user.field("Priority").value, "the priority").to_match(row["priority"])


@checkpoint
def lists_related(user: User, api: Api) -> None:
    """The details list the stored links under Related tasks."""
    user.open(f"/tasks/{PRICING}")
    user.see(user.text(re.compile(r"^\s*related tasks\b", re.I)))
    expect_related(user, api, INTERVIEW)
    expect(user.text("No related tasks")).to_be_hidden()


@checkpoint
def links(user: User, api: Api) -> None:
    """Link stores the chosen task and lists it."""
    link(user, NOTES)
    expect_stored_links(api, PRICING, NOTES, INTERVIEW)
    expect_related(user, api, NOTES, INTERVIEW)


@checkpoint
def offers_the_rest(user: User, api: Api) -> None:
    """The select offers every task but this one and those related to it."""
    expect_offered_except(user, api, PRICING, NOTES, INTERVIEW)


@checkpoint
def opens_the_other_task(user: User, api: Api) -> None:
    """Following a link shows the other task's title, description and priority."""
    follow(user, NOTES)
    expect_details(user, api, NOTES)


@checkpoint
def goes_both_ways(user: User, api: Api) -> None:
    """The other task lists the first, and only that."""
    expect_related(user, api, PRICING)


@checkpoint
def unlinks(user: User, api: Api) -> None:
    """Unlink removes the link without asking, and keeps both tasks."""
    unlink(user, PRICING)
    expect_no_native_dialogs(user)
    expect_stored_links(api, NOTES)
    expect_stored_links(api, PRICING, INTERVIEW)
    expect_related(user, api)


@checkpoint
def says_when_empty(user: User) -> None:
    """A task without links says so."""
    outwait_toasts(user)
    user.see(user.role("main").text("No related tasks"))


@checkpoint
def offered_again(user: User, api: Api) -> None:
    """A task that was unlinked is offered again."""
    expect_offered_except(user, api, NOTES)


@checkpoint
def back_is_current(user: User, api: Api) -> None:
    """Back shows the first task, without the link that was removed from the other side."""
    user.back()
    expect_details(user, api, PRICING)
    expect_related(user, api, INTERVIEW)


@checkpoint
def nothing_stale_while_loading(user: User, api: Api) -> None:
    """While the next task and its links load, nothing of the previous task is shown."""
    old_text = api.row("tasks", id=PRICING)["description"]

    def left_over() -> list[str]:
        # A router may stay on the old page, address and all, until the new one has loaded.
        if user.path().startswith(f"/tasks/{PRICING}"):
            return []
        texts = [field.value() for field in user.field("Description").all()]
        found = user.role("main").heading(title(PRICING)).contents()
        found += [name for name in related_titles(user, api) if name == TITLES[INTERVIEW]]
        return found + [text for text in texts if text == old_text]

    with api.hold(f"GET /api/tasks/{INTERVIEW}/related"):
        with api.hold(f"GET /api/tasks/{INTERVIEW}"):
            follow(user, INTERVIEW)
            expect(left_over(), "left over while the task loads").to_be_empty()
        expect(left_over(), "left over while its links load").to_be_empty()
    expect_details(user, api, INTERVIEW)


@checkpoint
def draft_stays_with_its_task(user: User, api: Api) -> None:
    """A description typed just before following a link is saved to its own task only."""
    wanted = ["Hi", api.row("tasks", id=PRICING)["description"]]
    with user.settling(0.1):
        user.type(user.field("Description"), "Hi")
    user.press(task_link(user, title(PRICING)))
    expect(
        lambda: [api.row("tasks", id=task)["description"] for task in (INTERVIEW, PRICING)],
        "the stored descriptions",
    ).to_equal(wanted)
    expect_details(user, api, PRICING)


@checkpoint
def refused_link(user: User, api: Api) -> None:
    """A refused link shows the server's message and is not listed."""
    with api.fail(LINKING, detail="Not today."):
        link(user, NOTES)
        user.see(user.text("Not today."))
        expect_related(user, api, INTERVIEW)


@checkpoint
def refused_unlink(user: User, api: Api) -> None:
    """A refused removal shows the server's message and leaves the task listed."""
    with api.fail("DELETE /api/tasks/*/related/*", detail="Ask again later."):
        unlink(user, INTERVIEW)
        user.see(user.text("Ask again later."))
        expect_related(user, api, INTERVIEW)


@checkpoint
def late_replies_stay_behind(user: User, api: Api) -> None:
    """Changes that are answered after leaving are stored, and do not show on the next task."""
    with api.hold(CHANGE_TASK), api.hold(LINKING):
        outwait_toasts(user)
        user.choose(user.field("Priority"), "Low")
        link(user, EMAILS)
        follow(user, INTERVIEW)
    expect_stored_links(api, PRICING, EMAILS, INTERVIEW)
    expect_stored(api, PRICING, "priority", "low")
    expect_details(user, api, INTERVIEW)
    expect_related(user, api, PRICING)


@checkpoint
def choice_stays_behind(user: User) -> None:
    """A task that was picked but not linked is no longer picked on the next task."""
    user.choose(picker(user), title(NOTES))
    follow(user, PRICING)
    expect(picker(user).value, "the picked task").not_to_contain(TITLES[NOTES])


@checkpoint
def viewer_follows(user: User, api: Api) -> None:
    """A viewer can follow a link."""
    become(api, VIEWER)
    user.open(f"/tasks/{INTERVIEW}")
    follow(user, PRICING)
    expect_related(user, api, EMAILS, INTERVIEW)


@checkpoint
def viewer_cannot_change(user: User) -> None:
    """A viewer has no working control to link or unlink."""
    controls = picker(user).or_(user.button(re.compile(r"^\W*(un)?link\b", re.I)))
    expect(enabled_among(controls), "controls that a viewer can use").to_be_empty()
