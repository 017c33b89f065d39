// Counts the work that a page has started and the browser has yet to finish, so that settling
// can wait for exactly that.

// Work may itself wait for page time, or for ever, so none is waited for without end.
const PATIENCE_MS = 6000;
const SHORT_PATIENCE_MS = 1000;

const work = new Set();
const signals = { posted: 0, changed: true, leaving: false, needsKit: false, downloads: 0, expiries: [], addedAt: 0 };

/** Registers a piece of work, and returns the function that ends it. */
function begin(patience = PATIENCE_MS) {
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

const track = (promise, patience) => promise.finally(begin(patience));
const tracked = (call) => track(call());

function trackUntil(target, events, patience) {
  const end = begin(patience);
  for (const event of events) target.addEventListener(event, end, { once: true });
  return target;
}

// The harness's build announces each `import()` so, since no script can intercept one.
addEventListener("judgefarm:import", ({ detail }) => {
  const end = begin(PATIENCE_MS / 2);
  detail.then(end, end);
});

// A stream that a script feeds may stay open for good. Whatever feeds it is counted in its place.
const fedByScript = new WeakSet();
const passMark = (from, to) => (fedByScript.has(from) && [to].flat().forEach((each) => fedByScript.add(each)), to);
wrapClass("ReadableStream", (construct) => {
  const stream = construct();
  fedByScript.add(stream);
  return stream;
});
wrapClass("Response", (construct, [body]) => passMark(body, construct()));
wrap(Response.prototype, ["clone"], (call, response) => passMark(response, call()));
wrapProperty(Response.prototype, "body", { get: (get, response) => passMark(response, get()) });
wrap(ReadableStream.prototype, ["getReader", "pipeThrough", "tee"], (call, stream) => passMark(stream, call()));

const unlessFedByScript = (patience) => (call, source) => (fedByScript.has(source) ? call() : track(call(), patience));
const BODY_READERS = ["arrayBuffer", "blob", "bytes", "formData", "json", "text"];
for (const { prototype } of [Response, Request, Blob]) wrap(prototype, BODY_READERS, unlessFedByScript(PATIENCE_MS));
wrap(ReadableStreamDefaultReader.prototype, ["read"], unlessFedByScript(SHORT_PATIENCE_MS));

const SLOW_METHODS = {
  BaseAudioContext: "decodeAudioData",
  Cache: "match matchAll add addAll put keys delete",
  CacheStorage: "open match has keys delete",
  Clipboard: "read readText write writeText",
  FileSystemDirectoryHandle: "getFileHandle getDirectoryHandle removeEntry resolve",
  FileSystemFileHandle: "getFile createWritable createSyncAccessHandle move",
  FileSystemHandle: "isSameEntry remove queryPermission",
  FileSystemWritableFileStream: "write seek truncate close abort",
  FontFace: "load",
  IDBFactory: "databases",
  ImageDecoder: "decode",
  MediaDevices: "enumerateDevices",
  Navigator: "getBattery",
  NavigatorUAData: "getHighEntropyValues",
  OfflineAudioContext: "startRendering",
  OffscreenCanvas: "convertToBlob",
  Permissions: "query",
  StorageBucket: "estimate persist persisted getDirectory",
  StorageBucketManager: "open keys delete",
  StorageManager: "estimate persist persisted getDirectory",
  SubtleCrypto: "digest encrypt decrypt sign verify generateKey importKey exportKey deriveKey deriveBits wrapKey unwrapKey",
  WakeLock: "request",
};
for (const [name, methods] of Object.entries(SLOW_METHODS)) wrap(globalThis[name]?.prototype, methods.split(" "), tracked);
wrap(globalThis.FileSystemDirectoryHandle?.prototype, ["entries", "keys", "values", Symbol.asyncIterator], (call) => {
  const entries = call();
  wrap(entries, ["next"], tracked);
  return entries;
});
wrap(globalThis.Notification, ["requestPermission"], (call) => track(call(), SHORT_PATIENCE_MS));
wrap(globalThis.Geolocation?.prototype, ["getCurrentPosition"], (call, _, [found, failed, options]) => {
  const end = begin(SHORT_PATIENCE_MS);
  call((position) => (end(), found(position)), (error) => (end(), failed?.(error)), options);
});
wrap(WebAssembly, ["compile", "instantiate", "compileStreaming", "instantiateStreaming"], tracked);
wrap(globalThis, ["createImageBitmap"], tracked);
wrap(FileReader.prototype, ["readAsArrayBuffer", "readAsBinaryString", "readAsDataURL", "readAsText"], (call, reader) => {
  call();
  trackUntil(reader, ["loadend"]);
});
wrap(IDBFactory.prototype, ["open", "deleteDatabase"], (call) =>
  trackUntil(call(), ["success", "error", "blocked"]),
);
wrap(IDBDatabase.prototype, ["transaction"], (call) => trackUntil(call(), ["complete", "abort"]));

// React schedules its rendering through a MessageChannel, so the kit waits through one too.
const hops = [];
const hopChannel = new MessageChannel();
const postHop = hopChannel.port2.postMessage.bind(hopChannel.port2);
hopChannel.port1.onmessage = () => hops.shift()();
const hop = () => new Promise((resolve) => (hops.push(resolve), postHop(null)));

const posting = (call) => (signals.posted++, call());
for (const { prototype } of [MessagePort, BroadcastChannel]) wrap(prototype, ["postMessage"], posting);
