// Shares one MCP server among the agent's connections: one for each round, and for some sub-agents.

import { spawn } from "node:child_process";
import fs from "node:fs";

import { onMessage, send } from "./lines.mjs";

export function serveMcp({ command, env, cwd, errors }, begin) {
  const clients = new Set();
  /** The requests that the server has yet to answer, by the ids that it knows them under. */
  const pending = new Map();
  let server, latest, greeting;
  let [requests, isInitialized, isClosing] = [0, false, false];

  function ended(reason) {
    if (!isClosing) console.error(reason);
    process.exit(isClosing ? 0 : 1);
  }

  function start() {
    server = spawn(command[0], command.slice(1), { env, cwd, stdio: ["pipe", "pipe", fs.openSync(errors, "a")] });
    server.stdin.on("error", () => {});
    server.on("error", (error) => ended(`could not start (${error.message})`));
    server.on("exit", (code, signal) => ended(signal ? `got ${signal}` : `exited with ${code}`));
    onMessage(server.stdout, fromServer);
  }

  function fromServer(message) {
    const { id, method } = message;
    if (!method) {
      pending.get(id)?.resolve(message);
      pending.delete(id);
    } else if (id === undefined) {
      for (const client of clients) send(client, message);
    } else if (method === "ping") {
      // A server may end a session that is silent between two rounds.
      send(server.stdin, { jsonrpc: "2.0", id, result: {} });
    } else if (clients.has(latest)) {
      send(latest, message);
    } else {
      send(server.stdin, { jsonrpc: "2.0", id, error: { code: -32603, message: "No agent is connected." } });
    }
  }

  const ask = (client, message) =>
    new Promise((resolve) => {
      pending.set(++requests, { client, id: message.id, resolve });
      send(server.stdin, { ...message, id: requests });
    });

  /** Tells the server to stop those of a client's requests that `isMeant`. */
  function cancel(client, isMeant) {
    for (const [requestId, request] of pending) {
      if (request.client !== client || !isMeant(request.id)) continue;
      send(server.stdin, { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });
      pending.delete(requestId);
      request.resolve(null);
    }
  }

  async function fromClient(client, message) {
    const { id, method, params } = message;
    if (method === "notifications/cancelled") return cancel(client, (each) => each === params?.requestId);
    if (method === "notifications/initialized") {
      if (isInitialized) return;
      isInitialized = true;
    }
    if (!method || id === undefined) return send(server.stdin, message);
    latest = client;
    const end = method === "tools/call" && begin(String(params?.name));
    const reply = await (method === "initialize" ? (greeting ??= ask(null, message)) : ask(client, message));
    if (end) end({ failed: !reply?.result || Boolean(reply.result.isError) });
    if (reply) send(client, { ...reply, id });
  }

  return {
    accept(client) {
      // It starts only now, so that a slow start shows in the run's wall time.
      if (!server) start();
      clients.add(client);
      onMessage(client, (message) => fromClient(client, message));
      client.on("close", () => clients.delete(client) && cancel(client, () => true));
    },
    close() {
      isClosing = true;
      server ? server.stdin.end() : process.exit();
    },
  };
}
