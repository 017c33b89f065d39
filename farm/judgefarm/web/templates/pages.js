// While <main> has `data-live`, fetches the page again and takes over its new content.

const EVERY_MS = 2000;
const FOCUSABLE = "a, summary, [tabindex]";
const main = document.querySelector("main");
const toggle = document.querySelector("#live");
let shown = main.innerHTML;

const nameOf = (element) => element.getAttribute("href") ?? element.ariaLabel;

function replace(next) {
  const focused = main.contains(document.activeElement) && nameOf(document.activeElement);
  const scrolled = [...main.querySelectorAll(".scrolls")].map((each) => each.scrollLeft);
  shown = next.innerHTML;
  main.replaceChildren(...next.childNodes);
  main.querySelectorAll(".scrolls").forEach((each, n) => (each.scrollLeft = scrolled[n] ?? 0));
  const again = [...main.querySelectorAll(FOCUSABLE)].find((each) => nameOf(each) === focused);
  if (focused) again?.focus({ preventScroll: true });
}

async function refresh() {
  // Not the document's own address, which may hold the farm's token: fetch refuses those.
  const answer = await fetch(location.origin + location.pathname + location.search);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  const next = page.querySelector("main");
  document.title = page.title;
  main.toggleAttribute("data-live", next.hasAttribute("data-live"));
  if (next.innerHTML !== shown) replace(next);
}

while (!(toggle.hidden = !main.hasAttribute("data-live"))) {
  await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
  if (document.hidden || !toggle.control.checked || !getSelection().isCollapsed) continue;
  toggle.querySelector("span").textContent = await refresh().then(() => "Live", () => "No answer");
}
