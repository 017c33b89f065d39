// What a person can see and reach. Nothing here scrolls, focuses or clicks.

const FAINT = 0.1;
const OPAQUE = 0.85;
const EDGE = 2.5;
const SMALLEST_WINDOW = 24;
const PSEUDOS = ["::before", "::after"];
const SAMPLES = [0.5, 0.3, 0.7, 0.1, 0.9].flatMap((x) => [0.5, 0.2, 0.8].map((y) => [x, y]));

const css = (element, pseudo) => getComputedStyle(element, pseudo);
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;

function* lineage(element) {
  for (let node = element; node; node = parentOf(node)) yield node;
}

const within = (node, ancestor) => lineage(node).some((each) => each === ancestor);
const opacity = (element) => lineage(element).reduce((all, each) => all * css(each).opacity, 1);
const area = (box) => Math.max(0, box.right - box.left) * Math.max(0, box.bottom - box.top);
const overlap = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});
const holds = (box, { x, y }) => x >= box.left && x < box.right && y >= box.top && y < box.bottom;

/** The box to aim at: for text that wraps, its largest line. */
function boxOf(element) {
  let boxes = [...element.getClientRects()];
  if (css(element).display === "contents") {
    const range = new Range();
    range.selectNodeContents(element);
    boxes = [...range.getClientRects()];
  }
  return boxes.sort((a, b) => area(b) - area(a))[0] ?? new DOMRect();
}

function describe(element) {
  if (!element) return "nothing";
  const role = element.getAttribute("role") ?? element.localName;
  const classes = [...element.classList].slice(0, 2).map((name) => `.${name}`);
  const words = (element.ariaLabel ?? element.innerText ?? "").trim().replace(/\s+/g, " ");
  return `<${role}${classes.join("")}>` + (words ? ` "${words.slice(0, 40)}"` : "");
}

const root = () => document.scrollingElement ?? document.documentElement;
const htmlOverflows = () => css(document.documentElement).overflow === "visible";

const measured = new Map();

/** The window of a box or of the viewport: where it shows content, and how it may scroll. */
function pane(element) {
  // One look measures the same few panes many times, and nothing moves until it has ended.
  if (!measured.size) Promise.resolve().then(() => measured.clear());
  if (!measured.has(element)) measured.set(element, measure(element));
  return measured.get(element);
}

function measure(element) {
  const isViewport = element === root();
  const style = css(isViewport && htmlOverflows() ? (document.body ?? element) : element);
  const outer = element.getBoundingClientRect();
  const left = isViewport ? 0 : outer.left + element.clientLeft;
  const top = isViewport ? 0 : outer.top + element.clientTop;
  const axis = (overflow, at, room, reversed) => {
    const scrolls = /auto|scroll/.test(overflow) || (isViewport && overflow === "visible");
    const back = at < 0 || reversed ? at + room : at;
    return {
      clips: isViewport || overflow !== "visible" || /paint|strict|content/.test(style.contain),
      back: scrolls ? back : 0,
      forth: scrolls ? room - back : 0,
    };
  };
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = element;
  const flow = style.display.includes("flex") && !isViewport ? style.flexDirection : "";
  return {
    element,
    box: { left, top, right: left + clientWidth, bottom: top + clientHeight },
    x: axis(style.overflowX, scrollLeft, scrollWidth - clientWidth, style.direction === "rtl"),
    y: axis(style.overflowY, scrollTop, scrollHeight - clientHeight, flow === "column-reverse"),
  };
}

const holdsFixed = (style) =>
  ["transform", "translate", "scale", "filter", "backdropFilter"].some((p) => style[p] !== "none") ||
  /paint|layout|strict|content/.test(style.contain) ||
  /transform|filter/.test(style.willChange);

/** The panes that clip or scroll an element, innermost first; the viewport is the last. */
function panesAround(element) {
  const panes = [];
  let position = css(element).position;
  for (const node of lineage(element)) {
    if (node === document.documentElement) break;
    const style = css(node);
    const contains =
      holdsFixed(style) ||
      (position !== "fixed" && (position !== "absolute" || style.position !== "static"));
    if (node !== element && contains) {
      position = style.position;
      const boxed = !/^(inline|contents)$/.test(style.display);
      const clips = style.overflow !== "visible" || style.contain !== "none";
      if (boxed && clips && !(node === document.body && htmlOverflows())) panes.push(pane(node));
    }
    if (node.matches(":modal, :popover-open")) break;
  }
  const viewport = pane(root());
  const still = { clips: true, back: 0, forth: 0 };
  return [...panes, position === "fixed" ? { ...viewport, x: still, y: still } : viewport];
}

function clipOf({ box, x, y }) {
  return {
    left: x.clips ? box.left : -Infinity,
    right: x.clips ? box.right : Infinity,
    top: y.clips ? box.top : -Infinity,
    bottom: y.clips ? box.bottom : Infinity,
  };
}

function isRendered(element) {
  const { width, height } = boxOf(element);
  const displayed =
    css(element).display === "contents" || element.checkVisibility({ visibilityProperty: true });
  return displayed && width > 1 && height > 1;
}

/** A transparent native input laid over its styled stand-in is used like a visible one. */
const hasStandIn = (element) =>
  element.matches("input:is([type=checkbox], [type=radio], [type=file]), select") &&
  opacity(parentOf(element)) > FAINT &&
  [...(element.labels ?? []), ...parentOf(element).children].some(
    (other) =>
      other !== element &&
      opacity(other) > FAINT &&
      area(overlap(boxOf(other), boxOf(element))) > 0,
  );

const isFaint = (element) => opacity(element) <= FAINT && !hasStandIn(element);

/** An element, then the labels through which a person can work it. */
const handlesOf = (element) => [element, ...(element.labels ?? [])].filter(isRendered);

/** Whether it is on the page for a person: in view now, or after scrolling. */
function isShown(element) {
  const isToggle = element.matches("input:is([type=checkbox], [type=radio], [type=file])");
  return (isToggle ? handlesOf(element) : [element].filter(isRendered)).some(isVisible);
}

function isVisible(element) {
  if (isFaint(element)) return false;
  let span = boxOf(element);
  for (const each of panesAround(element)) {
    const { left, right, top, bottom } = span;
    span = overlap(clipOf(each), {
      left: left - each.x.forth,
      right: right + each.x.back,
      top: top - each.y.forth,
      bottom: bottom + each.y.back,
    });
    if (span.right - span.left <= 1 || span.bottom - span.top <= 1) return false;
  }
  return true;
}

function elementAt({ x, y }) {
  let found = document.elementFromPoint(x, y);
  for (let inner; (inner = found?.shadowRoot?.elementFromPoint(x, y)) && inner !== found; ) {
    found = inner;
  }
  return found;
}

function alphaOf(colour) {
  const alpha = colour.match(/^rgba\(.*,\s*([\d.]+)\)$|\/\s*([\d.]+)\)$/);
  return alpha ? Number(alpha[1] ?? alpha[2]) : 1;
}

function paintsOver(cover, point) {
  if (holds(cover.getBoundingClientRect(), point)) {
    return alphaOf(css(cover).backgroundColor) * opacity(cover) >= OPAQUE;
  }
  return PSEUDOS
    .map((pseudo) => css(cover, pseudo))
    .some((s) => s.content !== "none" && alphaOf(s.backgroundColor) * s.opacity >= OPAQUE);
}

const hitEverything = new CSSStyleSheet();
hitEverything.replaceSync("*, ::before, ::after { pointer-events: auto !important }");

/** Whether the element, or something opaque over it, is passed over by hit tests. */
function evadesHitTests(element) {
  const ghostly = (style) => style.pointerEvents === "none";
  const opaque = (style) => ghostly(style) && alphaOf(style.backgroundColor) >= OPAQUE;
  const box = element.getBoundingClientRect();
  const mayCover = (other) => {
    const style = css(other);
    if (opaque(style) && area(overlap(box, other.getBoundingClientRect())) > 0) return true;
    return style.position !== "static" && PSEUDOS.some((pseudo) => opaque(css(other, pseudo)));
  };
  return ghostly(css(element)) || element.getRootNode().querySelectorAll("*").values().some(mayCover);
}

/** For each point, what hides the element from the eye, if anything does. */
function hiders(element, points) {
  // This restyles the whole page twice, so it is done only where it can matter.
  const forced = evadesHitTests(element);
  if (forced) document.adoptedStyleSheets.push(hitEverything);
  try {
    return points.map((point) => {
      const stack = element.getRootNode().elementsFromPoint(point.x, point.y);
      const depth = stack.findIndex((each) => within(each, element));
      if (depth < 0) return stack[0] ?? root();
      return stack.slice(0, depth).find((c) => !within(element, c) && paintsOver(c, point));
    });
  } finally {
    if (forced) document.adoptedStyleSheets.pop();
  }
}

function takesClick(element, hit) {
  if (!hit) return false;
  const label = lineage(hit).find((each) => each.localName === "label");
  // A disabled control often lets clicks fall through to what holds it.
  const fellThrough = isDisabled(element) && within(element, hit);
  return within(hit, element) || label?.control === element || fellThrough;
}

const isDisabled = (element) =>
  (element.control ?? element).matches(":disabled") || !!element.closest("[aria-disabled=true]");

/** For each point, why the element cannot be used there, or null. */
function obstaclesAt(element, points, panes, eyesOnly) {
  const hidden = hiders(element, points);
  return points.map((point, index) => {
    const cut = panes.find((each) => !holds(clipOf(each), point));
    if (cut?.element === root()) return "it lies outside the window";
    if (cut) return `it is cut off by ${describe(cut.element)}`;
    const hit = elementAt(point);
    if (!eyesOnly && !takesClick(element, hit)) return `a click on it lands on ${describe(hit)}`;
    const hider = hidden[index];
    const ownLabel = hider?.closest("label")?.control === element;
    return hider && !ownLabel ? `it is hidden behind ${describe(hider)}` : null;
  });
}

/** Looks at an element where it is now. Gives a point to use, or the obstacle. */
function inspect(element, { at, whole, eyesOnly }) {
  const box = boxOf(element);
  const panes = panesAround(element);
  const view = panes.map(clipOf).reduce(overlap);
  // Of something larger than its window, a person uses the part that shows.
  const span = (from, to, viewFrom, viewTo) =>
    to - from > viewTo - viewFrom && viewTo - viewFrom >= SMALLEST_WINDOW && !whole
      ? [Math.max(from, viewFrom), Math.min(to, viewTo)]
      : [from, to];
  const [left, right] = span(box.left, box.right, view.left, view.right);
  const [top, bottom] = span(box.top, box.bottom, view.top, view.bottom);
  const points = at
    ? [{ x: box.left + at[0], y: box.top + at[1] }]
    : SAMPLES.map(([x, y]) => ({ x: left + x * (right - left), y: top + y * (bottom - top) }));

  if (whole) {
    // A bar takes an edge first. The corners are left out, since they are often round.
    const { x, y } = points[0];
    points.push({ x, y: top + EDGE }, { x, y: bottom - EDGE });
    points.push({ x: left + EDGE, y }, { x: right - EDGE, y });
  } else if (!obstaclesAt(element, points.slice(0, 1), panes, eyesOnly)[0]) {
    return { point: points[0] };
  }
  const obstacles = obstaclesAt(element, points, panes, eyesOnly);
  const free = points.filter((_, index) => !obstacles[index]);
  const obstacle = obstacles.find(Boolean);
  if (!obstacle) return { point: points[0] };
  // With its middle taken, a control is still usable if most of it is free.
  return { obstacle, second: !whole && free.length > points.length / 2 ? free[0] : undefined };
}

/** A point where the wheel scrolls this pane, and no other, in the given direction. */
function wheelPoint(target, dx, dy) {
  const view = [target, ...panesAround(target.element)].map((p) => p.box).reduce(overlap);
  if (area(view) === 0) return undefined;
  const moves = ({ x, y }) =>
    (dx > 0 ? x.forth : dx < 0 ? x.back : dy > 0 ? y.forth : y.back) >= 1;
  const fractions = [0.5, 0.25, 0.75, 0.02, 0.98];
  return fractions
    .flatMap((x) => fractions.map((y) => [x, y]))
    .map(([x, y]) => ({
      x: view.left + x * (view.right - view.left),
      y: view.top + y * (view.bottom - view.top),
    }))
    .find((point) => {
      const hit = elementAt(point);
      if (!hit || hit.localName === "iframe") return false;
      // The wheel over a fixed bar scrolls the page behind it.
      const chain = [...(hit === root() ? [] : [pane(hit)]), ...panesAround(hit), pane(root())];
      return chain.find(moves)?.element === target.element;
    });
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

/** A label stands in only for a control that cannot be seen itself. */
const handlesToTry = (element) =>
  isRendered(element) && isVisible(element) ? [element] : handlesOf(element);

/** Of the elements that match, where to use the first one possible, or what to try next. */
function aim(elements, options) {
  const rank = (view) => (view.faint ? 4 : 0) + (view.point ? 0 : 2) + (view.disabled ? 1 : 0);
  const views = [];
  for (const [index, element] of elements.entries()) {
    for (const handle of handlesToTry(element)) {
      const state = { index, faint: isFaint(handle), disabled: isDisabled(element) };
      const view = { ...inspect(handle, options), ...state };
      if (rank(view) === 0) return view;
      views.push({ ...view, handle });
    }
  }
  if (!views.length) return { missing: true };
  const { handle, ...best } = views.sort((a, b) => rank(a) - rank(b))[0];
  if (best.point || !options.scroll) return best;
  const turn = views.values().map((view) => nextTurn(view.handle, options)).find(Boolean);
  const { x, y } = boxOf(handle);
  return { ...best, turn, place: [x, y] };
}
