// An element's ARIA role, as the W3C's HTML-AAM maps it.

const words = (text) => new Set(text.trim().split(/\s+/));
const ARIA_ROLES = words(`
  alert alertdialog application article banner blockquote button caption cell checkbox code columnheader
  combobox complementary contentinfo definition deletion dialog directory document emphasis feed figure
  form generic grid gridcell group heading image img insertion link list listbox listitem log main mark
  marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option
  paragraph presentation progressbar radio radiogroup region row rowgroup rowheader scrollbar search
  searchbox separator slider spinbutton status strong subscript superscript switch tab table tablist
  tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`);
const SYNONYMS = { image: "img", none: "presentation" };
const TAGS_BY_ROLE = {
  ...Object.fromEntries([...words("article blockquote button caption code dialog figure main mark math meter option search strong table time")].map((name) => [name, name])),
  complementary: "aside",
  definition: "dd",
  deletion: "del",
  document: "html",
  emphasis: "em",
  group: "details fieldset optgroup",
  heading: "h1 h2 h3 h4 h5 h6",
  img: "svg",
  insertion: "ins",
  list: "menu ol ul",
  listbox: "datalist",
  listitem: "li",
  navigation: "nav",
  paragraph: "p",
  progressbar: "progress",
  row: "tr",
  rowgroup: "tbody tfoot thead",
  separator: "hr",
  status: "output",
  subscript: "sub",
  superscript: "sup",
  term: "dfn dt",
  textbox: "textarea",
};
const INPUT_ROLES = {
  ...Object.fromEntries(["button", "file", "image", "reset", "submit"].map((type) => [type, "button"])),
  checkbox: "checkbox",
  hidden: null,
  number: "spinbutton",
  radio: "radio",
  range: "slider",
  search: "searchbox",
};
const SECTIONS = "article, aside, main, nav, section, [role=article], [role=complementary], [role=main], [role=navigation], [role=region]";
const FOCUSABLE = "a[href], button:enabled, input:enabled, select:enabled, textarea:enabled, [tabindex]";

const hasAriaName = (element) => element.matches("[aria-label], [aria-labelledby]");
const unlessInSection = (role) => (element) => (element.parentElement?.closest(SECTIONS) ? null : role);

function headerRole(cell) {
  if (cell.scope) return cell.scope.startsWith("row") ? "rowheader" : "columnheader";
  const isBesideData = [...(cell.parentElement?.cells ?? [])].some((each) => each.localName === "td");
  return isBesideData && !cell.closest("thead") ? "rowheader" : "columnheader";
}

const RULES_BY_TAG = {
  a: (e) => (e.hasAttribute("href") ? "link" : null),
  area: (e) => (e.hasAttribute("href") ? "link" : null),
  footer: unlessInSection("contentinfo"),
  form: (e) => (hasAriaName(e) ? "form" : null),
  header: unlessInSection("banner"),
  img: (e) => (e.matches("[alt='']:not([title], [tabindex])") && !hasAriaName(e) ? "presentation" : "img"),
  input: (e) => (e.list && /text|search|email|tel|url/.test(e.type) ? "combobox" : e.type in INPUT_ROLES ? INPUT_ROLES[e.type] : "textbox"),
  section: (e) => (hasAriaName(e) ? "region" : null),
  select: (e) => (e.multiple || e.size > 1 ? "listbox" : "combobox"),
  summary: () => "button",
  td: (e) => (e.closest("table")?.matches("[role=grid], [role=treegrid]") ? "gridcell" : "cell"),
  th: headerRole,
};
const ROLE_OF_TAG = new Map([
  ...Object.entries(TAGS_BY_ROLE).flatMap(([role, tags]) => tags.split(" ").map((tag) => [tag, () => role])),
  ...Object.entries(RULES_BY_TAG),
]);

const tagsWithRules = Object.keys(RULES_BY_TAG).join();

/** A selector for all elements that may have a role. */
const candidatesFor = (role) => ["[role]", tagsWithRules, ...(TAGS_BY_ROLE[role]?.split(" ") ?? [])].join();

function statedRole(element) {
  const role = element.getAttribute("role")?.toLowerCase().split(/\s+/).find((each) => ARIA_ROLES.has(each));
  return SYNONYMS[role] ?? role;
}

function roleOf(element) {
  const stated = statedRole(element);
  const cannotBeMere = () => element.matches(FOCUSABLE) || hasAriaName(element);
  if (stated && !(stated === "presentation" && cannotBeMere())) return stated;
  const role = ROLE_OF_TAG.get(native(element, "localName"))?.(element) ?? null;
  // The parts of a list or a table that is there only for layout are so too.
  const isPart = role && element.matches("li, tr, td, th, tbody, thead, tfoot");
  const whole = isPart && element.parentElement?.closest("menu, ol, ul, table");
  return whole && statedRole(whole) === "presentation" ? "presentation" : role;
}

const isUnderAriaHidden = perLook(
  (element) => !!element && (element.getAttribute("aria-hidden") === "true" || isUnderAriaHidden(parentOf(element))),
);

/** Whether a screen reader passes over it. */
const isUnspoken = (element) => isUnderAriaHidden(element) || !isDisplayed(element) || isInvisible(element);
