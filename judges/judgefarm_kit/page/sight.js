// Where things lie, and which of them are on the page for a person.

const FAINT = 0.1;

// One look asks the same of the same few elements many times, and nothing moves until it has ended.
const answers = new Map();

/** Remembers a function's results until the look ends, or until `answers` is cleared. */
const perLook = (compute) => (element) => {
  if (!answers.size) Promise.resolve().then(() => answers.clear());
  if (!answers.has(compute)) answers.set(compute, new Map());
  const known = answers.get(compute);
  if (!known.has(element)) known.set(element, compute(element));
  return known.get(element);
};

const css = (element, pseudo) => getComputedStyle(element, pseudo);
const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;

function* lineage(element) {
  for (let node = element; node; node = parentOf(node)) yield node;
}

const within = (node, ancestor) => lineage(node).some((each) => each === ancestor);
const opacity = perLook((element) => (element ? css(element).opacity * opacity(parentOf(element)) : 1));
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

/** The window of a box or of the viewport: where it shows content, and how it may scroll. */
const pane = perLook(measure);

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

/** How an element is placed, and whether it clips what it holds. */
const layoutOf = perLook((element) => {
  const style = css(element);
  const boxed = !/^(inline|contents)$/.test(style.display);
  const clips = style.overflow !== "visible" || style.contain !== "none";
  return {
    position: style.position,
    isPane: boxed && clips && !(element === document.body && htmlOverflows()),
    isOnTop: element.matches(":modal, :popover-open"),
  };
});

/** The panes that clip or scroll an element, innermost first; the viewport is the last. */
function panesAround(element) {
  const panes = [];
  let { position } = layoutOf(element);
  for (let node = element; node && node !== document.documentElement; node = parentOf(node)) {
    const layout = layoutOf(node);
    const escapes = position === "fixed" || (position === "absolute" && layout.position === "static");
    if (node !== element && (!escapes || holdsFixed(css(node)))) {
      position = layout.position;
      if (layout.isPane) panes.push(pane(node));
    }
    if (layout.isOnTop) break;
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

const isVisible = (element) =>
  !isFaint(element) && comesIntoView(boxOf(element), panesAround(element));

/** Whether scrolling these panes can bring a part of a box into view. */
function comesIntoView(box, panes) {
  let span = box;
  for (const each of panes) {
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
