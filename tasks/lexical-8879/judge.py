from judgefarm_kit import User, checkpoint, expect

from .helpers.document import document, put_caret, save_and_reload, type_on_new_line

INTRO = "The fair opens at ten on the village green."
LAST = "Bring boots if it rains."


def expect_headings(user: User, tag: str, *texts: str) -> None:
    expect(document(user).element(tag).contents, f"the {tag} headings").to_equal(list(texts))


def expect_items(user: User, tag: str, *texts: str) -> None:
    items = document(user).element(tag).element("li")
    expect(items.contents, f"the items of {tag} lists").to_equal(list(texts))


def type_before(user: User, line: str, text: str) -> None:
    put_caret(user, line)
    user.write(text)


@checkpoint
def numbered_heading(user: User) -> None:
    """A heading keeps a typed number, and typing goes on after it."""
    user.open("/")
    type_before(user, "Before the day", "1. ")
    expect_headings(user, "h2", "1. Before the day", "Stalls and prices")
    type_before(user, "Autumn harvest fair", "12. Big ")
    expect_headings(user, "h1", "12. Big Autumn harvest fair")
    expect_items(user, "ol")


@checkpoint
def new_heading(user: User) -> None:
    """A heading of the smallest size that was only just begun keeps a typed number too."""
    type_on_new_line(user, LAST, "###### 2. Rain")
    expect_headings(user, "h6", "2. Rain")


@checkpoint
def other_list_marks(user: User) -> None:
    """Bullets and checkboxes stay text too, even next to a list that they could join."""
    user.open("/")
    type_before(user, "Stalls and prices", "- ")
    type_before(user, "Before the day", "* ")
    expect_headings(user, "h2", "* Before the day", "- Stalls and prices")
    type_before(user, "Who helps when", "[] ")
    expect_headings(user, "h3", "[] Who helps when")
    type_before(user, "Autumn harvest fair", "+ ")
    expect_headings(user, "h1", "+ Autumn harvest fair")
    expect_items(user, "ul", "Book the marquee", "Print the posters")


@checkpoint
def enter_after_the_mark(user: User) -> None:
    """Enter in a heading that holds only a number makes no list, and the heading is saved."""
    type_on_new_line(user, LAST, "#### 3. ")
    user.keys("Enter")
    save_and_reload(user)
    expect_headings(user, "h4", "3.")
    expect_items(user, "ol")


@checkpoint
def lists_elsewhere(user: User) -> None:
    """In paragraphs and quotes, the same marks still start lists."""
    user.press(user.button("Start over"))
    type_before(user, INTRO, "1. ")
    expect_items(user, "ol", INTRO)
    type_before(user, LAST, "> ")
    expect(document(user).element("blockquote").contents, "the quotes").to_equal([LAST])
    user.write("- ")
    expect_items(user, "ul", "Book the marquee", "Print the posters", LAST)
    type_before(user, "Cider", "[] ")
    user.see(document(user).checkbox("Cider"))


@checkpoint
def other_shortcuts_in_headings(user: User) -> None:
    """Typed marks still resize a heading, make it a quote, or make a link in it."""
    user.open("/")
    type_before(user, "Before the day", "### ")
    expect_headings(user, "h3", "Before the day", "Who helps when")
    type_before(user, "Stalls and prices", "> ")
    quotes = document(user).element("blockquote")
    expect(quotes.contents, "the quotes").to_equal(["Stalls and prices"])
    type_before(user, "Who helps when", "[Rota](/rota)")
    user.see(document(user).heading().link("Rota"))


@checkpoint
def list_button(user: User) -> None:
    """The toolbar still turns a heading into a list."""
    user.press(document(user).text("Autumn harvest fair"))
    user.press(user.button("Numbered list"))
    expect_items(user, "ol", "Autumn harvest fair")
