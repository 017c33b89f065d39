// Runs inside a sandbox, where it starts programs, moves files and forwards ports for channel.py,
// which sends one JSON message a line. When that input ends, even by a kill, so does the sandbox.

import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";

// In a container the programs run as another user, who cannot end or read this one.
const uid = Number(process.argv[1]) || undefined;
const root = uid ? "/home/agent" : fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "run-")));
const MAX_BYTES = 32 * 2 ** 20;
const MAX_ROUNDS = 50;
const sinks = new Map();
let sockets = 0;

const send = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);
const relay = (source, id, stream) =>
  source.on("data", (data) => send({ id, stream, data: data.toString("base64") }));

function kill(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch {}
}

/** Whether a process has this sandbox's RUN_FOLDER, which every program in it is given. */
function isMarked(pid) {
  try {
    return fs.readFileSync(`/proc/${pid}/environ`, "utf8").includes(`RUN_FOLDER=${root}\0`);
  } catch {
    return false;
  }
}

/** Lists the sandbox's processes. Chrome leaves its process group, and a background job its parent. */
function listProcesses() {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,uid=,stat=,comm="])
    .toString()
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , , state, name]) => !state.startsWith("Z") && name !== "ps");
  const marked = rows.filter(([pid, , user]) => (uid ? user === `${uid}` : isMarked(pid)));
  const found = new Set([`${process.pid}`, ...marked.map(([pid]) => pid)]);
  for (const parent of found) for (const [pid, ppid] of rows) if (ppid === parent) found.add(pid);
  return [...found].slice(1).map(Number);
}

/** Suspends and returns them all: a child born as its parent is killed might escape mark and descent. */
function suspendAll() {
  const found = new Set();
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const more = listProcesses().filter((pid) => !found.has(pid));
    if (!more.length) break;
    for (const pid of more) {
      kill(pid, "SIGSTOP");
      found.add(pid);
    }
  }
  return [...found];
}

function giveToUser(file) {
  if (uid) fs.lchownSync(file, uid, uid);
}

function makeFolder(folder) {
  if (fs.existsSync(folder)) return;
  makeFolder(path.dirname(folder));
  fs.mkdirSync(folder);
  giveToUser(folder);
}

function readFrom(file, offset) {
  const buffer = Buffer.alloc(Math.max(0, Math.min(fs.statSync(file).size - offset, MAX_BYTES)));
  const descriptor = fs.openSync(file);
  const length = fs.readSync(descriptor, buffer, 0, buffer.length, offset);
  fs.closeSync(descriptor);
  return buffer.toString("base64", 0, length);
}

const operations = {
  hello: () => ({ root, node: process.versions.node }),

  write({ files }) {
    for (const [name, data] of Object.entries(files)) {
      const file = path.join(root, name);
      makeFolder(path.dirname(file));
      fs.writeFileSync(file, Buffer.from(data, "base64"));
      giveToUser(file);
    }
  },

  /** Sends each file from its offset on. A link or a device is sent without data. */
  read({ id, folder, offsets, skip }) {
    const folders = [""];
    for (const inner of folders) {
      const here = path.join(root, folder, inner);
      for (const entry of fs.existsSync(here) ? fs.readdirSync(here, { withFileTypes: true }) : []) {
        const name = path.join(inner, entry.name);
        if (skip.includes(entry.name) || skip.includes(`./${name}`)) continue;
        if (entry.isDirectory()) folders.push(name);
        else if (!entry.isFile()) send({ id, name });
        else {
          try {
            send({ id, name, data: readFrom(path.join(here, entry.name), offsets[name] ?? 0) });
          } catch (error) {
            if (error.code !== "ENOENT") throw error;
          }
        }
      }
    }
  },

  start: ({ id, command: [program, ...args], env }) =>
    new Promise((resolve) => {
      const options = { cwd: path.join(root, "app"), env, uid, gid: uid, detached: true };
      makeFolder(options.cwd);
      const child = spawn(program, args, options);
      sinks.set(id, child.stdin.on("error", () => {}));
      relay(child.stdout, id, "out");
      relay(child.stderr, id, "err");
      child.on("error", (error) => {
        send({ id, stream: "err", data: Buffer.from(error.message).toString("base64") });
        resolve(127);
      });
      // What it left in the background may keep its output open.
      const status = (code, signal) => code ?? 128 + os.constants.signals[signal];
      child.on("exit", (...outcome) => setTimeout(resolve, 1000, status(...outcome)));
      child.on("close", (...outcome) => resolve(status(...outcome)));
    }),

  listen: ({ to }) =>
    new Promise((resolve) => {
      const server = net.createServer({ noDelay: true, allowHalfOpen: true }, (socket) => {
        const id = `socket-${sockets++}`;
        sinks.set(id, socket);
        send({ id, connect: to });
        relay(socket, id, "out").on("error", () => {});
        socket.on("end", () => send({ id, stream: "end" }));
        socket.on("close", () => sinks.delete(id) && send({ id, result: null }));
      });
      server.listen(0, "127.0.0.1", () => resolve(server.address().port));
    }),

  stop() {
    for (let round = 0, left; round < MAX_ROUNDS && (left = suspendAll()).length; round++) {
      for (const pid of left.reverse()) kill(pid, "SIGKILL");
    }
  },
};

function end() {
  if (!uid) {
    operations.stop();
    fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
  process.exit();
}

async function handle({ id, operation, ...message }) {
  if (operation === "input") return sinks.get(id)?.write(Buffer.from(message.data, "base64"));
  if (operation === "end") return sinks.get(id)?.end();
  try {
    send({ id, result: (await operations[operation]({ id, ...message })) ?? null });
  } catch (error) {
    send({ id, error: error.message });
  }
}

function parse(line) {
  try {
    return JSON.parse(line);
  } catch {
    // The writer was killed in the middle of it.
    end();
  }
}

process.title = "channel";
process.stdout.on("error", end);
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, end);
readline
  .createInterface(process.stdin)
  .on("line", (line) => handle(parse(line)))
  .on("close", end);
