// One JSON message a line, as the host, its clients and MCP servers all speak.

import readline from "node:readline";

export const send = (stream, message) => stream.writable && stream.write(`${JSON.stringify(message)}\n`);

/** Calls `take` with each message. Other lines, such as a server's greeting, are skipped. */
export function onMessage(stream, take) {
  const lines = readline.createInterface(stream).on("error", () => {});
  lines.on("line", (line) => {
    let message;
    try {
      message = JSON.parse(line);
    } catch {}
    if (message && typeof message === "object") take(message);
  });
  return lines;
}
