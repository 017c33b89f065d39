// SOCKET ARGUMENT…: what the agent's shell runs under the tool's name. The host runs the real command.

import net from "node:net";

import { onMessage, send } from "./lines.mjs";

const [socket, ...args] = process.argv.slice(2);
const host = net.connect(socket);
process.exitCode = 1;
host.on("error", (error) => console.error(`The browser tool cannot be reached: ${error.message}`));
host.on("close", () => process.stdin.destroy());
process.stdout.on("error", () => host.destroy());

send(host, { args, cwd: process.cwd(), env: process.env });
process.stdin.on("data", (data) => send(host, { data: data.toString("base64") }));
process.stdin.on("end", () => send(host, {})).on("error", () => send(host, {}));
onMessage(host, ({ stream, data, status }) => {
  if (stream) return process[stream].write(Buffer.from(data, "base64"));
  process.exitCode = status;
  host.destroy();
});
