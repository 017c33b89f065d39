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
CONTRAST = """async ([png, areas, [right, down]]) => {
  const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
  const image = await createImageBitmap(new Blob([bytes]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const linear = (c) => (c <= 10 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4);
  let darkest = 1, lightest = 0;
  for (const [x, y, width, height] of areas) {
    // Pixels on the edge may belong to a neighbour.
    const [left, top] = [Math.ceil(x + right) + 1, Math.ceil(y + down) + 1];
    const size = [width, height].map((length) => Math.max(1, length - 3));
    const { data } = canvas.getImageData(left, top, ...size);
    for (let i = 0; i < data.length; i += 4) {
      if (!data[i + 3]) continue;
      const [r, g, b] = [...data.subarray(i, i + 3)].map(linear);
      const luminance = 0.2126 * r + 0.7152 * g + 0.0722 * b;
      [darkest, lightest] = [Math.min(darkest, luminance), Math.max(lightest, luminance)];
    }
  }
  return Math.max(1, (lightest + 0.05) / (darkest + 0.05));
}"""


def painted_contrast(tab: Tab, control: Control, corner: Point) -> float:
    """`corner` is where the control's document begins in the window."""
    areas = control.read(AREAS)
    png = tab.cdp.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"]
    return round(float(tab.page.evaluate(CONTRAST, [png, areas, list(corner)])), 1)
