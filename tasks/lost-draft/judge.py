import re
from collections.abc import Iterator
from contextlib import contextmanager

from judgefarm_kit import Api, Control, Hold, User, checkpoint, expect

from .helpers.server import CHANGE_TASK
from .helpers.toasts import outwait_toasts

SAVED = re.compile(r"^\W*(all )?(changes |description )?saved\b", re.IGNORECASE)
SAVING = re.compile(r"^\W*saving\W*$", re.IGNORECASE)
HINT = re.compile(r"\bsaved (automatically|as you|while you|when you|after)", re.IGNORECASE)


def editor(user: User) -> Control:
    return user.field("Description")


def stored_text(api: Api) -> object:
    return api.row("tasks", id=2)["description"]


def expect_shown(user: User, text: str) -> None:
    expect(editor(user)).to_have_value(text)


def expect_stored_text(api: Api, text: str) -> None:
    expect(lambda: stored_text(api), "the stored description", seconds=6).to_equal(text)


def expect_saved(user: User) -> None:
    user.see(user.text(SAVED))
    expect(user.text(SAVING)).to_be_hidden()


def expect_no_early_claim(user: User, api: Api, text: str) -> None:
    """A hint such as "Saved as you type" says nothing about this text."""
    claims = any(not HINT.search(words) for words in user.text(SAVED).contents())
    early = claims and stored_text(api) != text
    expect(early, f'"Saved" with {stored_text(api)!r} of "{text}" stored').to_be_false()


@contextmanager
def slow_save(user: User, api: Api, text: str) -> Iterator[Hold]:
    """Types the text, and keeps its save and all later ones waiting."""
    with api.hold(CHANGE_TASK) as held:
        user.type(editor(user), text)
        expect(lambda: len(held.requests), "saves under way").not_to_equal(0)
        yield held


@checkpoint
def autosaves(user: User, api: Api) -> None:
    """After a pause the text is stored, and the page says "Saved"."""
    user.open("/tasks/2")
    user.type(editor(user), "Hi")
    expect_stored_text(api, "Hi")
    expect_saved(user)


@checkpoint
def cursor_stays(user: User, api: Api) -> None:
    """After a save, typing goes on where the cursor was."""
    user.keys("ArrowLeft", "e")
    expect_stored_text(api, "Hei")
    user.write("d")
    expect_shown(user, "Hedi")
    expect_stored_text(api, "Hedi")


@checkpoint
def keeps_typing(user: User, api: Api) -> None:
    """What is typed during a save is still there when the save has finished."""
    with slow_save(user, api, "Ask"):
        user.write(" Jo")
        user.wait(seconds=8)
    expect_shown(user, "Ask Jo")


@checkpoint
def stores_typing(user: User, api: Api) -> None:
    """What was typed during the save is stored too, with no further key."""
    expect_stored_text(api, "Ask Jo")
    expect_saved(user)


@checkpoint
def reply_between_keys(user: User, api: Api) -> None:
    """A save that finishes between two keys loses neither."""
    with slow_save(user, api, "B") as held, user.settling(0.1):
        user.write("u")
        held.release()
        user.write("y")
    expect_shown(user, "Buy")
    expect_stored_text(api, "Buy")


@checkpoint
def saved_means_all(user: User, api: Api) -> None:
    """The page does not say "Saved" while only an earlier text is stored."""
    outwait_toasts(user)
    with slow_save(user, api, "Pa") as held:
        user.write("y")
        with user.settling(0.1):
            held.release()
        for _ in range(2):
            expect_no_early_claim(user, api, "Pay")
            user.wait(seconds=1)
    expect_stored_text(api, "Pay")


@checkpoint
def last_text_wins(user: User, api: Api) -> None:
    """The last text is stored even if later requests overtake a very slow one."""
    with slow_save(user, api, "Fi") as held:
        user.write("x")
        user.wait(seconds=8)
        for _ in held.requests:
            held.release(-1)
    expect_stored_text(api, "Fix")
    expect_shown(user, "Fix")


@checkpoint
def taking_back(user: User, api: Api) -> None:
    """Going back to the earlier text during a save stores the earlier text."""
    with slow_save(user, api, "Fix!"):
        user.keys("Backspace")
    expect_shown(user, "Fix")
    expect_stored_text(api, "Fix")


@checkpoint
def other_changes_leave_it(user: User, api: Api) -> None:
    """The late reply to a change of priority does not bring back an older description."""
    with api.hold(CHANGE_TASK, lambda request: b"priority" in request.body, reply_only=True):
        user.choose(user.field("Priority"), "High")
        user.type(editor(user), "Go")
        user.wait(seconds=3)
    expect_shown(user, "Go")
    expect_stored_text(api, "Go")


@checkpoint
def failure_keeps_text(user: User, api: Api) -> None:
    """A save that fails is reported, and all the text stays."""
    with api.fail(CHANGE_TASK, detail="The disk is full."):
        with slow_save(user, api, "Ca"):
            user.write("ll")
        # A solution may first try again by itself.
        expect(user.text("The disk is full."), seconds=30).to_be_shown()
    expect_shown(user, "Call")


@checkpoint
def try_again(user: User, api: Api) -> None:
    """Try again stores all the text."""
    user.try_press(user.button(re.compile(r"try again|retry", re.IGNORECASE)))
    expect_stored_text(api, "Call")


@checkpoint
def leaving_during_a_save(user: User, api: Api) -> None:
    """What was typed during a save is stored after leaving the page at once."""
    with slow_save(user, api, "By"):
        with user.settling(0.1):
            user.write("e")
            user.press(user.link("All tasks"))
        user.wait(seconds=3)
    expect_stored_text(api, "Bye")


@checkpoint
def saved_ends_with_a_key(user: User, api: Api) -> None:
    """The page stops saying "Saved" with the next key, before the next save starts."""
    user.open("/tasks/2")
    user.type(editor(user), "O")
    expect_stored_text(api, "O")
    outwait_toasts(user)
    with api.hold(CHANGE_TASK), user.settling(0.3):
        user.write("k")
        expect_no_early_claim(user, api, "Ok")
    expect_stored_text(api, "Ok")


@checkpoint
def leaving_before_a_save(user: User, api: Api) -> None:
    """What was typed is stored after leaving the page with no pause for a save to start."""
    with user.settling(0.1):
        user.write("!")
        user.press(user.link("All tasks"))
    expect_stored_text(api, "Ok!")
