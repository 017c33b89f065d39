// Lists the texts and controls that a page shows. It runs among the kit's look/ scripts, in their
// isolated world, so the page's scripts cannot change what it reads.

const FIELDS = "input:not([type=hidden]), select, textarea";
const ROLES = "button link checkbox radio switch tab menuitem combobox textbox searchbox slider";
const CONTROLS = [
  `a[href], button, summary, [contenteditable]:not([contenteditable=false]), ${FIELDS}`,
  ...ROLES.split(" ").map((role) => `[role=${role}]`),
].join();
const WITHOUT_TEXT = /^(checkbox|radio|range|color|file|image|password)$/;
const MAX_PER_KIND = 2000;
const LONGEST_TEXT = 300;
// Below this, the contrast that the styles give is checked against the painted pixels.
const DOUBTFUL_CONTRAST = 2;
const WHITE = [255, 255, 255];

const brief = (text) => tidy(text).slice(0, LONGEST_TEXT).toWellFormed();
const middle = (box) => ({ x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 });

function remembered(compute) {
  const known = new Map();
  return (key) => (known.has(key) ? known.get(key) : known.set(key, compute(key)).get(key));
}

// Colours

const rgba = remembered((colour) => {
  const plain = colour.match(/^rgba?\((.*)\)$/)?.[1].split(",").map(Number);
  if (plain) return [...plain, 1].slice(0, 4);
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
});

const blend = ([red, green, blue, alpha], below, strength = 1) =>
  [red, green, blue].map((part, i) => below[i] + (part - below[i]) * alpha * strength);

function contrastOf(...colours) {
  const linear = (c) => (c <= 10 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4);
  const [dark, light] = colours
    .map((colour) => colour.map(linear))
    .map(([red, green, blue]) => 0.2126 * red + 0.7152 * green + 0.0722 * blue)
    .sort((a, b) => a - b);
  return (light + 0.05) / (dark + 0.05);
}

/** What an element's ancestors and its own box put behind its text, and do to it. */
const paintOf = remembered((element) => {
  if (!element) return { background: WHITE, opacity: 1, hasEffect: false, hasImage: false };
  const outer = paintOf(parentOf(element)), style = css(element);
  const colour = rgba(style.backgroundColor), ownOpacity = opacity(element);
  const effects = [style.filter, style.clipPath, style.maskImage, style.mixBlendMode, style.clip];
  return {
    opacity: ownOpacity,
    background: blend(colour, outer.background, ownOpacity),
    hasEffect: outer.hasEffect || effects.some((effect) => !/^(none|normal|auto)$/.test(effect)),
    hasImage: style.backgroundImage !== "none" || (outer.hasImage && colour[3] < 1),
  };
});

// Scrolling. The survey puts every pane back before the page can hear of it.

const scrolledFrom = new Map();
const PLACED = [pane, shapesOf, panesFrom, boxOf];
const forgetPanes = () => PLACED.forEach((each) => answers.delete(each));

function bringIntoView(element, block) {
  for (const node of lineage(element)) {
    if (!scrolledFrom.has(node)) scrolledFrom.set(node, [node.scrollLeft, node.scrollTop]);
  }
  element.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
  forgetPanes();
}

function scrollBack() {
  for (const [node, [left, top]] of scrolledFrom) node.scrollTo({ left, top, behavior: "instant" });
  scrolledFrom.clear();
  forgetPanes();
}

/** Tries an element where it is, then elsewhere in its window: a bar may lie over one place. */
function obstacleWhereverScrolled(element, find) {
  let obstacle = find();
  for (const block of ["center", "end", "start"]) {
    if (!obstacle) break;
    bringIntoView(element, block);
    obstacle = find();
  }
  return obstacle;
}

// Controls

const controlName = remembered((element) => brief(nameOf(element, { takesGenerated: false })));

function* rulesIn(container) {
  for (const rule of container.cssRules ?? []) yield* [rule, ...rulesIn(rule)];
}

// A sheet of another origin cannot be read.
const ownSheets = () =>
  [...document.styleSheets, ...document.adoptedStyleSheets].filter(
    (sheet) => !sheet.href || sheet.href.startsWith(`${location.origin}/`),
  );

/** The selectors of what shows itself under the pointer, with the pointer left out. */
const revealedSelectors = perLook(() => {
  const HOVER = /(?<!\\):hover/g;
  const reveals = ({ opacity, visibility, display }) =>
    opacity > FAINT || visibility === "visible" || !/^(none)?$/.test(display);
  return ownSheets()
    .flatMap((sheet) => [...rulesIn(sheet)])
    .filter((rule) => rule.selectorText?.match(HOVER) && reveals(rule.style))
    .filter((rule) => !rule.parentRule?.media || matchMedia(rule.parentRule.media.mediaText).matches)
    .map((rule) => rule.selectorText.replaceAll(HOVER, ":is(*)"));
});

/** A row often shows its buttons only under the pointer. */
function appearsOnHover(element) {
  const isRevealed = (each) => revealedSelectors().some((selector) => each.matches(selector));
  return lineage(element).some((each) => isRevealed(each) && !isShown(each));
}

function obstacleTo(element) {
  if (element.localName === "img") return element.naturalWidth ? null : "it does not load";
  if (element.localName === "button" && isBlank(element)) return "it is blank";
  const inTheWay = (handle) => () => {
    const box = overlap(boxOf(handle), panesAround(handle).map(clipOf).reduce(overlap));
    if (!area(box)) return "it cannot be scrolled into view";
    const at = ([x, y]) => ({
      x: box.left + x * (box.right - box.left),
      y: box.top + y * (box.bottom - box.top),
    });
    const takes = (sample) => takesClick(element, elementAt(at(sample)));
    if (takes(SAMPLES[0]) || SAMPLES.filter(takes).length > SAMPLES.length / 2) return null;
    return brief(`a click on it lands on ${describe(elementAt(middle(box)))}`);
  };
  const obstacles = handlesToTry(element).map((h) => obstacleWhereverScrolled(h, inTheWay(h)));
  return obstacles.every(Boolean) ? (obstacles[0] ?? null) : null;
}

/** A text, or an element without any, which may be an icon. */
const isFace = (node) =>
  node.nodeType === Node.TEXT_NODE
    ? [runAt(node)].flat().flatMap(place).length > 0
    : (node.localName === "svg" || !node.textContent.trim()) && isShown(node);

const isBlank = (button) =>
  !nodesIn(button).some(isFace) &&
  [css(button).backgroundImage, css(button).maskImage].every((image) => image === "none") &&
  PSEUDOS.every((pseudo) => css(button, pseudo).content === "none");

function readControl(element) {
  const isThere = isShown(element);
  if (!isThere && !appearsOnHover(element)) return [];
  const style = css(element), paint = paintOf(element);
  const tag = { a: "link", img: "image", input: "field", textarea: "field" }[element.localName];
  return {
    name: controlName(element),
    kind: brief(element.getAttribute("role") ?? tag ?? element.localName),
    obstacle: isThere ? obstacleTo(element) : null,
    background: rgba(style.backgroundColor)[3] ? paint.background : null,
    is_rounded: parseFloat(style.borderTopLeftRadius) > 0,
    height: boxOf(element).height,
  };
}

// Texts

/** A run of adjacent text nodes, or a field's value: its words, and how to find its lines. */
function runAt(node) {
  if (node.nodeType === Node.ELEMENT_NODE) {
    if (!node.matches(FIELDS) || WITHOUT_TEXT.test(node.type)) return [];
    const words = node.selectedOptions ? (node.selectedOptions[0]?.label ?? "") : node.value;
    return { element: node, words: brief(words), lines: () => [valueBox(node)] };
  }
  const isText = (each) => each?.nodeType === Node.TEXT_NODE;
  if (isText(node.previousSibling)) return [];
  const range = new Range();
  range.selectNode(node);
  for (let next = node.nextSibling; isText(next); next = next.nextSibling) range.setEndAfter(next);
  const element = lineage(parentOf(node)).find((each) => css(each).display !== "contents");
  return { element, words: brief(node.wholeText), lines: () => [...range.getClientRects()] };
}

/** Without the field's border, and without the arrow or icon at its end. */
function valueBox(field) {
  const { left, top, width, height } = field.getBoundingClientRect();
  return new DOMRect(left + 4, top + 4, Math.max(2, (width - 8) * 0.6), Math.max(2, height - 8));
}

/** The first line of a text that is in view now. */
function lineInView({ element, lines }) {
  const view = panesOfText(element).map(clipOf).reduce(overlap);
  return lines().map((line) => overlap(line, view)).find((line) => area(line) > 1);
}

/** How far an element's box or its pseudo-elements hide what lies under a point, from 0 to 1. */
function coverageBy(cover, point) {
  const isOver = holds(cover.getBoundingClientRect(), point);
  const isPicture = isOver && cover.matches("img, canvas, video, iframe");
  const pseudos = cover.matches(":modal") ? ["::backdrop"] : PSEUDOS;
  const layers = pseudos.map((pseudo) => css(cover, pseudo)).filter((s) => s.content !== "none");
  // Only the pixels tell what a picture or a pseudo-element hides, so they count as translucent.
  const paints = (style) =>
    rgba(style.backgroundColor)[3] > 0 || style.backgroundImage + style.backdropFilter !== "nonenone";
  const own = isOver ? backgroundAlpha(css(cover)) * paintOf(cover).opacity : 0;
  const mayHide = isPicture || [...(isOver ? [css(cover)] : []), ...layers].some(paints);
  return Math.max(own, mayHide ? FAINT : 0);
}

function coverageOf(run) {
  const line = lineInView(run);
  if (!line) return 0;
  const point = middle(line), { element } = run;
  const stack = stackAt(point, element);
  const above = stack.slice(0, Math.max(0, stack.findIndex((each) => within(each, element))));
  // An ancestor lies on top only through a pseudo-element.
  const coverage = (cover) => (within(element, cover) ? FAINT : coverageBy(cover, point));
  return Math.max(0, ...above.map(coverage));
}

/** Texts can collide only if they scroll together. */
const layerOf = remembered((element) => {
  if (!element) return null;
  const { position, overflow } = css(element);
  return /fixed|sticky/.test(position) || /auto|scroll/.test(overflow) ? element : layerOf(parentOf(element));
});

function findCollisions(runs) {
  const lines = runs.flatMap((run) => run.drawn.map((box) => ({ run, box })));
  lines.sort((a, b) => a.box.top - b.box.top);
  for (const [index, { run, box }] of lines.entries()) {
    for (let next = index + 1; lines[next]?.box.top < box.bottom; next++) {
      const other = lines[next], shared = area(overlap(box, other.box));
      const isSameLayer = layerOf(run.element) === layerOf(other.run.element);
      if (other.run !== run && isSameLayer && shared > Math.min(area(box), area(other.box)) / 2) {
        [run.collision, other.run.collision] = [other.run.words, run.words];
      }
    }
  }
}

function place(run) {
  const { element } = run;
  const isDrawn = run.words && element.checkVisibility({ visibilityProperty: true });
  if (!isDrawn || paintOf(element).opacity <= FAINT) return [];
  const panes = panesOfText(element);
  const lines = run.lines().filter((line) => area(line) > 1 && isInReach(element, line, () => panes));
  if (!lines.length) return [];
  const stays = ({ x, y }) => !(x.back + x.forth + y.back + y.forth);
  const firstScroller = panes.findIndex((each) => !stays(each));
  const cuts = panes.slice(0, firstScroller).map(clipOf);
  // A field's own label or unit may lie in its box.
  const drawn = element.matches(FIELDS) ? [] : lines.map((line) => cuts.reduce(overlap, line));
  return { ...run, first: lines[0], drawn: drawn.filter(area) };
}

function readText(run) {
  const { element, words, first } = run;
  const style = css(element), paint = paintOf(element);
  const ink = element instanceof SVGElement ? style.fill : style.webkitTextFillColor;
  const colour = blend(rgba(ink), paint.background, paint.opacity);
  const isCovered = obstacleWhereverScrolled(element, () => coverageOf(run) > 0);
  const isHidden = isCovered && coverageOf(run) >= OPAQUE;
  const control = lineage(element).find((each) => each.matches(CONTROLS));
  const contrast = isHidden ? 1 : contrastOf(colour, paint.background);
  const isUnusual = isCovered || paint.hasEffect || paint.hasImage;
  run.isDoubtful = !isHidden && (isUnusual || contrast < DOUBTFUL_CONTRAST);
  return {
    words,
    control: control && !control.matches(FIELDS) ? controlName(control) : null,
    contrast,
    is_disabled: !!control && isDisabled(control),
    font: brief(style.fontFamily.split(",")[0]),
    // A transform can shrink a text whose font is large.
    size: Math.min(parseFloat(style.fontSize), first.height),
    colour,
    background: paint.background,
    left: first.left,
    top: first.top,
    collides_with: run.collision ?? null,
  };
}

function sidewaysOverflow(elements) {
  const panes = elements
    .filter((each) => each.clientHeight > innerHeight / 2 && each.clientWidth > innerWidth / 2)
    .filter((each) => /auto|scroll/.test(css(each).overflowX));
  return Math.max(...[root(), ...panes].map((each) => each.scrollWidth - each.clientWidth));
}

let runs = [];

function survey() {
  const nodes = nodesIn(document);
  const elements = nodes.filter((node) => node.nodeType === Node.ELEMENT_NODE);
  const mayHoldText = (node) => node.nodeType === Node.ELEMENT_NODE || node.wholeText.trim();
  runs = nodes.filter(mayHoldText).flatMap(runAt).flatMap(place).slice(0, MAX_PER_KIND);
  findCollisions(runs);
  const overflow = sidewaysOverflow(elements);
  const controls = elements
    .filter((each) => each.matches(`${CONTROLS}, img[alt]:not([alt=""])`))
    .slice(0, MAX_PER_KIND)
    .flatMap(readControl);
  scrollBack();
  // This restyles the whole page twice, so it is done only where it can matter.
  const isGhost = (each) =>
    css(each).pointerEvents === "none" && backgroundAlpha(css(each)) >= OPAQUE;
  const hasGhosts = elements.some(isGhost);
  const texts = hasGhosts ? hittingEverything(() => runs.map(readText)) : runs.map(readText);
  scrollBack();
  const has_styles = ownSheets().some((sheet) => sheet.cssRules.length);
  return { texts, controls, overflow, has_styles, has_doubts: runs.some((run) => run.isDoubtful) };
}

/** Scrolls to the next texts that only a screenshot can judge, and gives each one's line. */
function nextDoubtful() {
  const first = runs.find((run) => run.isDoubtful);
  if (!first) return [];
  bringIntoView(first.element, "center");
  const isClear = (run) => run === first || (lineInView(run) && coverageOf(run) < OPAQUE);
  const chosen = runs.filter((run) => run.isDoubtful && isClear(run));
  for (const run of chosen) run.isDoubtful = false;
  return chosen.map((run) => {
    const { left, top, right, bottom } = lineInView(run) ?? run.first;
    return [runs.indexOf(run), [left, top, right - left, bottom - top]];
  });
}
