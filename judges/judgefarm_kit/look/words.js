// The words that a person reads in an element.

const SMALLEST_LINE = 4;
const WITHOUT_WORDS = "script, style, template, head, noscript, textarea";

function hasInk(element) {
  const style = css(element);
  return (
    element instanceof SVGElement ||
    alphaOf(style.webkitTextFillColor) * opacity(element) > FAINT ||
    style.textShadow !== "none" ||
    parseFloat(style.webkitTextStrokeWidth) > 0 ||
    lineage(element).some((each) => css(each).backgroundClip.includes("text"))
  );
}

function isLegible(text) {
  const element = parentOf(text);
  const isFolded = element.matches("details:not([open])") || css(element).contentVisibility === "hidden";
  if (isFolded || !isDisplayed(element) || css(element).visibility !== "visible") return false;
  if (opacity(element) <= FAINT || !hasInk(element)) return false;
  return linesOf(text).some((line) => line.height >= SMALLEST_LINE && isInReach(element, line, panesOfText));
}

/** The words that a `::before` or `::after` shows. A glyph or a separator is no word. */
function generatedWords(element, pseudo) {
  const style = css(element, pseudo);
  const text = style.content.includes('"') ? generatedText(element, pseudo, { takesAlternative: false }) : "";
  if (!/[\p{L}\p{N}]/u.test(text) || style.visibility !== "visible") return "";
  const isSmall = [style.fontSize, style.width, style.height].some((size) => parseFloat(size) < SMALLEST_LINE);
  const ink = alphaOf(style.webkitTextFillColor) * ownOpacity(style) * opacity(element);
  const isShrunk = style.scale === "0" || Math.abs(new DOMMatrix(style.transform).a) < FAINT;
  return isSmall || isShrunk || ink <= FAINT ? "" : text;
}

const hasGeneratedWords = (element) => PSEUDOS.some((pseudo) => generatedWords(element, pseudo));

const CASES = {
  uppercase: (text) => text.toUpperCase(),
  lowercase: (text) => text.toLowerCase(),
  capitalize: (text) => text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase()),
};

function collectWords(node) {
  if (isText(node)) {
    if (!node.data.trim()) return node.data;
    if (!isLegible(node)) return " ";
    return CASES[css(parentOf(node)).textTransform]?.(node.data) ?? node.data;
  }
  if (!isElement(node) || node.matches(WITHOUT_WORDS) || !isDisplayed(node)) return "";
  if (node.localName === "select") return ` ${[...node.options].map((each) => each.text).join(" ")} `;
  const [before, after] = PSEUDOS.map((pseudo) => generatedWords(node, pseudo)).map((text) => (text && isShown(node) ? text : ""));
  const words = before + childrenOf(node).map(collectWords).join("") + after;
  return node.localName !== "br" && /^(inline|contents|ruby)/.test(css(node).display) ? words : ` ${words} `;
}

/** As `innerText` with its spaces tidied, but through shadow roots, and without what is not seen. */
const wordsOf = (element) => collectWords(element).replace(/\s+/g, " ").trim();

/** The text in the markup, seen or not, without the parts that are not displayed with the rest. */
const textOf = perLook((element) => {
  if (element.matches("script, style, noscript, head")) return "";
  if (element.matches("input:is([type=submit], [type=button], [type=reset])")) return element.value;
  const counts = (child) => isElement(child) && (isDisplayed(child) || !isDisplayed(element));
  return childrenOf(element).map((child) => (isText(child) ? child.data : counts(child) ? textOf(child) : "")).join("");
});

const hasLegibleText = (element) =>
  element.localName === "input" ||
  element.closest("select") ||
  nodesIn(element).some((node) => (isText(node) ? node.data.trim() && isLegible(node) : node.matches("select")));
