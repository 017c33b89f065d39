"""What the editor must still do after any change."""

from judgefarm_kit import User, checkpoint, expect

from .helpers.document import document, put_caret, save_and_reload, type_on_new_line

LAST = "Bring boots if it rains."


def expect_paragraph(user: User, text: str) -> None:
    expect(document(user).element("p").contents, "the paragraphs").to_contain(text)


@checkpoint
def typed_text_is_saved(user: User) -> None:
    """A paragraph that was typed on a new line is still there after saving and reloading."""
    user.open("/")
    type_on_new_line(user, LAST, "Bye")
    save_and_reload(user)
    expect_paragraph(user, LAST)
    expect_paragraph(user, "Bye")


@checkpoint
def bold_marks_the_selection(user: User) -> None:
    """Bold changes the selected word, and not the rest of its line."""
    user.open("/")
    line = document(user).text(LAST)
    user.press(line, at=(10, line.box().height / 2), times=2)
    user.press(user.button("Bold"))
    expect(document(user).element("strong").contents, "the bold text").to_equal(["Bring"])


@checkpoint
def undo_restores_text(user: User) -> None:
    """Delete removes a letter, and Undo brings it back."""
    user.open("/")
    put_caret(user, LAST)
    user.keys("Delete")
    expect_paragraph(user, LAST[1:])
    user.press(user.button("Undo"))
    expect_paragraph(user, LAST)


@checkpoint
def toolbar_makes_a_heading(user: User) -> None:
    """Heading 3 turns the paragraph with the caret into a heading."""
    user.open("/")
    put_caret(user, LAST)
    user.press(user.button("Heading 3"))
    expect(document(user).element("h3").contents, "the h3 headings").to_contain(LAST)
