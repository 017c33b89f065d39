// The names by which a person knows a control, after the W3C's accessible name computation.

const NAMED_BY_CONTENT = words(`
  button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option
  radio row rowheader switch tab tooltip treeitem`);
const CAPTIONS = { fieldset: "legend", figure: "figcaption", table: "caption", svg: "title" };
const DEFAULT_NAMES = { submit: "Submit", reset: "Reset", file: "Choose File" };
// Arrows, ticks, emoji and the characters of icon fonts, at either end of a name.
const GLYPH = String.raw`(?:(?![\0-~])[\p{So}\p{Sm}\p{Sk}\p{Co}«»‹›•·\ufe0f\u200d]|\s)`;
const END_GLYPHS = new RegExp(`^(?:${GLYPH}|[+<] )+|(?<!${GLYPH})(?:${GLYPH}*>(?<= >)|${GLYPH}+)$`, "gu");

function referredTo(element) {
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const byId = ids.map((id) => element.getRootNode().getElementById(id)).filter(Boolean);
  return byId.length ? [...new Set(byId)] : (native(element, "ariaLabelledByElements") ?? []);
}

/** The text of a `::before` or `::after`, or its alternative, as in `content: "✓" / "Done"`. */
function generatedText(element, pseudo, { takesAlternative = true } = {}) {
  const style = css(element, pseudo);
  if (/^(none|normal)$/.test(style.content) || style.display === "none") return "";
  const tokens = style.content.match(/\w+\((?:"(?:[^"\\]|\\.)*"|[^)])*\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const slash = tokens.indexOf("/");
  const chosen = takesAlternative || slash < 0 ? tokens.slice(slash + 1) : tokens.slice(0, slash);
  const strings = chosen.filter((each) => each.startsWith('"'));
  const text = strings.map((each) => each.slice(1, -1).replace(/\\[\da-f]+ ?/g, " ").replace(/\\(.)/g, "$1")).join("");
  return style.display === "inline" ? text : ` ${text} `;
}

/** A control that lies in another's label adds its value to that name. */
function embeddedValue(element, role) {
  if (element.localName === "select") return [...element.selectedOptions].map((each) => each.label).join(" ");
  if (!/^(textbox|searchbox|combobox|slider|spinbutton|progressbar|meter)$/.test(role)) return undefined;
  const stated = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  return stated ?? `${native(element, "value") ?? element.textContent}`;
}

function nameFrom(sources, walk, isReferredTo) {
  const nameOfSource = (source) =>
    spokenName(source, { ...walk, isPart: true, isReferredTo, takesUnspoken: isUnspoken(source) });
  return sources.map(nameOfSource).join(" ");
}

function nameFromHtml(element, walk) {
  const tag = native(element, "localName");
  if (element.matches("input:is([type=button], [type=submit], [type=reset])") && element.value) return element.value;
  const caption = Object.hasOwn(CAPTIONS, tag) && [...element.children].find((each) => each.localName === CAPTIONS[tag]);
  if (caption) return tag === "svg" ? caption.textContent : nameFrom([caption], walk, walk.isReferredTo);
  const labelled = walk.isReferredTo ? "" : nameFrom(labelsOf(element), walk, false);
  if (labelled.trim()) return labelled;
  if (element.matches("img, area, input[type=image]")) return element.alt;
  if (element.matches("input, textarea")) return element.title || element.placeholder || DEFAULT_NAMES[element.type];
  return element.matches("option, optgroup") ? element.getAttribute("label") : "";
}

function nameFromContent(element, walk) {
  const nameOfChild = (child) => {
    if (!isElement(child)) return isText(child) ? child.data : "";
    const name = spokenName(child, { ...walk, isPart: true });
    return child.localName !== "br" && /^(inline|contents|none)$/.test(css(child).display) ? name : ` ${name} `;
  };
  const [before, after] = PSEUDOS.map((pseudo) => (walk.takesGenerated ? generatedText(element, pseudo) : ""));
  return before + childrenOf(element).map(nameOfChild).join("") + after;
}

function spokenName(element, walk) {
  const isSkipped = element.matches("script, style, template") || (!walk.takesUnspoken && isUnspoken(element));
  if (walk.seen.has(element) || isSkipped) return "";
  const referred = walk.isReferredTo ? "" : nameFrom(referredTo(element), walk, true);
  if (referred.trim()) return referred;
  walk.seen.add(element);
  const role = roleOf(element);
  const value = walk.isPart && element !== walk.target ? embeddedValue(element, role) : undefined;
  if (value !== undefined) return value;
  const stated = element.getAttribute("aria-label")?.trim() || (role !== "presentation" && nameFromHtml(element, walk));
  if (stated && stated.trim()) return stated;
  const content = walk.isPart || NAMED_BY_CONTENT.has(role) ? nameFromContent(element, walk) : "";
  return content.trim() ? content : (element.getAttribute("title") ?? content);
}

const nameOf = (element, { takesGenerated = true } = {}) =>
  tidy(spokenName(element, { target: element, seen: new Set(), takesGenerated, takesUnspoken: isUnspoken(element) }));

/** A person takes a glyph for an icon, and not for a part of the name. */
function* withoutGlyphs(name) {
  yield name;
  yield name.replace(END_GLYPHS, "");
}

function* namesOf(element) {
  yield* withoutGlyphs(nameOf(element));
  yield* withoutGlyphs(nameOf(element, { takesGenerated: false }));
}

/** Each label by itself, where the name has them all in one. */
function* labelTextsOf(element) {
  const referred = referredTo(element), stated = element.getAttribute("aria-label");
  const labels = referred.length ? referred : stated?.trim() ? [] : labelsOf(element);
  for (const label of labels) yield* withoutGlyphs(tidy(textOf(label)));
  if (labels.length) yield* namesOf(element);
  else if (stated?.trim()) yield* withoutGlyphs(tidy(stated));
}
