// Holds a run's browser tool from the first round to the last, outside the agent's own sandbox, which
// would end the tool's browser with each command. It logs every call, and ends if the tool dies.
// The tool gets the same variables under every agent, and no key of the agent's.

import fs from "node:fs";
import net from "node:net";

import { serveCommand } from "./command.mjs";
import { serveMcp } from "./mcp.mjs";

const settings = JSON.parse(fs.readFileSync(process.argv[2]));
const log = (fields) => fs.appendFileSync(settings.calls, `${JSON.stringify(fields)}\n`);
let calls = 0;

/** Logs that a call begins, and returns the function that logs its end. */
function begin(name) {
  const id = calls++;
  log({ id, name, at: Date.now() / 1000 });
  return (outcome) => log({ id, at: Date.now() / 1000, ...outcome });
}

// An agent that restarts its dev server with `pkill node` must not hit this.
process.title = "browser-tool";
const { accept, close } = (settings.skill ? serveCommand : serveMcp)(settings, begin);
const server = net.createServer((socket) => accept(socket.on("error", () => {})));
server.listen(settings.socket, () => console.log("listening"));
process.stdin.on("end", close).resume();
