"""The dialogs that create, show, edit and cancel a booking."""

from collections.abc import Iterable

from judgefarm_kit import Control, User, expect

from .grid import booking
from .names import literal, starting, time_pattern


def field(user: User, label: str) -> Control:
    """Finds a field of the open dialog. A label that is exactly `label` is preferred."""
    exact = user.dialog().field(label)
    return exact if exact.shown() else user.dialog().field(starting(label))


def dialog_button(user: User, name: str) -> Control:
    return user.dialog().button(starting(name))


def save_button(user: User) -> Control:
    return dialog_button(user, "Book|Booking|Save|Saving")


def fill(
    user: User,
    *,
    title: str | None = None,
    room: str | None = None,
    day: str | None = None,
    start: str | None = None,
    end: str | None = None,
    attendees: Iterable[str] = (),
    notes: str | None = None,
) -> None:
    """Fills in the given fields of the open form. Each of `attendees` is ticked or unticked."""
    if title is not None:
        user.type(field(user, "Title"), title)
    if room:
        user.choose(field(user, "Room"), starting(room))
    if day:
        user.type(field(user, "Date"), day)
    if start:
        user.choose(field(user, "Start"), starting(time_pattern(start)))
    if end:
        user.choose(field(user, "End"), starting(time_pattern(end)))
    for name in attendees:
        user.press(user.dialog().checkbox(starting(literal(name))))
    if notes is not None:
        user.type(field(user, "Notes"), notes)


def open_new(user: User) -> None:
    user.press(user.button(starting("New booking")))


def open_details(user: User, title: str) -> None:
    user.press(booking(user, title))


def open_edit(user: User, title: str) -> None:
    open_details(user, title)
    user.press(dialog_button(user, "Edit"))


def open_cancel(user: User, title: str) -> None:
    open_details(user, title)
    user.press(dialog_button(user, "Cancel booking"))


def save(user: User) -> None:
    """Saves the open form, which must then close."""
    user.press(save_button(user))
    expect(user.dialog(), "the dialog after saving").to_be_hidden()


def cancel(user: User, title: str) -> None:
    open_cancel(user, title)
    user.press(dialog_button(user, "Cancel booking"))
    expect(user.dialog(), "the dialog after cancelling").to_be_hidden()


def expect_form(user: User, room: str, day: str, start: str, end: str) -> None:
    expect(field(user, "Title"), "the form’s Title field").to_be_shown()
    expect(field(user, "Room").value, "the form’s room").to_contain(room)
    expect(field(user, "Date"), "the form’s date").to_have_value(day)
    expect(field(user, "Start").value, "the form’s start").to_match(time_pattern(start))
    expect(field(user, "End").value, "the form’s end").to_match(time_pattern(end))


def expect_in_dialog(user: User, *texts: str) -> None:
    for text in texts:
        expect(user.dialog().text(text)).to_be_shown()
