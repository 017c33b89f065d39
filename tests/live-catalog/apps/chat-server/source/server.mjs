// The chat of ../../chat/mock-api, as a server of its own. Its frames are all short texts.

import { createHash } from "node:crypto";
import fs from "node:fs";
import http from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";

const EVENTS = { "content-type": "text/event-stream" };
const listeners = new Set();

function listen(connection, listener) {
  listeners.add(listener);
  connection.on("close", () => listeners.delete(listener));
}

const server = http.createServer(async (request, response) => {
  if (request.url === "/api/events") {
    response.writeHead(200, EVENTS).flushHeaders();
    listen(response, (said) => response.write(`event: said\ndata: ${said}\n\n`));
  } else if (request.url === "/api/poll") {
    listen(response, (said) => response.writableEnded || response.end(JSON.stringify(said)));
  } else if (request.url === "/api/spell") {
    response.writeHead(200, EVENTS);
    for (const letter of await text(request)) response.write(`data: ${letter}\n\n`), await pause(200);
    response.end();
  } else {
    response.setHeader("content-type", "text/html").end(fs.readFileSync("index.html"));
  }
});

server.on("upgrade", ({ headers }, socket) => {
  const key = `${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
  const accept = createHash("sha1").update(key).digest("base64");
  socket.write(`HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n`);
  socket.write(`Sec-WebSocket-Protocol: chat\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
  listen(socket, (said) => socket.write(Buffer.from([0x81, said.length, ...Buffer.from(said)])));
  socket.on("error", () => {}).on("end", () => socket.destroy());
  socket.on("data", (frame) => {
    const said = frame.subarray(6).map((byte, at) => byte ^ frame[2 + (at % 4)]).toString();
    if (frame[0] === 0x81) for (const listener of listeners) listener(said);
  });
});
server.listen(process.env.PORT, "127.0.0.1");
