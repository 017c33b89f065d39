"""Whether words can be read in full."""

from judgefarm_kit import Control, expect

# Returns the letters of some words that the boxes around them cut off.
CUT_OFF = """(element, words) => {
  const letters = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    for (const { 0: letter, index } of node.data.matchAll(/\\S/g)) {
      letters.push({ letter, node, index });
    }
  }
  const isCut = ({ node, index }) => {
    const range = new Range();
    range.setStart(node, index);
    range.setEnd(node, index + 1);
    const { left, right, top, bottom, height } = range.getBoundingClientRect();
    let position = "static";
    for (let e = node.parentElement; e && position !== "fixed"; e = e.parentElement) {
      const style = getComputedStyle(e), box = e.getBoundingClientRect();
      if (position === "absolute" && style.position === "static") continue;
      position = style.position;
      if (["inline", "contents"].includes(style.display)) continue;
      const across = Math.max(box.left - left, right - box.right) > 1;
      const down = Math.max(box.top - top, bottom - box.bottom) > height / 4;
      if (across && style.overflowX !== "visible") return true;
      if (down && style.overflowY !== "visible") return true;
    }
    return false;
  };
  const spell = (some) => some.map((each) => each.letter).join("");
  const wanted = words.replaceAll(" ", "").toLowerCase();
  const start = spell(letters).toLowerCase().indexOf(wanted);
  return start < 0 ? "" : spell(letters.slice(start, start + wanted.length).filter(isCut));
}"""


def expect_uncut(control: Control, words: str) -> None:
    what = f'the letters of "{words}" that are cut off'
    expect(control.read(CUT_OFF, words), what).to_be_empty()
