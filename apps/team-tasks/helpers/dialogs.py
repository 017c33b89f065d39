"""The app's four dialogs, and the ways of leaving them."""

from dataclasses import dataclass

from judgefarm_kit import Api, Control, User, expect

from .accounts import PASSWORD, expire_login

REMOVE_MEMBER = "DELETE /api/members/*"


@dataclass(frozen=True)
class Dialog:
    title: str
    opener: str = ""

    def find(self, user: User) -> Control:
        return user.dialog().containing(self.title)

    def open(self, user: User) -> Control:
        user.press(user.button(self.opener))
        self.expect_open(user, f'after pressing "{self.opener}"')
        return self.find(user)

    def expect_open(self, user: User, when: str) -> None:
        expect(self.find(user), f'the dialog "{self.title}" {when}').to_be_shown()

    def expect_closed(self, user: User, when: str) -> None:
        expect(self.find(user), f'the dialog "{self.title}" {when}').to_be_hidden()

    def expect_focus_on_opener(self, user: User, when: str) -> None:
        expect(user.button(self.opener), f'"{self.opener}" {when}').to_be_focused()


# The first two open from the board, the third from the members page, and the last by itself.
NEW_TASK = Dialog("New task", "New task")
DELETE = Dialog("Delete task?", "Delete Write release notes")
REMOVE = Dialog("Remove member?", "Remove Priya Nair")
EXPIRED = Dialog("Your session has expired")


def confirm_deletion(user: User) -> None:
    user.press(user.dialog().button("Delete"))


def expect_no_native_dialogs(user: User) -> None:
    expect(user.native_dialogs(), "the browser's own dialogs").to_be_empty()


def click_outside(user: User) -> None:
    """Click beside a dialog, at a point over the sidebar's link to Activity."""
    user.press_at(100, 162)


def insist_on_escape(user: User) -> None:
    """Press Escape, then hold it until it repeats.

    Chrome lets a page refuse a <dialog>'s `cancel` once for each user gesture. Every look that the
    kit takes at the page counts as one, and there is none between the strokes of a held key.
    """
    user.keys("Escape", "Escape+Escape+Escape")


def add_task_with_expired_login(user: User, api: Api, title: str) -> None:
    """Send New task after the login has expired, which should bring the dialog for signing in."""
    user.press(user.link("Board"))
    user.type(NEW_TASK.open(user).field("Title"), title)
    expire_login(api)
    user.keys("Enter")


def sign_in_again(user: User) -> None:
    user.type(EXPIRED.find(user).field("Password"), PASSWORD)
    user.keys("Enter")
    EXPIRED.expect_closed(user, "after signing in")


def expect_removed(user: User, api: Api) -> None:
    expect(lambda: api.count("members", name="Priya Nair"), 'stored "Priya Nair"').to_equal(0)
    REMOVE.expect_closed(user, "after the removal")
