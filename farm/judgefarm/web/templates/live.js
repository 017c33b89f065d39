// While <main> has `data-live`, fetches the page again and changes only what differs. An element
// that stays keeps its focus, its scroll position, and what the reader has folded or chosen.

const EVERY_MS = 2000;
const STILL_COMPUTING = 202;
const READERS_OWN = ["open", "selected", "checked"];
const main = document.querySelector("main");
const toggle = document.querySelector("#live");

// Nodes are told apart by `data-key` or `id`, and otherwise by their order among those of their kind.
function keyed(parent) {
  const seen = new Map();
  return new Map(
    [...parent.childNodes].map((node) => {
      const name = node.dataset?.key ?? (node.id || node.ariaLabel || node.classList?.[0] || "");
      const kind = `${node.nodeName} ${name}`;
      seen.set(kind, (seen.get(kind) ?? 0) + 1);
      return [`${kind} ${seen.get(kind)}`, node];
    }),
  );
}

function update(node, next) {
  if (node.isEqualNode(next)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) return void (node.nodeValue = next.nodeValue);
  for (const name of new Set([...node.getAttributeNames(), ...next.getAttributeNames()])) {
    if (READERS_OWN.includes(name)) continue;
    if (!next.hasAttribute(name)) node.removeAttribute(name);
    else if (node.getAttribute(name) !== next.getAttribute(name)) node.setAttribute(name, next.getAttribute(name));
  }
  const [have, want] = [keyed(node), keyed(next)];
  for (const [key, child] of have) if (!want.has(key)) child.remove();
  let place = node.firstChild;
  for (const [key, wanted] of want) {
    const child = have.get(key) ?? wanted;
    if (child !== wanted) update(child, wanted);
    // Moving an element would take its focus, so what is in its way moves instead.
    if (child === place || (child !== wanted && child.contains(document.activeElement))) place = child.nextSibling;
    else node.insertBefore(child, place);
  }
}

async function refresh() {
  // Not the document's own address, which may hold the farm's token: fetch refuses those.
  const address = location.origin + location.pathname + location.search;
  const answer = await fetch(address);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (answer.status === STILL_COMPUTING || !address.endsWith(location.search)) return;
  if (answer.status >= 500) throw new Error(answer.statusText);
  const hadReplay = currentStep();
  update(main, page.querySelector("main"));
  document.title = page.title;
  if (!hadReplay) reveal(currentStep());
}

while (!(toggle.hidden = !main.hasAttribute("data-live"))) {
  await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
  if (document.hidden || !toggle.control.checked || !getSelection().isCollapsed) continue;
  toggle.querySelector("span").textContent = await refresh().then(() => "Live", () => "No answer");
}
