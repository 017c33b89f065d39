// Counts the work that a page has started and the browser has yet to finish, so that settling
// can wait for exactly that. The files of this folder run as one script, in every document.

const real = __pwClock.builtins;
const REQUEST_HEADER = "x-judgefarm-request";
const PATIENCE_MS = 1000;

const work = new Set();
const documentId = Math.random().toString(36).slice(2);
const requests = new Map();
const shadowRoots = new Set();
const signals = { posted: 0, changed: true, leaving: false, downloads: 0, dropped: [] };
let requestCount = 0;

/**
 * Registers a piece of work and returns the function that ends it. Work may itself wait for page
 * time, as a lazy module with a top-level `await` does, so none is waited for without end.
 */
function begin(patience = 10 * PATIENCE_MS) {
  const done = Promise.withResolvers();
  const end = () => {
    real.clearTimeout(timer);
    work.delete(done.promise);
    done.resolve();
  };
  const timer = real.setTimeout(end, patience);
  work.add(done.promise);
  return end;
}

function track(promise, patience) {
  return promise.finally(begin(patience));
}

function trackUntil(target, events, patience) {
  const end = begin(patience);
  for (const event of events) target.addEventListener(event, end, { once: true });
  return target;
}

/** Replaces methods by `around(callOriginal, self, args)`. */
function wrap(owner, names, around) {
  for (const name of names) {
    const original = owner?.[name];
    if (!original) continue;
    owner[name] = function (...args) {
      return around((...given) => original.apply(this, given.length ? given : args), this, args);
    };
  }
}

/** Registers a request that the kit answers when its turn comes. */
function beginRequest() {
  const id = `${documentId}-${++requestCount}`;
  const done = Promise.withResolvers();
  const entry = { done: done.promise, reported: false };
  requests.set(id, entry);
  const end = (aborted) => {
    // Whether a request aborted at once reaches the server is a race; it never counts.
    if (aborted && !entry.reported) signals.dropped.push(id);
    requests.delete(id);
    done.resolve();
  };
  return { id, end };
}

const isOwn = (url) => new URL(url, document.baseURI).href.startsWith(`${origin}/`);

wrap(window, ["fetch"], async (send, _, [input, init]) => {
  // Chrome lets a second GET of one address wait for the first, unless neither uses the cache.
  const request = new Request(new Request(input, init), { cache: "no-store" });
  if (!isOwn(request.url) || request.mode === "no-cors") return track(send(request));
  const { id, end } = beginRequest();
  request.headers.set(REQUEST_HEADER, id);
  try {
    return await send(request);
  } finally {
    end(request.signal.aborted);
  }
});

const opened = new WeakMap();
wrap(XMLHttpRequest.prototype, ["open"], (open, xhr, args) => {
  open();
  opened.set(xhr, { own: isOwn(args[1]), blocking: args.length > 2 && !args[2] });
});
wrap(XMLHttpRequest.prototype, ["send"], (send, xhr) => {
  const how = opened.get(xhr);
  if (!how || how.blocking || xhr.readyState !== XMLHttpRequest.OPENED) return send();
  opened.delete(xhr);
  if (!how.own) {
    trackUntil(xhr, ["loadend"]);
    return send();
  }
  const { id, end } = beginRequest();
  xhr.setRequestHeader(REQUEST_HEADER, id);
  xhr.setRequestHeader("cache-control", "no-cache");
  xhr.addEventListener("abort", () => end(true), { once: true });
  xhr.addEventListener("loadend", () => end(false), { once: true });
  // The browser would count a timeout in wall time.
  if (xhr.timeout) {
    const timer = setTimeout(() => (xhr.timeout = 1), xhr.timeout);
    xhr.addEventListener("loadend", () => clearTimeout(timer), { once: true });
    xhr.timeout = 0;
  }
  return send();
});

const tracked = (call) => track(call());
const BODY_READERS = ["arrayBuffer", "blob", "bytes", "formData", "json", "text"];
for (const type of [Response, Request, Blob]) wrap(type.prototype, BODY_READERS, tracked);
wrap(window.Clipboard?.prototype, ["read", "readText", "write", "writeText"], tracked);
wrap(window.SubtleCrypto?.prototype, ["digest", "encrypt", "decrypt", "sign", "verify"], tracked);
wrap(window.SubtleCrypto?.prototype, ["generateKey", "importKey", "deriveKey"], tracked);
wrap(window.Permissions?.prototype, ["query"], tracked);
wrap(HTMLImageElement.prototype, ["decode"], tracked);
wrap(window, ["createImageBitmap"], tracked);
wrap(HTMLCanvasElement.prototype, ["toBlob"], (call, _, [callback, ...rest]) => {
  const end = begin();
  call((blob) => (end(), callback(blob)), ...rest);
});
wrap(FileReader.prototype, ["readAsArrayBuffer", "readAsDataURL", "readAsText"], (call, reader) => {
  call();
  trackUntil(reader, ["loadend"]);
});
wrap(IDBFactory.prototype, ["open", "deleteDatabase"], (call) =>
  trackUntil(call(), ["success", "error", "blocked"]),
);
wrap(IDBDatabase.prototype, ["transaction"], (call) => trackUntil(call(), ["complete", "abort"]));
wrap(Document.prototype, ["startViewTransition"], (call) => {
  const transition = call();
  const end = begin(PATIENCE_MS);
  transition.ready.then(end, end);
  return transition;
});

// These may never be answered, so they get a shorter wait.
wrap(Worker.prototype, ["postMessage"], (call, worker) => {
  call();
  trackUntil(worker, ["message", "error"], 3 * PATIENCE_MS);
});
// An image that is loaded for its size, or ahead of its use, is in no document.
for (const name of ["src", "srcset"]) {
  const property = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, name);
  wrap(property, ["set"], (call, image) => {
    call();
    const loads = image.ownerDocument === document && image.loading !== "lazy";
    if (loads && !image.complete) trackUntil(image, ["load", "error"], 3 * PATIENCE_MS);
  });
  Object.defineProperty(HTMLImageElement.prototype, name, property);
}
wrap(History.prototype, ["back", "forward", "go"], (call) => {
  call();
  trackUntil(window, ["popstate", "beforeunload"], PATIENCE_MS);
});
wrap(ReadableStreamDefaultReader.prototype, ["read"], (call) => track(call(), PATIENCE_MS));

// React schedules its rendering through a MessageChannel.
const hopChannel = new MessageChannel();
const postHop = hopChannel.port2.postMessage.bind(hopChannel.port2);
wrap(MessagePort.prototype, ["postMessage"], (call) => (signals.posted++, call()));
addEventListener("message", () => signals.posted++, true);

const changes = new MutationObserver((records) => {
  signals.changed = true;
  if (document.readyState !== "complete") return;
  for (const node of records.flatMap((record) => [...record.addedNodes])) {
    const loads = node.matches?.("script[src], link[rel=stylesheet][href]");
    if (loads && !node.sheet) trackUntil(node, ["load", "error"], 3 * PATIENCE_MS);
  }
});
const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };
changes.observe(document, EVERYTHING);
wrap(Element.prototype, ["attachShadow"], (call) => {
  const root = call();
  shadowRoots.add(root);
  changes.observe(root, EVERYTHING);
  return root;
});
const SCROLLERS = ["scroll", "scrollTo", "scrollBy", "scrollIntoView", "focus"];
for (const owner of [window, Element.prototype, HTMLElement.prototype]) {
  const own = SCROLLERS.filter((name) => Object.hasOwn(owner, name));
  wrap(owner, own, (call) => ((signals.changed = true), call()));
}

window.navigation?.addEventListener("navigate", (event) => {
  if (event.downloadRequest != null) signals.downloads++;
  else if (!event.destination.sameDocument) signals.leaving = true;
});
wrap(window, ["open"], (call) => ((signals.leaving = true), call()));
