// Service workers: the page waits while one is installed, and the worker says what it answers itself.

wrap(globalThis.ServiceWorkerContainer?.prototype, ["register"], async (call) => {
  signals.needsKit = true;
  const registration = await track(call());
  const worker = registration.installing;
  if (worker) {
    const end = begin();
    const isWaiting = () => worker.state === "installed" && registration.active;
    worker.addEventListener("statechange", () => (/activated|redundant/.test(worker.state) || isWaiting()) && end());
  }
  return registration;
});
wrap(globalThis.ServiceWorkerContainer?.prototype, ["getRegistration", "getRegistrations"], tracked);
wrap(globalThis.ServiceWorkerRegistration?.prototype, ["update", "unregister"], tracked);
wrap(globalThis.Clients?.prototype, ["get", "matchAll", "claim"], tracked);
for (const name of ["ServiceWorker", "Client"]) wrap(globalThis[name]?.prototype, ["postMessage"], posting);
// In a sandboxed frame, even asking for the container throws.
if (ownOrigin !== "null") navigator.serviceWorker?.addEventListener("message", () => signals.posted++);

/** The page's requests that this worker has kept for a while, as if it waited for page time. */
const keptRequests = new Set();
const keepingTimers = new Map();

function stopKeeping(id) {
  real.clearTimeout(keepingTimers.get(id));
  keepingTimers.delete(id);
  keptRequests.delete(id);
}

/** A page from a cache would start at the time at which it was stored. */
function withPresentTime(response) {
  if (!response?.status) return response;
  const load = response.headers.get("server-timing")?.match(/judgefarm;desc=\d+-(\d+)/)?.[1] ?? 0;
  const fresh = new Response(response.body, response);
  fresh.headers.set("server-timing", `judgefarm;desc=${now()}-${load}`);
  return fresh;
}

wrap(globalThis.FetchEvent?.prototype, ["respondWith"], (call, { request }, [given]) => {
  const answer = Promise.resolve(given), id = request.headers.get(REQUEST_HEADER);
  if (id && !passedOn.delete(id)) {
    keepingTimers.set(id, real.setTimeout(() => keptRequests.add(id), SHORT_PATIENCE_MS));
    answer.catch(() => {}).then(() => stopKeeping(id));
  }
  return call(request.mode === "navigate" ? answer.then(withPresentTime) : answer);
});
