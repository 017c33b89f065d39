from urllib.parse import parse_qsl, urlsplit

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers.dialogs import confirm_deletion
from .helpers.pages import return_to_all_tasks
from .helpers.stored import expect_stored_count
from .helpers.task_list import expect_listed, row_action, search, status_button, task_link
from .helpers.toasts import outwait_toasts

PRIORITIES = {"any": "Any priority", "low": "Low", "medium": "Medium", "high": "High"}
SORTS = {
    "newest": "Newest first",
    "oldest": "Oldest first",
    "priority": "Highest priority",
    "title": "Title A to Z",
}
LINKED = {"status": "done", "sort": "oldest"}
ODD_TITLE, ODD_SEARCH = "Cut café R&D+QA 5% #2", "é R&D+QA 5% #"


def expect_address(user: User, **view: str) -> None:
    def read() -> tuple[str, list[tuple[str, str]]]:
        url = urlsplit(user.url())
        return url.path, sorted(parse_qsl(url.query, keep_blank_values=True))

    expect(read, "the address's path and parameters").to_equal(("/", sorted(view.items())))


def expect_shown(
    user: User,
    api: Api,
    status: str = "all",
    priority: str = "any",
    sort: str = "newest",
    q: str = "",
) -> None:
    tasks = [
        task
        for task in sorted(
            api.rows("tasks"), key=lambda t: t["createdAt"], reverse=sort != "oldest"
        )
        if status in ("all", "done" if task["done"] else "open")
        and priority in ("any", task["priority"])
        and q.lower() in task["title"].lower()
    ]
    if sort == "title":
        tasks.sort(key=lambda task: task["title"])
    if sort == "priority":
        tasks.sort(key=lambda task: -list(PRIORITIES).index(task["priority"]))
    expect(user.field("Search tasks")).to_have_value(q)
    expect_listed(user, api, [task["title"] for task in tasks])
    expect(status_button(user, status)).to_be_checked()
    expect(user.field("Priority")).to_have_value(PRIORITIES[priority])
    expect(user.field("Sort by")).to_have_value(SORTS[sort])


def expect_view(user: User, api: Api, **view: str) -> None:
    expect_address(user, **view)
    expect_shown(user, api, **view)


@checkpoint
def filters_in_address(user: User, api: Api) -> None:
    """Choosing a status and a priority filters the list and puts both in the address."""
    user.open("/")
    user.press(status_button(user, "Open"))
    user.choose(user.field("Priority"), "High")
    expect_view(user, api, status="open", priority="high")


@checkpoint
def sort_in_address(user: User, api: Api) -> None:
    """Choosing a sort order adds it to the filters in the address."""
    user.choose(user.field("Sort by"), SORTS["title"])
    expect_view(user, api, status="open", priority="high", sort="title")


@checkpoint
def survives_reload(user: User, api: Api) -> None:
    """A reload keeps the address, the controls and the list."""
    user.reload()
    expect_view(user, api, status="open", priority="high", sort="title")


@checkpoint
def defaults_left_out(user: User, api: Api) -> None:
    """Going back to the defaults leaves a plain address."""
    user.press(status_button(user, "All"))
    user.choose(user.field("Priority"), PRIORITIES["any"])
    user.choose(user.field("Sort by"), SORTS["newest"])
    expect_view(user, api)


@checkpoint
def unknown_values(user: User, api: Api) -> None:
    """A link's unknown values count as the defaults, and the rest of it applies."""
    user.open("/?status=late&priority=medium&sort=best")
    expect_shown(user, api, priority="medium")
    user.open("/?priority=urgent&sort=priority")
    expect_shown(user, api, sort="priority")


@checkpoint
def returns_from_a_task(user: User, api: Api) -> None:
    """From a task opened by its title, All tasks returns to the list as it was left."""
    user.open("/?status=done&sort=oldest")
    user.press(task_link(user, "Order new laptops"))
    return_to_all_tasks(user)
    expect_view(user, api, **LINKED)


@checkpoint
def returns_after_open_details(user: User, api: Api) -> None:
    """From a task opened through the row's menu, All tasks returns to the list as it was left."""
    row_action(user, "Order new laptops", "Open details")
    return_to_all_tasks(user)
    expect_view(user, api, **LINKED)


@checkpoint
def returns_after_deleting(user: User, api: Api) -> None:
    """Deleting a task in its details returns to the list as it was left."""
    user.press(task_link(user, "Archive old invoices"))
    user.press(user.button("Delete task"))
    confirm_deletion(user)
    expect_stored_count(api, 8, 0)
    expect_view(user, api, **LINKED)
    outwait_toasts(user)


@checkpoint
def search_in_address(user: User, api: Api) -> None:
    """What is typed is searched for, and joins the filters in the address."""
    search(user, "new")
    expect_view(user, api, **LINKED, q="new")


@checkpoint
def space_is_kept(user: User, api: Api) -> None:
    """A pause after a space loses neither the space nor the focus."""
    user.write(" ")
    user.wait(seconds=2)
    user.write("l")
    expect_view(user, api, **LINKED, q="new l")


@checkpoint
def caret_stays(user: User, api: Api) -> None:
    """Letters typed in front of the search go where the caret is."""
    user.keys(*["ArrowLeft"] * len("new l"))
    user.write("er ")
    expect_view(user, api, **LINKED, q="er new l")


@checkpoint
def search_survives_a_task(user: User, api: Api) -> None:
    """The search is still there after a visit to a task."""
    user.press(task_link(user, "Order new laptops"))
    return_to_all_tasks(user)
    expect_view(user, api, **LINKED, q="er new l")


@checkpoint
def empty_search_left_out(user: User, api: Api) -> None:
    """Emptying the box takes the search out of the address."""
    search(user, "")
    expect_view(user, api, **LINKED)


@checkpoint
def filter_right_after_typing(user: User, api: Api) -> None:
    """A status pressed right after typing keeps both changes."""
    with user.settling(0.05):
        search(user, "re")
    user.press(status_button(user, "Open"))
    user.wait(seconds=2)
    expect_view(user, api, status="open", sort="oldest", q="re")


@checkpoint
def any_characters(user: User, api: Api) -> None:
    """Capitals, accents and the signs that mean something in an address are written faithfully."""
    api.data["tasks"][0]["title"] = ODD_TITLE
    search(user, ODD_SEARCH)
    expect_view(user, api, status="open", sort="oldest", q=ODD_SEARCH)


@checkpoint
def search_survives_reload(user: User, api: Api) -> None:
    """A reload keeps the search."""
    user.reload()
    expect_view(user, api, status="open", sort="oldest", q=ODD_SEARCH)


@checkpoint
def any_characters_survive_a_task(user: User, api: Api) -> None:
    """A search with accents and signs is unchanged by a visit to a task."""
    user.press(task_link(user, ODD_TITLE))
    return_to_all_tasks(user)
    expect_view(user, api, status="open", sort="oldest", q=ODD_SEARCH)


@checkpoint
def sidebar_starts_afresh(user: User, api: Api) -> None:
    """Tasks in the sidebar leads to the plain list."""
    user.press(user.role("navigation").link("Tasks"))
    expect_view(user, api)


@checkpoint
def back_undoes_each_change(user: User, api: Api) -> None:
    """Back undoes a change of sort order, priority or status, one at a time."""
    user.press(status_button(user, "Done"))
    user.choose(user.field("Priority"), "High")
    user.choose(user.field("Sort by"), SORTS["title"])
    user.back()
    expect_view(user, api, status="done", priority="high")
    user.back()
    expect_view(user, api, status="done")
    user.back()
    expect_view(user, api)


@checkpoint
def forward_redoes(user: User, api: Api) -> None:
    """Forward makes the changes again."""
    user.forward()
    expect_view(user, api, status="done")
    user.forward()
    expect_view(user, api, status="done", priority="high")


@checkpoint
def same_status_is_no_step(user: User, api: Api) -> None:
    """Pressing the status that is already chosen adds no step."""
    user.press(status_button(user, "Done"))
    user.back()
    expect_view(user, api, status="done")


@checkpoint
def typing_is_one_step(user: User) -> None:
    """One Back undoes a search that was typed with a pause, and nothing more."""
    search(user, "la")
    user.wait(seconds=5)
    user.write("p")
    expect_address(user, status="done", q="lap")
    user.back()
    expect_address(user, status="done")


@checkpoint
def search_follows_history(user: User, api: Api) -> None:
    """The search box and the list follow Back and Forward."""
    expect_view(user, api, status="done")
    user.forward()
    expect_view(user, api, status="done", q="lap")


@checkpoint
def changed_search_is_a_step(user: User, api: Api) -> None:
    """Back undoes the change of an earlier search, and keeps the sort order chosen in between."""
    user.choose(user.field("Sort by"), SORTS["oldest"])
    search(user, "ss")
    expect_address(user, **LINKED, q="ss")
    user.back()
    expect_view(user, api, **LINKED, q="lap")


@checkpoint
def typing_after_back_is_a_step(user: User, api: Api) -> None:
    """Changing a search that Back has led to is a step of its own."""
    user.back()
    search(user, "ss")
    expect_address(user, status="done", q="ss")
    user.back()
    expect_view(user, api, status="done", q="lap")


@checkpoint
def remaining_values(user: User, api: Api) -> None:
    """Low, Medium and Highest priority have the ticket's names in the address too."""
    user.open("/?priority=low")
    user.choose(user.field("Sort by"), SORTS["priority"])
    expect_view(user, api, priority="low", sort="priority")
    user.choose(user.field("Priority"), "Medium")
    expect_view(user, api, priority="medium", sort="priority")
