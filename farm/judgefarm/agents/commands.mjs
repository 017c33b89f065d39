// Runs a command app's dev server behind a proxy that sends /api to the mock API.
// It ends when its input does.

import { spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { setTimeout as pause } from "node:timers/promises";

const [port, apiPort, command] = process.argv.slice(2);

const probe = net.createServer().listen(0, "127.0.0.1");
await once(probe, "listening");
const app = { host: "localhost", port: probe.address().port };
await once(probe.close(), "close");

const api = apiPort ? { host: "127.0.0.1", port: apiPort } : undefined;
const env = { ...process.env, PORT: app.port, HOSTNAME: "127.0.0.1" };
if (api) env.API_URL = `http://${api.host}:${api.port}`;
const server = spawn("sh", ["-ec", command], { env, stdio: ["ignore", 2, 2], detached: true });
server.on("exit", () => process.exit(1));
process.on("exit", () => {
  try {
    process.kill(-server.pid, "SIGKILL");
  } catch {
    // It has gone already.
  }
});
process.stdin.on("end", () => process.exit()).resume();

const isListening = () =>
  new Promise((resolve) => {
    const socket = net.connect(app, () => resolve(socket.destroy()));
    socket.on("error", () => resolve(false));
  });
while (!(await isListening())) await pause(100);

const proxy = http.createServer((request, response) => {
  const { method, headers, url: path } = request;
  const target = api && path.startsWith("/api/") ? api : app;
  const upstream = http.request({ ...target, method, headers, path }, (reply) => {
    reply.pipe(response.writeHead(reply.statusCode, reply.rawHeaders));
    reply.on("error", () => response.destroy());
  });
  request.pipe(upstream).on("error", () => response.destroy());
});
// The app may have sockets of its own, and hot reloading needs one.
proxy.on("upgrade", ({ method, url, rawHeaders }, socket, head) => {
  const fields = rawHeaders.map((part, at) => part + (at % 2 ? "\r\n" : ": ")).join("");
  const upstream = net.connect(api && url.startsWith("/api/") ? api : app);
  upstream.write(`${method} ${url} HTTP/1.1\r\n${fields}\r\n`, "latin1");
  upstream.write(head);
  socket.pipe(upstream).pipe(socket);
  socket.on("error", () => upstream.destroy());
  upstream.on("error", () => socket.destroy());
});
await once(proxy.listen(Number(port), "127.0.0.1"), "listening");
console.log(`listening ${proxy.address().port}`);
