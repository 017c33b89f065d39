// Finds the elements that a query describes. controls.py writes queries, as [step, ...arguments].

const FIELD = `
  input, textarea, select, [contenteditable]:not([contenteditable=false]), [role=textbox],
  [role=searchbox], [role=combobox], [role=listbox], [role=spinbutton], [role=slider]`;
const ITEM = "li, tr, article, [role=listitem], [role=row], [role=article]";

/** A string is looked for in any letter case. A pattern is tried on the markup's own spaces too. */
function matcher(wanted) {
  if (typeof wanted === "string") {
    const part = tidy(wanted).toLowerCase();
    return (text) => tidy(text).toLowerCase().includes(part);
  }
  const pattern = new RegExp(wanted.source, wanted.flags);
  return (text) => pattern.test(tidy(text)) || pattern.test(text);
}

const positions = perLook(() => new Map(elementsIn(document).map((element, index) => [element, index])));
const inOrder = (elements) =>
  [...new Set(elements)].filter(Boolean).sort((a, b) => positions().get(a) - positions().get(b));

const hasRole = (element, role) => roleOf(element) === (SYNONYMS[role] ?? role);
const closestTo = (element, test) => lineage(element).find(test);

/** Each takes the elements that are found so far, or the document, and gives the next. */
const STEPS = {
  role(scope, role, name) {
    const matches = name && matcher(name);
    return select(scope, candidatesFor(SYNONYMS[role] ?? role)).filter(
      (each) => hasRole(each, role) && !isUnspoken(each) && (!name || namesOf(each).some(matches)),
    );
  },
  field(scope, name) {
    const matches = matcher(name);
    const hints = (each) => ["placeholder", "aria-placeholder"].flatMap((hint) => each.getAttribute(hint) ?? []);
    const isNamed = (each) => !hasRole(each, "button") && !isUnspoken(each) && namesOf(each).some(matches);
    return select(scope, FIELD).filter(
      (each) => labelTextsOf(each).some(matches) || hints(each).some(matches) || isNamed(each),
    );
  },
  labelled(scope, name) {
    const matches = matcher(name);
    return elementsIn(scope).filter((each) => labelTextsOf(each).some(matches));
  },
  /** The smallest elements with the text. Where one is shown, its text must be legible too. */
  text(scope, text) {
    const matches = matcher(text);
    const hasIt = perLook((each) => matches(textOf(each)) && !each.matches("head, head *, script, style, noscript"));
    const countsFor = (parent) => (child) => isElement(child) && (isDisplayed(child) || !isDisplayed(parent));
    const all = [...(isElement(scope) ? [scope] : []), ...elementsIn(scope)];
    const found = all
      .filter((each) => hasIt(each) && !childrenOf(each).filter(countsFor(each)).some(hasIt))
      .filter((each) => !isShown(each) || hasLegibleText(each));
    // Asking each element for the words that CSS gives it is slow, so that comes last.
    const generates = (each) => isDisplayed(each) && hasGeneratedWords(each) && matches(wordsOf(each));
    return found.some(isShown) ? found : inOrder([...found, ...all.filter(generates)]);
  },
  tag: (scope, tag) => select(scope, tag),
  frame(scope, title) {
    const isTitled = (each) => !title || [each.title, nameOf(each)].some(matcher(title));
    return STEPS.tag(scope, "iframe").filter(isTitled);
  },
  focus: (scope) => select(scope, ":focus").filter((each) => !each.shadowRoot?.activeElement),
  item: (element) => closestTo(element, (each) => each.matches(ITEM)),
  closest: (element, role) => closestTo(parentOf(element), (each) => hasRole(each, role)),
  around(element, other) {
    const held = other && find(other).filter((each) => each !== element && isShown(each));
    return closestTo(parentOf(element), (each) => !held || held.some((one) => within(one, each)));
  },
  containing: (element, text) => (matcher(text)(textOf(element)) ? element : []),
  outside(element, roles) {
    const isOne = (each) => roles.some((role) => hasRole(each, role) || (role === "form" && each.matches(role)));
    return closestTo(element, isOne) ? [] : element;
  },
};

/** These take whole queries instead. */
const JOINS = {
  or: (one, other) => inOrder([...find(one), ...find(other)]),
  at: (query, index) => find(query).slice(index, index + 1),
  nth: (query, index) => [find(query).filter(isShown).at(index) ?? []].flat(),
};

/** A query of null is the document. */
function find(query) {
  if (!query) return [document];
  const [step, from, ...rest] = query;
  if (Object.hasOwn(JOINS, step)) return JOINS[step](from, ...rest);
  const sources = find(from), found = sources.flatMap((each) => STEPS[step](each, ...rest) ?? []);
  return sources.length > 1 ? inOrder(found) : found;
}

/** What a person sees in place of a control that is not there: the names that its kind does have. */
function namesInstead([step, from, role]) {
  const others = { role: ["role", from, role, null], field: ["field", from, ""], labelled: ["labelled", from, ""] };
  if (step === "or") return [...new Set([from, role].flatMap(namesInstead))];
  if (!Object.hasOwn(others, step)) return [];
  return [...new Set(find(others[step]).filter(isShown).map((each) => nameOf(each).slice(0, 40)))];
}
