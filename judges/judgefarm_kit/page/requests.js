// Marks each `fetch` and XHR call to the page's own origin, so that the kit can answer it in turn.

const { Request: RealRequest, URL: RealURL, origin: ownOrigin } = globalThis;
const REQUEST_HEADER = "x-judgefarm-request";

const requestPrefix = real.random().toString(36).slice(2);
const requests = new Map();
const droppedRequests = [];
let requestCount = 0;

function beginRequest() {
  const id = `${requestPrefix}-${++requestCount}`;
  const done = Promise.withResolvers();
  const entry = { done: done.promise, reported: false };
  requests.set(id, entry);
  const end = (aborted) => {
    // Whether a request aborted at once reaches the server is a race; it never counts.
    if (aborted && !entry.reported) droppedRequests.push(id);
    requests.delete(id);
    done.resolve();
  };
  return { id, end };
}

const isOwn = (url) =>
  RealURL.parse(url, globalThis.document?.baseURI ?? location.href)?.href.startsWith(`${ownOrigin}/`);

wrap(globalThis, ["fetch"], async (send, _, [input, init]) => {
  // Chrome lets a second GET of one address wait for the first, unless neither uses the cache.
  const request = new RealRequest(new RealRequest(input, init), { cache: "no-store" });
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
  if (!how || how.blocking || xhr.readyState !== xhr.OPENED) return send();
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
    const timer = schedule(() => ((xhr.timeout = 1), trackUntil(xhr, ["loadend"])), xhr.timeout);
    xhr.addEventListener("loadend", () => timers.delete(timer), { once: true });
    xhr.timeout = 0;
  }
  return send();
});
