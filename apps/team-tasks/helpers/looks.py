"""Checks that any design must pass: text can be read, and a menu hides what it covers."""

from judgefarm_kit import Control, User, expect

# Far below any rule for good contrast, which a ticket would have to ask for.
LEAST_CONTRAST = 1.5
TEXT_UNDERNEATH = r"""element => {
  const own = element.getBoundingClientRect(), found = new Set();
  const alpha = (colour) => parseFloat(colour.match(/(?:\/|^rgba\(.*,) *([\d.]+)\)$/)?.[1] ?? 1);
  const hides = (e) => [null, "::before", "::after"].some((part) => {
    const style = getComputedStyle(e, part);
    const fancy = style.backgroundImage !== "none" || style.backdropFilter !== "none";
    return fancy || alpha(style.backgroundColor) >= 0.7;
  });
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, range = new Range();
    if (!node.data.trim() || element.contains(node)) continue;
    range.selectNode(node);
    for (const box of range.getClientRects()) {
      const [left, right] = [Math.max(box.left, own.left), Math.min(box.right, own.right)];
      const [top, bottom] = [Math.max(box.top, own.top), Math.min(box.bottom, own.bottom)];
      if (right - left < 8 || bottom - top < 8) continue;
      const stack = document.elementsFromPoint((left + right) / 2, (top + bottom) / 2);
      const above = stack.slice(0, Math.max(0, stack.indexOf(node.parentElement)));
      if (above.includes(element) && !above.some(hides)) found.add(node.data.trim());
    }
  }
  return [...found];
}"""
STYLES = """root => [root, ...root.querySelectorAll("*")]
  .flatMap(e => [null, "::before", "::after"].map(part => getComputedStyle(e, part)))
  .map(style => [...style].map(name => style.getPropertyValue(name))).join()"""


def expect_legible(user: User, control: Control) -> None:
    """Fails text in the colour of its background, and a button with nothing on it."""
    expect(user.contrast(control), f"the contrast of {control}").to_satisfy(
        lambda ratio: ratio >= LEAST_CONTRAST, f"at least {LEAST_CONTRAST}, so that it can be seen"
    )


def expect_opaque(controls: Control) -> None:
    """Fails a menu or the like without a background, through which the page's text shows."""
    texts = {text for each in controls.all() for text in each.read(TEXT_UNDERNEATH)}
    expect(sorted(texts), f"text that shows through {controls}").to_be_empty()


def styles(control: Control) -> str:
    """Returns all computed styles within the control, to tell whether its look has changed."""
    return str(control.read(STYLES))
