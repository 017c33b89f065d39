"""Working and checking labels on tasks and in Settings."""

import re

from judgefarm_kit import Api, Control, User, expect

from .helpers.names import starting_words
from .helpers.sample import LOGIN
from .helpers.toasts import outwait_toasts, press_after_toasts

NAMES = ("Bug", "Crash", "Docs", "Legal", "Website")
LEAST_FIELD_WIDTH = 40
FOLLOWS_A_WORD = """(e, name) => {
  const text = [e.previousSibling, ...e.childNodes].filter(node => node instanceof Text);
  return /[a-z]/i.test(text.map(node => node.data).join("").split(name)[0]);
}"""


def label_checkbox(user: User, name: str) -> Control:
    return user.checkbox(re.compile(rf"\b{name}\b", re.I))


def follow_link(user: User, link: str) -> None:
    press_after_toasts(user, user.link(starting_words(link)))


def type_name(user: User, label: str, name: str) -> None:
    field = user.field(starting_words(label))
    user.type(field, name)
    expect(round(field.box().width), f"the width of {field}").to_satisfy(
        lambda pixels: pixels >= LEAST_FIELD_WIDTH, "room for a short name"
    )


def add(user: User, name: str) -> None:
    outwait_toasts(user)
    type_name(user, "new label", name)
    user.press(user.button(starting_words("add label")))


def rename(user: User, old: str, new: str) -> None:
    press_after_toasts(user, user.button(starting_words(rf"rename\b.*\b{old}")))
    type_name(user, "new name", new)
    user.keys("Enter")


def delete(user: User, name: str) -> None:
    press_after_toasts(user, user.button(starting_words(rf"delete\b.*\b{name}")))


def expect_in_settings(user: User, *wanted: str) -> None:
    """A hint or a message may name a label that does not exist, within a sentence."""

    def is_listed(name: str) -> bool:
        texts = user.role("main").text(re.compile(name)).outside("status", "alert")
        if name in wanted:
            return texts.shown()
        return not all(text.read(FOLLOWS_A_WORD, name) for text in texts.all())

    expect(lambda: list(filter(is_listed, NAMES)), "the labels in Settings").to_equal(
        sorted(wanted)
    )


def expect_labels(user: User, title: str, *wanted: str) -> None:
    item = user.role("main").item(title)
    expect(item).to_be_shown()
    expect(
        lambda: [name for name in NAMES if item.text(re.compile(name)).shown()],
        f'the labels on "{title}" at {user.path()}',
    ).to_equal(sorted(wanted))


def expect_ticked(user: User, api: Api, *ids: int) -> None:
    """The server and the open details of the task LOGIN have exactly these labels."""
    stored = "the task's stored labels"
    expect(lambda: sorted(api.row("tasks", title=LOGIN)["labelIds"]), stored).to_equal(sorted(ids))
    for label in api.rows("labels"):
        name = label["name"]
        if name in NAMES:
            expect(label_checkbox(user, name)).to_be_checked(checked=label["id"] in ids)


def expect_stored_labels(api: Api, *wanted: str) -> None:
    expect(lambda: sorted(row["name"] for row in api.rows("labels")), "the stored labels").to_equal(
        sorted(wanted)
    )


def expect_label_list(user: User, api: Api, *wanted: str) -> None:
    expect_stored_labels(api, *wanted)
    outwait_toasts(user)
    expect_in_settings(user, *wanted)
