// Panes: the boxes and shapes that cut an element off, and how far each can scroll.
// Every length is in the window's pixels, whatever zoom or transform lies between.

const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const FIXED_AXIS = { clips: true, back: 0, forth: 0 };
const PATH_SAMPLES = 24;

const area = (box) => Math.max(0, box.right - box.left) * Math.max(0, box.bottom - box.top);
const overlap = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});
const holds = (box, { x, y }) => x >= box.left && x < box.right && y >= box.top && y < box.bottom;

const root = () => document.scrollingElement ?? document.documentElement;
const htmlOverflows = () => css(document.documentElement).overflow === "visible";

/** How many of the window's pixels one of an element's own takes. */
function scaleOf(element) {
  const { width, height } = element.getBoundingClientRect();
  // Its own sizes are rounded, so a difference of under a pixel is no scale.
  const ratio = (drawn, own) => (own && Math.abs(drawn - own) >= 1 ? drawn / own : 1);
  return { x: ratio(width, element.offsetWidth), y: ratio(height, element.offsetHeight) };
}

const containsPaint = (style) =>
  /paint|strict|content/.test(style.contain) || style.contentVisibility !== "visible";

/** The window of a box or of the viewport: where it shows content, and how it may scroll. */
const pane = perLook(measure);

function measure(element) {
  const isViewport = element === root();
  const style = css(isViewport && htmlOverflows() ? (document.body ?? element) : element);
  const outer = element.getBoundingClientRect();
  const scale = isViewport ? { x: 1, y: 1 } : scaleOf(element);
  const axis = (overflow, at, room, reversed, factor) => {
    const scrolls = /auto|scroll/.test(overflow) || (isViewport && overflow === "visible");
    const back = at < 0 || reversed ? at + room : at;
    return {
      clips: isViewport || overflow !== "visible" || containsPaint(style),
      back: scrolls ? back * factor : 0,
      forth: scrolls ? (room - back) * factor : 0,
    };
  };
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = element;
  const flow = style.display.includes("flex") && !isViewport ? style.flexDirection : "";
  const startsRight = (style.direction === "rtl") !== (flow === "row-reverse") || style.writingMode === "vertical-rl";
  const margin = style.overflow === "clip" ? parseFloat(style.overflowClipMargin) || 0 : 0;
  const left = isViewport ? 0 : outer.left + (element.clientLeft - margin) * scale.x;
  const top = isViewport ? 0 : outer.top + (element.clientTop - margin) * scale.y;
  const [width, height] = [clientWidth, clientHeight].map((size) => size + (isViewport ? 0 : 2 * margin));
  return {
    element,
    box: { left, top, right: left + width * scale.x, bottom: top + height * scale.y },
    x: axis(style.overflowX, scrollLeft, scrollWidth - clientWidth, startsRight, scale.x),
    y: axis(style.overflowY, scrollTop, scrollHeight - clientHeight, flow === "column-reverse", scale.y),
  };
}

// Shapes. Each gives the bounds of what it lets through, as [left, top, right, bottom].

/** A computed length, such as `calc(100% - 4px)`, in pixels. */
const pixels = (length, whole) =>
  CSSNumericValue.parse(length.replace(/(-?[\d.e]+)%/g, (_, part) => `${(part * whole) / 100}px`)).to("px").value;
const lengthsIn = (text) => text.match(/[\w.%-]+(\(([^()]|\([^()]*\))*\))?/g) ?? [];

function roundShape(text, width, height, isCircle) {
  const [radii, centre = "50% 50%"] = text.split(/\bat\b/);
  const [x, y] = lengthsIn(centre).map((each, i) => pixels(each, i ? height : width));
  const radius = (given = "closest-side", whole, sides) =>
    /^(closest|farthest)/.test(given)
      ? Math[given.startsWith("closest") ? "min" : "max"](...sides.map(Math.abs))
      : pixels(given, whole);
  const [first, second] = lengthsIn(radii), sides = [x, width - x, y, height - y];
  const [across, down] = isCircle
    ? Array(2).fill(radius(first, Math.hypot(width, height) / Math.SQRT2, sides))
    : [radius(first, width, sides.slice(0, 2)), radius(second, height, sides.slice(2))];
  return [x - across, y - down, x + across, y + down];
}

const boundsOf = (points) =>
  [Math.min, Math.max].flatMap((extreme) => [0, 1].map((axis) => extreme(...points.map((p) => p[axis]))));

/** An outline can be wide and high, and still enclose nothing. */
function outlineShape(path, width, height) {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  const steps = Array.from({ length: PATH_SAMPLES }, (_, i) => (i + 0.43) / PATH_SAMPLES);
  const grid = steps.flatMap((x) => steps.map((y) => [x * width, (y + 0.001) * height]));
  return grid.some(([x, y]) => canvas.isPointInPath(path, x, y)) ? null : [0, 0, 0, 0];
}

const SHAPES = {
  inset(text, width, height) {
    const [top, right = top, bottom = top, left = right] = lengthsIn(text.split("round")[0]);
    const [x, y] = [(length) => pixels(length, width), (length) => pixels(length, height)];
    return [x(left), y(top), width - x(right), height - y(bottom)];
  },
  circle: (text, width, height) => roundShape(text, width, height, true),
  ellipse: (text, width, height) => roundShape(text, width, height, false),
  polygon(text, width, height) {
    const lengths = lengthsIn(text.replace(/^(evenodd|nonzero)?( ?round [^,]*)?,/, ""));
    const numbers = lengths.map((each, i) => pixels(each, i % 2 ? height : width));
    const points = numbers.flatMap((x, i) => (i % 2 ? [] : [[x, numbers[i + 1]]]));
    const [left, top, right, bottom] = boundsOf(points);
    const path = new Path2D(`M${points.map(([x, y]) => [x - left, y - top]).join(" ")}Z`);
    return outlineShape(path, right - left, bottom - top) ?? [left, top, right, bottom];
  },
  path: (text, width, height) => outlineShape(new Path2D(text.split('"')[1]), width, height),
  url(text, width, height, element) {
    const source = element.getRootNode().getElementById(text.match(/#(.*)"/)?.[1]);
    const isEmpty = (part) => !part.getBBox?.().width || !part.getBBox().height;
    return source instanceof SVGClipPathElement && [...source.children].every(isEmpty) ? [0, 0, 0, 0] : null;
  },
  rect(text, width, height) {
    const whole = [0, width, height, 0];
    const [top, right, bottom, left] = lengthsIn(text).map((each, i) => (each === "auto" ? whole[i] : parseFloat(each)));
    return [left, top, right, bottom];
  },
};

/** The panes that an element's `clip-path` and `clip` make, for itself and all that it holds. */
const shapesOf = perLook((element) => {
  const style = css(element), isPlaced = /absolute|fixed/.test(layoutOf(element).position);
  if (!isPlaced && style.clipPath === "none") return [];
  return [style.clipPath, isPlaced ? style.clip : ""].flatMap((value) => {
    const [, kind, text] = value.match(/(\w+)\((.*)\)/) ?? [];
    if (!Object.hasOwn(SHAPES, kind) || css(element).display === "contents") return [];
    const outer = element.getBoundingClientRect(), scale = scaleOf(element);
    const bounds = SHAPES[kind](text, outer.width / scale.x, outer.height / scale.y, element);
    if (!bounds) return [];
    const [left, top, right, bottom] = bounds.map((n, i) => (i % 2 ? outer.top + n * scale.y : outer.left + n * scale.x));
    return { element, box: { left, top, right, bottom }, x: FIXED_AXIS, y: FIXED_AXIS };
  });
});

const holdsFixed = (style) =>
  ["transform", "translate", "scale", "rotate", "perspective", "filter", "backdropFilter"].some((p) => style[p] !== "none") ||
  containsPaint(style) ||
  /layout/.test(style.contain) ||
  /transform|filter/.test(style.willChange);

/** How an element is placed, and whether it clips what it holds. */
const layoutOf = perLook((element) => {
  const style = css(element);
  const isBoxed = !/^(inline|contents|table-row|table-\w+-group)$/.test(style.display);
  const clips = style.overflow !== "visible" || containsPaint(style);
  return {
    position: style.display === "contents" ? "static" : style.position,
    isPane: isBoxed && clips && !(element === document.body && htmlOverflows()),
    isOnTop: element.matches(":modal, :popover-open"),
  };
});

/** The panes around an element's children, by their `position`, on which it depends what they escape. */
const panesFrom = perLook(() => ({}));

function panesOutside(element, position) {
  const parent = layoutOf(element).isOnTop ? undefined : parentOf(element);
  if (!parent) {
    const viewport = pane(root());
    return [position === "fixed" ? { ...viewport, x: FIXED_AXIS, y: FIXED_AXIS } : viewport];
  }
  const known = panesFrom(parent);
  if (known[position]) return known[position];
  const layout = layoutOf(parent);
  const escapes = position === "fixed" || (position === "absolute" && layout.position === "static");
  const isHeld = parent !== document.documentElement && (!escapes || holdsFixed(css(parent)));
  const own = isHeld && layout.isPane ? [pane(parent)] : [];
  return (known[position] = [...own, ...shapesOf(parent), ...panesOutside(parent, isHeld ? layout.position : position)]);
}

/** The panes that clip or scroll an element, innermost first; the viewport is the last. */
const panesAround = (element) => [...shapesOf(element), ...panesOutside(element, layoutOf(element).position)];

/** Those around an element's own text, which the element itself may cut off too. */
function panesOfText(element) {
  const clips = layoutOf(element).isPane && !element.matches("html, input, select, textarea");
  return [...(clips ? [pane(element)] : []), ...panesAround(element)];
}

function clipOf({ box, x, y }) {
  const [across, down] = [x.clips ? box : EVERYWHERE, y.clips ? box : EVERYWHERE];
  return { left: across.left, right: across.right, top: down.top, bottom: down.bottom };
}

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
    if (!(span.right - span.left > 1 && span.bottom - span.top > 1)) return false;
  }
  return true;
}
