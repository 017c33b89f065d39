// What a person could read and use on the page. The elements are kept, for the action that follows.
(() => {
  const USABLE = `a[href], button, input, select, textarea, summary, [tabindex], [draggable=true],
    [role=button], [role=link], [role=menuitem], [role=tab], [role=checkbox], [role=option]`;
  const TICKED = ["checkbox", "radio"];
  const PRESSED = ["submit", "button", "reset", "image"];
  const body = document.body ?? document.documentElement;
  const root = document.querySelector("dialog:modal") ?? body;
  const brief = (text) => (text ?? "").replace(/\s+/g, " ").trim().slice(0, 100);
  const shown = (selector) =>
    [...root.querySelectorAll(selector)].filter((e) => e.checkVisibility({ visibilityProperty: true }));

  function nameOf(element) {
    const label = document.getElementById(element.getAttribute("aria-labelledby")) ?? element.labels?.[0];
    const labelled = label?.innerText.replace(label.contains(element) ? element.innerText : "", "");
    const own = element.options ? "" : element.innerText || element.querySelector("img")?.alt;
    const last = element.placeholder || element.title || (PRESSED.includes(element.type) && element.value);
    return brief(element.ariaLabel || labelled || own || last || element.name);
  }

  function describe(element) {
    const { type, value, options } = element;
    const name = nameOf(element);
    if (options) return { kind: "list", name, value: element.selectedOptions[0]?.text, choices: [...options].map((o) => o.text) };
    if (TICKED.includes(type)) return { kind: type, name, value: element.checked };
    if (element.matches("input, textarea") && !PRESSED.includes(type)) return { kind: "field", name, value };
    if (element.getAttribute("draggable") === "true" || getComputedStyle(element).cursor === "grab") return { kind: "movable", name };
    return { kind: element.ariaHasPopup ? "menu" : element.href ? "link" : "button", name };
  }

  const elements = shown(USABLE).filter((e) => !e.matches(":disabled, [readonly], [aria-disabled=true], [inert], [inert] *"));
  const controls = elements.map(describe);
  const names = controls.map((control) => control.name);
  controls.forEach((control, index) => {
    const row = names.indexOf(control.name) !== names.lastIndexOf(control.name) && elements[index].closest("tr, li, form");
    if (row) control.name += ` (${brief(row.innerText)})`;
  });
  const areas = controls.some((c) => c.kind === "movable") ? shown(":is(section, ul, [role])[aria-label]") : [];
  controls.push(...areas.map((area) => ({ kind: "area", name: nameOf(area) })));
  window[Symbol.for("fastloop")] = [...elements, ...areas];

  const stressed = shown("strong, b, code, mark, output, dd").map((e) => brief(e.innerText));
  return { title: document.title, text: body.checkVisibility() ? body.innerText.slice(0, 4000) : "", controls, stressed };
})();
