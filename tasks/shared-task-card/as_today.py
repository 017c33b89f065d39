"""How rows and cards look before the change: text styles and order, but not to the pixel."""

from dataclasses import dataclass
from itertools import pairwise

from judgefarm_kit import Control, expect

INK, MUTED = "rgb(24, 29, 48)", "rgb(91, 100, 120)"
CHECK_MARK = "m5 12 5 5 9-10"
LEAST_GAP, LEAST_INSET, MOST_INSET = 3, 6, 24
# Any element from the title's parent up to the list item may be the one that draws the card.
SURFACE = """title => {
  const found = new Set();
  for (let e = title.parentElement; e && !e.matches("ul, ol, section"); e = e.parentElement) {
    const style = getComputedStyle(e);
    if (style.backgroundColor === "rgb(255, 255, 255)") found.add("background");
    if (parseFloat(style.borderLeftWidth)) found.add("border");
    if (parseFloat(style.borderTopLeftRadius)) found.add("corners");
    if (style.boxShadow !== "none") found.add("shadow");
  }
  return [...found].sort();
}"""
IS_CUT_SHORT = """text => [text, text.parentElement].map(e => getComputedStyle(e)).some(style =>
  style.overflowX !== "visible" && (style.webkitLineClamp === "1"
    || style.textOverflow === "ellipsis" && style.textWrapMode === "nowrap"))"""


@dataclass(frozen=True)
class TextStyle:
    colour: str
    size: float
    weight: int = 400
    line: str = "none"

    def expect_in(self, text: Control) -> None:
        found = TextStyle(
            text.style("color"),
            float(text.style("font-size").removesuffix("px")),
            int(text.style("font-weight")),
            text.style("text-decoration-line"),
        )
        expect(found, f"the style of {text}").to_satisfy(self._is_like, f"about {self}")

    def _is_like(self, other: "TextStyle") -> bool:
        near = abs(self.size - other.size) < 1 and abs(self.weight - other.weight) <= 50
        return near and (self.colour, self.line) == (other.colour, other.line)


def expect_side_by_side(*parts: Control) -> None:
    for left, right in pairwise(parts):
        expect(round(right.box().left - left.box().right), f"from {left} to {right}").to_satisfy(
            lambda pixels: pixels >= LEAST_GAP, f"at least {LEAST_GAP} px to the right"
        )


def expect_at_both_ends(card: Control, first: Control, last: Control) -> None:
    """The creator's name may go anywhere, and so may take either end of its line."""
    box, creator, end = card.box(), card.text("Added by").box(), last.box()
    shares_the_line = creator.top < end.top + end.height / 2 < creator.bottom
    most = box.width if shares_the_line else MOST_INSET
    insets = round(first.box().left - box.left), round(box.right - end.right)
    expect(insets, f"the room before {first} and after {last}").to_satisfy(
        lambda both: all(LEAST_INSET <= each <= most for each in both),
        f"{LEAST_INSET} to {most:.0f} px each",
    )
