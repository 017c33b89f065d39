// What only a document does: it loads things, changes what it shows, and goes elsewhere.

const UNSEEN_FRAME_MS = 100;
const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };

const isTop = parent === window;
const { matchMedia: realMatchMedia } = window;
const getFrameCount = Object.getOwnPropertyDescriptor(window, "length").get;
const shadowRoots = new Set();
let observed;

const changes = new MutationObserver((records) => {
  signals.changed = true;
  for (const { addedNodes } of records) {
    if (addedNodes.length) signals.addedAt = now();
    for (const node of addedNodes) {
      if (node.localName === "meta") followRefresh(node);
      const loads = node.matches?.("script[src], link[rel=stylesheet][href]") && !node.sheet;
      if (loads && document.readyState === "complete") {
        trackUntil(node, ["load", "error"], PATIENCE_MS / 2);
      }
    }
  }
});

/** In a sandbox that forbids scripts, no callback of ours would ever be called. */
function runsScripts() {
  // A frame's first, empty document hands its window on to the next.
  if (observed !== document) changes.observe((observed = document), EVERYTHING);
  return isTop || !realMatchMedia("(scripting: none)").matches;
}
runsScripts();

const frameCount = () => Reflect.apply(getFrameCount, window, []);

const isLoading = () =>
  document.fonts.status === "loading" ||
  [document.images, ...[...shadowRoots].map((root) => root.querySelectorAll("img"))]
    .flatMap((images) => [...images])
    .some((image) => image.isConnected && !image.complete && image.loading !== "lazy");

/** Waits until Chrome has rendered. */
function frame() {
  return new Promise((resolve) => {
    real.requestAnimationFrame(() => resolve());
    // Chrome renders nothing in a frame of another origin while it is out of view.
    if (!isTop) real.setTimeout(resolve, innerWidth ? UNSEEN_FRAME_MS : 0);
  });
}

/** The compositor scrolls in its own time, so the scroll that the wheel will cause counts as work. */
function expectScroll() {
  // The page may still keep the turn from its pane, as `overscroll-behavior` does.
  const end = begin(2 * SHORT_PATIENCE_MS);
  for (const root of [window, ...shadowRoots]) {
    root.addEventListener("scroll", end, { once: true, capture: true });
  }
  const unlessPrevented = (event) => hop().then(() => event.defaultPrevented && end());
  addEventListener("wheel", unlessPrevented, { once: true, capture: true, passive: true });
}

// A person sees into a closed shadow root. So each is made open, and is closed only to the page.
const closedRoots = new WeakSet();
wrap(Element.prototype, ["attachShadow"], (call, _, [options]) => {
  const isClosed = options?.mode === "closed";
  const root = call(isClosed ? { ...options, mode: "open" } : options);
  if (isClosed) closedRoots.add(root);
  shadowRoots.add(root);
  changes.observe(root, EVERYTHING);
  return root;
});
wrapProperty(Element.prototype, "shadowRoot", { get: (get) => (closedRoots.has(get()) ? null : get()) });
wrapProperty(ShadowRoot.prototype, "mode", { get: (get, root) => (closedRoots.has(root) ? "closed" : get()) });

const SCROLLERS = ["scroll", "scrollTo", "scrollBy", "scrollIntoView", "focus"];
for (const owner of [window, Element.prototype, HTMLElement.prototype]) {
  const own = SCROLLERS.filter((name) => Object.hasOwn(owner, name));
  wrap(owner, own, (call) => ((signals.changed = true), call()));
}
for (const name of ["scrollTop", "scrollLeft"]) {
  wrapProperty(Element.prototype, name, { set: (set) => ((signals.changed = true), set()) });
}

wrap(HTMLImageElement.prototype, ["decode"], tracked);
// An image that is loaded for its size, or ahead of its use, is in no document.
for (const name of ["src", "srcset"]) {
  wrapProperty(HTMLImageElement.prototype, name, {
    set(set, image) {
      set();
      const loads = image.ownerDocument === document && image.loading !== "lazy";
      if (loads && !image.complete) trackUntil(image, ["load", "error"], PATIENCE_MS / 2);
    },
  });
}
wrap(HTMLCanvasElement.prototype, ["toBlob"], (call, _, [callback, ...rest]) => {
  const end = begin();
  call((blob) => (end(), callback(blob)), ...rest);
});
wrap(Document.prototype, ["startViewTransition"], (call) => {
  const transition = call();
  const end = begin(SHORT_PATIENCE_MS);
  transition.ready.then(end, end);
  return transition;
});
wrapProperty(Document.prototype, "lastModified", {
  get: () => {
    const date = new Date(now()), day = { month: "2-digit", day: "2-digit", year: "numeric" };
    return `${date.toLocaleDateString("en-US", day)} ${date.toLocaleTimeString("en-GB")}`;
  },
});

// Going elsewhere

addEventListener("message", () => signals.posted++, true);
wrap(window, ["open"], (call) => ((signals.leaving = true), call()));
wrap(History.prototype, ["back", "forward", "go"], (call) => {
  call();
  trackUntil(window, ["popstate", "beforeunload"], SHORT_PATIENCE_MS);
});

let refreshTarget;

function followRefresh({ httpEquiv, content }) {
  const [, seconds, url] = content.match(/^\s*(\d+)[\d.]*\s*(?:[;,]\s*(?:url\s*=\s*)?['"]?([^'"]*))?/i) ?? [];
  if (!seconds || httpEquiv.toLowerCase() !== "refresh") return;
  refreshTarget = RealURL.parse(url ?? "", document.baseURI)?.href;
  schedule(() => (url ? location.replace(url) : location.reload()), seconds * 1000);
}

window.navigation?.addEventListener("navigate", (event) => {
  // The browser's own refresh comes in wall time, and is the one that no script has called.
  const isUncalled = () => !event.userInitiated && new Error().stack.split("\n").length <= 3;
  if (event.destination.url === refreshTarget && isUncalled()) event.preventDefault();
  else if (event.downloadRequest != null) signals.downloads++;
  else if (!event.destination.sameDocument) signals.leaving = true;
});
