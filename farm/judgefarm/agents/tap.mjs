// Starts the browser tool for the agent, and notes it if the tool ends before it is asked to.
// So the tool gets the same variables from every agent, and none of the agent's own.

import { spawn } from "node:child_process";
import fs from "node:fs";

const { command, env, cwd, logs } = JSON.parse(fs.readFileSync(process.argv[2]));
const stdio = ["pipe", "inherit", fs.openSync(`${logs}/tool.txt`, "a")];
const tool = spawn(command[0], command.slice(1), { env, cwd, stdio });
let isStopping = false;

function ended(reason) {
  if (!isStopping) fs.appendFileSync(`${logs}/tool-died.txt`, `${reason}\n`);
  process.exit(isStopping ? 0 : 1);
}

process.title = "browser-tool";
process.stdin.on("end", () => (isStopping = true)).pipe(tool.stdin.on("error", () => {}));
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) {
  process.on(signal, () => ((isStopping = true), tool.kill(signal)));
}
tool.on("error", (error) => ended(`could not start (${error.message})`));
// A signal to the whole process group may reach the tool before it reaches this.
tool.on("exit", (code, signal) =>
  setTimeout(ended, isStopping ? 0 : 100, signal ? `got ${signal}` : `exited with ${code}`),
);
