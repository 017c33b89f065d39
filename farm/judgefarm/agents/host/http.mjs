// URL HEADERS [COMMAND…]: an MCP server on standard input and output, which relays to one that speaks
// Streamable HTTP. With a command, it first starts that server, on a free port for `{port}`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import readline from "node:readline";
import { json, text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";

import { onMessage, send } from "./lines.mjs";

const [address, fields, ...command] = process.argv.slice(2);
const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
for (const [name, value] of Object.entries(JSON.parse(fields))) {
  headers[name] = value.replace(/\{(\w+)\}/g, (whole, variable) => process.env[variable] ?? whole);
}

function fail(problem) {
  console.error(problem);
  process.exit(1);
}

async function startServer() {
  const probe = net.createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const [own, program, ...args] = [address, ...command].map((word) => word.replaceAll("{port}", port));
  const server = spawn(program, args, { stdio: ["pipe", 2, 2] });
  server.on("error", (error) => fail(`The server could not start: ${error.message}`));
  server.on("exit", (code, signal) => fail(`The server ended with ${signal ?? code}.`));
  process.on("exit", () => server.kill());
  const isListening = () =>
    new Promise((resolve) => {
      const socket = net.connect(port, new URL(own).hostname, () => resolve(socket.destroy()));
      socket.on("error", () => resolve(false));
    });
  while (!(await isListening())) await pause(20);
  return own;
}

process.title = "browser-tool";
const url = command.length ? await startServer() : address;

// Not `fetch`, which gives a silent stream up after five minutes.
const request = (method, message) =>
  new Promise((resolve, reject) => {
    const client = url.startsWith("https:") ? https : http;
    client.request(url, { method, headers }, resolve).on("error", reject).end(JSON.stringify(message));
  });

async function* messagesOf(response) {
  if (response.headers["content-type"]?.includes("application/json") && response.statusCode === 200) {
    return yield await json(response);
  }
  let data = "";
  for await (const line of readline.createInterface(response)) {
    if (line.startsWith("data:")) data += line.slice(5);
    if (line) continue;
    if (data.trim()) yield JSON.parse(data);
    data = "";
  }
}

/** Receives what the server sends unasked. It need not offer that, and may break the stream off. */
async function listen() {
  for (let response; (response = await request("GET")).statusCode === 200; await pause(500)) {
    try {
      for await (const message of messagesOf(response)) send(process.stdout, message);
    } catch {}
  }
}

async function post(message) {
  const response = await request("POST", message);
  const { statusCode: status, headers: { "mcp-session-id": session } } = response;
  if (status === 404 && headers["mcp-session-id"]) fail("The server has ended the session.");
  let problem = status >= 300 ? `The server answered ${status}: ${await text(response)}` : "The server gave no answer.";
  for await (const reply of status < 300 ? messagesOf(response) : []) {
    if (message.method === "initialize" && reply.result) {
      if (session) headers["mcp-session-id"] = session;
      headers["mcp-protocol-version"] = reply.result.protocolVersion ?? message.params.protocolVersion;
    }
    if (!reply.method) problem = null;
    send(process.stdout, reply);
  }
  if (problem && message.method && message.id !== undefined) {
    send(process.stdout, { jsonrpc: "2.0", id: message.id, error: { code: -32603, message: problem.slice(0, 500) } });
  }
  if (message.method === "notifications/initialized") listen().catch(() => {});
}

// A notification is delivered before whatever follows it, while requests may overlap.
let delivered = Promise.resolve();
const lines = onMessage(process.stdin, (message) => {
  const posted = delivered.then(() => post(message));
  const settled = posted.catch((error) => fail(`The server cannot be reached: ${error.code ?? error.message}`));
  if (message.id === undefined) delivered = settled;
});
await once(lines, "close");
// A server that outlives the run would keep this session's browser open.
if (headers["mcp-session-id"]) await request("DELETE").catch(() => {});
process.exit();
