// Where a control can be clicked or seen, or what is in the way. Nothing here acts on the page.

const OPAQUE = 0.85;
const EDGE = 2.5;
const SMALLEST_WINDOW = 24;
const SAMPLES = [0.5, 0.3, 0.7, 0.1, 0.9].flatMap((x) => [0.5, 0.2, 0.8].map((y) => [x, y]));

function elementAt({ x, y }) {
  let found = document.elementFromPoint(x, y);
  for (let inner; (inner = found?.shadowRoot?.elementFromPoint(x, y)) && inner !== found; ) {
    found = inner;
  }
  // A hit on slotted text is reported as one on its host.
  const isHit = (node) => isText(node) && node.assignedSlot && linesOf(node).some((line) => holds(line, { x, y }));
  return (found?.shadowRoot && [...native(found, "childNodes")].find(isHit)?.assignedSlot) || found;
}

/** How opaque a box's background is all over: by its colour, or by a gradient's faintest one. */
function backgroundAlpha(style) {
  const fills = style.backgroundImage.includes("gradient(") && style.backgroundSize === "auto";
  const stops = fills ? style.backgroundImage.match(COLOURS) : null;
  return Math.max(alphaOf(style.backgroundColor), stops ? Math.min(...stops.map(alphaOf)) : 0);
}

function paintsOver(cover, point) {
  if (holds(cover.getBoundingClientRect(), point)) {
    return backgroundAlpha(css(cover)) * opacity(cover) >= OPAQUE;
  }
  return (cover.matches(":modal") ? ["::backdrop"] : PSEUDOS)
    .map((pseudo) => css(cover, pseudo))
    .some((s) => s.content !== "none" && backgroundAlpha(s) * s.opacity >= OPAQUE);
}

const hitEverything = new CSSStyleSheet();
// In a layer, an important rule wins over those of the page.
hitEverything.replaceSync("@layer { *, ::before, ::after { pointer-events: auto !important } }");

function hittingEverything(look) {
  const roots = [document, ...elementsIn(document).flatMap((each) => native(each, "shadowRoot") ?? [])];
  for (const each of roots) each.adoptedStyleSheets.push(hitEverything);
  try {
    return look();
  } finally {
    for (const each of roots) each.adoptedStyleSheets.pop();
  }
}

/** What lies at a point, from the top down. A shadow host other than the element's stands for its parts. */
function stackAt({ x, y }, element, scope = element.getRootNode()) {
  const opened = (host) => {
    const inner = within(element, host) ? null : native(host, "shadowRoot");
    return inner ? [...stackAt({ x, y }, element, inner).filter((each) => each !== host && within(each, host)), host] : host;
  };
  const isNew = (each) => scope === element.getRootNode() || each.getRootNode() === scope;
  return scope.elementsFromPoint(x, y).filter(isNew).flatMap(opened);
}

/** Whether the element, or something opaque over it, is passed over by hit tests. */
function evadesHitTests(element) {
  const ghostly = (style) => style.pointerEvents === "none";
  const opaque = (style) => ghostly(style) && backgroundAlpha(style) >= OPAQUE;
  const box = element.getBoundingClientRect();
  const mayCover = (other) => {
    const style = css(other);
    if (opaque(style) && area(overlap(box, other.getBoundingClientRect())) > 0) return true;
    return style.position !== "static" && PSEUDOS.some((pseudo) => opaque(css(other, pseudo)));
  };
  return ghostly(css(element)) || elementsIn(document).some(mayCover);
}

/** No hit test finds such an element, so only what is not inert is known to hide it. */
const isInert = (element) =>
  lineage(element).some((each) => each.hasAttribute("inert") || css(each).interactivity === "inert") ||
  select(document, ":modal").some((dialog) => !within(element, dialog));

/** For each point, what hides the element from the eye, if anything does. */
function hiders(element, points) {
  // This restyles the whole page twice, so it is done only where it can matter.
  const forced = evadesHitTests(element);
  const hiderAt = (point) => {
    const stack = stackAt(point, element);
    const depth = stack.findIndex((each) => within(each, element));
    if (depth < 0 && !isInert(element)) return stack[0] ?? root();
    const above = depth < 0 ? stack : stack.slice(0, depth);
    return above.find((c) => !within(element, c) && paintsOver(c, point));
  };
  return forced ? hittingEverything(() => points.map(hiderAt)) : points.map(hiderAt);
}

function takesClick(element, hit) {
  if (!hit) return false;
  const label = lineage(hit).find((each) => each.localName === "label");
  // A disabled control often lets clicks fall through to what holds it.
  const fellThrough = isDisabled(element) && within(element, hit);
  return within(hit, element) || label?.control === element || fellThrough;
}

const isDisabled = (element) =>
  (native(element, "control") ?? element).matches(":disabled") ||
  lineage(element).some((each) => each.getAttribute("aria-disabled") === "true");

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

/** A label stands in only for a control that cannot be seen itself. */
const handlesToTry = (element) =>
  isRendered(element) && isVisible(element) && opacity(element) > FAINT ? [element] : handlesOf(element);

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
