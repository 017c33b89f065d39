// The files of this folder run as one script in an isolated world, where no page can reach them.
// They follow the tree as it is drawn: into shadow roots, and through slots.

// One look asks the same of the same few elements many times, and nothing moves until it has ended.
const answers = new Map();

/** Remembers a function's results until the next look, or until `answers` is cleared. */
function perLook(compute) {
  return function remembering(key) {
    if (!answers.has(remembering)) answers.set(remembering, new Map());
    const known = answers.get(remembering);
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key);
  };
}

/** A form's fields hide its properties by their names, in every world. This goes past them. */
const native = (node, name) =>
  node instanceof HTMLFormElement ? Reflect.get(HTMLFormElement.prototype, name, node) : node[name];

const isElement = (node) => node instanceof Element;
const isText = (node) => node instanceof Text;
const ownStyle = perLook((element) => getComputedStyle(element));
const css = (element, pseudo) => (pseudo ? getComputedStyle(element, pseudo) : ownStyle(element));
const tidy = (text) => text.replace(/[\u200b\u00ad]/g, "").replace(/\s+/g, " ").trim();
const labelsOf = (element) => [...(native(element, "labels") ?? [])];

const parentOf = perLook(
  (node) => native(node, "assignedSlot") ?? native(node, "parentElement") ?? native(node, "parentNode")?.host,
);

function childrenOf(node) {
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  if (assigned.length) return assigned;
  const children = [];
  let child = native(native(node, "shadowRoot") ?? node, "firstChild");
  for (; child; child = native(child, "nextSibling")) children.push(child);
  return children;
}

/** The elements and texts below a node, in order. */
function nodesIn(parent, found = []) {
  for (const node of childrenOf(parent)) {
    if (isText(node)) found.push(node);
    else if (isElement(node)) found.push(node), nodesIn(node, found);
  }
  return found;
}

const hasShadows = perLook(() => document.querySelectorAll("*").values().some((each) => each.shadowRoot));

/** Those below a node that match a selector. Without shadow roots, the browser finds them faster. */
function select(parent, selector) {
  if (!hasShadows()) return [...parent.querySelectorAll(selector)];
  return nodesIn(parent).filter((node) => isElement(node) && node.matches(selector));
}

const elementsIn = perLook((parent) => select(parent, "*"));

/** An element, and then all that are around it. */
const lineage = perLook((element) => (element ? [element, ...lineage(parentOf(element))] : []));

const within = (node, ancestor) => lineage(node).includes(ancestor);

/** Whether it is laid out at all. It may still be invisible. */
const isDisplayed = perLook((element) => {
  if (element.checkVisibility()) return true;
  const parent = parentOf(element);
  if (element.matches("option, optgroup")) return !element.hidden && !!parent && isDisplayed(parent);
  const hidesContent = parent?.matches("details:not([open])") || (parent && css(parent).contentVisibility === "hidden");
  return css(element).display === "contents" && !hidesContent && !!parent && isDisplayed(parent);
});

function describe(element) {
  if (!element) return "nothing";
  const role = element.getAttribute("role") ?? element.localName;
  const classes = [...element.classList].slice(0, 2).map((name) => `.${name}`);
  const words = tidy(element.getAttribute("aria-label") ?? native(element, "innerText") ?? "");
  return `<${role}${classes.join("")}>` + (words ? ` "${words.slice(0, 40)}"` : "");
}
