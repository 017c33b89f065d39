// Waits for Web Workers. Messages keep their order, so a worker that has answered a ping has dealt
// with all that was posted to it, and all that it posted has arrived. worker.js is the other end.

const CLOSING = `${config.ping} closing`;
const postToWorker = globalThis.Worker?.prototype.postMessage;
/** For each living worker, the functions that end its unanswered pings. */
const workers = new Map();

function forget(worker) {
  for (const end of workers.get(worker) ?? []) end();
  workers.delete(worker);
}

function pingWorkers() {
  for (const [worker, pings] of workers) {
    if (pings.length) continue;
    pings.push(begin());
    Reflect.apply(postToWorker, worker, [config.ping]);
  }
}

wrapClass("Worker", (construct) => {
  const worker = construct();
  workers.set(worker, []);
  signals.needsKit = true;
  signals.posted++;
  const receive = (event) => {
    if (event.data === config.ping) workers.get(worker)?.shift()?.();
    else if (event.data === CLOSING) forget(worker);
    else return void signals.posted++;
    event.stopImmediatePropagation();
  };
  worker.addEventListener("message", receive, true);
  // An exception is an ErrorEvent, and the worker lives on. A script that does not load is not.
  worker.addEventListener("error", (event) => event instanceof ErrorEvent || forget(worker));
  return worker;
});
wrap(globalThis.Worker?.prototype, ["postMessage"], posting);
wrap(globalThis.Worker?.prototype, ["terminate"], (call, worker) => (forget(worker), call()));
