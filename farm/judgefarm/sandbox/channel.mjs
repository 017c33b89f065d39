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
// Browsers and their tools put sockets under the root, and a socket's path has at most 103 bytes.
const parent = () => [os.tmpdir(), "/tmp"].map((each) => fs.realpathSync(each)).find((each) => each.length <= 24);
const root = uid ? "/home/agent" : fs.mkdtempSync(path.join(parent(), "run-"));
const MAX_BYTES = 32 * 2 ** 20;
const MAX_ROUNDS = 50;
const SOCKET = { noDelay: true, allowHalfOpen: true };
const sinks = new Map();
let sockets = 0;

const send = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);
const relay = (source, id, stream) =>
  source.on("data", (data) => send({ id, stream, data: data.toString("base64") }));

/** Carries a connection's bytes both ways, until it closes. */
function carry(socket, id) {
  sinks.set(id, socket);
  relay(socket, id, "out").on("error", () => {});
  socket.on("end", () => send({ id, stream: "end" }));
  return new Promise((resolve) => socket.on("close", () => resolve(void sinks.delete(id))));
}

function kill(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch {}
}

/** Lists the sandbox's processes. Chrome leaves its process group, and a background job its parent. */
function listProcesses() {
  // With `e`, the last column has the environment, and every program here is given RUN_FOLDER.
  const rows = execFileSync("ps", ["axeww", "-o", "pid=,ppid=,uid=,stat=,command="], { maxBuffer: Infinity })
    .toString()
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , , state, name]) => !state.startsWith("Z") && name !== "ps");
  const isMarked = (words) => `${words.join(" ")} `.includes(` RUN_FOLDER=${root} `);
  const marked = rows.filter(([, , user, ...words]) => (uid ? user === `${uid}` : isMarked(words)));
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
      const server = net.createServer(SOCKET, (socket) => {
        const id = `socket-${sockets++}`;
        send({ id, connect: to });
        carry(socket, id).then(() => send({ id, result: null }));
      });
      server.once("error", () => server.listen(0, "127.0.0.1"));
      server.listen(to[1], "127.0.0.1", () => resolve(server.address().port));
    }),

  connect: ({ id, port }) => carry(net.connect({ ...SOCKET, host: "127.0.0.1", port }), id),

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
