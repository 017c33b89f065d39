// Page time: it stands still until settle.js moves it, and every timer waits for it.

const FRAME_MS = 16;
// As in HTML, a timer in a long chain of timers waits at least this long.
const NESTED_MS = 4;
const DEEPEST_NESTING = 5;
// A script that reads the time this often is waiting for it to pass, and so it then does.
const READS_OF_A_BUSY_WAIT = 200_000;

const real = {
  setTimeout: setTimeout.bind(globalThis),
  clearTimeout: clearTimeout.bind(globalThis),
  requestAnimationFrame: globalThis.requestAnimationFrame?.bind(globalThis),
  reportError: reportError.bind(globalThis),
  random: Math.random,
};

/** The window that made this document, if that is of the same origin. */
function creator() {
  try {
    const other = parent === window ? opener : parent;
    return other.document && other;
  } catch {
    return undefined;
  }
}

const [stampedTime, loadCount] =
  performance
    .getEntriesByType("navigation")[0]
    ?.serverTiming.find((timing) => timing.name === "judgefarm")
    ?.description.split("-") ?? [];
const timeOrigin = Number(stampedTime ?? creator()?.Date.now() ?? config.now);
let elapsed = 0;
let reads = 0;

const now = () => timeOrigin + elapsed;

function readElapsed() {
  if (++reads > READS_OF_A_BUSY_WAIT && reads % 100 === 0) elapsed++;
  return elapsed;
}

takeDatesFrom(() => timeOrigin + readElapsed());
wrap(Performance.prototype, ["now"], readElapsed);
wrapProperty(Performance.prototype, "timeOrigin", { get: () => timeOrigin });
wrap(Performance.prototype, ["mark"], (call, _, [name, options]) =>
  call(name, { startTime: elapsed, ...options }),
);
wrap(Performance.prototype, ["measure"], (call, _, [name, from, to]) => {
  if (typeof from !== "object") return call(name, { start: from ?? 0, end: to ?? elapsed });
  return call(name, from?.duration === undefined ? { start: 0, end: elapsed, ...from } : from);
});
// The browser's own entries are in wall time. A page may still ask whether it was reloaded.
const isInPageTime = (entry) => /^(mark|measure|navigation)$/.test(entry.entryType);
wrap(Performance.prototype, ["getEntries", "getEntriesByName", "getEntriesByType"], (call) =>
  call().filter(isInPageTime),
);

const eventTimes = new WeakMap();
wrapProperty(Event.prototype, "timeStamp", {
  get: (_, event) => eventTimes.get(event) ?? eventTimes.set(event, elapsed).get(event),
});

// Timers. Of those that are due together, the first that was set comes first.

const timers = new Map();
let timerCount = 0;
let nesting = 0;

function schedule(action, delay, { repeats = false, id = ++timerCount } = {}) {
  const wait = Math.max(delay | 0, nesting > DEEPEST_NESTING ? NESTED_MS : 0);
  timers.set(id, { id, action, delay, repeats, due: now() + wait, nesting: nesting + 1 });
  return id;
}

function firstTimer() {
  let first;
  for (const timer of timers.values()) if (!first || timer.due < first.due) first = timer;
  return first;
}

function fire(timer) {
  timers.delete(timer.id);
  nesting = timer.nesting;
  if (timer.repeats) schedule(timer.action, timer.delay, timer);
  try {
    timer.action();
  } catch (error) {
    real.reportError(error);
  }
}

const actionOf = (handler, args) => () =>
  typeof handler === "function" ? Reflect.apply(handler, globalThis, args) : (0, eval)(`${handler}`);
const untilNextFrame = () => FRAME_MS - (elapsed % FRAME_MS);

wrap(globalThis, ["setTimeout"], (_, __, [handler, delay, ...args]) =>
  schedule(actionOf(handler, args), delay),
);
wrap(globalThis, ["setInterval"], (_, __, [handler, delay, ...args]) =>
  schedule(actionOf(handler, args), delay, { repeats: true }),
);
wrap(globalThis, ["requestAnimationFrame", "webkitRequestAnimationFrame"], (_, __, [callback]) =>
  schedule(() => callback(elapsed), untilNextFrame()),
);
wrap(globalThis, ["requestIdleCallback"], (_, __, [callback]) => {
  let left = 50;
  const deadline = { didTimeout: false, timeRemaining: () => Math.max(0, left--) };
  return schedule(() => callback(deadline), untilNextFrame());
});
const CANCELLERS = ["clearTimeout", "clearInterval", "cancelAnimationFrame", "cancelIdleCallback"];
wrap(globalThis, CANCELLERS, (_, __, [id]) => void timers.delete(Number(id)));

wrap(AbortSignal, ["timeout"], (_, __, [delay]) => {
  const controller = new AbortController();
  schedule(() => controller.abort(new DOMException("signal timed out", "TimeoutError")), delay);
  return controller.signal;
});
wrap(globalThis.Scheduler?.prototype, ["postTask"], (_, __, [task, options]) => {
  const { promise, resolve, reject } = Promise.withResolvers();
  const { signal, delay } = options ?? {};
  if (signal?.aborted) return Promise.reject(signal.reason);
  const id = schedule(() => resolve(Promise.try(task)), delay);
  signal?.addEventListener("abort", () => (timers.delete(id), reject(signal.reason)));
  return promise;
});
wrap(globalThis.Scheduler?.prototype, ["yield"], () => new Promise((go) => schedule(go, 0)));
