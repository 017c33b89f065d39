"""How far a control stands out on the screen, whichever styles paint it."""

import base64
import json
from collections.abc import Sequence

from judgefarm_kit.browser.tab import FRAMES_TO_REACH_COMPOSITOR, Tab

Area = Sequence[float]
"""Left, top, width and height."""

# WCAG's least contrast for body text.
FAINT = 4.5
# The boxes of its lines of text, or else its own.
AREAS = """element => {
  const texts = nodesIn(element).filter((node) => isText(node) && node.data.trim());
  const lines = texts.filter((text) => isShown(parentOf(text))).flatMap(linesOf);
  const boxes = lines.length ? lines : [element.getBoundingClientRect()];
  return boxes.map((box) => [box.x, box.y, box.width, box.height]);
}"""
# For each group of areas in a screenshot, the ratio of its lightest pixel to its darkest.
CONTRASTS = """async (png, groups) => {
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
      const [left, top] = [Math.ceil(x) + 1, Math.ceil(y) + 1];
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


def painted_contrasts(tab: Tab, groups: Sequence[Sequence[Area]]) -> list[float]:
    """Returns the painted contrast ratio of each group of areas in the window.

    A screenshot may still show the page as it was before it scrolled. So where an area seems
    faint, a second one is taken some frames later, and that one counts.
    """
    if min(contrasts := _measure(tab, groups), default=FAINT) >= FAINT:
        return contrasts
    for _ in range(FRAMES_TO_REACH_COMPOSITOR):
        tab.call("frame")
    return _measure(tab, groups)


def _measure(tab: Tab, groups: Sequence[Sequence[Area]]) -> list[float]:
    png = base64.b64encode(tab.screenshot() or b"").decode()
    return list(tab.look(f"({CONTRASTS})({json.dumps(png)}, {json.dumps(groups)})"))
