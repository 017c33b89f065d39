// Moves between a replay's steps without loading the page again, by click or by the arrow keys.

function showStep(number) {
  const item = document.querySelector(`.steps [data-step="${number}"]`);
  if (!item) return;
  const list = item.parentElement;
  const hadFocus = list.contains(document.activeElement) || document.activeElement.closest(".frame");
  for (const frame of document.querySelectorAll(".frame")) {
    frame.hidden = Number(frame.dataset.step) !== number;
    if (Math.abs(frame.dataset.step - number) <= 1) frame.querySelectorAll("img").forEach((each) => (each.loading = "eager"));
  }
  for (const each of list.children) {
    each.ariaCurrent = each === item ? "step" : null;
    each.querySelector("a").tabIndex = each === item ? 0 : -1;
  }
  const linkOf = (each) => (each ?? item).querySelector("a");
  document.querySelector(".player [rel=prev]").search = linkOf(item.previousElementSibling).search;
  document.querySelector(".player [rel=next]").search = linkOf(item.nextElementSibling).search;
  if (hadFocus) linkOf(item).focus({ preventScroll: true });
  reveal(item);
  history.replaceState(null, "", linkOf(item).search + location.hash);
}

function reveal(item) {
  const list = item?.parentElement;
  if (list) list.scrollTop = item.offsetTop + item.offsetHeight / 2 - list.clientHeight / 2;
}

const currentStep = () => document.querySelector(".steps [aria-current]");
const isPlain = (event) => !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);

addEventListener("click", (event) => {
  const link = event.target.closest(".player nav a, .steps a");
  if (!link || !isPlain(event)) return;
  event.preventDefault();
  showStep(Number(new URLSearchParams(link.search).get("step")));
});

addEventListener("keydown", (event) => {
  const vertical = event.target.closest(".steps") ? { ArrowUp: -1, ArrowDown: 1 } : {};
  const by = { ArrowLeft: -1, ArrowRight: 1, ...vertical }[event.key];
  // A region that scrolls sideways needs these keys itself.
  if (!by || !isPlain(event) || !currentStep() || event.target.closest("[role=region]")) return;
  event.preventDefault();
  showStep(Number(currentStep().dataset.step) + by);
});

reveal(currentStep());
