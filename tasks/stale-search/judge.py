from collections.abc import Callable

from judgefarm_kit import Api, Request, User, checkpoint, expect

from .helpers.server import ADD_TASK, LIST_TASKS, expecting_refusal
from .helpers.stored import expect_stored_count
from .helpers.task_list import expect_counts, listed, search, status_counts

REFUSAL = "The index is down."


def asks_for(text: str) -> Callable[[Request], bool]:
    return lambda request: request.query.get("q", "") == text


def expect_sent(api: Api, text: str) -> None:
    requests = f'requests that search for "{text}"'
    expect(lambda: len(api.requests(LIST_TASKS, asks_for(text))), requests).not_to_equal(0)


def expect_results(user: User, api: Api, text: str) -> None:
    tasks = [task for task in api.rows("tasks") if text in task["title"].lower()]
    titles = sorted(task["title"] for task in tasks)
    expect(lambda: sorted(listed(user, api)), f'the list for "{text}"').to_equal(titles)
    expect_counts(user, status_counts([task["done"] for task in tasks]))
    expect(user.field("Search tasks")).to_have_value(text)


@checkpoint
def late_reply_is_ignored(user: User, api: Api) -> None:
    """A late reply to an earlier search leaves the list and the counts of the latest."""
    user.open("/")
    with api.hold(LIST_TASKS, asks_for("re")):
        search(user, "re")
        expect_sent(api, "re")
        user.write("v")
        user.wait(seconds=8)
    expect_results(user, api, "rev")


@checkpoint
def latest_does_not_wait(user: User, api: Api) -> None:
    """The latest search shows its results while an earlier one is unanswered."""
    with api.hold(LIST_TASKS, asks_for("in")):
        search(user, "in")
        expect_sent(api, "in")
        user.write("v")
        expect_results(user, api, "inv")


@checkpoint
def cleared_search(user: User, api: Api) -> None:
    """After the box is emptied, a late reply leaves the whole list."""
    with api.hold(LIST_TASKS, asks_for("up")):
        search(user, "up")
        expect_sent(api, "up")
        search(user, "")
    expect_results(user, api, "")


@checkpoint
def late_failure_is_ignored(user: User, api: Api) -> None:
    """An earlier search that fails late neither replaces the results nor shows an error."""
    with api.fail(LIST_TASKS, asks_for("of"), detail=REFUSAL), api.hold(LIST_TASKS, asks_for("of")):
        search(user, "of")
        expect_sent(api, "of")
        user.write("f")
    expect_results(user, api, "off")
    expect(user.text(REFUSAL).contents(), "errors about the earlier search").to_be_empty()


@checkpoint
def current_failure_is_shown(user: User, api: Api) -> None:
    """When the latest search fails, the page still says so."""
    with expecting_refusal(user, api, LIST_TASKS, REFUSAL):
        search(user, "ew")


@checkpoint
def try_again_works(user: User, api: Api) -> None:
    """Try again still repeats the search that failed."""
    user.press(user.button("Try again"))
    expect_results(user, api, "ew")


@checkpoint
def late_retry_is_ignored(user: User, api: Api) -> None:
    """A late reply to Try again leaves the results of a later search."""
    with expecting_refusal(user, api, LIST_TASKS, REFUSAL):
        search(user, "la")
    with api.hold(LIST_TASKS, asks_for("la")):
        user.press(user.button("Try again"))
        search(user, "lap")
    expect_results(user, api, "lap")


@checkpoint
def added_task_is_found(user: User, api: Api) -> None:
    """A task that is added during a search is stored, and listed if it matches."""
    user.type(user.field("New task"), "Flap")
    user.keys("Enter")
    expect_stored_count(api, "Flap", 1)
    expect_results(user, api, "lap")


@checkpoint
def late_add_keeps_the_search(user: User, api: Api) -> None:
    """A task that is saved after the search has changed leaves that search's results."""
    with api.hold(ADD_TASK):
        user.type(user.field("New task"), "Clap")
        user.keys("Enter")
        search(user, "ssl")
    expect_stored_count(api, "Clap", 1)
    expect_results(user, api, "ssl")


@checkpoint
def late_first_load_is_ignored(user: User, api: Api) -> None:
    """The whole list, arriving after a search's results, does not replace them."""
    with api.hold(LIST_TASKS, asks_for("")):
        user.open("/")
        search(user, "fix")
    expect_results(user, api, "fix")
