// Offers a tool that is a command: puts it on the agent's PATH, installs its skill, and runs its calls.

import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { onMessage, send } from "./lines.mjs";

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

function install({ name, skill, skillFolders, bin, socket }) {
  const isFolder = fs.statSync(skill, { throwIfNoEntry: false })?.isDirectory();
  const file = isFolder ? path.join(skill, "SKILL.md") : skill;
  if (!fs.existsSync(file)) {
    console.error(`has no skill file ${file}`);
    process.exit(1);
  }
  for (const folder of skillFolders) {
    fs.cpSync(skill, isFolder ? folder : path.join(folder, "SKILL.md"), { recursive: true, dereference: true });
  }
  const client = [process.execPath, path.join(import.meta.dirname, "command-client.mjs"), socket];
  fs.mkdirSync(bin, { recursive: true });
  fs.writeFileSync(path.join(bin, name), `#!/bin/sh\nexec ${client.map(quoted).join(" ")} "$@"\n`, { mode: 0o755 });
  return fs.readFileSync(file, "utf8");
}

/** Finds the subcommands that a manual names. Any other argument may be the page's or the user's text. */
function subcommandsIn(manual, name) {
  const text = manual.replaceAll(`${name} `, "\n ");
  return new Set([...text.matchAll(/^[ \t]+([a-z][\w-]*)/gm)].map((found) => found[1]));
}

export function serveCommand(settings, begin) {
  const { name, env, cwd } = settings;
  const [program, ...first] = settings.command;
  const skill = install(settings);
  const help = spawnSync(program, [...first, "--help"], { env, cwd, encoding: "utf8", timeout: 10_000 });
  const subcommands = subcommandsIn(`${skill}\n${help.stdout}`, name);
  // The agent may set the tool's own variables, as in PLAYWRIGHT_CLI_SESSION=two playwright-cli open.
  const prefix = `${name.match(/[a-z0-9]+/i)[0].toUpperCase()}_`;

  function run(client, call) {
    const end = begin(call.args.find((word) => subcommands.has(word)) ?? name);
    const own = Object.fromEntries(Object.entries(call.env).filter(([variable]) => variable.startsWith(prefix)));
    const child = spawn(program, [...first, ...call.args], { env: { ...env, ...own }, cwd: call.cwd });
    let [characters, isOver] = [0, false];
    const relay = (stream) => (data) => {
      characters += data.length;
      send(client, { stream, data: data.toString("base64") });
    };
    const finish = (code, signal, at) => {
      if (isOver) return;
      isOver = true;
      end({ failed: code !== 0, characters, at: at / 1000 });
      send(client, { status: code ?? 128 + os.constants.signals[signal] });
    };
    child.stdout.on("data", relay("stdout"));
    child.stderr.on("data", relay("stderr"));
    child.on("error", (error) => {
      relay("stderr")(Buffer.from(`${name}: ${error.message}\n`));
      finish(127, null, Date.now());
    });
    // A daemon that it has started may keep its output open.
    child.on("exit", (code, signal) => setTimeout(finish, 100, code, signal, Date.now()));
    child.on("close", (code, signal) => finish(code, signal, Date.now()));
    client.on("close", () => child.kill());
    return child.stdin.on("error", () => {});
  }

  return {
    accept(client) {
      let input;
      onMessage(client, (message) => {
        if (message.args) input = run(client, message);
        else if (message.data) input.write(Buffer.from(message.data, "base64"));
        else input.end();
      });
    },
    close: () => process.exit(),
  };
}
