// Which things are on the page for a person.

const FAINT = 0.1;
const PSEUDOS = ["::before", "::after"];
const TOGGLES = "input:is([type=checkbox], [type=radio])";
const COLOURS = /\b(rgba?|color|(ok)?l(ab|ch))\([^)]*\)/g;

function alphaOf(colour) {
  const alpha = colour.match(/^rgba\(.*,\s*([\d.]+)\)$|\/\s*([\d.e-]+)\)$/);
  return alpha ? Number(alpha[1] ?? alpha[2]) : 1;
}

/** What `opacity`, a filter and a mask leave of an element, from 0 to 1. */
function ownOpacity({ display, opacity, filter, maskImage }) {
  if (display === "contents") return 1;
  if (filter === "none" && maskImage === "none") return Number(opacity);
  const filtered = [...filter.matchAll(/opacity\(([\d.e-]+)\)/g)].reduce((left, [, part]) => left * part, 1);
  const stops = maskImage.includes("url(") ? null : maskImage.match(COLOURS);
  return opacity * filtered * (stops ? Math.max(...stops.map(alphaOf)) : 1);
}

/** The turns of an element and of those that share their space with it. */
function turnOf(element) {
  const { transform, rotate } = css(element), parent = parentOf(element);
  const [angle, ...axis] = rotate === "none" ? ["0deg"] : rotate.split(" ").reverse();
  const turn = axis.length > 1 ? `rotate3d(${axis.reverse()},${angle})` : `rotate${axis[0] ?? ""}(${angle})`;
  const own = new DOMMatrix(turn).multiply(new DOMMatrix(transform));
  return parent && css(parent).transformStyle === "preserve-3d" ? turnOf(parent).multiply(own) : own;
}

const opacity = perLook((element) => {
  if (!element) return 1;
  const style = css(element);
  if (style.backfaceVisibility === "hidden" && turnOf(element).m33 < 0) return 0;
  // A modal dialog or a popover is drawn apart from all that is around it.
  return ownOpacity(style) * (layoutOf(element).isOnTop ? 1 : opacity(parentOf(element)));
});

function linesOf(text) {
  const range = new Range();
  range.selectNode(text);
  return [...range.getClientRects()];
}

const hasSize = ({ width, height }) => width > 1 && height > 1;
const largest = (boxes) => boxes.sort((a, b) => area(b) - area(a))[0] ?? new DOMRect();

/** The box to aim at. For text that wraps, or that spills out of an empty box, its largest line. */
const boxOf = perLook((element) => {
  const own = largest([...element.getClientRects()]);
  if (hasSize(own) || layoutOf(element).isPane) return own;
  return largest([own, ...childrenOf(element).filter(isText).flatMap(linesOf), ...generatedBoxes(element, own)]);
});

/** Of the words that CSS lays out against this element's own box. No script can measure others. */
function generatedBoxes(element, own) {
  if (css(element).position === "static") return [];
  return PSEUDOS.filter((pseudo) => css(element, pseudo).position === "absolute" && generatedWords(element, pseudo)).map((pseudo) => {
    const [left, top, width, height] = ["left", "top", "width", "height"].map((side) => parseFloat(css(element, pseudo)[side]));
    return new DOMRect(own.left + element.clientLeft + left, own.top + element.clientTop + top, width, height);
  });
}

const isInvisible = (element) => css(element).visibility !== "visible" && !hasGeneratedWords(element);

const isRendered = (element) => isDisplayed(element) && !isInvisible(element) && hasSize(boxOf(element));

/** An element as it is drawn: itself, or what it holds where it has no box of its own. */
function facesOf(element) {
  if (isRendered(element)) return [element];
  const isShut = layoutOf(element).isPane && !hasSize(boxOf(element)) && css(element).position === "absolute";
  return isDisplayed(element) && !isShut ? childrenOf(element).filter(isElement).flatMap(facesOf) : [];
}

const hasPseudo = (element) => PSEUDOS.some((pseudo) => css(element, pseudo).content !== "none");

/** Whether it paints anything but text. */
function draws(element) {
  const style = css(element);
  return (
    element.matches("svg, img, canvas") ||
    hasPseudo(element) ||
    alphaOf(style.backgroundColor) > FAINT ||
    [style.backgroundImage, style.boxShadow].some((image) => image !== "none") ||
    (parseFloat(style.borderBottomWidth) > 0 && alphaOf(style.borderBottomColor) > FAINT)
  );
}

/** A transparent native input over the box that is drawn for it is used like a visible one. */
function hasStandIn(input) {
  if (!input.matches(`${TOGGLES}, input[type=file], input[type=range], select`)) return false;
  const parent = parentOf(input), box = boxOf(input), labels = labelsOf(input);
  const isUnder = (other) => area(overlap(boxOf(other), box)) > 0;
  const showsWords = (other) => (labels.includes(other) || !input.matches(TOGGLES)) && other.textContent.trim();
  const standsIn = (other) => isUnder(other) && (draws(other) || showsWords(other));
  const isSnug = area(boxOf(parent)) <= 4 * area(box);
  const drawsBeside = (other) => [parent, input.nextElementSibling].includes(other) && hasPseudo(other);
  return [parent, ...labels, ...elementsIn(parent)]
    .filter((other) => other !== input && isDisplayed(other) && opacity(other) > FAINT)
    .some((other) => drawsBeside(other) || ((other !== parent || isSnug || labels.includes(parent)) && standsIn(other)));
}

const isFaint = (element) => opacity(element) <= FAINT && !hasStandIn(element);

/** Chrome leaves out what is far from view under `content-visibility: auto`, until a person nears it. */
const deferrerOf = perLook((element) => {
  if (element.checkVisibility({ contentVisibilityAuto: true })) return undefined;
  const boxed = lineage(element).find((each) => css(each).display !== "contents");
  if (!boxed || boxed.checkVisibility({ contentVisibilityAuto: true })) return undefined;
  return lineage(boxed).find((each) => each.checkVisibility({ contentVisibilityAuto: true }));
});

/** Whether a box of this element's is in view now, or after scrolling. */
function isInReach(element, box, panes) {
  const deferrer = deferrerOf(element);
  if (!deferrer) return comesIntoView(box, panes(element));
  const { left, top } = deferrer.getBoundingClientRect();
  return comesIntoView({ left: left - 4, top: top - 4, right: left + 4, bottom: top + 4 }, panesAround(deferrer));
}

const isVisible = (face) => !isFaint(face) && isInReach(face, boxOf(face), panesAround);

/** An element, then the labels through which a person can work it. */
const handlesOf = (element) => [element, ...labelsOf(element)].flatMap(facesOf);

const isShown = perLook((element) =>
  (element.matches(`${TOGGLES}, input[type=file]`) ? handlesOf(element) : facesOf(element)).some(isVisible),
);
