"""How far a control stands out on the screen, whichever styles paint it."""

from judgefarm_kit.controls import Control
from judgefarm_kit.pointer import Point
from judgefarm_kit.tabs import Tab

# The boxes of its lines of text, or else its own.
AREAS = """element => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), lines = [];
  while (walker.nextNode()) {
    const node = walker.currentNode, range = new Range();
    range.selectNode(node);
    if (node.data.trim() && __judgefarm.isShown(node.parentElement)) {
      lines.push(...range.getClientRects());
    }
  }
  const boxes = lines.length ? lines : [element.getBoundingClientRect()];
  return boxes.map((box) => [box.x, box.y, box.width, box.height]);
}"""
# For each group of areas in a screenshot, the ratio of its lightest pixel to its darkest.
CONTRASTS = """async ([png, groups, [right, down]]) => {
  const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
  const image = await createImageBitmap(new Blob([bytes]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const linear = (c) => (c <= 10 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4);
  const light = Array.from({ length: 256 }, (_, c) => linear(c));
  return groups.map((areas) => {
    let darkest = 1, lightest = 0;
    for (const [x, y, width, height] of areas) {
      // Pixels on the edge may belong to a neighbour.
      const [left, top] = [Math.ceil(x + right) + 1, Math.ceil(y + down) + 1];
      const size = [width, height].map((length) => Math.max(1, length - 3));
      const { data } = canvas.getImageData(left, top, ...size);
      for (let i = 0; i < data.length; i += 4) {
        if (!data[i + 3]) continue;
        const luminance =
          0.2126 * light[data[i]] + 0.7152 * light[data[i + 1]] + 0.0722 * light[data[i + 2]];
        darkest = Math.min(darkest, luminance);
        lightest = Math.max(lightest, luminance);
      }
    }
    return Math.max(1, (lightest + 0.05) / (darkest + 0.05));
  });
}"""


def screenshot(tab: Tab) -> str:
    """The window as a PNG, in base 64."""
    return str(tab.cdp.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"])


def painted_contrast(tab: Tab, control: Control, corner: Point) -> float:
    """`corner` is where the control's document begins in the window."""
    areas = control.read(AREAS)
    (contrast,) = tab.page.evaluate(CONTRASTS, [screenshot(tab), [areas], list(corner)])
    return round(float(contrast), 1)
