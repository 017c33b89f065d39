"""The bell, its panel and the preferences: finding, working and checking them."""

import re

from judgefarm_kit import Api, Control, User, expect

from .helpers.names import starting
from .helpers.toasts import press_after_toasts
from .notifications import comment_text, memo

MEMO = re.compile(r"memo \d\d")
# A label may go on to name the notification.
MARK_READ = re.compile(r"^\W*mark\b(?! all).*\bas read\b", re.I)
MARK_UNREAD = re.compile(r"^\W*mark\b.*\bas unread\b", re.I)
MARK_ALL = re.compile(r"^\W*mark all\b.*\bread\b", re.I)
LOAD_MORE = re.compile(r"^\W*load(ing| more)", re.I)
KINDS = {
    "assigned": "Assignments",
    "mentioned": "Mentions",
    "commented": "Comments",
    "completed": "Completed tasks",
}


def bell(user: User) -> Control:
    return user.button(re.compile(r"^[\W\d]*notifications", re.I))


def panel(user: User) -> Control:
    return user.dialog(starting("notifications"))


def entry(user: User, number: int) -> Control:
    return panel(user).item(memo(number))


def listed_memos(user: User) -> list[str]:
    """Returns one memo for each list item, whose button or status line may repeat the text."""
    items = panel(user).item(MEMO).outside("status", "alert")
    return [found[0] for text in items.contents() if (found := MEMO.search(text))]


def expect_memos(user: User, memos: list[str], what: str = "the list") -> None:
    expect(lambda: listed_memos(user), what).to_equal(memos)


def numbers_on_bell(user: User) -> list[str]:
    text = " ".join(bell(user).text(re.compile(r"\d")).contents())
    return sorted(set(re.findall(r"\d+\+?", text)))


def count_on_bell(user: User) -> int:
    numbers = expect(lambda: " ".join(numbers_on_bell(user)), "the number on the bell")
    return int(numbers.to_match(r"^\d+$"))


def expect_count(user: User, count: int) -> None:
    expect(bell(user)).to_be_shown()
    wanted = [str(count)] if count else []
    expect(lambda: numbers_on_bell(user), "numbers on the bell").to_equal(wanted)


def expect_read(user: User, api: Api, number: int, read: bool) -> None:
    stored = f'stored "read" of {memo(number)}'
    expect(lambda: api.row("notifications", id=number)["read"], stored).to_equal(read)
    user.reach(entry(user, number).button(MARK_UNREAD if read else MARK_READ))


def preference(user: User, kind: str) -> Control:
    name = re.compile(rf"^\W*{KINDS[kind]}", re.I)
    return user.checkbox(name).or_(user.role("switch", name))


def toggle(user: User, kind: str) -> None:
    press_after_toasts(user, preference(user, kind))


def expect_switched_on(user: User, api: Api, *kinds: str) -> None:
    def stored() -> list[str]:
        return [kind for kind in KINDS if api.row("notificationPreferences")[kind]]

    def checked() -> list[str]:
        return [kind for kind in KINDS if preference(user, kind).checked()]

    expect(stored, "the kinds stored as on").to_equal(list(kinds))
    expect(checked, "the kinds shown as on").to_equal(list(kinds))


def follow(user: User, number: int) -> None:
    press_after_toasts(user, bell(user))
    user.press(panel(user).link().containing(memo(number)))


def expect_in_view(user: User, number: int) -> None:
    text = user.text(comment_text(number)).outside("status", "alert")
    expect(text).to_be_shown()
    # The scroll may be animated.
    user.wait(seconds=2)
    user.see(text, scroll=False)
