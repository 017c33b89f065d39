from judgefarm_kit import Api, User, checkpoint, expect

from .board import (
    IS_ON_TOP,
    SCROLLS_WITH,
    SIZES,
    card,
    column_name,
    delete_button,
    expect_at_top,
    expect_focus_clear,
    expect_focus_in_view,
    exposure_above_heading,
    exposure_at_heading,
    scroll,
    scroll_behind_heading,
    scroll_buttons_to_heading,
    scroll_to_last_cards,
    title,
)
from .helpers.sample import keep_first_tasks
from .helpers.stored import expect_stored
from .helpers.windows import DESKTOP, PHONE, SHORT


@checkpoint
def first_cards_clear(user: User, api: Api) -> None:
    """Before any scrolling, all of each column's first card is in view."""
    places = [(column, index) for column, size in SIZES.items() for index in range(size)]
    keep_first_tasks(api, len(places))
    for task, (column, index) in zip(api.data["tasks"], places, strict=True):
        task.update(title=title(column, index + 1), column=column.lower(), position=index)
        task.update(description="", done=False, status="todo")
    user.open("/board")
    for column in SIZES:
        user.see(card(user, column, 1), whole=True, scroll=False)


@checkpoint
def headings_stay(user: User) -> None:
    """The headings of long columns and their counts stay at the top while the cards scroll."""
    for column in ("Now", "Next"):
        scroll(user, column, 200)
    expect_at_top(user, "Now", "Next")


@checkpoint
def last_cards_in_reach(user: User) -> None:
    """All of a long column's last card can be scrolled into view."""
    scroll_to_last_cards(user)


@checkpoint
def headings_stay_to_the_end(user: User) -> None:
    """At the end of the longest column, all headings are at the top, a short column's too."""
    expect_at_top(user, *SIZES)


@checkpoint
def cards_work(user: User, api: Api) -> None:
    """On a scrolled board, a card's button completes it and a click on its margin opens it."""
    last = title("Now", SIZES["Now"])
    user.press(user.button(f"Complete {last}"))
    expect_stored(api, last, "done", True)
    user.press(user.item(last), at=(6, 40))
    expect(user.path, "the address").to_equal(f"/tasks/{api.row('tasks', title=last)['id']}")
    user.press(user.link("Board"))


@checkpoint
def nothing_over_heading(user: User) -> None:
    """No part of a passing card lies over the heading or takes its clicks."""
    scroll_behind_heading(user, "Now", 3)
    expect(exposure_at_heading(user, "Now", 3), "the card at the heading").not_to_contain("on top")


@checkpoint
def nothing_through_heading(user: User) -> None:
    """A passing card does not show through the heading."""
    expect(exposure_at_heading(user, "Now", 3), "signs of the card at the heading").to_be_empty()


@checkpoint
def nothing_above_heading(user: User) -> None:
    """A card that has passed the heading does not come out above it."""
    expect(exposure_above_heading(user, "Now", 3), "signs of the card above it").to_be_empty()


@checkpoint
def focus_in_view(user: User) -> None:
    """Shift+Tab never leaves the focus under a heading."""
    expect_focus_in_view(user, "Now", 3)


@checkpoint
def focus_in_view_going_forward(user: User) -> None:
    """Tab does not leave the focus on a control that was scrolled behind the heading."""
    user.keys(*["Tab"] * 3)
    scroll_buttons_to_heading(user, "Now", 3)
    user.keys("Tab")
    expect_focus_clear(user, "Now", delete_button(user, "Now", 3))


@checkpoint
def short_window(user: User) -> None:
    """In a short window, the last cards are in reach and the headings stay."""
    user.resize(*SHORT)
    scroll_to_last_cards(user)
    expect_at_top(user, *SIZES)


@checkpoint
def stacked_on_a_phone(user: User) -> None:
    """On a phone the columns are stacked and scroll as one, with the current heading at the top."""
    user.resize(*PHONE)
    as_one = title("Next", 1) in card(user, "Now", 1).read(SCROLLS_WITH)
    expect(as_one, "the columns scroll as one page").to_be_true()
    user.reach(card(user, "Later", SIZES["Later"]), whole=True)
    user.reach(card(user, "Now", 1), whole=True)
    for column in ("Now", "Next"):
        user.reach(card(user, column, 9), whole=True)
        expect_at_top(user, column)
    gap = card(user, "Next", 1).box().top - card(user, "Now", SIZES["Now"]).box().bottom
    expect(round(gap), "pixels from the last card of Now down to the first of Next").to_satisfy(
        lambda pixels: pixels >= 0, "0 or more"
    )


@checkpoint
def cards_hidden_on_a_phone(user: User) -> None:
    """On a phone too, nothing of a passing card shows at the heading or above it."""
    scroll_behind_heading(user, "Next", 4)
    signs = exposure_at_heading(user, "Next", 4) + exposure_above_heading(user, "Next", 4)
    expect(signs, "signs of the card at or above the heading").to_be_empty()


@checkpoint
def focus_in_view_on_a_phone(user: User) -> None:
    """On a phone too, Shift+Tab never leaves the focus under a heading."""
    expect_focus_in_view(user, "Next", 4)


@checkpoint
def overlays_cover_headings(user: User) -> None:
    """A dialog and the menu still lie over the headings."""
    heading = user.heading(column_name("Next"))
    for opener in ("New task", "Open menu"):
        user.press(user.button(opener))
        # Behind a modal dialog the heading may be withheld from the accessibility tree.
        on_top = heading.shown() and heading.read(IS_ON_TOP)
        expect(on_top, f'a heading is on top after "{opener}"').to_be_false()
        user.keys("Escape")


@checkpoint
def other_pages_scroll(user: User) -> None:
    """The members page still scrolls to its end."""
    user.resize(*DESKTOP)
    user.press(user.link("Members"))
    user.reach(user.button("Remove Tess Eze"), whole=True)
