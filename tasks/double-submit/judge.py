import re

from judgefarm_kit import Api, User, checkpoint, expect

from .helpers.server import ADD_TASK
from .helpers.stored import expect_stored_count
from .helpers.task_list import task_link

# While it waits, the button may read "Adding…" or "Saving…".
BUSY_BUTTON = re.compile(r"^\s*(add|sav)", re.IGNORECASE)


@checkpoint
def adds_a_task(user: User, api: Api) -> None:
    """Add stores the task, lists it and empties the field."""
    user.open("/")
    user.type(user.field("New task"), "Buy ink")
    user.press(user.button("Add"))
    expect_stored_count(api, "Buy ink", 1)
    expect(task_link(user, "Buy ink")).to_have_count(1)
    expect(user.field("New task")).to_have_value("")


@checkpoint
def saved_once(user: User, api: Api) -> None:
    """Pressing Add again while the server is slow stores one task."""
    user.type(user.field("New task"), "Call Sam")
    with api.hold(ADD_TASK):
        user.press(user.button("Add"), times=2)
        user.wait(seconds=120)
        user.try_press(user.button(BUSY_BUTTON))
    expect_stored_count(api, "Call Sam", 1)
    expect(task_link(user, "Call Sam")).to_have_count(1)


@checkpoint
def saved_once_by_enter(user: User, api: Api) -> None:
    """Pressing Enter again while the server is slow stores one task."""
    user.type(user.field("New task"), "Pay rent")
    with api.hold(ADD_TASK):
        user.keys("Enter")
        user.wait(seconds=120)
        user.try_press(user.field("New task"))
        user.keys("Enter")
    expect_stored_count(api, "Pay rent", 1)


@checkpoint
def same_title_again(user: User, api: Api) -> None:
    """A title that was saved can be added again on purpose."""
    before = api.count("tasks", title="Pay rent")
    user.type(user.field("New task"), "Pay rent")
    user.press(user.button("Add"))
    expect_stored_count(api, "Pay rent", before + 1)


@checkpoint
def retry_after_failure(user: User, api: Api) -> None:
    """After a failure the title is still there, and Add saves it."""
    user.type(user.field("New task"), "Fix door")
    with api.fail(ADD_TASK, times=1):
        user.press(user.button("Add"))
    # A solution may try again by itself.
    user.wait(seconds=3)
    if api.count("tasks", title="Fix door") == 0:
        expect(user.field("New task"), "the field after a failure").to_have_value("Fix door")
        user.press(user.button("Add"))
    expect_stored_count(api, "Fix door", 1)
