// Streamed replies, server-sent events and WebSockets. The kit carries their parts itself, so that
// each arrives at a known moment of page time; streams.py is the other end.

const ABNORMAL_CLOSURE = 1006;
const NO_STATUS = 1005;
const RECONNECT_MS = 3000;
const { fetch: gatedFetch, Response: RealResponse, ReadableStream: RealStream, TextDecoder: RealDecoder } = globalThis;

/** For each open connection, the function that takes its next part. */
const streams = new Map();
const outbox = [];

function tellKit(message) {
  outbox.push(message);
  signals.needsKit = true;
}

/** Gives a reply, of which the browser got only the head, a body that the kit feeds. */
function streamed(head, id, signal) {
  const forget = () => (streams.delete(id), void (signals.needsKit = true));
  const body = new RealStream({
    start(controller) {
      streams.set(id, ({ bytes, code }) => {
        if (bytes) controller.enqueue(Uint8Array.fromBase64(bytes));
        if (code === undefined) return;
        forget();
        if (code === ABNORMAL_CLOSURE) controller.error(new TypeError("network error"));
        else controller.close();
      });
      signal.addEventListener("abort", () => (forget(), controller.error(signal.reason)));
    },
    cancel: forget,
  });
  const response = new RealResponse(body, head);
  for (const name of ["url", "type", "redirected"]) Object.defineProperty(response, name, { value: head[name] });
  return response;
}

/** Puts a class in place of the browser's own, with its constants and its `on…` properties. */
function standIn(Class, states, events) {
  for (const [value, name] of states.entries()) Class[name] = Class.prototype[name] = value;
  for (const type of events) {
    const handlers = new WeakMap();
    Object.defineProperty(Class.prototype, `on${type}`, {
      configurable: true,
      get() {
        return handlers.get(this) ?? null;
      },
      set(handler) {
        if (!handlers.has(this)) this.addEventListener(type, (event) => handlers.get(this)?.call(this, event));
        handlers.set(this, typeof handler === "function" ? handler : null);
      },
    });
  }
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
  globalThis[Class.name] = Class;
}

function addressOf(url) {
  const address = RealURL.parse(url, globalThis.document?.baseURI ?? location.href);
  if (!address) throw new DOMException(`The URL '${url}' is invalid.`, "SyntaxError");
  return address;
}

standIn(
  class WebSocket extends EventTarget {
    binaryType = "blob";
    #request = beginRequest("socket");
    #state = 0;
    #protocol = "";
    #url;
    #sending = Promise.resolve();

    constructor(url, protocols = []) {
      super();
      const { id, end } = this.#request;
      try {
        this.#url = addressOf(url).href.replace(/^http/, "ws");
        if (!/^wss?:[^#]*$/.test(this.#url)) throw new DOMException(`The URL '${url}' is invalid.`, "SyntaxError");
      } catch (error) {
        end(true);
        throw error;
      }
      streams.set(id, (part) => this.#receive(part));
      const plain = this.#url.replace(/^ws/, "http");
      if (isOwn(plain)) tellKit({ id, url: plain, protocols: [protocols].flat().map(String) });
      else this.#fail();
    }

    get url() { return this.#url; }
    get readyState() { return this.#state; }
    get protocol() { return this.#protocol; }
    get extensions() { return ""; }
    get bufferedAmount() { return 0; }

    send(data) {
      if (this.#state === this.CONNECTING) throw new DOMException("Still in CONNECTING state.", "InvalidStateError");
      if (this.#state !== this.OPEN) return;
      const isBinary = data instanceof Blob || data instanceof ArrayBuffer || ArrayBuffer.isView(data);
      const asBytes = (bytes) => ({ bytes: bytes.toBase64() });
      this.#queue(isBinary ? new Blob([data]).bytes().then(asBytes) : { text: `${data}`.toWellFormed() });
    }

    close(code, reason = "") {
      if (code !== undefined && code !== 1000 && !(code >= 3000 && code < 5000)) {
        throw new DOMException("The close code must be either 1000, or between 3000 and 4999.", "InvalidAccessError");
      }
      if (this.#state > this.OPEN) return;
      if (this.#state === this.CONNECTING) this.#fail();
      else this.#queue({ code: code ?? (reason ? 1000 : NO_STATUS), reason: `${reason}` });
      this.#state = this.CLOSING;
    }

    #queue(message) {
      this.#sending = this.#sending.then(async () => tellKit({ id: this.#request.id, ...(await message) }));
    }

    #fail() {
      this.#request.end(true);
      streams.delete(this.#request.id);
      schedule(() => this.#receive({ code: ABNORMAL_CLOSURE, reason: "" }), FRAME_MS);
    }

    #receive({ protocol, text, bytes, code, reason }) {
      const wasConnected = this.#state === this.OPEN;
      this.#request.end(false);
      if (protocol !== undefined) {
        [this.#state, this.#protocol] = [this.OPEN, protocol];
        this.dispatchEvent(new Event("open"));
      } else if (code !== undefined) {
        const wasClean = code !== ABNORMAL_CLOSURE;
        this.#state = this.CLOSED;
        streams.delete(this.#request.id);
        if (!wasClean && !wasConnected) this.dispatchEvent(new Event("error"));
        this.dispatchEvent(new CloseEvent("close", { code, reason, wasClean }));
      } else if (wasConnected) {
        const binary = () => Uint8Array.fromBase64(bytes).buffer;
        const data = text ?? (this.binaryType === "blob" ? new Blob([binary()]) : binary());
        this.dispatchEvent(new MessageEvent("message", { data, origin: new RealURL(this.#url).origin }));
      }
    }
  },
  ["CONNECTING", "OPEN", "CLOSING", "CLOSED"],
  ["open", "message", "error", "close"],
);

// As the HTML standard describes it, but on `fetch`, and with the page's timers.
standIn(
  class EventSource extends EventTarget {
    #state = 0;
    #url;
    #withCredentials;
    #lastId = "";
    #delay = RECONNECT_MS;
    #abort = new AbortController();

    constructor(url, options) {
      super();
      this.#url = addressOf(url).href;
      this.#withCredentials = !!options?.withCredentials;
      this.#connect();
    }

    get url() { return this.#url; }
    get readyState() { return this.#state; }
    get withCredentials() { return this.#withCredentials; }

    close() {
      this.#state = this.CLOSED;
      this.#abort.abort();
    }

    async #connect() {
      const headers = { accept: "text/event-stream", ...(this.#lastId && { "last-event-id": this.#lastId }) };
      try {
        const response = await gatedFetch(this.#url, { headers, signal: this.#abort.signal });
        if (response.status !== 200 || !response.headers.get("content-type")?.startsWith(headers.accept)) {
          this.close();
          return void this.dispatchEvent(new Event("error"));
        }
        this.#state = this.OPEN;
        this.dispatchEvent(new Event("open"));
        await this.#read(response.body.getReader());
      } catch {
        // The connection broke, or was closed.
      }
      if (this.#state === this.CLOSED) return;
      this.#state = this.CONNECTING;
      this.dispatchEvent(new Event("error"));
      schedule(() => this.#state === this.CLOSED || this.#connect(), this.#delay);
    }

    async #read(reader) {
      const decoder = new RealDecoder();
      let [rest, type, data, id] = ["", "", [], this.#lastId];
      for (let chunk; !(chunk = await reader.read()).done; ) {
        // A carriage return at the very end may be half of a line's end.
        const lines = (rest + decoder.decode(chunk.value, { stream: true })).split(/\r\n|\n|\r(?!$)/);
        rest = lines.pop();
        for (const line of lines) {
          const [, name, value] = line.match(/^([^:]*):? ?(.*)/s);
          if (name === "data") data.push(value);
          if (name === "event") type = value;
          if (name === "id" && !value.includes("\0")) id = value;
          if (name === "retry" && /^\d+$/.test(value)) this.#delay = Number(value);
          if (line || this.#state === this.CLOSED) continue;
          const event = { data: data.join("\n"), lastEventId: (this.#lastId = id), origin: new RealURL(this.#url).origin };
          if (data.length) this.dispatchEvent(new MessageEvent(type || "message", event));
          [type, data] = ["", []];
          signals.posted++;
          await hop();
        }
      }
    }
  },
  ["CONNECTING", "OPEN", "CLOSED"],
  ["open", "message", "error"],
);
