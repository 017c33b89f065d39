// Marks each `fetch` and XHR call to the page's own origin, so that the kit can answer it in turn.

const { Request: RealRequest, URL: RealURL, origin: ownOrigin } = globalThis;
const REQUEST_HEADER = "x-judgefarm-request";
const STREAM_HEADER = "x-judgefarm-stream";

const requestPrefix = real.random().toString(36).slice(2);
const requests = new Map();
const droppedRequests = [];
let requestCount = 0;

/** In a service worker, the page's requests that it has sent on to the server. */
const passedOn = new Set();

/** The kit tells a request's kind by the end of its id. */
function beginRequest(kind) {
  const id = `${requestPrefix}-${++requestCount}-${kind}`;
  const done = Promise.withResolvers();
  const entry = { done: done.promise, reported: false };
  requests.set(id, entry);
  const end = (aborted) => {
    // Whether a request aborted at once reaches the server is a race; it never counts.
    if (aborted && !entry.reported) droppedRequests.push(id);
    // The server learns that the page has hung up.
    if (aborted && entry.reported) signals.needsKit = true;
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
  if (globalThis.FetchEvent && request.headers.has(REQUEST_HEADER)) {
    const id = request.headers.get(REQUEST_HEADER);
    if (!keepingTimers.has(id)) passedOn.add(id);
    stopKeeping(id);
    return send(request);
  }
  // A service worker's own requests cannot wait for the kit, since a page's load may wait for them.
  if (!isOwn(request.url) || request.mode === "no-cors" || globalThis.FetchEvent) return track(send(request));
  const { id, end } = beginRequest("fetch");
  request.headers.set(REQUEST_HEADER, id);
  try {
    const response = await send(request);
    return response.headers.get(STREAM_HEADER) === id ? streamed(response, id, request.signal) : response;
  } finally {
    end(request.signal.aborted);
  }
});

const opened = new WeakMap();
wrap(globalThis.XMLHttpRequest?.prototype, ["open"], (open, xhr, args) => {
  open();
  opened.set(xhr, { own: isOwn(args[1]), blocking: args.length > 2 && !args[2] });
});
wrap(globalThis.XMLHttpRequest?.prototype, ["send"], (send, xhr) => {
  const how = opened.get(xhr);
  if (!how || how.blocking || xhr.readyState !== xhr.OPENED) return send();
  opened.delete(xhr);
  if (!how.own) {
    trackUntil(xhr, ["loadend"]);
    return send();
  }
  const { id, end } = beginRequest("xhr");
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
