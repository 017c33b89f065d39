// The document as Playwright's viewer takes it: [tag, attributes, ...children].
(function snapshot(node) {
  if (isText(node)) return node.data;
  const inside = (parent) =>
    [...parent.childNodes].filter((each) => isText(each) || (isElement(each) && !each.matches("script"))).map(snapshot);
  const rulesOf = (sheet) => [...sheet.cssRules].map((rule) => rule.cssText).join("\n");
  const adopted = (scope) => scope.adoptedStyleSheets.map((sheet) => ["STYLE", {}, rulesOf(sheet)]);

  const attributes = Object.fromEntries([...node.attributes].map(({ name, value }) => [name, value]));
  const state = {
    value: node.matches("input, textarea") ? node.value : "",
    checked: node.matches(TOGGLES) ? `${node.checked}` : "",
    selected: node.localName === "option" ? `${node.selected}` : "",
    dialog_open: node.matches("dialog:modal") ? "modal" : "",
    popover_open: node.matches(":popover-open") ? "true" : "",
    scroll_top: node.scrollTop ? `${node.scrollTop}` : "",
    scroll_left: node.scrollLeft ? `${node.scrollLeft}` : "",
  };
  for (const [name, value] of Object.entries(state)) if (value) attributes[`__playwright_${name}_`] = value;

  let children = node.localName === "style" && node.sheet ? [rulesOf(node.sheet)] : inside(node);
  if (node === document.head) children = [["BASE", { href: document.baseURI }], ...children, ...adopted(document)];
  if (node.shadowRoot) {
    const shadow = [...inside(node.shadowRoot), ...adopted(node.shadowRoot)];
    children.unshift(["template", { __playwright_shadow_root_: "open" }, ...shadow]);
  }
  return [node.nodeName, attributes, ...children];
})(document.documentElement)
