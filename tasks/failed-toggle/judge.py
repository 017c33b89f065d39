import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.sample import LOGIN, NOTES, PRICING, keep_first_tasks
from .helpers.stored import expect_stored
from .helpers.task_list import done_checkbox, expect_counts
from .helpers.toasts import outwait_toasts

SAVE_NOTES = "PATCH /api/tasks/2"
REASON = "The disk is full."
NO_CONNECTION = re.compile(r"reach|connect|network|offline|internet|failed to fetch", re.I)


def expect_done(control: Control, api: Api, title: str, done: bool) -> None:
    expect_stored(api, title, "done", done)
    expect(control, f'the checkbox of "{title}"').to_be_checked(checked=done)


@checkpoint
def ticks_at_once(user: User, api: Api) -> None:
    """A tick shows before the server has answered, and is saved."""
    keep_first_tasks(api, 3)
    user.open("/")
    with api.hold("PATCH /api/tasks/1"):
        user.press(done_checkbox(user, LOGIN))
        expect(done_checkbox(user, LOGIN).checked(), "the tick shows while waiting").to_be_true()
    expect_done(done_checkbox(user, LOGIN), api, LOGIN, True)


@checkpoint
def refused_tick_goes_back(user: User, api: Api) -> None:
    """A refused tick leaves the task open, in its row and in the counts."""
    before = {"Open": api.count("tasks", done=False), "Done": api.count("tasks", done=True)}
    with api.fail(SAVE_NOTES, detail=REASON):
        user.press(done_checkbox(user, NOTES))
        expect_done(done_checkbox(user, NOTES), api, NOTES, False)
    expect_counts(user, before)


@checkpoint
def says_why(user: User) -> None:
    """The server's reason is shown."""
    user.see(user.text(REASON))


@checkpoint
def goes_back_offline(user: User, api: Api) -> None:
    """With no connection at all, a task that was unticked is ticked again."""
    with api.fail("* /api/**", status=0):
        user.press(done_checkbox(user, LOGIN))
        outwait_toasts(user)
        expect_done(done_checkbox(user, LOGIN), api, LOGIN, True)


@checkpoint
def says_why_offline(user: User, api: Api) -> None:
    """With no connection, an error says that this is the reason."""
    with api.fail("* /api/**", status=0):
        user.press(done_checkbox(user, LOGIN))
        # A solution may try again a few times first.
        expect(user.text(NO_CONNECTION), "a message about the connection", seconds=9).to_be_shown()
        outwait_toasts(user)


@checkpoint
def other_task_keeps_its_change(user: User, api: Api) -> None:
    """A late refusal does not undo another task's saved tick."""
    with api.fail(SAVE_NOTES), api.hold(SAVE_NOTES):
        user.press(done_checkbox(user, NOTES))
        user.press(done_checkbox(user, PRICING))
    expect_done(done_checkbox(user, PRICING), api, PRICING, True)
    expect_done(done_checkbox(user, NOTES), api, NOTES, False)


@checkpoint
def both_refused(user: User, api: Api) -> None:
    """A tick and an untick that are under way together, and both refused, leave the task open."""
    with api.fail(SAVE_NOTES):
        with api.hold(SAVE_NOTES):
            user.press(done_checkbox(user, NOTES))
            user.press(done_checkbox(user, NOTES))
        outwait_toasts(user)
    expect_done(done_checkbox(user, NOTES), api, NOTES, False)


@checkpoint
def second_refused(user: User, api: Api) -> None:
    """If the tick is saved and the untick behind it is refused, the task is done."""
    with api.fail(SAVE_NOTES, lambda request: b'"done":false' in request.body):
        with api.hold(SAVE_NOTES):
            user.press(done_checkbox(user, NOTES))
            user.press(done_checkbox(user, NOTES))
        outwait_toasts(user)
    expect_done(done_checkbox(user, NOTES), api, NOTES, True)


@checkpoint
def second_click_counts(user: User, api: Api) -> None:
    """A second click on a task that is being saved shows at once, and is saved too."""
    with api.hold("PATCH /api/tasks/3"):
        user.press(done_checkbox(user, PRICING))
        user.press(done_checkbox(user, PRICING))
        expect(
            done_checkbox(user, PRICING).checked(), "the second click shows while waiting"
        ).to_be_true()
    expect_done(done_checkbox(user, PRICING), api, PRICING, True)


@checkpoint
def board_goes_back(user: User, api: Api) -> None:
    """On the board, a reopening shows at once, and its refusal is explained and undoes it."""
    user.press(user.link("Board"))
    with api.fail(SAVE_NOTES, detail=REASON):
        with api.hold(SAVE_NOTES):
            user.press(user.button(f"Reopen {NOTES}"))
            user.see(user.button(f"Complete {NOTES}"))
        expect(user.text(REASON), seconds=9).to_be_shown()
        outwait_toasts(user)
    user.see(user.button(f"Reopen {NOTES}"))


@checkpoint
def details_go_back(user: User, api: Api) -> None:
    """In a task's details, a change shows at once, and its refusal is explained and undoes it."""
    user.press(user.link(NOTES))
    with api.fail(SAVE_NOTES, detail=REASON):
        with api.hold(SAVE_NOTES):
            user.press(user.checkbox("Done"))
            expect(user.checkbox("Done").checked(), "ticked while waiting").to_be_false()
        expect(user.text(REASON), seconds=9).to_be_shown()
        user.choose(user.field("Priority"), "Low")
        outwait_toasts(user)
    expect_done(user.checkbox("Done"), api, NOTES, True)
    expect(user.field("Priority")).to_have_value("Medium")


@checkpoint
def other_field_keeps_its_change(user: User, api: Api) -> None:
    """A late refusal of Done does not undo a priority that was saved meanwhile."""
    with (
        api.fail(SAVE_NOTES, lambda request: b'"done":false' in request.body),
        api.hold(SAVE_NOTES, lambda request: b'"done":false' in request.body),
    ):
        user.press(user.checkbox("Done"))
        user.choose(user.field("Priority"), "High")
    expect_stored(api, 2, "priority", "high")
    expect(user.field("Priority")).to_have_value("High")
    expect_done(user.checkbox("Done"), api, NOTES, True)
