import { ref } from "vue";
import { fromWire } from "../api/bookings";
import { goToSignIn } from "../api/client";
import type { LiveMessage } from "../api/types";
import { receive, reloadBookings } from "./bookings";

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;
const SIGNED_OUT = 4401;

export const connection = ref<"connecting" | "live" | "reconnecting">("connecting");

let socket: WebSocket | undefined;
let retryTimer: number | undefined;
let failures = 0;
let lastSeq = 0;

function handle(message: LiveMessage) {
  switch (message.type) {
    case "hello":
      failures = 0;
      connection.value = "live";
      break;
    case "reset":
      lastSeq = message.seq;
      reloadBookings();
      break;
    case "booking.created":
    case "booking.updated":
    case "booking.cancelled":
    case "booking.restored":
      lastSeq = message.seq;
      receive(fromWire(message.booking));
      break;
  }
}

function retryLater() {
  connection.value = "reconnecting";
  const delay = Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS);
  failures += 1;
  retryTimer = window.setTimeout(connect, delay);
}

function connect() {
  const scheme = location.protocol === "https:" ? "wss" : "ws";
  socket = new WebSocket(`${scheme}://${location.host}/api/live?since=${lastSeq}`);
  socket.onmessage = (event) => handle(JSON.parse(event.data));
  socket.onclose = (event) => (event.code === SIGNED_OUT ? goToSignIn() : retryLater());
}

export function startLiveUpdates(since: number) {
  lastSeq = since;
  connect();
}

export function stopLiveUpdates() {
  clearTimeout(retryTimer);
  if (!socket) return;
  socket.onclose = null;
  socket.close();
}
