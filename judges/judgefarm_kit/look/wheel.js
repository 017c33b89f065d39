// Where to turn the wheel, and how far.

/** The pane that a turn of the wheel at this point scrolls, if any. */
function scrolledBy(point, dx, dy) {
  const hit = elementAt(point);
  if (!hit || hit.localName === "iframe") return undefined;
  const moves = ({ x, y }) =>
    (dx && (dx > 0 ? x.forth : x.back) >= 1) || (dy && (dy > 0 ? y.forth : y.back) >= 1);
  // The wheel over a fixed bar scrolls the page behind it.
  const chain = [...(hit === root() ? [] : [pane(hit)]), ...panesAround(hit), pane(root())];
  return chain.find(moves)?.element;
}

/** A point where the wheel scrolls this pane, and no other, in the given direction. */
function wheelPoint(target, dx, dy) {
  const view = [target, ...panesAround(target.element)].map((p) => p.box).reduce(overlap);
  if (area(view) === 0) return undefined;
  const fractions = [0.5, 0.25, 0.75, 0.02, 0.98];
  return fractions
    .flatMap((x) => fractions.map((y) => [x, y]))
    .map(([x, y]) => ({
      x: view.left + x * (view.right - view.left),
      y: view.top + y * (view.bottom - view.top),
    }))
    .find((point) => scrolledBy(point, dx, dy) === target.element);
}

/** The next turn of the wheel that brings an element towards `align` of its panes. */
function nextTurn(element, { at, align }) {
  const box = boxOf(element);
  let x = box.left + (at?.[0] ?? box.width / 2);
  let y = box.top + (at?.[1] ?? box.height / 2);
  for (const each of panesAround(element)) {
    const { left, right, top, bottom } = each.box;
    const limit = (wish, axis) => Math.trunc(Math.max(-axis.back, Math.min(wish, axis.forth)));
    const dx = limit(x - (left + align * (right - left)), each.x);
    const dy = limit(y - (top + align * (bottom - top)), each.y);
    for (const turn of [{ dx: 0, dy }, { dx, dy: 0 }]) {
      const point = Math.abs(turn.dx + turn.dy) > 1 && wheelPoint(each, turn.dx, turn.dy);
      if (point) return { ...point, ...turn };
    }
    if (each.x.clips) x = Math.max(left, Math.min(x, right));
    if (each.y.clips) y = Math.max(top, Math.min(y, bottom));
  }
  return undefined;
}

/** What tells whether a turn of the wheel has moved a list: its position, its height and its text. */
function scrollStateAt(point, direction) {
  const hit = elementAt(point) ?? root();
  const scroller = scrolledBy(point, 0, direction);
  const { element, box } = scroller ? pane(scroller) : panesOfText(hit).find((each) => each.box.bottom - each.box.top > 50) ?? pane(root());
  return [element.scrollTop, box.bottom - box.top, element.textContent];
}
