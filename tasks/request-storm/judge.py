from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers.server import LIST_TASKS
from .helpers.stored import expect_stored
from .helpers.task_list import done_checkbox, expect_listed, search, task_link

ANYTHING = "* /api/**"
MOVED = "Write release notes"
REFUSAL = "The database is down."


def expect_rest(user: User, api: Api, place: str) -> None:
    """The short waits come first, because a long one is costly during a storm."""
    user.wait(seconds=1)
    before = len(api.requests(ANYTHING))
    for seconds in (1, 6, 300):
        user.wait(seconds=seconds)
        sent = len(api.requests(ANYTHING)) - before
        expect(sent, f"requests in {seconds} idle seconds {place}").to_equal(0)


@contextmanager
def loading_once(api: Api, place: str) -> Iterator[None]:
    before = len(api.requests(ANYTHING))
    yield
    sent = Counter(request.path for request in api.requests(ANYTHING)[before:])
    repeated = [path for path, times in sent.items() if times > 1]
    expect(repeated, f"what was requested more than once {place}").to_be_empty()


@checkpoint
def board_rests(user: User, api: Api) -> None:
    """The board shows its cards and then sends nothing for five minutes."""
    user.open("/board")
    user.see(task_link(user, MOVED))
    expect_rest(user, api, "on the board")


@checkpoint
def board_loads_once(api: Api) -> None:
    """Opening the board loads the tasks once."""
    expect(len(api.requests(LIST_TASKS)), "loads of the tasks").to_equal(1)


@checkpoint
def move_then_rest(user: User, api: Api) -> None:
    """Moving a card stores and shows the move, and the board comes to rest again."""
    user.choose(user.field(f"Move to: {MOVED}"), "Later")
    expect_stored(api, 2, "column", "later")
    user.see(user.role("region", "Later").link(MOVED))
    expect_rest(user, api, "after a move")


@checkpoint
def list_rests(user: User, api: Api) -> None:
    """The task list loads its tasks once and then sends nothing."""
    with loading_once(api, "on the list"):
        user.press(user.link("Tasks"))
        user.see(done_checkbox(user, MOVED))
        expect_rest(user, api, "on the list")


@checkpoint
def pages_are_fresh(user: User, api: Api) -> None:
    """Opening the board or the list shows what a teammate has changed meanwhile."""
    for page, title in (("Board", "Fix sign-in"), ("Tasks", "Fix sign-out")):
        api.data["tasks"][0]["title"] = title
        user.press(user.link(page))
        user.see(task_link(user, title))


@checkpoint
def search_works(user: User, api: Api) -> None:
    """Searching still narrows the list."""
    search(user, "ss")
    expect_listed(user, api, ["Renew SSL certificate"])


@checkpoint
def search_rests(user: User, api: Api) -> None:
    """The list sends nothing while it shows a search's results."""
    expect_rest(user, api, "on a search's results")


@checkpoint
def added_while_searching(user: User) -> None:
    """A new task still joins the results if it matches the search, and only then."""
    user.type(user.field("New task"), "Chess\n")
    user.see(task_link(user, "Chess"))
    user.type(user.field("New task"), "Ink\n")
    expect(task_link(user, "Ink"), 'results "Ink" of a search for "ss"').to_be_hidden()


@checkpoint
def latest_search_wins(user: User, api: Api) -> None:
    """A late reply to an earlier search still does not replace the results."""
    with api.hold(LIST_TASKS, lambda request: request.query.get("q") == "p"):
        search(user, "p")
        user.write("l")
        user.write("a")
    expect_listed(user, api, ["Plan team offsite"])


@checkpoint
def other_pages_rest(user: User, api: Api) -> None:
    """A task's details and the other pages load once, and then send nothing."""
    for page in ("Plan team offsite", "Activity", "Members", "Settings", "Billing"):
        with loading_once(api, f'on "{page}"'):
            user.press(user.link(page))
            user.see(user.heading(page))
            expect_rest(user, api, f'on "{page}"')


@checkpoint
def failure_rests(user: User, api: Api) -> None:
    """When loading fails, the board shows the error and sends nothing more."""
    with api.fail(LIST_TASKS, detail=REFUSAL), loading_once(api, "after a failure"):
        user.open("/board")
        expect_rest(user, api, "after a failure")
        user.see(user.text(REFUSAL))


@checkpoint
def try_again(user: User) -> None:
    """Try again loads the board."""
    user.press(user.button("Try again"))
    user.see(task_link(user, MOVED))


@checkpoint
def empty_list_says_why(user: User, api: Api) -> None:
    """The list still tells having no tasks from a search that finds none."""
    api.data["tasks"].clear()
    user.press(user.link("Tasks"))
    user.see(user.text("No tasks yet."))
    search(user, "z")
    user.see(user.text("No tasks match."))


@checkpoint
def other_failures_rest(user: User, api: Api) -> None:
    """When loading fails, the members and the list also show the error and send nothing more."""
    for page, route in (("Members", "GET /api/members"), ("Tasks", LIST_TASKS)):
        place = f'after a failure on "{page}"'
        with api.fail(route, detail=REFUSAL), loading_once(api, place):
            user.press(user.link(page))
            expect_rest(user, api, place)
            user.see(user.text(REFUSAL))
