"""The import dialog: finding, working and checking its steps."""

import re

from judgefarm_kit import Control, File, User, expect

from .helpers.names import starting_words
from .helpers.toasts import press_after_toasts

FIELDS = ("Title", "Description", "Priority", "Status")


def opener(user: User) -> Control:
    return user.button(starting_words("import csv"))


def wizard_button(user: User, words: str) -> Control:
    return user.dialog().button(starting_words(words))


def column_select(user: User, field: str) -> Control:
    return user.dialog().role("combobox", re.compile(rf"\b{field}\b", re.I))


def pick_file(user: User, file: File) -> None:
    """Uses a button, a label or a bare file input, but not a step's name that reads the same."""
    dialog, name = user.dialog(), starting_words("choose.*file")
    ways = [dialog.button(name), dialog.element("label").containing(name), dialog.element("input")]
    user.upload(next((way for way in ways if user.can_reach(way)), ways[0]), file)


def match_column(user: User, field: str, header: str) -> None:
    user.choose(column_select(user, field), starting_words(header))


def open_wizard(user: User, file: File, steps: int = 2) -> None:
    press_after_toasts(user, opener(user))
    pick_file(user, file)
    for _ in range(steps):
        user.press(wizard_button(user, "next"))


def expect_choices(user: User, *headers: str) -> None:
    for field, header in zip(FIELDS, headers, strict=True):
        expect(column_select(user, field).value, f"the choice for {field}").to_match(
            rf"^\W*{header}\b"
        )


def expect_summary(user: User, ready: int, faulty: int) -> None:
    summary = rf"(?<!\d){ready} ready\W*{faulty} with problem"
    expect(user.dialog().content, "the dialog").to_match(summary)


def expect_no_file(user: User) -> None:
    expect(user.dialog().content, "the dialog").to_satisfy(
        lambda text: not re.search(r"[1-9]\d* rows? found", text, re.I), "no rows found"
    )


def previewed(user: User) -> list[str]:
    """Returns the preview's rows without the headings and a summary, which may have numbers too."""
    headings = " ".join(user.dialog().role("columnheader").contents())
    rows = [row.lower() for row in user.dialog().role("row").contents() if row != headings]
    return [row for row in rows if re.search(r"\d", row) and "with problem" not in row]


def expect_closed(user: User) -> None:
    expect(user.dialog()).to_be_hidden()
    user.reach(opener(user))
