import re

from judgefarm_kit import Api, Control, User, checkpoint, expect

from .helpers.stored import expect_stored

ODD = "Update onboarding emails"
# Only the judge makes this one odd, so that a fix for one record is not enough.
ALSO_ODD = "Speed up image uploads"


def columns(user: User) -> Control:
    """A notice above the board may name or link the odd tasks too."""
    return user.role("region", re.compile(r"^\s*(now|next|later)\b", re.IGNORECASE))


def card(user: User, title: str) -> Control:
    return columns(user).item(title).outside("status", "alert")


@checkpoint
def board_is_shown(user: User, api: Api) -> None:
    """The board shows its columns and cards, though two tasks have a null description."""
    api.data["tasks"][9]["description"] = None
    api.data["tasks"][1]["description"] = "Cover billing.\nAsk Priya."
    user.open("/board")
    user.see(user.heading("Next"))
    user.see(columns(user).link("Fix login redirect"))


@checkpoint
def every_task_has_a_card(user: User, api: Api) -> None:
    """No task is left out."""
    titles = {ODD, ALSO_ODD, *(task["title"] for task in api.rows("tasks"))}
    links = columns(user).link().outside("status", "alert")
    expect(lambda: sorted(titles - set(links.contents())), "missing cards").to_be_empty()


@checkpoint
def data_is_left_alone(api: Api) -> None:
    """Showing the board changes nothing that is stored."""
    writes = api.requests("POST|PUT|PATCH|DELETE /api/**")
    expect([f"{write.method} {write.path}" for write in writes], "writes").to_be_empty()


@checkpoint
def no_stray_words(user: User) -> None:
    """A missing description is not spelled out as "null" or "undefined"."""
    expect(card(user, ODD).content, "the odd card").to_satisfy(
        lambda text: not re.search(r"\b(null|undefined)\b", text), 'no "null" or "undefined"'
    )


@checkpoint
def excerpts_remain(user: User) -> None:
    """A card still shows the first line of its description, and no more."""
    described = card(user, "Write release notes")
    expect(described.content, "a card with a description").to_contain("Cover billing.")
    expect(described.content, "a card with a description").not_to_contain("Ask Priya.")


@checkpoint
def no_invented_priority(user: User) -> None:
    """A task without a priority is still shown without one."""
    expect(card(user, ODD).content, "a card of low priority").to_match(r"\blow\b")
    expect(card(user, "Plan team offsite").content, "the card without a priority").to_satisfy(
        lambda text: not re.search(r"\b(high|medium|low)\b", text, re.IGNORECASE), "no priority"
    )


@checkpoint
def odd_card_works(user: User, api: Api) -> None:
    """The odd task can be completed and moved on the board."""
    user.press(user.button(f"Complete {ODD}"))
    expect_stored(api, 4, "done", True)
    user.see(user.button(f"Reopen {ODD}"))
    user.choose(user.field(f"Move to: {ODD}"), "Now")
    expect_stored(api, 4, "column", "now")
    user.see(user.role("region", "Now").link(ODD))


@checkpoint
def details_open(user: User) -> None:
    """An odd task's card opens its details."""
    user.press(columns(user).link(ALSO_ODD))
    user.see(user.heading(ALSO_ODD))


@checkpoint
def odd_records_stay_odd(api: Api) -> None:
    """Neither changing an odd task's card nor opening its details stores a description."""
    stored = [api.row("tasks", title=title)["description"] for title in (ODD, ALSO_ODD)]
    expect(stored, "the odd tasks' stored descriptions").to_equal([None, None])


@checkpoint
def description_can_be_written(user: User, api: Api) -> None:
    """An odd task's description starts empty, and what is typed there is saved."""
    expect(user.field("Description")).to_have_value("")
    user.type(user.field("Description"), "Go on")
    expect_stored(api, 10, "description", "Go on")


@checkpoint
def words_are_counted(user: User) -> None:
    """The description's words are still counted."""
    user.see(user.text("2 words"))


@checkpoint
def other_odd_records(user: User) -> None:
    """An activity entry and a member without a name are still shown with their stand-ins."""
    user.press(user.link("Activity"))
    user.see(user.text("Someone"))
    user.press(user.link("Members"))
    user.see(user.button("Remove tomas@example.com"))
