// Waits for Web Locks. A lock that is held elsewhere may never come, so only those requests count as
// work that the browser has granted and not yet delivered.

const lockManagers = globalThis.LockManager?.prototype;
const queryLocks = lockManagers?.query;
const lockRequests = new Set();

/** The browser answers a query only after it has dealt with all earlier requests and releases. */
function awaitLocks(manager) {
  const [end, asked] = [begin(), [...lockRequests].filter((each) => each.manager === manager)];
  const awaitGranted = ({ pending }) => {
    const waiting = pending.map(({ name }) => name);
    const isWaiting = ({ name }) => waiting.includes(name) && waiting.splice(waiting.indexOf(name), 1);
    return Promise.all(asked.reverse().map((each) => isWaiting(each) || each.answer));
  };
  Reflect.apply(queryLocks, manager, []).then(awaitGranted).then(end, end);
}

/** Another tab may have released a lock. */
const awaitOthersLocks = () => new Set([...lockRequests].map((each) => each.manager)).forEach(awaitLocks);

wrap(lockManagers, ["query"], tracked);
wrap(lockManagers, ["request"], (call, manager, args) => {
  const holder = args.at(-1);
  if (typeof holder !== "function") return call();
  const { promise: answer, resolve } = Promise.withResolvers();
  const request = { manager, name: `${args[0]}`, answer };
  const answered = () => (lockRequests.delete(request), resolve());
  const released = call(...args.slice(0, -1), (lock) => (answered(), holder(lock)));
  lockRequests.add(request);
  awaitLocks(manager);
  return released.finally(() => {
    answered();
    signals.posted++;
    awaitLocks(manager);
  });
});
