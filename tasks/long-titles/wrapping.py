"""Measuring whether a title wraps inside the element that holds it."""

from judgefarm_kit import Box, Control, User, expect

from .helpers.overflow import sideways_scrolling

SLACK = 2
LINES = """e => {
  const range = new Range();
  range.selectNodeContents(e);
  return [...range.getClientRects()].filter(r => r.width).map(r => [r.x, r.y, r.width, r.height]);
}"""
# Above or below a pane that scrolls, text is only out of view.
PIXELS_CUT_OFF = """e => {
  const range = new Range();
  range.selectNodeContents(e);
  const text = range.getBoundingClientRect(), cuts = [0, -text.left, text.right - innerWidth];
  for (let node = e, scrolls = false; node !== document.body; node = node.parentElement) {
    const { overflowX, overflowY, display } = getComputedStyle(node);
    const box = node.getBoundingClientRect();
    if (/^(inline|contents)$/.test(display)) continue;
    scrolls ||= /auto|scroll/.test(overflowY);
    if (overflowX !== "visible") cuts.push(box.left - text.left, text.right - box.right);
    if (overflowY !== "visible" && !scrolls) cuts.push(text.bottom - box.bottom);
  }
  return Math.round(Math.max(...cuts));
}"""
BROKEN_WORDS = """e => {
  const walker = document.createTreeWalker(e, NodeFilter.SHOW_TEXT), range = new Range();
  const broken = [];
  for (let node; (node = walker.nextNode()); ) {
    for (const word of node.data.matchAll(/\\w+/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const tops = [...range.getClientRects()].filter(r => r.width).map(r => r.top);
      if (new Set(tops).size > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


def sticks_out(inner: Box, outer: Box) -> int:
    sideways = max(outer.left - inner.left, inner.right - outer.right)
    return round(max(0, sideways, outer.top - inner.top, inner.bottom - outer.bottom))


def overlap(a: Box, b: Box) -> int:
    across = min(a.right, b.right) - max(a.left, b.left)
    return round(max(0, min(across, min(a.bottom, b.bottom) - max(a.top, b.top))))


def expect_no_pixels(pixels: int, what: str) -> None:
    expect(pixels, f"pixels {what}").to_satisfy(lambda _: pixels <= SLACK, "none")


def expect_wrapped(user: User, place: str, holder: Control, title: str, *others: Control) -> None:
    """All of the title shows inside its holder, clear of the others, which are inside it too."""
    text = holder.text(title)
    user.see(text)
    frame, lines = holder.box(), [Box(*line) for line in text.read(LINES)]
    expect_no_pixels(
        max((sticks_out(line, frame) for line in lines), default=0), f"of title outside {place}"
    )
    expect_no_pixels(text.read(PIXELS_CUT_OFF), f"of title cut off in {place}")
    for other in others:
        box = other.box()
        expect_no_pixels(sticks_out(box, frame), f"outside {place}, of {other}")
        expect_no_pixels(
            max((overlap(line, box) for line in lines), default=0), f"of title over {other}"
        )
    for other in others:
        user.see(other, whole=True)
    sideways = sideways_scrolling(user)
    expect_no_pixels(sideways, f"of sideways scrolling around {place}")
