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

/** The compositor scrolls in its own time, so the scroll that a turn will cause counts as work. */
function expectScroll(point, dx, dy) {
  const element = scrolledBy(point, dx, dy);
  if (!element) return;
  // The page may still keep the turn from that pane, as `overscroll-behavior` does.
  const end = begin(2 * PATIENCE_MS);
  (element === root() ? document : element).addEventListener("scroll", end, { once: true });
  const unlessPrevented = (event) => hop().then(() => event.defaultPrevented && end());
  addEventListener("wheel", unlessPrevented, { once: true, capture: true, passive: true });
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
