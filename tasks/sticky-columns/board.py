"""Scrolling the board's columns, and measuring cards and the focus against their headings."""

import re

from judgefarm_kit import Control, User, expect

SIZES = {"Now": 13, "Next": 11, "Later": 2}
FAR = 20_000
# A heading's text starts 82 px down the window before anything is scrolled.
LOWEST_HEADING = 120
# The page's header is 56 px high, and a few more are left to a heading's rounded corners.
BELOW_PAGE_HEADER = 59
# How a card appears between two heights: "on top", "showing through", or neither.
EXPOSURE = """(card, [top, bottom]) => {
  const alpha = colour => Number(colour.match(/(?:^rgba.*,|\\/)\\s*([\\d.]+)\\)$/)?.[1] ?? 1);
  const solid = style => alpha(style.backgroundColor) >= 0.9 || style.backgroundImage !== "none";
  const hides = e => [null, "::before", "::after"].some(part => solid(getComputedStyle(e, part)));
  const { left, right } = card.getBoundingClientRect(), found = new Set();
  // A point within a pixel of the edge may hit what lies beyond it.
  for (let y = top; y <= bottom - 1; y += 6) {
    for (let x = left + 6; x < right - 6; x += 16) {
      const stack = document.elementsFromPoint(x, y);
      const depth = stack.findIndex(e => card.contains(e));
      if (depth === 0) found.add("on top");
      if (depth > 0 && !stack.slice(0, depth).some(hides)) found.add("showing through");
    }
  }
  return [...found];
}"""
# The text of the nearest pane that scrolls the card.
SCROLLS_WITH = """card => {
  const scrolls = e => /auto|scroll/.test(getComputedStyle(e).overflowY)
    && e.scrollHeight > e.clientHeight + 1;
  let pane = card.parentElement;
  while (pane !== document.body && !scrolls(pane)) pane = pane.parentElement;
  return pane.textContent;
}"""
IS_ON_TOP = """e => {
  const { x, y, width, height } = e.getBoundingClientRect();
  return e.contains(document.elementFromPoint(x + Math.min(width / 2, 12), y + height / 2));
}"""


def title(column: str, number: int) -> str:
    return f"{column} card {number:02}"


def card(user: User, column: str, number: int) -> Control:
    return user.item(title(column, number))


def delete_button(user: User, column: str, number: int) -> Control:
    return user.button(f"Delete {title(column, number)}")


def column_name(column: str) -> re.Pattern[str]:
    """The name may go on with the count."""
    return re.compile(rf"^\s*{column}(?![a-z])", re.IGNORECASE)


def scroll(user: User, column: str, pixels: float) -> None:
    user.wheel(round(pixels), over=user.role("region", column_name(column)))


def task_count(user: User, tasks: int) -> Control:
    return user.text(re.compile(rf"(^|\D){tasks} tasks"))


def expect_at_top(user: User, *columns: str) -> None:
    for column in columns:
        heading = user.heading(column_name(column))
        user.see(heading, whole=True, scroll=False)
        user.see(task_count(user, SIZES[column]), whole=True, scroll=False)
        expect(round(heading.box().top), f"pixels above the heading {column}").to_satisfy(
            lambda top: top <= LOWEST_HEADING, f"at most {LOWEST_HEADING}"
        )


def scroll_to_last_cards(user: User) -> None:
    for column in ("Next", "Now"):
        scroll(user, column, FAR)
        user.reach(card(user, column, SIZES[column]), whole=True)


def scroll_behind_heading(user: User, column: str, number: int) -> None:
    """Bring a card's buttons level with the heading, with the focus on the card after it."""
    user.press(delete_button(user, column, number + 1))
    user.press(user.dialog().button("Cancel"))
    user.keys("Shift+Tab", "Shift+Tab", "Shift+Tab")
    scroll_buttons_to_heading(user, column, number)


def scroll_buttons_to_heading(user: User, column: str, number: int) -> None:
    # The heading itself may travel a little before it sticks.
    for _ in range(3):
        button = delete_button(user, column, number).box()
        heading = user.heading(column_name(column)).box()
        distance = (button.top + button.bottom - heading.top - heading.bottom) / 2
        if abs(distance) <= 2:
            return
        scroll(user, column, distance)
    expect(round(distance), "pixels from the buttons to the heading").to_satisfy(
        lambda left: abs(left) <= 40, "the card scrolls up to the heading"
    )


def exposure_at_heading(user: User, column: str, number: int) -> list[str]:
    box = user.heading(column_name(column)).box()
    return list(card(user, column, number).read(EXPOSURE, [box.top, box.bottom]))


def exposure_above_heading(user: User, column: str, number: int) -> list[str]:
    top = user.heading(column_name(column)).box().top
    return list(card(user, column, number).read(EXPOSURE, [BELOW_PAGE_HEADER, top]))


def expect_focus_clear(user: User, column: str, control: Control) -> None:
    expect(control).to_be_focused()
    user.see(control, whole=True, scroll=False)
    # Seeing is not enough where a pseudo-element draws the heading's background.
    heading = user.heading(column_name(column))
    expect(
        lambda: round(heading.box().bottom - control.box().top),
        f"pixels of {control} under the heading",
    ).to_satisfy(lambda pixels: pixels <= 2, "at most 2")


def expect_focus_in_view(user: User, column: str, number: int) -> None:
    """Go backwards through the card that is behind the heading, and on to the one before."""
    for keys, control in (
        (1, delete_button(user, column, number)),
        (3, user.link(title(column, number))),
        (1, delete_button(user, column, number - 1)),
    ):
        user.keys(*["Shift+Tab"] * keys)
        expect_focus_clear(user, column, control)
