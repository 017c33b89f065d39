import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.comments import comment_field, post
from .helpers.looks import expect_opaque, styles
from .helpers.pickers import options, rest_pointer

MAYA, JONAS, PRIYA = "Maya Chen", "Jonas Weber", "Priya Nair"
TOMAS, ELENA, NAMELESS = "Tomás Rivera", "Elena Petrova", "zed@example.com"
TEAM = {MAYA, JONAS, PRIYA, TOMAS, ELENA}
NEWCOMERS = [f"Kim {letter}ow" for letter in "BCDHLMNRSTVW"]
NAME = re.compile("|".join([*sorted(TEAM), NAMELESS, *NEWCOMERS]))


def member_options(user: User) -> Control:
    """Finds the options that name a member. One may hold more, such as initials."""
    return options(user).containing(NAME)


def names(*each: Control) -> list[str]:
    return [found[0] for c in each for text in c.contents() if (found := NAME.search(text))]


def offered(user: User) -> list[str]:
    return names(member_options(user))


def highlighted(user: User) -> list[str]:
    return names(*(o for o in member_options(user).all() if o.attribute("aria-selected") == "true"))


def expect_offered(user: User, members: set[str]) -> list[str]:
    return expect(lambda: offered(user), "the members offered").to_satisfy(
        lambda found: sorted(found) == sorted(members), str(sorted(members))
    )


def expect_text(user: User, text: str) -> None:
    expect(comment_field(user)).to_have_value(text)


def draft(user: User, text: str) -> None:
    if not comment_field(user).focused():
        user.press(comment_field(user))
        rest_pointer(user)
    if comment_field(user).value():
        user.keys("Mod+a", "Backspace")
    user.write(text)


def post_with_mentions(user: User, api: Api, body: str, mentions: list[int]) -> None:
    post(user)
    expect(lambda: api.count("comments", taskId=3, body=body), f'stored "{body}"').to_equal(1)
    stored = api.row("comments", taskId=3, body=body)["mentionIds"]
    expect(sorted(set(stored)), "ids of the mentioned members").to_equal(mentions)
    expect_text(user, "")
    expect(user.text(body)).to_be_shown()


@checkpoint
def offers_members(user: User) -> None:
    """An @ opens a list of all members, with the first highlighted."""
    user.open("/tasks/3")
    draft(user, "@")
    order = expect_offered(user, TEAM)
    expect(lambda: highlighted(user), "the highlighted member").to_equal(order[:1])


@checkpoint
def opens_in_view(user: User) -> None:
    """Five members can be seen without scrolling."""
    for option in member_options(user).all():
        user.see(option, scroll=False)


@checkpoint
def hides_what_it_covers(user: User) -> None:
    """The page's text does not show through the names."""
    expect_opaque(member_options(user))


@checkpoint
def highlight_is_seen(user: User) -> None:
    """Down changes how the list looks."""
    before = styles(user.role("listbox"))
    user.keys("ArrowDown")
    expect(lambda: styles(user.role("listbox")) != before, "the highlight moves").to_be_true()
    user.keys("ArrowUp")


@checkpoint
def narrows(user: User) -> None:
    """Typing keeps those whose first or last name starts that way, in any case."""
    user.write("p")
    expect_offered(user, {PRIYA, ELENA})
    user.keys("Backspace", "E")
    expect_offered(user, {ELENA})


@checkpoint
def ignores_accents(user: User) -> None:
    """Tomás is found with and without the accent."""
    draft(user, "@toma")
    expect_offered(user, {TOMAS})
    user.keys("Backspace")
    user.write("á")
    expect_offered(user, {TOMAS})


@checkpoint
def picks_by_click(user: User) -> None:
    """A click puts that member's name and a space in place of what was typed."""
    user.press(member_options(user).containing(TOMAS))
    expect_text(user, f"@{TOMAS} ")
    expect_offered(user, set())


@checkpoint
def types_on_after_click(user: User) -> None:
    """After a click, typing goes on in the field."""
    rest_pointer(user)
    user.write("& ")
    expect_text(user, f"@{TOMAS} & ")


@checkpoint
def picks_by_keys(user: User) -> None:
    """Down and Up move the highlight, and Enter picks that member and does nothing else."""
    user.write("@")
    order = expect_offered(user, TEAM)
    user.keys("ArrowDown", "ArrowDown", "ArrowUp")
    expect(lambda: highlighted(user), "the highlighted member").to_equal([order[1]])
    user.keys("Enter")
    expect_text(user, f"@{TOMAS} & @{order[1]} ")
    expect_offered(user, set())


@checkpoint
def sends_mentions(user: User, api: Api) -> None:
    """The posted comment mentions the members who were picked."""
    body = comment_field(user).value().strip()
    picked = [m["id"] for m in api.rows("members") if f"@{m['name']}" in body]
    post_with_mentions(user, api, body, picked)


@checkpoint
def highlight_survives_narrowing(user: User) -> None:
    """When the list narrows under a moved highlight, Enter picks the member who is left."""
    draft(user, "@")
    expect_offered(user, TEAM)
    user.keys("ArrowDown", "ArrowDown", "j")
    expect_offered(user, {JONAS})
    user.keys("Enter")
    expect_text(user, f"@{JONAS} ")


@checkpoint
def deleted_mention_is_not_sent(user: User, api: Api) -> None:
    """A member whose name was deleted again is not mentioned."""
    user.write("@pr")
    user.keys("Enter")
    expect_text(user, f"@{JONAS} @{PRIYA} ")
    user.keys(*["Shift+ArrowLeft"] * len(f"@{PRIYA} "), "Backspace", "!")
    post_with_mentions(user, api, f"@{JONAS} !", [2])


@checkpoint
def picks_within_a_sentence(user: User) -> None:
    """Picking in the middle keeps the text on both sides, and typing goes on after the name."""
    draft(user, "A  z")
    user.keys("ArrowLeft", "ArrowLeft")
    user.write("@j")
    expect_offered(user, {JONAS})
    user.keys("Enter")
    user.write("x")
    # The space that was there may serve as the one after the name.
    expect(comment_field(user).value, "the field").to_match(rf"^A @{JONAS} x ?z$")


@checkpoint
def not_within_an_address(user: User) -> None:
    """An @ within a word opens nothing."""
    draft(user, "a@e")
    expect_text(user, "a@e")
    expect_offered(user, set())


@checkpoint
def escape_closes(user: User) -> None:
    """Escape closes the list and leaves the text."""
    draft(user, "@j")
    expect_offered(user, {JONAS})
    user.keys("Escape")
    expect_offered(user, set())
    expect_text(user, "@j")


@checkpoint
def no_empty_list_stays(user: User) -> None:
    """Nothing of the closed list is left to see."""
    expect(user.role("listbox")).to_be_hidden()


@checkpoint
def enter_starts_a_line(user: User) -> None:
    """After Escape, and when nobody matches, Enter starts a new line."""
    user.keys("Enter")
    user.write("@q")
    expect_offered(user, set())
    user.keys("Enter")
    expect_text(user, "@j\n@q\n")


@checkpoint
def click_elsewhere_closes(user: User) -> None:
    """A click elsewhere closes the list and leaves the text."""
    user.write("@")
    expect_offered(user, TEAM)
    title = user.heading("Task details").box()
    # An invisible backdrop may take the click.
    user.press_at(title.left + 5, title.top + 5)
    expect_offered(user, set())
    expect_text(user, "@j\n@q\n@")


@checkpoint
def member_without_a_name(user: User, api: Api) -> None:
    """A member without a name is offered, and written, as their email address."""
    template = api.row("members", id=2)
    for number, name in enumerate([None, *NEWCOMERS], 6):
        email = f"kim{number}@example.com" if name else NAMELESS
        api.data["members"].append(template | {"id": number, "name": name, "email": email})
    user.reload()
    draft(user, "@z")
    expect_offered(user, {NAMELESS})
    user.keys("Enter")
    expect_text(user, f"@{NAMELESS} ")


@checkpoint
def highlight_stays_in_view(user: User) -> None:
    """In a long list, Down leads to the last member, who can then be seen."""
    draft(user, "@")
    order = expect_offered(user, {*TEAM, NAMELESS, *NEWCOMERS})
    user.keys(*["ArrowDown"] * (len(order) - 1))
    last = member_options(user).containing(order[-1])
    expect(lambda: last.attribute("aria-selected"), "the last is highlighted").to_equal("true")
    user.see(last, scroll=False)


@checkpoint
def highlight_comes_back_into_view(user: User) -> None:
    """Up leads back to the first member, who can then be seen."""
    order = offered(user)
    user.keys(*["ArrowUp"] * (len(order) - 1))
    first = member_options(user).containing(order[0])
    expect(lambda: first.attribute("aria-selected"), "the first is highlighted").to_equal("true")
    user.see(first, scroll=False)


@checkpoint
def highlight_stays_in_the_list(user: User) -> None:
    """Somebody is still highlighted after Down on the last member and Up on the first."""
    user.write("j")
    for keys in (["ArrowDown"], ["ArrowUp", "ArrowUp"]):
        user.keys(*keys)
        expect(lambda: highlighted(user), f"the highlighted after {keys[0]}").to_equal([JONAS])


@checkpoint
def click_beats_the_highlight(user: User) -> None:
    """A click picks the member under the pointer, though another was highlighted."""
    user.keys("Backspace", "p")
    second = expect_offered(user, {PRIYA, ELENA})[1]
    user.press(member_options(user).containing(second))
    expect_text(user, f"@{second} ")
